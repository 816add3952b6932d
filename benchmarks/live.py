"""The service over real sockets, with the load generator on the same machine."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from itertools import count

import httpx
import msgspec
import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.frames import Frame as SocketFrame
from websockets.frames import Opcode

from benchmarks.endurance import endure, load_clips
from benchmarks.harness import Row, Service, running_service, seconds
from benchmarks.inputs import FPS, Inputs
from bodycue.formats.jsonl import encode_frame, write_recording
from bodycue.skeleton import Frame, Recording

MB = 1e6
_WARM_UP_S = 2
# A sensor that returns under its name carries on its clock.
_SENSOR_NUMBERS = count()


class _Event(msgspec.Struct):
    type: str
    sensor: str = ""
    time: float = 0.0


class Traffic:
    """Sends each recording as its own sensor at 30 fps, and times every action event at every subscriber.

    Unless `paced`, it sends them as fast as the service takes them.
    """

    def __init__(
        self, recordings: Sequence[Recording], subscribers: int, include: str = "", paced: bool = True
    ) -> None:
        self._paced = paced
        # Framed beforehand, so that sending takes little of the cores that the service needs.
        self._messages = {
            f"s{next(_SENSOR_NUMBERS)}": [
                SocketFrame(Opcode.TEXT, encode_frame(frame)).serialize(mask=True) for frame in recording
            ]
            for recording in recordings
        }
        self._subscriptions = [f"events?include={include}"] * subscribers
        self._sent: dict[str, list[float]] = {name: [] for name in self._messages}
        self.frames = sum(map(len, recordings))
        self.latencies: list[float] = []
        self.heard = self.gaps = 0
        self.seconds = 0.0

    def run(self, ws_url: str) -> Traffic:
        asyncio.run(self._run(ws_url))
        return self

    def spread(self) -> str:
        p50, p99 = np.quantile(self.latencies, [0.5, 0.99]) * 1e3
        return f"p50 {p50:.1f} ms, p99 {p99:.1f} ms"

    async def _run(self, ws_url: str) -> None:
        async with AsyncExitStack() as stack:
            paths = self._subscriptions + [f"sensors/{name}/frames" for name in self._messages]
            sockets = [await stack.enter_async_context(connect(f"{ws_url}/v1/{path}", proxy=None)) for path in paths]
            listeners = [asyncio.create_task(self._listen(socket)) for socket in sockets[: len(self._subscriptions)]]
            await self._send(dict(zip(self._messages, sockets[len(self._subscriptions) :], strict=True)))
            await asyncio.sleep(0.3)
            for listener in listeners:
                listener.cancel()

    async def _send(self, sockets: dict[str, ClientConnection]) -> None:
        """Real sensors are not in step with each other, so these are spread over the three frames of a decision."""
        lag = 3 / FPS / len(sockets)
        timetable = sorted(
            (place * lag + number / FPS, name, message)
            for place, name in enumerate(sockets)
            for number, message in enumerate(self._messages[name])
        )
        start = time.perf_counter()
        for due, name, message in timetable:
            if self._paced and (early_s := start + due - time.perf_counter()) > 0:
                await asyncio.sleep(early_s)
            self._sent[name].append(time.perf_counter())
            sockets[name].transport.write(message)
        for socket in sockets.values():
            # The answer comes once the service has read all that went before.
            await (await socket.ping())
        self.seconds = time.perf_counter() - start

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


def service_cpu_s(service: Service, traffic: Traffic) -> float:
    process = psutil.Process(service.process.pid)
    before = _cpu_s(process)
    traffic.run(service.ws_url)
    return _cpu_s(process) - before


def latency(inputs: Inputs) -> Iterator[Row]:
    with running_service() as service:
        traffic = Traffic([inputs.people(6, 90, stagger=True)], 1).run(service.ws_url)
    yield f"Frame in to event out, six people ({len(traffic.latencies)} events)", traffic.spread()


def venue(inputs: Inputs) -> Iterator[Row]:
    for sensors, subscribers in (50, 100), (100, 4), (150, 4), (200, 4):
        traffic = Traffic([inputs.people(2, 20, 2 * each, stagger=True) for each in range(sensors)], subscribers)
        with running_service() as service:
            share = service_cpu_s(service, traffic) / traffic.seconds
            memory = psutil.Process(service.process.pid).memory_info().rss
            metrics = httpx.get(f"{service.url}/metrics", timeout=60).text
        rate = traffic.heard / subscribers / traffic.seconds
        # The counts by sensor are kept for only some of those that have gone.
        (taken,) = map(float, re.findall(r"^bodycue_frame_latency_seconds_count (\S+)", metrics, re.MULTILINE))
        yield (
            f"{sensors} sensors of two people, {subscribers} subscribers who each hear {rate:.0f} events a second",
            f"{traffic.frames - taken:.0f} frames lost, {traffic.gaps} gaps, {traffic.spread()}, "
            f"{share:.0%} of a core, {memory / MB:.0f} MB",
        )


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
