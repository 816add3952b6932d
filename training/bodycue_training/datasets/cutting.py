"""From continuous recordings to cut clips."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bodycue.skeleton import Recording
from bodycue_training.datasets.sample import Sample, Span

# Seconds. Rounding must not cost a span its first or last frame.
SLACK = 1e-6


def cut_span(recording: Recording, span: Span) -> Recording:
    clip = recording.between(span.start - SLACK, span.end + SLACK)
    return clip if span.body is None else clip.only(span.body)


@dataclass
class _Cuts:
    """Reads a recording once, when the first clip is wanted, and keeps only its labelled parts."""

    sample: Sample

    @cached_property
    def _clips(self) -> list[Recording]:
        recording = self.sample.load()
        return [cut_span(recording, span) for span in self.sample.spans]

    def load(self, index: int) -> Recording:
        return self._clips[index]


def cut_clips(samples: Iterable[Sample]) -> list[Sample]:
    """One clip for each span, named `RECORDING#N`. Samples that are clips already are kept."""
    clips = []
    for sample in samples:
        if sample.label is not None:
            clips.append(sample)
        cuts = _Cuts(sample)
        clips += [
            replace(
                sample, name=f"{sample.name}#{index + 1}", load=partial(cuts.load, index), label=span.label, spans=()
            )
            for index, span in enumerate(sample.spans)
        ]
    return clips
