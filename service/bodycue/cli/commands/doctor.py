"""`bodycue doctor`."""

import time
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bodycue.errors import BodycueError

if TYPE_CHECKING:
    from bodycue.skeleton import Frame
    from bodycue.sources.kinect import KinectSource

type Check = tuple[Literal["ok", "note", "FAIL"], object]

_SLOW_FPS = 24


def doctor(
    wait: Annotated[
        float, typer.Option(min=1, max=600, metavar="SECONDS", help="How long to wait for frames, and for a person.")
    ] = 10,
    watch: Annotated[
        float,
        typer.Option(
            min=1, max=600, metavar="SECONDS", help="How long frames must keep coming for the sensor to pass."
        ),
    ] = 30,
) -> None:
    """Say what is wrong with the set-up, and what to do. Exits with 1 if a Kinect cannot work here."""
    failed = False
    for verdict, text in chain(_check_recognition(), _check_kinect(wait, watch)):
        typer.echo(f"{verdict:4}  {text}")
        failed |= verdict == "FAIL"
    if failed:
        raise typer.Exit(1)


def _check_recognition() -> Iterator[Check]:
    from bodycue.sources.problems import runtime_problem

    if problem := runtime_problem():
        yield "FAIL", problem
        return
    import onnxruntime

    from bodycue.recognition import load_model

    try:
        yield "ok", f"ONNX Runtime {onnxruntime.__version__} loads the model {load_model('everyday').name}"
    except BodycueError as error:
        yield "FAIL", error


def _check_kinect(wait: float, watch: float) -> Iterator[Check]:
    from bodycue.sources.kinect import KinectSource
    from bodycue.sources.problems import RESTARTS, SetupError

    source = KinectSource()
    try:
        source.open()
        yield "ok", f"This is Windows, and the Kinect SDK loads. Stand in view: the sensor is watched for {watch:g} s"
        frames = _watch(source, wait, watch)
        if source.stops:
            yield "FAIL", RESTARTS
        elif not frames or source.is_silent:
            yield "FAIL", source.problem()
        else:
            yield from _check_frames(frames)
    except SetupError as error:
        yield "FAIL", error
    finally:
        source.close()


def _watch(source: KinectSource, wait: float, watch: float) -> list[Frame]:
    """The frames of `watch` seconds, or more while `wait` has not passed and nobody has been seen.

    A Kinect with the wrong audio settings works for about 15 s at a time, so a short look would pass it.
    """
    frames: list[Frame] = []
    waited_at, watched_at = time.perf_counter() + wait, 0.0
    seen = False
    while not source.stops and time.perf_counter() < (watched_at if seen else max(waited_at, watched_at)):
        if frame := source.read():
            watched_at = watched_at or time.perf_counter() + watch
            seen = seen or bool(frame.ids)
            frames.append(frame)
    return frames


def _check_frames(frames: list[Frame]) -> Iterator[Check]:
    from bodycue.sources.frame_check import faults_of
    from bodycue.sources.problems import NOBODY_IN_VIEW, SLOW_FRAMES

    # A sensor may pause once as it starts, which says nothing of its rate.
    steps = sorted(later.time - earlier.time for earlier, later in pairwise(frames))[:-1]
    fps = len(steps) / sum(steps) if steps else 0
    yield "ok", f"The sensor sends {fps:.0f} frames a second"
    if fps < _SLOW_FPS:
        yield "note", SLOW_FRAMES
    people = max(len(frame.ids) for frame in frames)
    yield ("ok", f"People in view: {people}") if people else ("note", NOBODY_IN_VIEW)
    for fault in faults_of(frames):
        yield "note", f"Actions will be missed, because {fault}"
