"""The one place that knows how each kind of model is trained."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from bodycue.errors import InputError
from bodycue.model.info import Kind
from bodycue.recognition import load_model
from bodycue_training import fingerprints
from bodycue_training.datasets import Sample
from bodycue_training.papers import fit_fusion, fit_transformer
from bodycue_training.papers.fusion import TURNS
from bodycue_training.papers.images import TRANSFORMS
from bodycue_training.run import Run
from bodycue_training.stream import fit_clips, fit_users_actions

# In these sets people use either hand, and no class is told from another by its side.
MIRRORED = frozenset({"florence3d", "utkinect", "nw-ucla", "pku-mmd", "ntu-rgbd"})


@dataclass(frozen=True)
class Trainer:
    """`start_from` is a `stream` model to fine-tune. `augment` departs from the `transformer` paper by varying the
    training clips. A live model learns the labels in `together` as what two people do.
    """

    kind: Kind
    start_from: Path | None = None
    augment: bool = False
    together: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.start_from and self.kind != "stream":
            raise InputError(f"--from fine-tunes only the stream kind; leave it out to train a {self.kind} model")
        if self.together and self.kind != "stream":
            raise InputError(f"--together is for the stream kind; a {self.kind} model sees each person alone")
        if self.augment and self.kind != "transformer":
            raise InputError(f"--augment is for the transformer kind; {self.kind} always augments")

    @property
    def parts(self) -> tuple[str, ...]:
        """The models that are written into a `parts` folder, as NAME.onnx."""
        return TRANSFORMS if self.kind == "fusion" else ()

    @property
    def pretrained_on(self) -> tuple[str, ...]:
        """The data sets that the starting model has seen."""
        return load_model(self.start_from).info.training_data if self.start_from else ()

    @property
    def fingerprint(self) -> str:
        return fingerprints.of_facts(self.kind, fingerprints.of_model(self.start_from), self.augment, self.together)

    def fit_live(self, samples: Sequence[Sample], out: Path, run: Run, counted: Collection[str]) -> None:
        """Write a model that also knows `none`, and gives events."""
        if self.kind == "transformer":
            fit_transformer(samples, out, run, live=True, counted=counted)
        elif self.kind == "fusion":
            fit_fusion(samples, out, run, live=True, counted=counted)
        else:
            fit_users_actions(samples, out, run, counted, self.start_from, self.together)

    def fit_clips(self, samples: Sequence[Sample], out: Path, run: Run, parts: Path | None = None) -> None:
        """Write a model that labels cut clips, as the published protocols ask."""
        source = samples[0].source
        if self.kind == "transformer":
            fit_transformer(samples, out, run, live=False, augment=self.augment)
        elif self.kind == "fusion":
            # The paper found that turning the clips only hurts on NTU, with its many camera positions.
            fit_fusion(samples, out, run, live=False, turns=(0,) if source == "ntu-rgbd" else TURNS, parts=parts)
        else:
            fit_clips(samples, out, run, mirror=source in MIRRORED, start_from=self.start_from)
