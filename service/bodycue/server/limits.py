"""The service's bounds. Those on a recording's content are in `bodycue.formats.limits`."""

KB, MB = 1024, 1024**2

MAX_SENSORS = 128
MAX_SUBSCRIBERS = 1000
# A longer message is answered with an error; one past the second limit closes the socket.
MAX_MESSAGE_BYTES = 64 * KB
MAX_SOCKET_MESSAGE_BYTES = 4 * MB

# Both the events kept for resuming, and how far a subscriber may fall behind.
KEPT_EVENTS = 10_000
# Scores, frames and updates are skipped for a subscriber who has this many messages waiting.
SAMPLE_BACKLOG = 128
HEARTBEAT_S = 5.0
# A client that takes nothing from a full connection for this long is cut off.
SEND_TIMEOUT_S = 20.0

REMOTE_LOST_S = 2.0
PEER_LOST_S = 5.0
# A sensor that has gone stays listed for this long, or until this many others have gone after it.
FORGET_S = 3600.0
MAX_GONE_SENSORS = 128
# Forgotten sensors whose `time` still carries on if they return.
MAX_CLOCKS = 1024

# A short upload is read from memory on a thread. Any other goes through a file to a worker process.
SHORT_UPLOAD_BYTES = 1 * MB
MAX_EXAMPLE_BYTES = 64 * MB
MAX_UPLOADS = 32
MAX_LARGE_UPLOADS = 8
WORKERS = 2
# An upload is given up after a pause this long, or once it is this far behind the slowest allowed pace.
UPLOAD_PATIENCE_S = 15.0
MIN_UPLOAD_BYTES_PER_S = 8 * KB
