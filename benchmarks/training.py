"""`bodycue train`: how long it takes, and how well it learns what two people do."""

from collections.abc import Iterator

from benchmarks.harness import Row, seconds_of_command
from benchmarks.inputs import Inputs
from bodycue.formats.jsonl import write_recording
from bodycue.recognition import load_model
from bodycue_training.datasets import load_dataset, pku_mmd_split
from bodycue_training.datasets.cutting import cut_span
from bodycue_training.datasets.labelled import labels_of
from bodycue_training.evaluation.measures import measure_events
from bodycue_training.kinds import Trainer
from bodycue_training.run import Run
from bodycue_training.stream.live_model import SEQUENCE_SAMPLES, SEQUENCES
from bodycue_training.stream.user_actions import FINE_TUNING, LEAST_STEPS
from bodycue_training.user.training import TrainingJob, train_model

LABELS = ("goggles", "shoot", "had_enough", "change_weapon", "beat_both")


def training(inputs: Inputs) -> Iterator[Row]:
    """On a small set of one's own: five labels with 20 clips each."""
    rows = ["file,label,subject"]
    for sample in inputs.gestures:
        for number, span in enumerate(sample.spans[:2] if sample.spans[0].label in LABELS else ()):
            write_recording(cut_span(sample.load(), span), inputs.work / "own" / f"{sample.name}-{number}.jsonl")
            rows.append(f"{sample.name}-{number}.jsonl,{span.label},{sample.subject}")
    (manifest := inputs.work / "own" / "manifest.csv").write_text("\n".join(rows))
    for name, options, share in (("by default", (), FINE_TUNING), ("`--from none`", ("--from", "none"), 1)):
        taken = seconds_of_command("train", manifest, "--out", inputs.work / "own.onnx", "--force", *options, runs=1)
        pace = LEAST_STEPS * share * SEQUENCES * (SEQUENCE_SAMPLES + 1) / 2 / taken
        yield f"`bodycue train`, {len(rows) - 1} clips, {name}", f"{taken:.0f} s, {pace:,.0f} rows a second overall"


def together(inputs: Inputs) -> Iterator[Row]:
    """Live events on the whole recordings of PKU-MMD's test people. An action is due once for each of the two."""
    samples = load_dataset("pku-mmd", inputs.data / "pku-mmd")
    sides = pku_mmd_split(inputs.data / "pku-mmd", "cross-subject")
    fitting, test = ([sample for sample in samples if sample.name in names] for names in sides)
    labels, out = tuple(labels_of(samples)), inputs.work / "together.onnx"
    trainer = Trainer("stream", load_model("everyday").path, together=labels)
    train_model(fitting, TrainingJob(trainer, out, counted=labels, hold_out=0, force=True), Run())
    tally = measure_events(load_model(out), test)
    yield (
        f"`train --together`, {tally.counts()[2]} actions of new people: event F1 (precision, recall)",
        f"{tally.f1():.2f} ({tally.precision():.2f}, {tally.recall():.2f}); "
        f"{tally.false_a_minute():.2f} false a minute; {tally.delay():.1f} s from the start",
    )
