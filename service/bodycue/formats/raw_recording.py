"""What every reader gives: a file's numbers as they are stored, before layout, units and clock are settled."""

import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bodycue.arrays import Codes, Floats, Ints, Times
from bodycue.errors import InputError
from bodycue.formats.averages import median
from bodycue.formats.limits import MAX_FRAMES, MAX_POSES, check_count
from bodycue.formats.names import named_layout
from bodycue.formats.table.description import Description
from bodycue.formats.units import LengthUnit
from bodycue.skeleton import MAX_PEOPLE, Joint, Layout
from bodycue.skeleton.frame import TRACKED, HandState

DESCRIBE_IT = "describe the table, starting from `bodycue convert --describe FILE`"


@dataclass
class RawRecording:
    """Rows of `joints` (rows, joints in the file, 3), indexed like those of a `Recording`.

    `stamps` (frames,) are timestamps, in `time_unit` (a key of `units.SECONDS`) if the file says so. `fps` is the rate
    of a format that has none. `layout` is set if the file names its joints or its tracker, and `names` if its joints.
    `slots` is set if every frame has that many rows and no ids, so that people have to be followed. `units` and `axes`
    are set if the format or the description states them, and `table` is that description.
    """

    format: str
    joints: Floats
    frame_index: Ints
    body_index: Ints
    ids: tuple[str, ...]
    frames: int
    stamps: Times | None = None
    time_unit: str | None = None
    fps: float | None = None
    layout: Layout | None = None
    names: Sequence[str] = ()
    slots: int = 0
    units: LengthUnit | None = None
    axes: str = ""
    table: Description | None = None
    floors: Floats | None = None
    states: Codes | None = None
    hands: Codes | None = None
    assumed: list[str] = field(default_factory=list)

    @classmethod
    def from_slots(cls, format: str, joints: Floats) -> RawRecording:
        """Build from (frames, slots, joints, 3)."""
        frames, slots, count, _ = joints.shape
        check_count(slots, MAX_PEOPLE, "bodies in a frame")
        check_count(frames * slots, MAX_POSES, "poses")
        frame_index, body_index = np.divmod(np.arange(frames * slots), slots)
        ids = tuple(str(slot + 1) for slot in range(slots))
        return cls(format, joints.reshape(-1, count, 3), frame_index, body_index, ids, frames, slots=slots)

    @property
    def remedy(self) -> str:
        """What a user can do if we cannot tell which joint is which."""
        return DESCRIBE_IT if self.table else "save it with the joints' names, or as a table that you describe"

    def keep_rows(self, rows: Ints) -> None:
        self.joints, self.frame_index, self.body_index = (
            self.joints[rows],
            self.frame_index[rows],
            self.body_index[rows],
        )
        self.states = None if self.states is None else self.states[rows]
        self.hands = None if self.hands is None else self.hands[rows]

    def keep_joints(self, places: Sequence[int]) -> None:
        """Keep the joints in these places, in this order. -1 adds one that is lost."""
        if list(places) == list(range(self.joints.shape[1])):
            return
        is_added = np.array(places) < 0
        self.joints = self.joints.take(places, 1)
        self.joints[:, is_added] = np.nan
        if self.states is not None:
            self.states = self.states.take(places, 1)
            self.states[:, is_added] = 0

    def name_joints(self, names: Sequence[str]) -> None:
        """Set the layout from names as `joint_names` gives them."""
        self.names, self.layout = names, named_layout(names)
        if self.layout.count > len(names):
            self.keep_joints([*range(len(names)), -1])
            lost = [joint.name for joint in Joint if len(names) in self.layout.sources[joint]]
            self.assumed.append(f"the joints that the file does not have are lost throughout: {', '.join(lost)}")


