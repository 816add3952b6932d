"""`bodycue convert`."""

from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bodycue.cli.options import End, Fps, LayoutName, Start, Table, Units, read_options, run_batch
from bodycue.errors import InputError

if TYPE_CHECKING:
    from bodycue.formats import Detected, ReadOptions


def convert(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="IN... OUT", help="Recordings, folders or wildcards; then a .jsonl file or a folder."),
    ],
    describe: Annotated[
        bool,
        typer.Option("--describe", help="Draft a description of the table IN for --table. OUT.toml is optional."),
    ] = False,
    start: Start = None,
    end: End = None,
    fps: Fps = None,
    layout: LayoutName = None,
    units: Units = None,
    table: Table = None,
    force: Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")] = False,
) -> None:
    """Convert any readable recording to .jsonl in the kinect2 layout, and say how it was read."""
    options = read_options(fps, layout, units, table)
    if describe:
        _describe(list(map(Path, paths)), options, force)
    elif len(paths) < 2:
        raise typer.BadParameter("give the recordings, and then OUT: a .jsonl file or a folder")
    else:
        _convert(paths[:-1], Path(paths[-1]), options, force, start, end)


def _describe(paths: list[Path], options: ReadOptions, force: bool) -> None:
    from bodycue.files import atomic_write
    from bodycue.formats import describe_table

    source, *outs = paths
    if [out.suffix.lower() for out in outs] not in ([], [".toml"]):
        raise InputError("--describe takes one table, and may take a .toml file to write")
    draft = describe_table(source, options)
    if not outs:
        typer.echo(draft, nl=False)
        return
    _check_target(outs[0], {source.resolve()}, force)
    with atomic_write(outs[0]) as file:
        file.write(draft.encode())
    typer.echo(f"{source} -> {outs[0]}: correct it, and then read the table with --table {outs[0]}")


def _convert(
    sources: list[str], out: Path, options: ReadOptions, force: bool, start: float | None, end: float | None
) -> None:
    from bodycue.formats import find_recordings, read_recording
    from bodycue.formats.jsonl import write_recording

    targets = _targets(find_recordings(sources), out)
    inputs = {path.resolve() for path in targets}

    def convert_one(path: Path) -> None:
        target = targets[path]
        recording, detected = read_recording(path, options)
        if start is not None or end is not None:
            recording = recording.excerpt(start, end)
        _check_target(target, inputs, force)
        write_recording(recording, target)
        bodies = len(recording.bodies())
        people = "1 body" if bodies == 1 else f"{bodies} bodies"
        typer.echo(f"{path} -> {target}: {len(recording)} frames, {recording.duration:.1f} s, {people}")
        typer.echo(_how_it_was_read(detected))

    run_batch(targets, convert_one)


def _check_target(target: Path, inputs: set[Path], force: bool) -> None:
    if target.resolve() in inputs:
        raise InputError(f"{target} is also an input; give another OUT")
    if target.exists() and not force:
        raise InputError(f"{target} exists; add --force to replace it")


def _how_it_was_read(detected: Detected) -> str:
    lines = [f"detected: {detected}"]
    if detected.table:
        settings = takewhile(lambda line: not line.startswith("["), detected.table.splitlines())
        lines.append(f"table: {'; '.join(settings)}")
    return "\n".join(f"  {line}" for line in [*lines, *(f"assumed: {note}" for note in detected.assumed)])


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
