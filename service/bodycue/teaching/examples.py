"""One folder's examples, loaded and kept in step with it. Actions and poses each have their own kind of library."""

import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from bodycue.errors import BodycueError, InputError, LimitError, NotFoundError
from bodycue.labels import NONE
from bodycue.recognition.actions.templates import USUAL_STRICTNESS
from bodycue.skeleton import Recording
from bodycue.teaching.request import MAX_EXAMPLES, MAX_EXAMPLES_OF_LABEL, check_spelling
from bodycue.teaching.store import ExampleStore, Notes, StoredExample

# A deleted example is held in memory for this long, so that it can be restored, while all of them take less than this.
UNDO_S, UNDO_BYTES = 600.0, 64 * 1024**2

log = logging.getLogger(__name__)

#: What an example is made into, for recognition.


class Example(msgspec.Struct, omit_defaults=True):
    """`name` is a short form of `id`. A counter-example may be `against` one label. `unused` says why it is unused."""

    id: str
    name: str
    duration: float
    frames: int
    against: str = ""
    unused: str = ""


class TaughtLabel(msgspec.Struct):
    label: str
    examples: list[Example]
    strictness: float
    built_in: bool


@dataclass(frozen=True)
class Loaded[Made]:
    """`made` is None for an example that cannot be used. It is still kept and listed."""

    example: Example
    notes: Notes
    made: Made | None


@dataclass(frozen=True)
class _Deleted:
    stored: StoredExample
    content: bytes
    time: float


