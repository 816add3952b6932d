"""Pushes hours of sensor time through a real service at full speed, and checks that it keeps its promises.

    python -m benchmarks.endurance --hours 24 --data DATA

People and subscribers come and go, one client never reads, sensors drop, and uploads and teaching run alongside. Hands
open and close, and the focus has to be claimed. The performances are UTKinect's recordings in DATA (by default
BODYCUE_TEST_DATA), or synthetic ones without it. Prints a JSON report, and exits with 1 if a promise was broken.
"""

import argparse
import asyncio
import json
import os
import random
import socket
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import msgspec
import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from benchmarks.harness import Service, running_service
from bodycue.formats import read_recording
from bodycue.formats.jsonl import encode_frame
from bodycue.skeleton import Recording
from bodycue.sources.synthetic import perform

MAX_GROWTH_MB = 10
# The service keeps the frames that came in its last 42 s, so memory is not judged in a run that is hardly longer.
LEAST_JUDGED_WALL_S = 150
# Unix time, where a double is coarser than it is near zero.
FIRST_FRAME_TIME = 1.8e9

type Message = dict[str, Any]
# For each frame, its time from the first, and its one body's joints as JSON.
type Clip = list[tuple[float, bytes]]


def load_clips(data: Path | None) -> list[Clip]:
    def encode(recording: Recording) -> Clip:
        times, joints = recording.track(recording.bodies()[0])
        rows = joints.astype(float).round(4).reshape(len(times), -1).tolist()
        return list(zip((times - times[0]).tolist(), map(msgspec.json.encode, rows), strict=True))

    if data is None:
        return [encode(perform(["clap", "squat", "wave", "bow"], seed=seed)) for seed in range(3)]
    return [encode(read_recording(path)[0]) for path in sorted(data.glob("utkinect/joints/*.txt"))]


def frames(clip: Clip, start: float, bodies: list[str]) -> Iterator[bytes]:
    """Everyone does the clip, each from a later point of it and for less long. A second with nobody follows."""
    for index, (offset, _) in enumerate(clip):
        poses = zip(bodies, clip[index::100], strict=False)
        hands = b"[3,3]" if index // 20 % 2 else b"[2,2]"
        shown = b",".join(b'{"id":"%s","joints":%s,"hands":%s}' % (body.encode(), at, hands) for body, (_, at) in poses)
        yield b'{"time":%.4f,"bodies":[%s]}' % (start + offset, shown)
    for step in range(1, 31):
        yield b'{"time":%.4f,"bodies":[]}' % (start + clip[-1][0] + step / 30)


@cache
def _example(move: str) -> bytes:
    return b"\n".join(map(encode_frame, perform([move])))


