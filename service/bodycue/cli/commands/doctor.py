"""`bodycue doctor`."""

import sys
import time
from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from typing import Annotated, Literal

import typer

from bodycue.errors import BodycueError

Check = tuple[Literal["ok", "note", "FAIL"], object]

# Enough frames to tell their rate.
_ENOUGH_FRAMES = 30
_SLOW_FPS = 24


def doctor(
    wait: Annotated[
        float, typer.Option(min=1, max=600, metavar="SECONDS", help="How long to wait for frames, and for a person.")
    ] = 10,
) -> None:
    """Say what is wrong with the set-up, and what to do. Exits with 1 if a Kinect cannot work here."""
    failed = False
    for verdict, text in chain(_check_recognition(), _check_kinect(wait)):
        typer.echo(f"{verdict:4}  {text}")
        failed |= verdict == "FAIL"
    if failed:
        raise typer.Exit(1)


def _check_recognition() -> Iterator[Check]:
    from bodycue.sources.problems import NO_VC_RUNTIME, Problem, missing_package

    try:
        runtime = import_module("onnxruntime")
    except ModuleNotFoundError as error:
        yield "FAIL", missing_package(str(error.name))
        return
    except (ImportError, OSError) as error:
        broken = Problem(f"ONNX Runtime cannot load ({error})", "Install the Python package onnxruntime again.")
        yield "FAIL", NO_VC_RUNTIME if sys.platform == "win32" else broken
        return
    from bodycue.recognition import load_model

    try:
        yield "ok", f"ONNX Runtime {runtime.__version__} loads the model {load_model('everyday').name}"
    except BodycueError as error:
        yield "FAIL", error


def _check_kinect(wait: float) -> Iterator[Check]:
    from bodycue.sources.kinect import KinectSource
    from bodycue.sources.problems import NOBODY_IN_VIEW, SLOW_FRAMES, SetupError

    source = KinectSource()
    try:
        source.open()
    except SetupError as error:
        yield "FAIL", error
        return
    times: list[float] = []
    people = 0
    try:
        yield "ok", f"This is Windows, and the Kinect SDK loads. Watching the sensor for up to {wait:g} s"
        deadline = time.perf_counter() + wait
        while time.perf_counter() < deadline and not (people and len(times) >= _ENOUGH_FRAMES):
            if frame := source.read():
                times.append(frame.time)
                people = max(people, len(frame.ids))
        if len(times) < 2 or time.perf_counter() - source.frame_at > source.lost_after_s:
            yield "FAIL", source.problem()
            return
    finally:
        source.close()
    fps = (len(times) - 1) / (times[-1] - times[0])
    yield "ok", f"The sensor sends {fps:.0f} frames a second"
    if fps < _SLOW_FPS:
        yield "note", SLOW_FRAMES
    yield ("ok", f"People in view: {people}") if people else ("note", NOBODY_IN_VIEW)
