"""Which recordings of the sets that `everyday` is never trained on may choose its settings, and which measure it."""

from collections.abc import Sequence

from bodycue_training.datasets import Sample

LAST_TUNING_PKU_RECORDING = 135


def measuring_half(samples: Sequence[Sample]) -> list[Sample]:
    """Every other person of one set. PKU-MMD names no people, so it is cut in two by its recordings' numbers."""
    people = sorted({sample.subject for sample in samples}, key=lambda subject: int(subject.lstrip("p")))
    if samples[0].source == "pku-mmd":
        return [sample for sample in samples if int(sample.subject) > LAST_TUNING_PKU_RECORDING]
    return [sample for sample in samples if sample.subject in people[1::2]]
