"""The service over real sockets, with the load generator on the same machine."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack

import httpx
import msgspec
import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.endurance import endure, load_clips
from benchmarks.harness import Row, running_service, seconds
from benchmarks.inputs import FPS, Inputs
from bodycue.formats.jsonl import encode_frame, write_recording
from bodycue.skeleton import Frame, Recording

MB = 1e6
_WARM_UP_S = 2


class _Event(msgspec.Struct):
    type: str
    sensor: str = ""
    time: float = 0.0


class Traffic:
    """Sends each recording as its own sensor at 30 fps, and times every action event at every subscriber."""

    def __init__(self, recordings: Sequence[Recording], subscribers: int) -> None:
        self._messages = {f"s{n}": [encode_frame(frame) for frame in each] for n, each in enumerate(recordings)}
        self._subscribers = subscribers
        self._sent: dict[str, list[float]] = {name: [] for name in self._messages}
        self.frames = sum(map(len, recordings))
        self.latencies: list[float] = []
        self.heard = self.gaps = 0
        self.seconds = 0.0

    def run(self, ws_url: str) -> "Traffic":
        asyncio.run(self._run(ws_url))
        return self

    def spread(self) -> str:
        p50, p99 = np.quantile(self.latencies, [0.5, 0.99]) * 1e3
        return f"p50 {p50:.1f} ms, p99 {p99:.1f} ms"

    async def _run(self, ws_url: str) -> None:
        async with AsyncExitStack() as stack:
            paths = ["events"] * self._subscribers + [f"sensors/{name}/frames" for name in self._messages]
            sockets = [await stack.enter_async_context(connect(f"{ws_url}/v1/{path}", proxy=None)) for path in paths]
            listeners = [asyncio.create_task(self._listen(socket)) for socket in sockets[: self._subscribers]]
            start = time.perf_counter()
            senders = enumerate(zip(self._messages, sockets[self._subscribers :], strict=True))
            # Real sensors are not in step with each other.
            lag = 3 / FPS / len(self._messages)
            await asyncio.gather(*(self._send(name, socket, start + place * lag) for place, (name, socket) in senders))
            self.seconds = time.perf_counter() - start
            await asyncio.sleep(0.3)
            for listener in listeners:
                listener.cancel()

    async def _send(self, name: str, socket: ClientConnection, start: float) -> None:
        for number, message in enumerate(self._messages[name]):
            await asyncio.sleep(start + number / FPS - time.perf_counter())
            self._sent[name].append(time.perf_counter())
            await socket.send(message, text=True)

    async def _listen(self, socket: ClientConnection) -> None:
        decode = msgspec.json.Decoder(_Event).decode
        while True:
            event = decode(await socket.recv(decode=False))
            self.heard += bool(event.sensor)
            self.gaps += event.type == "gap"
            if event.type.startswith("action.") and event.time > _WARM_UP_S:
                self.latencies.append(time.perf_counter() - self._sent[event.sensor][round(event.time * FPS)])


def _cpu_s(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def latency(inputs: Inputs) -> Iterator[Row]:
    with running_service() as service:
        traffic = Traffic([inputs.people(6, 90)], 1).run(service.ws_url)
    yield f"Frame in to event out, six people ({len(traffic.latencies)} events)", traffic.spread()


def venue(inputs: Inputs) -> Iterator[Row]:
    traffic = Traffic([inputs.people(2, 40, first=2 * sensor) for sensor in range(50)], 100)
    with running_service() as service:
        process = psutil.Process(service.process.pid)
        before = _cpu_s(process)
        traffic.run(service.ws_url)
        share, memory = (_cpu_s(process) - before) / traffic.seconds, process.memory_info().rss
        metrics = httpx.get(f"{service.url}/metrics").text
    rate = traffic.heard / 100 / traffic.seconds
    taken = sum(map(float, re.findall(r"^bodycue_frames_total\S* (\S+)", metrics, re.MULTILINE)))
    yield (
        f"50 sensors of two people, 100 subscribers who each hear {rate:.0f} events a second",
        f"{traffic.frames - taken:.0f} frames lost, {traffic.gaps} gaps, {traffic.spread()}, {share:.0%} of a core",
    )
    yield "Memory, 50 sensors", f"{memory / MB:.0f} MB"


def at_rest(inputs: Inputs) -> Iterator[Row]:
    ready = []
    for _ in range(5):
        begun = time.perf_counter()
        with running_service() as service:
            httpx.get(f"{service.url}/readyz", verify=False).raise_for_status()  # plain HTTP: skip loading the CAs
            ready.append(time.perf_counter() - begun)
    yield "Start to ready", f"{np.median(ready):.2f} s"
    nobody = [Frame.empty(number / FPS) for number in range(40 * FPS)]
    # A recording must have somebody in it, so they come after the time that is measured.
    late = [Frame(40 + frame.time, frame.ids, frame.joints) for frame in inputs.people(1, 1)]
    for name, frames in (("nobody in view", nobody + late), ("one person", list(inputs.people(1, 40)))):
        write_recording(frames, inputs.work / "replay.jsonl")
        with running_service("--source", f"replay:{inputs.work / 'replay.jsonl'}") as service:
            process = psutil.Process(service.process.pid)
            time.sleep(_WARM_UP_S)
            share = seconds(lambda: time.sleep(20), 1, lambda: _cpu_s(process)) / 20  # noqa: B023
            yield f"One sensor, {name}", f"{share:.1%} of a core, {process.memory_info().rss / MB:.0f} MB"


def endurance(inputs: Inputs) -> Iterator[Row]:
    yield "24 hours of sensor time", str(endure(load_clips(inputs.data), 24))
