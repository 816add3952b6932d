"""The labels that a Recognizer knows, and those of them that it announces."""

from collections.abc import Collection

from bodycue.recognition.model_info import NONE, ModelInfo


class Vocabulary:
    """`labels` are the model's, then the taught ones. `allowed` holds the places of those that may be announced."""

    def __init__(self, info: ModelInfo, taught: object, only: Collection[str] | None) -> None:
        self.labels = info.labels
        self.allowed = frozenset(
            index for index, label in enumerate(self.labels) if label != NONE and (only is None or label in only)
        )
