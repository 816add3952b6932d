"""What the tests of the clients and the dashboard stand on: a link that can fail, and a person who does as told."""

import itertools
import queue
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace

from bodycue.formats.jsonl import encode_frame
from bodycue.skeleton import Frame
from bodycue.sources.synthetic import perform
from bodycue_client import FrameSender


def jsonl(frames):
    return b"".join(encode_frame(frame) + b"\n" for frame in frames)


class Proxy:
    """Forwards a loopback port to `target`, another one. While `target` is None, it hangs up on everyone."""

    def __init__(self, target):
        self.target = target
        self._server = socket.create_server(("127.0.0.1", 0))
        self._sockets, self._frozen = [], set()
        self.url = f"http://127.0.0.1:{self._server.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        _hang_up(self._server)

    def cut(self):
        self.target = None
        while self._sockets:
            _hang_up(self._sockets.pop())

    def freeze(self):
        """Today's connections stay open but carry nothing more, as when a headset walks out of range."""
        self._frozen.update(self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._server.accept()[0]
                try:
                    if self.target is None:
                        raise ConnectionRefusedError
                    far = socket.create_connection(("127.0.0.1", self.target))
                except OSError:
                    _hang_up(near)
                    continue
                self._sockets += [near, far]
                for pair in (near, far), (far, near):
                    threading.Thread(target=self._pump, args=pair, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if source not in self._frozen:
                    sink.sendall(data)
        if source not in self._frozen:
            _hang_up(sink)


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()


class Performer:
    """A remote sensor at 30 fps with a synthetic person before it, who stands still until told otherwise."""

    def __init__(self, url, sensor="hall", token=None, present=True):
        self._sender = FrameSender(url, sensor, token)
        self._orders = queue.SimpleQueue()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._stream, daemon=True)
        self._still = _back_and_forth(list(perform(["idle"])))
        self.rest() if present else self.leave()

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()

    def rest(self):
        self._orders.put(itertools.cycle(self._still))

    def leave(self):
        self._orders.put(itertools.repeat(Frame.empty(0)))

    def keep_waving(self):
        frames = list(perform(["wave"]))
        height = [frame.joints[0, 11, 1] for frame in frames]
        raised = [index for index, y in enumerate(height) if y > max(height) - 0.12]
        # Turning round where the hand turns round leaves no seam.
        across = [frames[index].joints[0, 11, 0] for index in raised]
        turns = [raised[n] for n in range(3, len(raised) - 3) if across[n] == max(across[n - 3 : n + 4])]
        loop = _back_and_forth(frames[turns[0] : turns[-1] + 1])
        self._orders.put(itertools.chain(frames[24 : turns[0]], itertools.cycle(loop)))

    def do(self, move):
        self._orders.put(itertools.chain(list(perform([move]))[27:], itertools.cycle(self._still)))

    def _stream(self):
        with self._sender:
            start = time.monotonic()
            for number in itertools.count():
                while not self._orders.empty():
                    frames = self._orders.get()
                self._sender.send(encode_frame(replace(next(frames), time=number / 30)))
                if self._stop.wait(start + number / 30 - time.monotonic()):
                    return


def _back_and_forth(frames):
    return frames + frames[-2:0:-1]
