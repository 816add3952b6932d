"""Our own format: one JSON object a frame, on the wire and as the lines of a recording."""

import math
import re
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from bodycue.errors import InputError, LimitError
from bodycue.files import atomic_write
from bodycue.formats.limits import MAX_ID_LENGTH
from bodycue.formats.raw_recording import Collector, RawRecording
from bodycue.skeleton import MAX_BODIES, Frame, Layout, find_layout
from bodycue.skeleton.frame import TRACKED, Floor, HandState, present
from bodycue.skeleton.layouts import KINECT2, MAX_METRES

VERSION = 1
HEADER = b'{"type": "recording", "version": %d}' % VERSION

State = Annotated[int, msgspec.Meta(ge=0, le=2)]
Hand = Annotated[int, msgspec.Meta(ge=0, le=4)]


class _Body(msgspec.Struct, gc=False):
    id: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_ID_LENGTH)] | int
    joints: list[float | None]
    states: list[State] | None = None
    hands: tuple[Hand, Hand] | None = None


class _Frame(msgspec.Struct, gc=False):
    time: float
    bodies: list[_Body]
    layout: str | None = None
    floor: tuple[float | None, float | None, float | None, float | None] | None = None


_decode = msgspec.json.Decoder(_Frame).decode
_encode = msgspec.json.Encoder().encode
# Not JSON, but what Python and .NET write for a lost joint.
_NOT_FINITE = re.compile(rb"(?<=[\[,:\s])-?(?:NaN|Infinity)(?=[\],}\s])")
_HEADER = re.compile(r'"type"\s*:\s*"recording"')


def _parse(message: bytes | str) -> _Frame:
    try:
        try:
            return _decode(message)
        except msgspec.DecodeError:
            return _decode(_NOT_FINITE.sub(b"null", message.encode() if isinstance(message, str) else message))
    except RecursionError:
        raise LimitError("the JSON is nested too deeply to be a frame") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f'not a frame like {{"time": 0.0, "bodies": [{{"id", "joints"}}]}}: {error}') from None


def _check_sizes(body: _Body, layout: Layout) -> None:
    if len(body.joints) != layout.count * 3:
        raise InputError(
            f"joints: the {layout.name} layout has {layout.count * 3} numbers, got {len(body.joints)}; "
            'name the tracker in "layout"'
        )
    if body.states is not None and len(body.states) != layout.count:
        raise InputError(f"states: the {layout.name} layout has {layout.count} joints, got {len(body.states)}")


def floor_plane(plane: Sequence[float | None] | None, layout: Layout = KINECT2) -> Floor | None:
    """A tracker's plane in our axes and units, with a unit normal; None if it is the tracker's "no floor"."""
    if plane is None or None in plane:
        return None
    x, y, z, distance = cast(Floor, plane)
    length = math.hypot(x, y, z)
    if not (0 < length < math.inf and abs(distance * layout.metres / length) < MAX_METRES):
        return None
    if abs(length - 1) > 1e-3:
        x, y, z, distance = x / length, y / length, z / length, distance / length
    return x * layout.axes[0], y * layout.axes[1], z * layout.axes[2], distance * layout.metres


def _coordinates(bodies: list[_Body], layout: Layout) -> NDArray[np.float64]:
    """(bodies, joints, 3), with NaN for null. Packing takes half of NumPy's time."""
    shape, numbers = (len(bodies), layout.count, 3), f"{layout.count * 3}d"
    try:
        return np.ndarray(shape, np.float64, b"".join([struct.pack(numbers, *body.joints) for body in bodies]))
    except struct.error:
        return np.array([body.joints for body in bodies], np.float64).reshape(shape)


def decode_frame(message: bytes | str) -> Frame:
    """Read one frame in any layout. Bodies that have no joint are left out. Raises InputError."""
    frame = _parse(message)
    layout = find_layout(frame.layout) if frame.layout else KINECT2
    bodies = frame.bodies
    has_states = has_hands = False
    for body in bodies:
        _check_sizes(body, layout)
        has_states, has_hands = has_states or bool(body.states), has_hands or bool(body.hands)
    stored = _coordinates(bodies, layout)
    joints = layout.to_kinect2(stored)
    if math.isnan(np.vdot(joints, joints)) and not (seen := present(joints)).all():
        if (np.abs(stored[~seen]) >= MAX_METRES / layout.metres).any():
            raise InputError(f"joints: a body is over {MAX_METRES:g} m away; use the units of the {layout.name} layout")
        bodies, joints = [body for body, kept in zip(bodies, seen, strict=True) if kept], joints[seen]
    ids = tuple([str(body.id) for body in bodies])
    if len(ids) > MAX_BODIES:
        raise InputError(f"a frame has {len(ids)} bodies; the limit is {MAX_BODIES}")
    if len(set(ids)) < len(ids):
        raise InputError("two bodies of a frame have the same id; give each person their own")
    states = hands = None
    if has_states and bodies:
        states = layout.states_to_kinect2([body.states or [TRACKED] * layout.count for body in bodies])
    if has_hands and bodies:
        hands = np.array([body.hands or (HandState.Unknown,) * 2 for body in bodies], np.uint8)
    return Frame(frame.time, ids, joints, floor_plane(frame.floor, layout), states, hands)


