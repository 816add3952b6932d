"""What the sockets send. Each event and sample here also has a row in `kinds.py`.

Unity's JsonUtility must read them all into one class: no null, NaN, map or nested array, and one type for each key.
"""

from typing import Literal

import msgspec

from bodycue.attention.engagement import Level, Reason
from bodycue.attention.focus import FocusReason
from bodycue.recognition.events import AttemptReason, EndReason, HandSide, Position, ReleaseReason, Side
from bodycue.recognition.summary import Score

PROTOCOL = 1
#: A field is only left out if it is the very object that is its default.
NO_EXTENT = 0.0

Health = Literal["live", "waiting", "lost"]
GapReason = Literal["restart", "overflow", "peer"]


class Vector(msgspec.Struct, frozen=True, gc=False):
    """In the sensor's axes: x to its left, y up, z away from it. Positions are in metres."""

    x: float
    y: float
    z: float

    @classmethod
    def of(cls, values: Position) -> Vector:
        return cls(round(values[0], 3), round(values[1], 3), round(values[2], 3))


class Message(msgspec.Struct, tag_field="type", omit_defaults=True, gc=False):
    """Anything that a socket sends."""


class Event(Message, kw_only=True):
    """Something that happened. It is numbered, and kept for clients that resume."""

    # The hub fills in the first two, so neither is ever left out as a default.
    seq: int = 0
    unix_ms: int = 0
    snapshot: bool = False
    replayed: bool = False


class SensorEvent(Event):
    sensor: str
    time: float


class Sample(Message):
    """A measurement that the next one outdates. It has no `seq`, and is only made when somebody asks for it."""

    sensor: str
    time: float


class RunningSample(Sample):
    """One of a run about a person, whose last has `active` false. A slow client is never skipped that one."""

    person: str
    active: bool
    focused: bool


class PersonEnter(SensorEvent, tag="person.enter"):
    """Someone came into view. `body` is the tracker's id."""

    person: str
    body: str
    position: Vector


class PersonLeave(SensorEvent, tag="person.leave"):
    """Someone left, after `duration` seconds, which divide among the three levels of engagement."""

    person: str
    body: str
    position: Vector
    duration: float
    low_s: float
    medium_s: float
    high_s: float


class Activity(SensorEvent):
    """Something that a person does, as opposed to who is there. An exhibit should not react to an old one."""

    person: str


class _Action(Activity):
    id: str
    label: str
    confidence: float
    start: float
    position: Vector
    focused: bool


class ActionStart(_Action, tag="action.start"):
    """An action was recognised at `time`, and began at `start`."""


class ActionEnd(_Action, tag="action.end"):
    """The one end of the action `id`, with its peak confidence. Only a taught action has an `extent`."""

    end: float
    reason: EndReason
    side: Literal[Side, ""] = ""
    extent: float = NO_EXTENT


class ActionAttempt(Activity, tag="action.attempt"):
    """A taught action that was clearly tried and did not count. `extent` is 1 for as far as its examples went."""

    label: str
    start: float
    end: float
    extent: float
    reason: AttemptReason
    focused: bool


class _Pose(Activity):
    id: str
    label: str
    side: Side
    confidence: float
    start: float
    position: Vector
    focused: bool


class PoseStart(_Pose, tag="pose.start"):
    """A shape has been held since `start`."""


class PoseEnd(_Pose, tag="pose.end"):
    """The one end of the pose `id`, with its peak confidence."""

    end: float
    reason: EndReason


class _Hand(Activity):
    id: str
    side: HandSide
    x: float
    y: float
    focused: bool


class HandGrab(_Hand, tag="hand.grab"):
    """A raised hand has closed. `x` and `y` run from 0 to 1, from the person's left and from the top."""


class HandRelease(_Hand, tag="hand.release"):
    """The one end of the grab `id`."""

    reason: ReleaseReason


class HandPress(_Hand, tag="hand.press"):
    """A raised hand has been pushed forwards: a click, which has no end."""


class FocusChange(SensorEvent, tag="focus"):
    """Who has the sensor's focus; empty for nobody."""

    person: str
    reason: FocusReason


class EngagementChange(SensorEvent, tag="engagement"):
    """A person's level, on entering and on each change."""

    person: str
    level: Level
    score: float
    reason: Reason


class SensorStatus(SensorEvent, tag="sensor.status"):
    """`kind` is kinect, replay, osc, demo or remote. The frames of a `synthetic` sensor show no real person."""

    status: Health
    detail: str
    kind: str
    synthetic: bool


class Labels(Event, tag="labels"):
    """Every action and every pose that can now be announced."""

    labels: list[str]
    poses: list[str]


class Teaching(Event, tag="teaching"):
    """The examples or a strictness of the set `set` have changed, or a sensor has been given it."""

    set: str


class Hello(Message, tag="hello"):
    """First on every connection, which continues from `seq`."""

    protocol: int
    run: str
    seq: int
    labels: list[str]
    sensors: list[str]
    poses: list[str]


class Gap(Message, tag="gap"):
    """Events were lost (`missed` is -1 if unknown). A snapshot follows; `ongoing` has the ids of what is open in it."""

    reason: GapReason
    missed: int
    after: int
    ongoing: list[str]


class Heartbeat(Message, tag="heartbeat"):
    """Every five seconds. A client that has read this far can resume from `after`."""

    after: int


class Scores(Sample, tag="scores"):
    """One decision about one person."""

    person: str
    scores: list[Score]


class Body(msgspec.Struct, omit_defaults=True, gc=False):
    """`joints` is x, y and z of each of the Kinect's 25 joints. Those that `lost` numbers are put on their parents.

    `hands` is the left and the right one's state, in the Kinect's codes, if the tracker gives them.
    """

    person: str
    joints: list[float]
    lost: list[int] = []
    hands: list[int] = []


class Skeletons(Sample, tag="frame"):
    """One frame. `floor`, where known, is the floor's unit normal and its distance from the sensor."""

    bodies: list[Body]
    floor: list[float] = []


class PersonUpdate(Sample, tag="person.update"):
    """Five times a second. `facing` is a level unit vector."""

    person: str
    position: Vector
    facing: Vector


class Pointer(RunningSample, tag="pointer"):
    """Each frame of a raised hand. `x` and `y` are as in `hand.grab`, and `press` rises to 1 as the arm extends."""

    side: HandSide
    x: float
    y: float
    press: float
    closed: bool


class Progress(RunningSample, tag="progress"):
    """Each decision while a counted action seems under way: 0 as it starts, and 1 when it is announced."""

    label: str
    progress: float
    confidence: float


class Error(Message, tag="error"):
    """On a sensor's frames socket: the answer to a bad message or, if `accepted`, a fault in frames that are used."""

    detail: str
    accepted: bool = False


_encoder = msgspec.json.Encoder()


def encode(message: Message) -> str:
    return _encoder.encode(message).decode()


def type_name(kind: type[Message]) -> str:
    """The `type` of such a message, as in "action.start"."""
    return str(kind.__struct_config__.tag)
