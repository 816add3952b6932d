"""The metadata that makes an ONNX file a bodycue model."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec

from bodycue.errors import InputError
from bodycue.labels import Label, find_opposite, returning_labels

FORMAT_VERSION = 1

# What a file that does not list its background labels is taken to mean.
USUAL_BACKGROUND = ("walk",)

Kind = Literal["stream", "transformer", "fusion"]
Positive = Annotated[int, msgspec.Meta(gt=0)]


class DecoderSettings(msgspec.Struct, frozen=True):
    """How scores become events.

    An action starts once its score has reached `start` and has been up for `confirm_s` (counted labels) or `sustain_s`
    (the others); `starts` and `wait_s` give some labels their own. A counted action ends as soon as its score falls
    below `end`, a sustained one after `gap_s` below it, or its own of `gaps_s`. `lead_s` is how long each label has
    typically been under way when its score rises; starts are dated back by it.
    """

    start: float = 0.7
    end: float = 0.3
    confirm_s: float = 0.1
    sustain_s: float = 0.3
    gap_s: float = 0.6
    starts: dict[str, float] = {}
    wait_s: dict[str, float] = {}
    gaps_s: dict[str, float] = {}
    lead_s: dict[str, float] = {}


class ModelInfo(msgspec.Struct, frozen=True, kw_only=True):
    """`window` is how many rows a decision sees, and `hop` how many rows pass between decisions.

    `counted`, `background` and `returning` list the labels that have each property; `describe_labels` joins them.
    Those that are done `together` are announced for both people.
    """

    format_version: int = FORMAT_VERSION
    kind: Kind
    labels: Annotated[tuple[str, ...], msgspec.Meta(min_length=2)]
    counted: tuple[str, ...] = ()
    background: tuple[str, ...] | None = None
    returning: tuple[str, ...] | None = None
    together: tuple[str, ...] | None = None
    features: str
    joints: tuple[str, ...]
    fps: float
    window: Positive
    hop: Positive = 1
    decoder: DecoderSettings = DecoderSettings()
    training_data: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(set(self.labels)) < len(self.labels):
            raise ValueError("two labels have the same name")

    def describe_labels(self) -> tuple[Label, ...]:
        """Each label with its properties, in the order of the scores. What the file does not say goes by the names."""
        background = USUAL_BACKGROUND if self.background is None else self.background
        returning = returning_labels(self.labels) if self.returning is None else self.returning
        return tuple(
            Label(name, name in self.counted, find_opposite(name, self.labels), name in returning, name in background)
            for name in self.labels
        )

    def to_metadata(self) -> dict[str, str]:
        """One ONNX metadata entry for each field that is set, in JSON."""
        fields = msgspec.structs.asdict(self)
        return {key: msgspec.json.encode(value).decode() for key, value in fields.items() if value is not None}

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str]) -> ModelInfo:
        try:
            fields = {key: msgspec.json.decode(metadata[key]) for key in cls.__struct_fields__ if key in metadata}
            if fields.get("format_version") != FORMAT_VERSION:
                raise InputError(
                    f"it has format version {fields['format_version']}, and we read {FORMAT_VERSION}; upgrade bodycue"
                    if "format_version" in fields
                    else "it has no bodycue metadata; make models with `bodycue train`"
                )
            return msgspec.convert(fields, cls)
        except msgspec.DecodeError as error:
            raise InputError(f"its metadata is damaged: {error}") from None