class Collector:
    """Builds a `RawRecording` frame by frame, in 4 bytes a coordinate."""

    def __init__(self) -> None:
        self.stamps = array("d")
        self._joints = array("f")
        self._floors = array("f")
        self._frame_index = array("q")
        self._body_index = array("q")
        self._states = bytearray()
        self._hands = bytearray()
        self._ids: dict[str, int] = {}
        self._width = 0

    def frame(self, stamp: float = np.nan, floor: Sequence[float] | None = None) -> None:
        self.stamps.append(stamp)
        check_count(len(self.stamps), MAX_FRAMES, "frames")
        self._floors.extend(floor or (0, 0, 0, 0))

    def body(
        self, body: str, joints: list[float], states: Sequence[int] | None = None, hands: Sequence[int] | None = None
    ) -> None:
        """Add a body to the latest frame. `joints` is x, y, z of each joint in turn, with None or NaN if lost."""
        self._width = self._width or len(joints)
        if len(joints) != self._width or self._width % 3 or not joints:
            raise InputError(f"a body has {len(joints)} coordinates; expected x, y, z for the same joints throughout")
        try:
            self._joints.frombytes(struct.pack(f"{self._width}f", *joints))
        except struct.error, OverflowError:
            self._joints.fromlist([np.nan if value is None else value for value in joints])
        self._frame_index.append(len(self.stamps) - 1)
        self._body_index.append(self._ids.setdefault(body, len(self._ids)))
        check_count(len(self._body_index), MAX_POSES, "poses")
        if states and len(states) * 3 == self._width:
            _pad(self._states, (len(self._body_index) - 1) * len(states), TRACKED)
            self._states.extend(states)
        if hands:
            _pad(self._hands, (len(self._body_index) - 1) * 2, HandState.Unknown)
            self._hands.extend(hands)

    def widen(self, count: int) -> None:
        """From now on bodies have `count` joints. Those that were added before have the new ones lost."""
        before = self._width // 3
        if not 0 < before < count:
            return
        more = ((0, 0), (0, count - before))
        joints = np.pad(np.asarray(self._joints).reshape(-1, before, 3), (*more, (0, 0)), constant_values=np.nan)
        self._states = bytearray(np.pad(np.array(self._states, np.uint8).reshape(-1, before), more).tobytes())
        self._joints, self._width = array("f", joints.tobytes()), 3 * count

    def finish(self, format: str, count: int = 25) -> RawRecording:
        """`count` is the number of joints if no body was seen. Missing states and hands are filled in."""
        rows, count = len(self._body_index), self._width // 3 or count
        stamps, floors = np.asarray(self.stamps), np.asarray(self._floors).reshape(-1, 4)
        if self._states:
            _pad(self._states, rows * count, TRACKED)
        if self._hands:
            _pad(self._hands, rows * 2, HandState.Unknown)
        states, hands = np.asarray(self._states), np.asarray(self._hands)
        return RawRecording(
            format,
            np.asarray(self._joints).reshape(rows, count, 3),
            np.asarray(self._frame_index, np.intp),
            np.asarray(self._body_index, np.intp),
            tuple(self._ids),
            len(stamps),
            None if np.isnan(stamps).all() else stamps,
            floors=floors if floors.any() else None,
            states=states.reshape(rows, count) if len(states) else None,
            hands=hands.reshape(rows, 2) if len(hands) else None,
        )


def _pad(codes: bytearray, length: int, missing: int) -> None:
    if len(codes) < length:
        codes.extend(bytes([missing]) * (length - len(codes)))


def group_rows(raw: RawRecording) -> None:
    """In a recording with a frame for each row, join the rows of different people that belong to one instant."""
    if len(raw.ids) < 2:
        return
    stamps, tolerance = np.zeros(len(raw.joints)), 0.0
    if raw.stamps is not None:
        stamps, by_body = raw.stamps[raw.frame_index], np.argsort(raw.body_index, kind="stable")
        steps = np.diff(stamps[by_body])[np.diff(raw.body_index[by_body]) == 0]
        if (steps >= 0).all() and (np.diff(stamps) < 0).any():  # sorted by person
            raw.keep_rows(np.argsort(stamps, kind="stable"))
        stamps, tolerance = raw.stamps[raw.frame_index], median(steps[steps > 0]) / 2 if (steps > 0).any() else 0.0
    firsts = np.zeros(len(stamps), np.bool_)
    seen: set[int] = set()
    began = np.nan
    for row, (stamp, body) in enumerate(zip(stamps.tolist(), raw.body_index.tolist(), strict=True)):
        if not seen or body in seen or abs(stamp - began) > tolerance:
            firsts[row], began = True, stamp
            seen.clear()
        seen.add(body)
    kept = raw.frame_index[firsts]
    raw.stamps = None if raw.stamps is None else raw.stamps[kept]
    raw.floors = None if raw.floors is None else raw.floors[kept]
    raw.frame_index, raw.frames = np.cumsum(firsts) - 1, len(kept)