class Endurance:
    def __init__(self, service: Service, clips: list[Clip], hours: float) -> None:
        self.service, self.clips, self.seconds = service, clips, hours * 3600
        self.counts: Counter[str] = Counter()
        self.faults: list[str] = []
        # Sensor time, memory in MB, processor seconds and frames sent, after each visit.
        self.samples: list[tuple[float, float, float, int]] = []
        # The actions of the same performance at the start and at the end: label, and seconds after entering.
        self.probes: dict[str, list[tuple[str, float]]] = {"first": [], "last": []}
        self.done = asyncio.Event()
        # The two performances that are compared must meet the same examples.
        self._lesson = asyncio.Lock()
        self._chance = random.Random(0)

    def check(self, holds: bool, fault: str) -> None:
        if not holds and len(self.faults) < 20:
            self.faults.append(fault)

    def open(self, path: str, **options: Any) -> connect:
        return connect(self.service.ws_url + path, ping_interval=None, open_timeout=60, **options)

    async def run(self) -> None:
        async with self.open("/v1/events") as events, asyncio.TaskGroup() as tasks:
            witness = tasks.create_task(self.witness(events))
            others = [tasks.create_task(work) for work in (self.passers_by(), self.uploads(), self.teacher())]
            endless = [tasks.create_task(work) for work in (self.roamer(), self.roamer(), self.deaf_client())]
            await self.main_sensor()
            self.done.set()
            await asyncio.gather(*others)
            for task in endless:
                task.cancel()
            self.service.process.terminate()
            await witness

    async def main_sensor(self) -> None:
        """One sensor whose clock runs for all the hours, and whose connection drops every few visits."""
        process, clock = psutil.Process(self.service.process.pid), 0.0

        async def visit(camera: ClientConnection, clip: Clip, bodies: list[str], cut: int | None = None) -> None:
            nonlocal clock
            for frame in list(frames(clip, FIRST_FRAME_TIME + clock, bodies))[:cut]:
                await camera.send(frame)
                self.counts["frames"] += 1
                await asyncio.sleep(0)
            # A bad message is answered in its turn, so this waits for the service to catch up.
            await camera.send("")
            await camera.recv()
            clock += clip[-1][0] + 2
            usage = process.memory_info().rss / 2**20, sum(process.cpu_times()[:2])
            self.samples.append((clock, *usage, self.counts["frames"]))

        while clock < self.seconds:
            async with self.open("/v1/sensors/main/frames") as camera:
                if not clock:
                    async with self._lesson:
                        await visit(camera, self.clips[0], ["first"])
                for cut in None, None, 200:
                    bodies = [str(self._chance.getrandbits(60)) for _ in range(self._chance.choice([1, 1, 2, 3]))]
                    await visit(camera, self._chance.choice(self.clips), bodies, cut)
        async with self.open("/v1/sensors/main/frames") as camera, self._lesson:
            await visit(camera, self.clips[0], ["last"])
            async with httpx.AsyncClient(trust_env=False, timeout=60) as http:
                taken = (await http.get(f"{self.service.url}/v1/sensors/main")).json()["frames"]
        self.check(taken == self.counts["frames"], f"{taken} of {self.counts['frames']} frames were taken")

    async def passers_by(self) -> None:
        """Sensors that are never seen again, cut off without a goodbye."""
        while not self.done.is_set():
            self.counts["sensors"] += 1
            async with self.open(f"/v1/sensors/passer-{self.counts['sensors']}/frames") as camera:
                for frame in list(frames(self._chance.choice(self.clips)[:150], 0, ["1"]))[:150]:
                    await camera.send(frame)
                await asyncio.sleep(0.3)
                camera.transport.abort()

    async def uploads(self) -> None:
        short = b"\n".join(frames(self.clips[0][:150], 0, ["1"]))
        large = b"\n".join(frame for turn in range(8) for frame in frames(self.clips[0], turn * 200, ["1", "2"]))
        async with httpx.AsyncClient(trust_env=False, timeout=120) as http:
            while not self.done.is_set():
                content = short if self.counts["uploads"] % 20 else large
                reply = await http.post(f"{self.service.url}/v1/recognize", content=content)
                self.check(reply.status_code == 200, f"an upload got {reply.text[:200]}")
                self.counts["uploads"] += 1
                await asyncio.sleep(0.5)

    async def teacher(self) -> None:
        """Keeps adding and deleting examples. One action stays taught throughout."""
        async with httpx.AsyncClient(base_url=f"{self.service.url}/v1", trust_env=False, timeout=120) as http:
            while not self.done.is_set():
                for noun, move in ("actions", "flap"), ("poses", "t_pose"):
                    async with self._lesson:
                        added = await http.post(f"{noun}/passing/examples", content=_example(move))
                        await asyncio.sleep(1)
                        deleted = await http.delete(f"{noun}/passing")
                    self.check(added.is_success and deleted.is_success, f"teaching got {added.text[:200]}")
                    self.counts["lessons"] += 1

    async def witness(self, events: ClientConnection) -> None:
        """Hears everything until the service stops: no hole, and one end for each start before the person leaves."""
        seq = json.loads(await events.recv())["seq"]
        entered: dict[str, Message] = {}
        acting: dict[str, str] = {}
        # The person of each open pose and grab.
        holding: dict[str, str] = {}
        main_time = 0.0
        async for event in _until_closed(events):
            if "seq" not in event:
                self.check(event["type"] == "heartbeat", f"the witness got {event}")
                continue
            self.check(event["seq"] == seq + 1, f"{event['seq']} followed {seq}")
            seq, kind, person = event["seq"], event["type"], event.get("person", "")
            self.counts[kind] += 1
            if event.get("sensor") == "main":
                self.check(event["time"] >= main_time, f"time fell at {event}")
                main_time = event["time"]
            if kind == "person.enter":
                entered[person] = event
            elif kind == "person.leave":
                is_busy = person in acting or person in holding.values()
                self.check(bool(entered.pop(person, None)) and not is_busy, f"unexpected {event}")
            elif kind in ("pose.start", "hand.grab"):
                holding[event["id"]] = person
            elif kind in ("pose.end", "hand.release"):
                self.check(holding.pop(event["id"], None) == person, f"unexpected {event}")
            elif kind == "action.end":
                self.check(acting.pop(person, None) == event["id"], f"unexpected {event}")
            elif kind == "action.start":
                self.check(acting.setdefault(person, event["id"]) == event["id"], f"unexpected {event}")
                if (body := entered[person]["body"]) in self.probes:
                    self.probes[body].append((event["label"], event["time"] - entered[person]["time"]))
        self.check(not entered and not acting, f"{len(entered)} people never left")

    async def roamer(self) -> None:
        """Keeps losing its connection and resuming. It must get each event once and in order, or a gap."""
        query, seq = "", None
        while True:
            async with self.open(f"/v1/events?include=scores,people,pointers,progress&{query}") as events:
                hello = json.loads(await events.recv())
                seq = hello["seq"] if seq is None else seq
                for _ in range(self._chance.randint(1, 300)):
                    event = json.loads(await events.recv())
                    if event["type"] == "gap":
                        seq = event["after"]
                        self.counts["gaps"] += 1
                    elif "seq" in event and not event.get("snapshot"):
                        self.check(event["seq"] == seq + 1, f"a resuming client got {event['seq']} after {seq}")
                        seq = event["seq"]
                events.transport.abort()
            query = f"run={hello['run']}&after={seq}"
            self.counts["resumptions"] += 1
            await asyncio.sleep(self._chance.random() / 2)

    async def deaf_client(self) -> None:
        """Asks for everything and reads nothing; comes again after the service should have cut it off."""
        while True:
            connection = socket.create_connection(("127.0.0.1", self.service.port))
            events = await self.open("/v1/events?include=scores,frames,people", sock=connection)
            events.transport.pause_reading()
            try:
                await asyncio.sleep(45)
            finally:
                events.transport.abort()

    def report(self, wall_s: float) -> Message:
        """The first two fifths are the warm-up, in which the event log and the list of gone sensors fill."""
        fifth = max(2, len(self.samples) // 5)
        middle, last = self.samples[2 * fifth : 3 * fifth] or self.samples, self.samples[-fifth:]
        memory = [round(median(sample[1] for sample in part), 1) for part in (middle, last)]
        cost = [round(1e6 * (part[-1][2] - part[0][2]) / (part[-1][3] - part[0][3])) for part in (middle, last)]
        if judged := wall_s >= LEAST_JUDGED_WALL_S:
            self.check(memory[1] - memory[0] <= MAX_GROWTH_MB, f"memory grew from {memory[0]} to {memory[1]} MB")
        first, again = self.probes.values()
        same = len(first) == len(again) and all(
            a[0] == b[0] and abs(a[1] - b[1]) < 0.15 for a, b in zip(first, again, strict=True)
        )
        self.check(bool(first) and same, f"the same performance gave {first}, and at the end {again}")
        self.check("Traceback" not in self.service.output(), "the service printed a traceback")
        return {
            "sensor_hours": round(self.samples[-1][0] / 3600, 2),
            "memory_mb": {"after_warm_up": memory[0], "end": memory[1], "judged": judged},
            "service_cpu_us_a_frame": {"after_warm_up": cost[0], "end": cost[1]},
            "counts": dict(sorted(self.counts.items())),
            "faults": self.faults,
            "wall_s": round(wall_s),
        }


async def _until_closed(events: ClientConnection) -> AsyncIterator[Message]:
    with suppress(ConnectionClosed):
        async for text in events:
            yield json.loads(text)


def endure(clips: list[Clip], hours: float) -> Message:
    began = time.perf_counter()
    with running_service("--claim", "raise_hand", "--claim", "action:wave") as service:
        taught = httpx.post(f"{service.url}/v1/actions/salute/examples", content=_example("salute"), trust_env=False)
        taught.raise_for_status()
        trial = Endurance(service, clips, hours)
        asyncio.run(trial.run())
        return trial.report(time.perf_counter() - began)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hours", type=float, default=24, help="of sensor time (default: 24)")
    parser.add_argument("--data", type=Path, default=os.environ.get("BODYCUE_TEST_DATA"), help="the data sets' folder")
    arguments = parser.parse_args()
    if not (clips := load_clips(arguments.data)):
        parser.error(f"{arguments.data} has no utkinect/joints")
    report = {"recordings": "UTKinect" if arguments.data else "synthetic", **endure(clips, arguments.hours)}
    print(json.dumps(report, indent=2))
    return bool(report["faults"])


if __name__ == "__main__":
    sys.exit(main())
