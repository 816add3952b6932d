"""`bodycue evaluate`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bodycue.cli.options import Fps, LayoutName, Table, Units, read_options
from bodycue.errors import InputError
from bodycue_training.commands.train import Kind
from bodycue_training.commands.training_stack import training_stack

if TYPE_CHECKING:
    from bodycue.formats import ReadOptions
    from bodycue_training.datasets import Sample

_PROTOCOL_HELP = (
    "new-person, five-fold or odd-even; for KARD also experiments; for NW-UCLA cross-view; for PKU-MMD and NTU "
    "all-views, cross-view, cross-subject or single-view; for NTU cross-setup.  [default: the usual one for DATA]"
)


def evaluate(
    data: Annotated[
        str, typer.Argument(help="NAME:DIR, a folder with a sub-folder for each label, or a manifest CSV.")
    ],
    model: Annotated[str | None, typer.Option(help="Test this model as it is: a shipped name or a path.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="Train and test this kind of model by a protocol.")] = None,
    protocol: Annotated[str | None, typer.Option(metavar="NAME", help=_PROTOCOL_HELP)] = None,
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for reports and folds.")] = Path("evaluation"),
    rows: Annotated[str, typer.Option(metavar="A,B", help="Run only the rows whose names begin so.")] = "",
    turns: Annotated[str, typer.Option(metavar="45,90", help="Also test on clips turned by so many degrees.")] = "",
    base: Annotated[str | None, typer.Option("--from", help="A stream model that each fold fine-tunes.")] = None,
    augment: Annotated[bool, typer.Option("--augment", help="Vary the transformer's training clips.")] = False,
    effort: Annotated[float, typer.Option(min=0.001, max=1000, help="Multiplies the training time.")] = 1.0,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, help="Folds at a time.  [default: one a core]")] = None,
    data_dir: Annotated[
        Path | None, typer.Option(help="Count with the actions taught in this data folder too. Needs no torch.")
    ] = None,
    set_name: Annotated[str | None, typer.Option("--set", metavar="NAME", help="As --data-dir, with this set.")] = None,
    fps: Fps = None,
    layout: LayoutName = None,
    units: Units = None,
    table: Table = None,
) -> None:
    """Test a model, or train and test by a protocol. Run the same command again to go on after an interruption."""
    if data_dir or set_name:
        if kind or protocol or rows or turns or base or augment:
            raise InputError("--data-dir and --set test what has been taught; leave them out to train by a protocol")
        _count(data, model or "everyday", data_dir, set_name, read_options(fps, layout, units, table))
        return
    if model and (kind or protocol or rows or turns or base or augment):
        raise InputError("--model tests a model as it is; leave it out to train by a protocol, or give it alone")
    if not (model or kind or protocol):
        raise InputError(
            "give --model M to test a model, --data-dir DIR to test taught actions, "
            "or --kind KIND to train and test by a protocol"
        )
    degrees = [_degrees(item) for item in _items(turns)]
    with training_stack():
        from bodycue.recognition import load_model

        options = read_options(fps, layout, units, table)
        if model:
            from bodycue_training.evaluation.model_report import report_on

            loaded, (samples, _) = load_model(model), _read(data, options)
            folder = out / f"{loaded.name}-on-{samples[0].source}"
            typer.echo(report_on(loaded, samples, folder))
            typer.echo(f"\nWrote the report and its pictures in {folder}", err=True)
            return
        from bodycue_training.evaluation.protocols import Evaluation, Recipe, markdown, write_report
        from bodycue_training.kinds import Trainer

    recipe = Recipe(
        Trainer((kind or Kind.stream).value, load_model(base).path if base else None, augment), seed, effort
    )
    evaluation = Evaluation(recipe, protocol, _items(rows), degrees, jobs, progress=True)
    results = evaluation.run(*_read(data, options), out)
    typer.echo(markdown(results))
    summary, table, *_ = write_report(results, out)
    typer.echo(f"Wrote {summary}, {table.name} and the confusion matrices beside them", err=True)


def _count(data: str, model: str, data_dir: Path | None, set_name: str | None, options: ReadOptions) -> None:
    from bodycue.files import data_folder
    from bodycue.recognition import load_model
    from bodycue.teaching.sets import existing_set

    if data_dir and not data_dir.is_dir():
        raise InputError(f"--data-dir: there is no folder {data_dir}")
    loaded = load_model(model)
    taught = existing_set(data_folder(data_dir), set_name, loaded).actions.taught
    with training_stack():
        from bodycue_training.evaluation.counting_report import counting_report

        typer.echo(counting_report(loaded, taught, _read(data, options, counts=True)[0]))


def _read(data: str, options: ReadOptions, counts: bool = False) -> tuple[list[Sample], Path]:
    """The samples, and the folder or file that they came from."""
    from bodycue_training.datasets import DATASETS, check_samples, load_data

    samples = load_data([data], options, counts)
    name, colon, folder = data.partition(":")
    if colon and name.lower() in DATASETS:
        return samples, Path(folder).expanduser()
    check_samples(samples)
    return samples, Path(data).expanduser()


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _degrees(text: str) -> float:
    try:
        if math.isfinite(degrees := float(text)):
            return degrees
    except ValueError:
        pass
    raise InputError(f"--turns takes degrees, as in 45,90,180; got {text!r}")
