"""The messages of a subscription, as types. Times are seconds, lengths metres, and axes those of the Kinect v2."""

from typing import Any, get_args

import msgspec

from bodycue_client.errors import ClientError

type Message = dict[str, Any]


class Position(msgspec.Struct, frozen=True):
    x: float
    y: float
    z: float


class Score(msgspec.Struct, frozen=True):
    label: str
    score: float


class Body(msgspec.Struct, frozen=True):
    """`joints` is x, y, z for each of the Kinect's 25 joints. Those that `lost` numbers are put on their parents.

    `hands` is the left and the right one's state, if the tracker gives it: 2 for open, and 3 for closed.
    """

    person: str
    joints: list[float]
    lost: list[int] = []
    hands: list[int] = []


class _Message(msgspec.Struct, frozen=True, kw_only=True, tag_field="type"):
    @property
    def type(self) -> str:
        return type_name(self.__class__)


class _Event(_Message, frozen=True, kw_only=True):
    """Old news is marked: `snapshot` if it began before we joined, `replayed` if it happened while a link was down.

    `inferred` marks an end that this client made up, because the real one was lost in a gap. Its `seq` is 0.
    """

    run: str = ""
    seq: int = 0
    unix_ms: int = 0
    sensor: str = ""
    time: float = 0.0
    snapshot: bool = False
    replayed: bool = False
    inferred: bool = False


class PersonEnter(_Event, frozen=True, tag="person.enter"):
    person: str
    body: str
    position: Position


class PersonLeave(_Event, frozen=True, tag="person.leave"):
    person: str
    body: str
    position: Position
    duration: float = 0.0
    low_s: float = 0.0
    medium_s: float = 0.0
    high_s: float = 0.0


class _Action(_Event, frozen=True):
    id: str
    person: str
    label: str
    confidence: float
    start: float
    position: Position
    focused: bool


class ActionStart(_Action, frozen=True, tag="action.start"):
    pass


class ActionEnd(_Action, frozen=True, tag="action.end"):
    """`reason` is finished, replaced, person_left, sensor_lost, shutdown, or gap for an inferred end.

    `side` is left, right or both. `extent` is 1 for as far as a taught action's examples went, and 0 for any other.
    """

    end: float
    reason: str
    side: str = ""
    extent: float = 0.0


class ActionAttempt(_Event, frozen=True, tag="action.attempt"):
    """A taught action that did not count, for a `reason` such as too_small. `extent` is 1 for a whole movement."""

    person: str
    label: str
    start: float
    end: float
    extent: float
    reason: str
    focused: bool


class _Pose(_Event, frozen=True):
    id: str
    person: str
    label: str
    side: str
    confidence: float
    start: float
    position: Position
    focused: bool


class PoseStart(_Pose, frozen=True, tag="pose.start"):
    """`side` is left or right if the pose is one limb's, and else both."""


class PoseEnd(_Pose, frozen=True, tag="pose.end"):
    """`reason` is as on `ActionEnd`."""

    end: float
    reason: str


class _Hand(_Event, frozen=True):
    id: str
    person: str
    side: str
    x: float
    y: float
    focused: bool


class HandGrab(_Hand, frozen=True, tag="hand.grab"):
    """`x` and `y` run from 0 to 1, as on a screen that the person faces: from their left, and from the top."""


class HandRelease(_Hand, frozen=True, tag="hand.release"):
    """The end of the grab `id`. `reason` is opened, lowered, lost, or one of `ActionEnd`'s."""

    reason: str


class HandPress(_Hand, frozen=True, tag="hand.press"):
    """A click, which has no end."""


class Focus(_Event, frozen=True, tag="focus"):
    """`person` is empty for nobody. `reason` says why it changed, such as claimed or timeout."""

    person: str
    reason: str = ""


class Engagement(_Event, frozen=True, tag="engagement"):
    person: str
    level: str
    score: float
    reason: str


class SensorStatus(_Event, frozen=True, tag="sensor.status"):
    """The frames of a `synthetic` sensor show no real person."""

    status: str
    detail: str = ""
    kind: str = ""
    synthetic: bool = False


class Labels(_Event, frozen=True, tag="labels"):
    labels: list[str]
    poses: list[str] = []


class Teaching(_Event, frozen=True, tag="teaching"):
    """The examples or a strictness of the set `set` have changed, or a sensor has been given it."""

    set: str


class Hello(_Message, frozen=True, tag="hello"):
    """First on every connection."""

    protocol: int
    run: str
    seq: int
    labels: list[str]
    sensors: list[Any]
    poses: list[str] = []


class Gap(_Message, frozen=True, tag="gap"):
    """Events were lost, for the `reason` restart, overflow or peer. `missed` is -1 if their number is unknown."""

    reason: str
    missed: int


class Disconnected(_Message, frozen=True, tag="disconnected"):
    """Made by this client, once for each outage. It keeps trying, and a `Hello` says that it is back."""

    detail: str


class _Sample(_Message, frozen=True, kw_only=True):
    sensor: str = ""
    time: float = 0.0


class Scores(_Sample, frozen=True, tag="scores"):
    person: str
    scores: list[Score]


class Frame(_Sample, frozen=True, tag="frame"):
    bodies: list[Body]
    floor: list[float] = []


class PersonUpdate(_Sample, frozen=True, tag="person.update"):
    person: str
    position: Position
    facing: Position


class _RunningSample(_Sample, frozen=True, kw_only=True):
    """The last of a run has `active` false. If the link fails first, this client makes that one up, as `inferred`."""

    person: str
    active: bool
    focused: bool
    inferred: bool = False


class Pointer(_RunningSample, frozen=True, tag="pointer"):
    """A raised hand. `x` and `y` are as on `HandGrab`, and `press` rises to 1 as the arm extends."""

    side: str
    x: float
    y: float
    press: float
    closed: bool


class Progress(_RunningSample, frozen=True, tag="progress"):
    """A counted action that seems under way: 0 as it starts, and 1 when it is announced."""

    label: str
    progress: float
    confidence: float


Event = (
    PersonEnter
    | PersonLeave
    | ActionStart
    | ActionEnd
    | ActionAttempt
    | PoseStart
    | PoseEnd
    | HandGrab
    | HandRelease
    | HandPress
    | Focus
    | Engagement
    | SensorStatus
    | Labels
    | Teaching
    | Hello
    | Gap
    | Disconnected
    | Scores
    | Frame
    | PersonUpdate
    | Pointer
    | Progress
)


def type_name(kind: type[_Message]) -> str:
    return str(kind.__struct_config__.tag)


_TYPES: dict[str, type[Event]] = {type_name(kind): kind for kind in get_args(Event)}


def typed(message: Message) -> Event | None:
    """None for a type that this release does not know. Unknown fields are left out."""
    kind = _TYPES.get(message["type"])
    try:
        return msgspec.convert(message, kind) if kind else None
    except msgspec.ValidationError as error:
        raise ClientError(f"cannot read the service's {message['type']} ({error}): upgrade this client") from None
