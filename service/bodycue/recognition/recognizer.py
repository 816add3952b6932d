"""Frames in, events out."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import count

from bodycue.arrays import Floats
from bodycue.features import Resampler
from bodycue.features.pair import Neighbours
from bodycue.features.repair import JointRepair
from bodycue.features.vertical import Vertical
from bodycue.model.runtime import Model
from bodycue.recognition.actions.detector import ActionDetector
from bodycue.recognition.actions.matching import Matching
from bodycue.recognition.actions.templates import Taught
from bodycue.recognition.actions.vocabulary import Vocabulary
from bodycue.recognition.clock import Clock
from bodycue.recognition.detector import Detector, Tick
from bodycue.recognition.events import Event, LeaveReason
from bodycue.recognition.hands.detector import HandDetector
from bodycue.recognition.poses.choice import ALL_POSES, PoseChoice
from bodycue.recognition.poses.detector import PoseDetector
from bodycue.recognition.posture import Posture
from bodycue.recognition.scoring import score_tracks
from bodycue.recognition.track import Track
from bodycue.skeleton import Frame
from bodycue.skeleton.frame import Floor
from bodycue.skeleton.identity import Identities
from bodycue.skeleton.vectors import Vector

# A long input is scored in blocks of about this many rows a person, which bounds the memory that it takes.
_BLOCK_ROWS = 64
_BLOCK_STEPS = 2048


class Recognizer:
    """Follows everyone whom one sensor sees. It has no clock or thread of its own, and is not thread-safe.

    However the frames are divided among calls to `feed`, the events are the same::

        recognizer = Recognizer(load_model("everyday"))
        for event in recognizer.feed(recording) + recognizer.end_tracks("person_left"):
            if isinstance(event, ActionStarted):
                print(event.time, event.person, event.label)

    `only` limits the labels that are announced; the others then cannot get in their way. `ActionProgressed` events
    cost time, so there are none without `progress`.
    """

    def __init__(
        self,
        model: Model,
        taught: Taught | None = None,
        only: Collection[str] | None = None,
        *,
        poses: PoseChoice = ALL_POSES,
        progress: bool = False,
    ) -> None:
        self.model = model
        self._choice = taught, only, progress
        self._vocabulary = Vocabulary(model, *self._choice)
        #: The poses that are announced. It may be replaced at any time.
        self.poses = poses
        #: Whether to give each frame's smoothed pointers. If not, rough ones come at decisions, which is quicker.
        self.pointing = True
        #: Called with each frame that is used, while `time` and `people` are as of that frame.
        self.on_frame: Callable[[Frame], None] | None = None
        self._clock = Clock()
        self._vertical = Vertical()
        self._identities = Identities()
        self._neighbours = Neighbours() if model.features.paired else None
        self._tracks: dict[int, Track] = {}
        self._all_seen_since = 0.0
        self._persons, self._actions, self._poses, self._hands = count(1), count(1), count(1), count(1)
        # What has happened since the last scoring, in order. Each call gives its events, once the rows are scored.
        self._pending: list[Callable[[], Sequence[Event]]] = []
        self._unscored: dict[Track, None] = {}
        self._events: list[Event] = []

    @property
    def time(self) -> float:
        """Seconds from the first frame to the latest."""
        return self._clock.time

    @property
    def labels(self) -> tuple[str, ...]:
        return self._vocabulary.names

    @property
    def people(self) -> dict[str, int]:
        """The person number of each body id that is being followed."""
        by_time = sorted(self._tracks.values(), key=lambda track: track.resampler.time)
        return {track.body: track.person for track in by_time}

    @property
    def up(self) -> Vector:
        """The room's upward unit vector, in the sensor's axes."""
        return self._vertical.up

    @property
    def learned_floor(self) -> Floor | None:
        """The plane that people stand on, if the frames give none and the sensor is clearly tilted."""
        return self._vertical.learned_floor

    def choose(self, taught: Taught | None, only: Collection[str] | None = None, progress: bool = False) -> None:
        """Change these options, which costs nothing if they are the same."""
        if (taught, only, progress) != self._choice:
            self._choice = taught, only, progress
            self._vocabulary = Vocabulary(self.model, *self._choice)

    def feed(self, frames: Iterable[Frame]) -> list[Event]:
        self.take(frames)
        return self.collect()

    def take(self, frames: Iterable[Frame]) -> bool:
        """The first half of `feed`. True if rows wait, which `score_together` can score before the second half."""
        for frame, reset in self._clock.read(frames):
            if reset:
                self._drop_unseen(0)
                self._identities = Identities()
                if self._neighbours is not None:
                    self._neighbours = Neighbours()
            block_full = self._follow(frame)
            if self.on_frame:
                self.on_frame(frame)
            if block_full or len(self._pending) >= _BLOCK_STEPS:
                self._events = self.collect()
        return bool(self._unscored)

    @staticmethod
    def score_together(recognizers: Sequence[Recognizer]) -> None:
        """This changes no event, and takes far less time than each of them would alone."""
        score_tracks([(each.model, each._vocabulary, each._unscored) for each in recognizers])
        for each in recognizers:
            each._unscored.clear()

    def collect(self) -> list[Event]:
        """The second half of `feed`: the events of the frames that were taken."""
        if self._unscored:
            self.score_together((self,))
        events, self._events = self._events, []
        for step in self._pending:
            events += step()
        self._pending.clear()
        return events

    def end_tracks(self, reason: LeaveReason) -> list[Event]:
        """End everyone's action and track. Later frames may have any time origin."""
        events = self.collect()
        events += [event for track in self._tracks.values() for event in track.leave(reason, self.time)]
        self._tracks.clear()
        self._clock.restart()
        return events

    def _detectors(self, person: int, matching: Matching) -> list[Detector]:
        return [
            HandDetector(person, lambda: self.pointing, self._hands),
            ActionDetector(person, self.time, self.model, lambda: self._vocabulary, matching, self._actions),
            PoseDetector(person, lambda: self.poses, self._poses),
        ]

    def _drop_unseen(self, seconds: float) -> None:
        time = self._clock.time
        for number in [number for number, track in self._tracks.items() if time - track.resampler.time > seconds]:
            self._pending.append(partial(self._tracks.pop(number).leave, "person_left", time))
        self._all_seen_since = min((track.resampler.time for track in self._tracks.values()), default=time)

    def _follow(self, frame: Frame) -> bool:
        """Hand each body to its track. True once a track has a full block of rows."""
        time, lost_s, full = self._clock.time, self._clock.lost_s, False
        if time - self._all_seen_since > lost_s:
            self._drop_unseen(lost_s)
        up = self._vertical.update(time, frame)
        coordinates = frame.joints.ravel()
        whole = not math.isnan(coordinates.dot(coordinates))
        numbers = self._identities.assign(time, frame, lost_s)
        if self._neighbours:
            self._neighbours.begin_frame(numbers, time, frame.joints)
        for index, number in enumerate(numbers):
            if number is None:
                continue
            track = self._tracks.get(number)
            repair = track.repair if track else JointRepair()
            joints = repair.fill(time, frame.joints[index], up, whole)
            if joints is None:
                continue
            sample = self._neighbours.join(number, time, joints) if self._neighbours else joints
            if track is None:
                first = Tick(time, joints, up, frame, index, whole, Posture())
                track = self._tracks[number] = self._admit(first, sample, repair)
                rows = 1
            else:
                track.body = frame.ids[index]
                rows = track.resampler.add(time, sample, up)
            if not rows:
                self._pending.append(partial(track.step_between, time, joints, up, frame, index, whole))
            else:
                tick = Tick(time, joints, up, frame, index, whole, track.posture)
                self._pending.append(partial(track.step, tick, rows))
                self._unscored[track] = None
                full |= len(track.resampler.ups) >= _BLOCK_ROWS
        return full

    def _admit(self, tick: Tick, sample: Floats, repair: JointRepair) -> Track:
        person = next(self._persons)
        matching = Matching()
        # A newcomer joins the grid of those in view, so that one call scores them all.
        origin = next((other.resampler.origin for other in self._tracks.values()), tick.time)
        resampler = Resampler(self.model.features, tick.time, sample, tick.up, origin)
        track = Track(person, tick, self.model, repair, resampler, matching, self._detectors(person, matching))
        self._pending.append(lambda: [track.entry])
        return track
