"""A UDP port that receives skeletons from KinectV2-OSC."""

import math
import socket
import time
from collections import deque
from dataclasses import replace

from bodycue.errors import BodycueError
from bodycue.skeleton import Frame
from bodycue.sources.osc_frames import FrameAssembler
from bodycue.sources.source import READ_TIMEOUT_S, Source

# How long a pause must be to end a frame: short when all its bodies seem to be there, longer when some are missing.
COMPLETE_PAUSE_S = 0.005
INCOMPLETE_PAUSE_S = 0.05
# Frames that a network delivers in one burst still get different times.
SHORTEST_STEP_S = 0.001
RECEIVE_BUFFER_BYTES = 1 << 20
LONGEST_PACKET = 65535


class OscSource(Source):
    """Frames are timed by their arrival. The sender is silent about an empty room, so silence gives empty frames."""

    kind = "osc"

    def __init__(self, host: str, port: int) -> None:
        self.host = host
        self.port = port
        self._socket: socket.socket | None = None
        self._assembler = FrameAssembler()
        self._ready: deque[Frame] = deque()
        self._origin = self._packet_time = 0.0
        self._last_time = -math.inf

    def open(self) -> None:
        try:
            self._socket = socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET, socket.SOCK_DGRAM)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
            self._socket.bind((self.host, self.port))
        except (OSError, TypeError, ValueError) as error:
            raise BodycueError(
                f"cannot listen for OSC on {self.host}:{self.port} ({error}); "
                "give a UDP port that is free and an address of this machine"
            ) from error
        self.port = self._socket.getsockname()[1]
        self._origin = time.perf_counter()

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def read(self) -> Frame:
        deadline = self._now() + READ_TIMEOUT_S
        while not self._ready and (now := self._now()) < deadline:
            self._receive(deadline - now)
        while not self._ready and self._assembler.pending and self._now() < deadline + READ_TIMEOUT_S:
            self._receive(READ_TIMEOUT_S)
        if not self._ready:
            # Other traffic on the port can hide the pause after the last frame.
            self._ready += self._assembler.flush(self._packet_time)
        frame = self._ready.popleft() if self._ready else Frame.empty(self._now())
        self._last_time = max(frame.time, self._last_time + SHORTEST_STEP_S)
        return replace(frame, time=self._last_time)

    def describe(self) -> str:
        return f"listening for KinectV2-OSC on {self.host}:{self.port}, which sends only while someone is in view"

    def _receive(self, timeout: float) -> None:
        assert self._socket, "the source is not open"
        if self._assembler.pending:
            timeout = COMPLETE_PAUSE_S if self._assembler.looks_complete else INCOMPLETE_PAUSE_S
        self._socket.settimeout(timeout)
        try:
            packet = self._socket.recv(LONGEST_PACKET)
        except TimeoutError:
            self._ready += self._assembler.flush(self._packet_time)
        else:
            self._ready += self._assembler.add(packet, self._packet_time)
            self._packet_time = self._now()

    def _now(self) -> float:
        return time.perf_counter() - self._origin
