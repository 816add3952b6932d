"""`bodycue record`."""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bodycue.cli.capturing import CaptureSession, SourceSpec
from bodycue.cli.options import Fps, LayoutName, Table, Units, read_options
from bodycue.errors import BodycueError, InputError

if TYPE_CHECKING:
    from bodycue.skeleton import Frame


def record(
    out: Annotated[Path, typer.Argument(metavar="OUT.jsonl", help="The recording to write.")],
    source: SourceSpec = "kinect",
    duration: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop this long after the first frame.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", "--overwrite", help="Replace the file if it exists.")] = False,
    fps: Fps = None,
    layout: LayoutName = None,
    units: Units = None,
    table: Table = None,
) -> None:
    """Save the frames of a source, until Ctrl+C."""
    from bodycue.sources.recorder import Recorder
    from bodycue.sources.replay import ReplaySource

    if duration is not None and not duration > 0:
        raise InputError(f"--duration must be more than 0 seconds, not {duration:g}")
    session = CaptureSession(source, read_options(fps, layout, units, table))
    if isinstance(session.source, ReplaySource) and out.exists() and out.samefile(session.source.path):
        raise InputError(f"{out} is the recording that is being replayed; choose another name")
    with Recorder(out, force) as recorder, session:
        typer.echo(f"recording to {out}; Ctrl+C stops", err=True)
        for frames in _first_seconds(session, duration or math.inf):
            recorder.write(frames)
    if recorder.replaces and not recorder.frames:
        raise BodycueError(f"nobody came into view, so {out} is as it was")
    if not recorder.frames:
        raise BodycueError("no frame came, so nothing was written; `bodycue doctor` says why a Kinect gives none")
    files = ", ".join(map(str, recorder.paths))
    typer.echo(f"wrote {recorder.frames} {'synthetic ' * session.source.synthetic}frames to {files}")
    if not recorder.saw_someone:
        typer.echo("nobody is in any of them", err=True)


def _first_seconds(session: CaptureSession, duration: float) -> Iterator[list[Frame]]:
    """Counted on the frames' own clock, and on ours while the sensor is lost."""
    end = deadline = math.inf
    first = True
    for frames in session.batches():
        if frames and first:
            first, end, deadline = False, frames[0].time + duration, time.perf_counter() + duration
        kept = [frame for frame in frames if frame.time < end]
        yield kept
        if len(kept) < len(frames) or (not session.live and time.perf_counter() > deadline):
            return
