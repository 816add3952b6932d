"""The recipe of the shipped `transformer` and `fusion`, and the figures on their cards.

python -m bodycue_training.papers.shipped transformer DATA transformer.onnx [--hold-out 1,2]
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import typer

from bodycue.labelling.verdicts import GRACE_S
from bodycue.recognition import Model, Recognizer, load_model
from bodycue.skeleton import Joint, Recording
from bodycue_training.datasets import Sample, load_dataset
from bodycue_training.evaluation.measures import announcements
from bodycue_training.evaluation.model_report import report_on
from bodycue_training.everyday.people import measuring_half
from bodycue_training.kinds import Trainer
from bodycue_training.run import Run, spare_workers

COUNTED = """bend catch_cap draw_tick draw_x forward_kick high_throw side_kick sit_down stand_up take_umbrella
    toss_paper""".split()  # noqa: SIM905
# Someone stands idle if, between two labelled actions, they stay this many metres from one place for this long.
IDLE_METRES, IDLE_S = 0.15, 3.0


def idle_people(samples: Sequence[Sample]) -> Iterator[Recording]:
    """Stretches of continuous recordings in which one person stands idle."""
    for sample in samples:
        recording = sample.load()
        for before, after in pairwise(sample.spans):
            if after.start - before.end < IDLE_S + 2 * GRACE_S:
                continue
            gap = recording.between(before.end + GRACE_S, after.start - GRACE_S)
            for body in gap.bodies():
                times, joints = gap.track(body)
                if np.ptp(times) >= IDLE_S and np.ptp(joints[:, Joint.SpineBase], axis=0).max() <= IDLE_METRES:
                    yield gap.only(body)


def idle_report(model: Model, samples: Sequence[Sample]) -> str:
    stretches = list(idle_people(samples))
    events = sum(len(announcements(Recognizer(model), stretch)) for stretch in stretches)
    return f"{events} events in {sum(stretch.duration for stretch in stretches) / 60:.1f} minutes of standing idle."


def main(
    kind: Literal["transformer", "fusion"],
    data: Annotated[Path, typer.Argument(help="The folder that holds kard, and pku-mmd for --hold-out.")],
    out: Path,
    hold_out: Annotated[str, typer.Option(metavar="1,2", help="Leave these people out, and measure on them.")] = "",
) -> None:
    """Train on KARD."""
    samples = load_dataset("kard", data / "kard")
    held = [sample for sample in samples if sample.subject in hold_out.split(",")]
    fitting = [sample for sample in samples if sample not in held]
    work = out.with_suffix(".run") / f"{kind}-without-{hold_out or 'nobody'}"
    run = Run(checkpoints=work, progress=True, workers=spare_workers())
    Trainer(kind).fit_live(fitting, out, run, COUNTED)
    if held:
        model = load_model(out)
        typer.echo(report_on(model, held, work))
        typer.echo(idle_report(model, measuring_half(load_dataset("pku-mmd", data / "pku-mmd"))))


if __name__ == "__main__":
    typer.run(main)
