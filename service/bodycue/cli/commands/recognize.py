"""`bodycue recognize`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bodycue.cli.options import DataDir, Fps, LayoutName, SetName, Table, Units, chosen_poses, read_options, run_batch
from bodycue.errors import InputError

if TYPE_CHECKING:
    from bodycue.formats import Detected
    from bodycue.recognition import Summary

PICTURES = (".png", ".svg", ".pdf")


def recognize(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Recordings, folders or wildcards.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each file.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a table with a row for each action.")] = False,
    plot: Annotated[
        bool,
        typer.Option(
            "--plot", help="Draw each timeline to NAME.timeline.png here, or to a .png, .svg or .pdf that follows."
        ),
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Let --plot replace a picture that it did not draw.")] = False,
    model: Annotated[str, typer.Option(help="A shipped model's name, or an .onnx file.")] = "everyday",
    labels: Annotated[str | None, typer.Option(metavar="A,B", help="Report only these actions.")] = None,
    poses: Annotated[str | None, typer.Option(metavar="A,B", help="Report only these poses, or `none`.")] = None,
    fps: Fps = None,
    layout: LayoutName = None,
    units: Units = None,
    table: Table = None,
    data_dir: DataDir = None,
    set_name: SetName = None,
) -> None:
    """Say what happens in recordings, taught actions included."""
    from bodycue.files import data_folder
    from bodycue.formats import find_recordings, read_recording
    from bodycue.formats.spreadsheet import csv_bytes
    from bodycue.recognition import load_model, summarize
    from bodycue.recognition.actions.vocabulary import known_labels, parse_labels
    from bodycue.recognition.plot import is_timeline, plot_timeline
    from bodycue.recognition.poses.choice import PoseChoice
    from bodycue.recognition.summary_table import COLUMNS, table_rows
    from bodycue.teaching.sets import existing_set

    options = read_options(fps, layout, units, table)
    if as_json and as_csv:
        raise InputError("give --json or --csv, not both")
    pictures = [name for name in files if plot and name.lower().endswith(PICTURES)]
    paths = find_recordings(name for name in files if name not in pictures)
    if not paths or len(pictures) > 1:
        raise InputError("give at least one recording, and at most one picture to draw")
    loaded = load_model(model)
    examples = existing_set(data_folder(data_dir), set_name, loaded)
    taught = examples.actions.taught
    only = parse_labels("--labels", labels or "", known_labels(loaded, taught))
    pose_choice = PoseChoice(chosen_poses(poses), examples.poses.taught)
    pose_choice.check_names()
    plots = _plot_paths(paths, Path(pictures[0]) if pictures else None) if plot else {}

    def recognize_one(path: Path) -> None:
        if pictures and not force and plots[path].exists() and not is_timeline(plots[path]):
            raise InputError(f"{plots[path]} exists and is not a timeline; choose another name, or add --force")
        recording, detected = read_recording(path, options)
        summary = summarize(recording, loaded, taught, only, poses=pose_choice)
        name = typer.format_filename(path)
        if as_csv:
            typer.echo(csv_bytes(table_rows(name, summary)), nl=False)
        else:
            typer.echo(_json(name, summary, detected) if as_json else "\n".join(_readable(name, summary, detected)))
        if plot:
            plot_timeline(recording, loaded, taught, plots[path], only, poses=pose_choice)
            typer.echo(f"Drew {plots[path]}", err=True)

    if as_csv:
        typer.echo(csv_bytes([COLUMNS]), nl=False)
    run_batch(paths, recognize_one)


def _plot_paths(paths: list[Path], picture: Path | None) -> dict[Path, Path]:
    from bodycue.formats.paths import distinct_names

    if picture and len(paths) == 1:
        return {paths[0]: picture}
    names = {path: name.replace("/", "-") for path, name in distinct_names(paths).items()}
    return {
        path: picture.with_stem(f"{picture.stem}-{name}") if picture else Path(f"{name}.timeline.png")
        for path, name in names.items()
    }


def _json(name: str, summary: Summary, detected: Detected) -> bytes:
    import msgspec

    return msgspec.json.encode({"file": name} | msgspec.structs.asdict(summary) | {"detected": detected})


def _readable(name: str, summary: Summary, detected: Detected) -> Iterator[str]:
    people = "1 person" if summary.people == 1 else f"{summary.people} people"
    yield f"{name}: {summary.label} ({summary.confidence:.2f}); {summary.duration:.1f} s, {people}"
    for start, end, person, what in sorted(_timeline_rows(summary), key=lambda row: row[0]):
        yield f"  {start:7.1f} to {end:6.1f} s  person {person}  {what}"
    if repeated := [f"{each.label} x{each.count} (person {each.person})" for each in summary.counts if each.count > 1]:
        yield f"  repeated: {', '.join(repeated)}"
    yield f"  detected: {detected}"
    yield from (f"  assumed: {note}" for note in detected.assumed)


def _timeline_rows(summary: Summary) -> Iterator[tuple[float, float, str, str]]:
    for action in summary.actions:
        side = "" if action.side == "both" else f", {action.side}"
        extent = f", extent {action.extent:.2f}" if action.extent else ""
        yield action.start, action.end, action.person, f"{action.label} ({action.confidence:.2f}){side}{extent}"
    for attempt in summary.attempts:
        why = f"{attempt.reason}, extent {attempt.extent:.2f}"
        yield attempt.start, attempt.end, attempt.person, f"attempt at {attempt.label} ({why})"
    for pose in summary.poses:
        side = "" if pose.side == "both" else f", {pose.side}"
        yield pose.start, pose.end, pose.person, f"pose {pose.label}{side} ({pose.confidence:.2f})"
    for grab in summary.grabs:
        yield grab.start, grab.end, grab.person, f"grab, {grab.side} ({grab.reason})"
