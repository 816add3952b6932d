"""One person, from when they are first seen until they leave."""

from collections.abc import Iterator

from bodycue.arrays import Floats
from bodycue.features import Resampler
from bodycue.features.resample import Up
from bodycue.recognition.decoder import Action, Decoder
from bodycue.recognition.events import (
    ActionEnded,
    ActionStarted,
    EndReason,
    Event,
    LeaveReason,
    Observation,
    PersonEntered,
    PersonLeft,
    Position,
)
from bodycue.recognition.model import Model
from bodycue.recognition.model_info import NONE
from bodycue.recognition.stillness import Stillness
from bodycue.recognition.vocabulary import Vocabulary


class Track:
    """Frames go into `resampler`, `take` receives the scores of its rows, and `decide` turns each into events."""

    def __init__(self, person: int, body: str, model: Model, time: float, joints: Floats, up: Up) -> None:
        self.person = person
        self.body = body
        self.resampler = Resampler(model.features, time, joints, up)
        self.memory = model.new_memory()
        self._entered = time
        self._step_s = model.features.step_s
        self._decoder = Decoder(model.info, self._step_s, time)
        self._stillness = Stillness(time, joints)
        self._scores: Iterator[list[float]] = iter(())
        self._decisions = 0
        self._label = NONE

    def enter(self, joints: Floats) -> PersonEntered:
        return PersonEntered(self._entered, self.person, self.body, _position(joints))

    def take(self, rows: Floats, scores: list[list[float]], vocabulary: Vocabulary) -> None:
        self._scores = iter(scores)

    def decide(self, time: float, joints: Floats, vocabulary: Vocabulary, numbers: Iterator[int]) -> list[Event]:
        """Use up one row of scores, which the frame at `time` completed. `numbers` names new actions."""
        scores = next(self._scores)
        row_time = min(time, self._entered + self._decisions * self._step_s)
        self._decisions += 1
        if self._stillness.still:
            self._stillness.update(time, joints)
        before = self._decoder.action
        self._decoder.step(row_time, scores, () if self._stillness.still else vocabulary.allowed)
        events: list[Event] = []
        if (action := self._decoder.action) is not before:
            if before is not None:
                events.append(self._end(before, time, joints, "replaced" if action else "finished"))
            if action is not None:
                action.number, self._label = next(numbers), vocabulary.labels[action.index]
                where = _position(joints)
                events.append(
                    ActionStarted(time, self.person, action.number, self._label, action.confidence, action.start, where)
                )
        events.append(Observation(time, self.person, joints, scores, self._label))
        return events

    def leave(self, time: float, reason: LeaveReason) -> list[Event]:
        joints, action = self.resampler.joints, self._decoder.action
        left = PersonLeft(time, self.person, self.body, _position(joints), self.resampler.time - self._entered)
        return [self._end(action, time, joints, reason), left] if action else [left]

    def _end(self, action: Action, time: float, joints: Floats, reason: EndReason) -> ActionEnded:
        label, self._label = self._label, NONE
        where = _position(joints)
        return ActionEnded(
            time, self.person, action.number, label, action.confidence, action.start, where, action.end, reason
        )


def _position(joints: Floats) -> Position:
    x, y, z = joints[0].tolist()
    return x, y, z
