"""`python -m benchmarks DATA_FOLDER [SECTION...]`, from the top of a checkout with the `dev` extra installed."""

import os
from pathlib import Path
from typing import Annotated

import typer

# As the product does for itself, before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks import dashboard, decisions, exhibit, features, files, live, peer, readers, rooms, training
from benchmarks.inputs import Inputs

SECTIONS = {
    section.__name__: section
    for section in (
        decisions.decisions,
        live.latency,
        live.venue,
        live.at_rest,
        files.uploads,
        files.commands,
        features.features,
        dashboard.dashboard,
        readers.readers,
        rooms.rooms,
        exhibit.exhibit,
        training.training,
        training.together,
        peer.price,
        live.endurance,
    )
}


def main(
    data: Path,
    sections: Annotated[list[str] | None, typer.Argument(help=", ".join(SECTIONS))] = None,
    work: Annotated[Path, typer.Option(help="Holds the peer's environment and 2 GB of recordings.")] = Path(
        "runs/benchmarks"
    ),
) -> None:
    """Print the figures as a Markdown table. DATA holds the unpacked data sets. Run nothing else meanwhile."""
    work.mkdir(parents=True, exist_ok=True)
    inputs = Inputs(data, work.absolute())
    print("| Measure | Figure |\n|---|---|")
    for name in sections or SECTIONS:
        for measure, figure in SECTIONS[name](inputs):
            print(f"| {measure} | {figure} |", flush=True)


typer.run(main)
