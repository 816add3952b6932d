"""`bodycue convert`."""

from pathlib import Path
from typing import Annotated

import typer

from bodycue.cli.options import Fps, LayoutName, Units, run_batch
from bodycue.errors import InputError


def convert(
    sources: Annotated[list[str], typer.Argument(metavar="IN...", help="Recordings, folders or wildcards.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A .jsonl file, or a folder for several.")],
    fps: Fps = None,
    layout: LayoutName = None,
    units: Units = None,
    force: Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")] = False,
) -> None:
    """Convert any readable recording to .jsonl in the kinect2 layout, and say how it was read."""
    from bodycue.formats import ReadOptions, find_recordings, read_recording
    from bodycue.formats.jsonl import write_recording

    options = ReadOptions(fps, layout, units)
    targets = _targets(find_recordings(sources), out)
    inputs = {path.resolve() for path in targets}

    def convert_one(path: Path) -> None:
        target = targets[path]
        recording, detected = read_recording(path, options)
        if target.resolve() in inputs:
            raise InputError(f"{target} is also an input; give another OUT")
        if target.exists() and not force:
            raise InputError(f"{target} exists; add --force to replace it")
        write_recording(recording, target)
        bodies = len(recording.bodies())
        people = "1 body" if bodies == 1 else f"{bodies} bodies"
        typer.echo(f"{path} -> {target}: {len(recording)} frames, {recording.duration:.1f} s, {people}")
        typer.echo("\n".join([f"  detected: {detected}", *(f"  assumed: {note}" for note in detected.assumed)]))

    run_batch(targets, convert_one)


def _targets(paths: list[Path], out: Path) -> dict[Path, Path]:
    """A folder gets the inputs' own sub-folders and names."""
    from bodycue.formats.paths import distinct_names

    if out.suffix.lower() == ".jsonl" and not out.is_dir():
        if len(paths) > 1:
            raise InputError(f"{len(paths)} recordings cannot become the one file {out}; give a folder as OUT")
        return {paths[0]: out}
    if out.suffix and not out.is_dir():
        raise InputError(f"OUT must be a .jsonl file or a folder, not {out}")
    return {path: out / f"{name}.jsonl" for path, name in distinct_names(paths).items()}