def encode_frame(frame: Frame) -> bytes:
    """One JSON object without a newline, in the `kinect2` layout, to the micrometre. Lost joints are 0, 0, 0."""
    joints = frame.joints.astype(np.float64).round(6)
    joints[~np.isfinite(joints).all(-1)] = 0
    bodies: list[dict[str, Any]] = [
        {"id": body, "joints": row.ravel().tolist()} for body, row in zip(frame.ids, joints, strict=True)
    ]
    for key, codes in ("states", frame.states), ("hands", frame.hands):
        if codes is not None:
            for body, row in zip(bodies, codes.tolist(), strict=True):
                body[key] = row
    floor = {"floor": [round(float(value), 6) for value in frame.floor]} if frame.floor else {}
    return _encode({"time": float(frame.time), "bodies": bodies} | floor)


def write_recording(recording: Iterable[Frame], path: Path, notes: dict[str, Any] | None = None) -> None:
    """Write a `.jsonl` file that only its owner can read, replacing `path` only once it is whole.

    `notes` go in the header, where readers pass over them.
    """
    header = HEADER[:-1] + b', "notes": %s}' % _encode(notes) if notes else HEADER
    with atomic_write(path, private=True) as file:
        file.write(header + b"\n")
        file.writelines(encode_frame(frame) + b"\n" for frame in recording)


def is_jsonl(head: str) -> bool:
    """Whether text begins with our header or a frame of ours, and not with another program's JSON."""
    first = head.lstrip().partition("\n")[0].rstrip()
    foreign = re.search(r'"joints"\s*:\s*(\{|\[\s*[\[{])|"joint_positions"|"tracked"|"frames"\s*:\s*\[', head)
    ours = first.endswith("}") and '"time"' in first and '"bodies"' in first and not foreign
    return first.startswith("{") and bool(ours or _HEADER.search(first))


def _check_version(line: str) -> None:
    try:
        version = msgspec.json.decode(line, type=dict[str, Any]).get("version", VERSION)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"the header is damaged: {error}") from None
    if version not in (VERSION, str(VERSION)):
        raise InputError(f"recording version {str(version)[:20]}, but this release reads {VERSION}; update bodycue")


def read_jsonl(lines: Iterable[str], default: Layout | None) -> RawRecording:
    """Read a recording. `default` is the layout of frames that name none."""
    collector, layout = Collector(), None
    cut_off: InputError | None = None
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        if cut_off:
            raise cut_off
        try:
            layout = _collect(collector, line, layout, default or KINECT2)
        except InputError as error:
            cut_off = type(error)(f"line {number}: {error}")
            if not collector.stamps or isinstance(error, LimitError) or _is_whole(line):
                raise cut_off from None
    layout = layout or KINECT2
    raw = collector.finish("jsonl", layout.count)
    raw.layout, raw.time_unit = layout, "seconds"
    if cut_off:
        raw.assumed.append("the last line is cut off, and was left out")
    return raw


def _is_whole(line: str) -> bool:
    return line.rstrip().endswith("}") and line.count("{") == line.count("}")


def _collect(collector: Collector, line: str, layout: Layout | None, default: Layout) -> Layout | None:
    """Add one line, and return the layout of the bodies so far."""
    try:
        frame = _parse(line)
    except InputError:
        if not _HEADER.search(line):
            raise
        _check_version(line)
        return layout
    own = find_layout(frame.layout) if frame.layout else default
    collector.frame(frame.time, floor_plane(frame.floor, own))
    for body in frame.bodies:
        if own is not (layout := layout or own):
            raise InputError(f"the layout changes from {layout.name} to {own.name}; keep each in a file of its own")
        _check_sizes(body, own)
        collector.body(str(body.id), cast(list[float], body.joints), body.states, body.hands)
    return layout