class ExampleLibrary[Made](ABC):
    """Safe to use from several threads. Every method first catches up with what other programs have changed."""

    #: "action" or "pose".
    noun: str

    def __init__(self, store: ExampleStore) -> None:
        #: Called after each change, on the thread that made or noticed it.
        self.on_change: Callable[[], None] = lambda: None
        self._store = store
        self._lock = threading.RLock()
        self._loaded: dict[StoredExample, Loaded[Made]] = {}
        self._strictness: dict[str, float] = {}
        self._deleted: list[_Deleted] = []
        self.refresh()

    @abstractmethod
    def is_built_in(self, label: str) -> bool: ...

    @abstractmethod
    def _make(self, label: str, recording: Recording, notes: Notes) -> Made:
        """From a stored example. Raises BodycueError if it cannot be used."""

    @abstractmethod
    def _changed(self) -> None:
        """Build anew whatever is made of all of `_loaded` and `_strictness`."""

    def refresh(self) -> None:
        """Only new and changed files are read."""
        with self._lock:
            self._deleted = [each for each in self._deleted if time.monotonic() - each.time < UNDO_S]
            stored, strictness = self._store.examples(), self._store.strictness()
            if self._loaded.keys() != set(stored) or strictness != self._strictness:
                self._strictness = strictness
                self._set_loaded({each: self._loaded.get(each) or self._load(each) for each in stored})

    def labels(self) -> list[TaughtLabel]:
        """Those that have examples, and the built-in ones that have a strictness of their own."""
        self.refresh()
        examples: dict[str, list[Example]] = {label: [] for label in self._strictness if self.is_built_in(label)}
        for stored, loaded in self._loaded.items():
            examples.setdefault(stored.label, []).append(loaded.example)
        return [self._describe(label, own) for label, own in sorted(examples.items())]

    def check_room(self, label: str, count: int = 1) -> None:
        self.refresh()
        known = len(self._examples_of(label))
        if known + count > MAX_EXAMPLES_OF_LABEL or len(self._loaded) + count > MAX_EXAMPLES:
            raise LimitError(
                f"a label may have {MAX_EXAMPLES_OF_LABEL} examples and a set {MAX_EXAMPLES}; {label} has {known} and "
                f"its set {len(self._loaded)}, which leaves no room for {count} more; delete some first"
            )

    def example_file(self, label: str, id: str) -> bytes:
        """Read at once: Windows could not delete a file that a slow download still held open."""
        try:
            return self._find(label, id)[0].path.read_bytes()
        except FileNotFoundError:
            raise self._not_found(label, id) from None

    def remove(self, label: str, id: str | None = None) -> None:
        """Delete one example, or with no `id` all of the label's."""
        with self._lock:
            now = time.monotonic()
            try:
                for stored in self._find(label, id):
                    with suppress(OSError):  # what cannot be read must still be deleted
                        self._deleted.append(_Deleted(stored, stored.path.read_bytes(), now))
                    self._store.delete(stored)
            finally:
                while sum(len(each.content) for each in self._deleted) > UNDO_BYTES:
                    del self._deleted[0]
                self.refresh()

    def restore(self, label: str, id: str | None = None) -> TaughtLabel:
        """Bring back one deleted example, or with no `id` those of the label's latest deletion."""
        with self._lock:
            self.refresh()
            own = [each for each in self._deleted if each.stored.label == label and id in (None, each.stored.id)]
            if not own:
                raise NotFoundError(f"there is nothing to restore: a deletion can be undone for {UNDO_S / 60:.0f} min")
            latest = [each for each in own if each.time == own[-1].time]
            self.check_room(label, len(latest))
            for each in latest:
                self._store.restore(each.stored, each.content)
                self._deleted.remove(each)
            return self._listed(label)

    def set_strictness(self, label: str, strictness: float) -> TaughtLabel:
        with self._lock:
            check_spelling(label)
            if label == NONE:
                raise InputError(f"{NONE} has no strictness; set that of the label that is announced too easily")
            if not self.is_built_in(label):
                self._find(label, None)
            self._store.set_strictness(label, None if strictness == USUAL_STRICTNESS else strictness)
            return self._listed(label)

    def _keep(self, label: str, examples: Sequence[tuple[Recording, Made]], notes: Notes) -> list[StoredExample]:
        """Store new examples, or give those that were stored with the same key before."""
        with self._lock:
            self.refresh()
            if repeated := self._with_key(label, notes.key):
                return repeated
            self.check_room(label, len(examples))
            if not self._examples_of(label) and not self.is_built_in(label) and label in self._strictness:
                del self._strictness[label]
                self._store.set_strictness(label, None)  # it belonged to an earlier one of this name
            added = self._store.add(label, [recording for recording, _ in examples], notes)
            new = {
                stored: Loaded(_example(stored, recording, notes), notes, made)
                for stored, (recording, made) in zip(added, examples, strict=True)
            }
            self._set_loaded(self._loaded | new)
            return added

    def _with_key(self, label: str, key: str | None) -> list[StoredExample]:
        return [each for each in self._examples_of(label) if key and self._loaded[each].notes.key == key]

    def _examples_of(self, label: str) -> list[StoredExample]:
        return [stored for stored in self._loaded if stored.label == label]

    def _listed(self, label: str) -> TaughtLabel:
        return next((each for each in self.labels() if each.label == label), self._describe(label, []))

    def _describe(self, label: str, examples: list[Example]) -> TaughtLabel:
        return TaughtLabel(label, examples, self._strictness.get(label, USUAL_STRICTNESS), self.is_built_in(label))

    def _find(self, label: str, id: str | None) -> list[StoredExample]:
        self.refresh()
        found = [stored for stored in self._examples_of(label) if id in (None, stored.id)]
        if not found:
            raise self._not_found(label, id)
        return found

    def _not_found(self, label: str, id: str | None) -> NotFoundError:
        example = "" if id is None else f" with the example {id[:40]!r}"
        return NotFoundError(f"there is no taught {self.noun} {label[:60]!r}{example}; GET /v1/{self.noun}s lists them")

    def _set_loaded(self, loaded: dict[StoredExample, Loaded[Made]]) -> None:
        self._loaded = loaded
        self._changed()
        self.on_change()

    def _load(self, stored: StoredExample) -> Loaded[Made]:
        example, notes = Example(stored.id, stored.name, 0, 0), Notes()
        try:
            recording, notes = self._store.read(stored)
            example = _example(stored, recording, notes)
            return Loaded(example, notes, self._make(stored.label, recording, notes))
        except (BodycueError, OSError) as error:
            log.warning("the taught example %s is kept but not used: %s", stored.path, error)
            example.unused = str(error) if isinstance(error, BodycueError) else "its file cannot be read"
            return Loaded(example, notes, None)


def _example(stored: StoredExample, recording: Recording, notes: Notes) -> Example:
    return Example(stored.id, stored.name, round(recording.duration, 3), len(recording), notes.against or "")
