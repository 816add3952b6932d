"""Options and behaviour that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bodycue.errors import BodycueError, InputError

if TYPE_CHECKING:
    from bodycue.formats import ReadOptions


Fps = Annotated[
    float | None,
    typer.Option("--fps", help="Frames a second, for files without usable timestamps.  [default: 30]"),
]
LayoutName = Annotated[
    str | None,
    typer.Option(
        "--layout",
        metavar="NAME[:AXES]",
        help="The tracker, if it is not detected: kinect2, kinect1, openni, azure or mediapipe. "
        "Add the axes if they are not the tracker's own, as in kinect2:x,z,-y.",
    ),
]
Units = Annotated[
    str | None,
    typer.Option("--units", metavar="m|cm|mm", help="The unit of length, if it is not detected."),
]
Table = Annotated[
    Path | None,
    typer.Option(
        "--table",
        metavar="DESCRIPTION",
        help="A file that says what a table's columns are. `bodycue convert --describe FILE` drafts one.",
    ),
]
DataDir = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        envvar="BODYCUE_DATA_DIR",
        help="The folder for taught actions and the token.  [default: your user data folder]",
    ),
]
SetName = Annotated[
    str | None,
    typer.Option("--set", metavar="NAME", envvar="BODYCUE_SET", help="A set of examples, such as a patient's."),
]
Start = Annotated[float | None, typer.Option(min=0, help="Begin so many seconds after the first frame.")]
End = Annotated[float | None, typer.Option(min=0, help="End so many seconds after the first frame.")]
Token = Annotated[str | None, typer.Option("--token", envvar="BODYCUE_TOKEN", help="The service's access token.")]


def read_options(fps: float | None, layout: str | None, units: str | None, table: Path | None) -> ReadOptions:
    """`table` is the file that holds a description."""
    from bodycue.formats import ReadOptions
    from bodycue.formats.limits import MAX_DESCRIPTION_LENGTH

    if table is None:
        return ReadOptions(fps, layout, units)
    try:
        with table.open(encoding="utf-8-sig") as file:
            description = file.read(MAX_DESCRIPTION_LENGTH + 1)
    except UnicodeError:
        raise InputError(f"--table {table}: this is not UTF-8 text; save the description as UTF-8") from None
    if not description.strip():
        raise InputError(f"--table {table}: the file is empty")
    return ReadOptions(fps, layout, units, description)


def run_batch[Item](items: Iterable[Item], work: Callable[[Item], object]) -> None:
    """Do `work` on each item. One that fails is reported, the rest go on, and the program then exits with 1."""
    failed = False
    for item in items:
        try:
            work(item)
        except BrokenPipeError:
            raise
        except (BodycueError, OSError) as error:
            failed = True
            typer.echo(f"bodycue: {error}" if str(item) in str(error) else f"bodycue: {item}: {error}", err=True)
    if failed:
        raise typer.Exit(1)


def chosen_poses(text: str | None) -> frozenset[str] | None:
    """The value of `--poses`: None for all of them."""
    if text is None:
        return None
    if not (names := frozenset(name.strip().removeprefix("pose:") for name in text.split(",")) - {""}):
        raise InputError("--poses names no pose; write it as in raise_hand,t_pose, or as none")
    return names - {"none"}
