"""What a table's columns are. Its text form is TOML, which docs/recordings.md explains."""

import tomllib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from bodycue.errors import InputError
from bodycue.formats.limits import MAX_COLUMNS, MAX_DESCRIPTION_LENGTH, MAX_TITLE_LINES
from bodycue.formats.names import joint_names
from bodycue.formats.orders import FILE_LAYOUTS
from bodycue.formats.table.dialect import Dialect
from bodycue.formats.units import MAX_FPS, METRES, MIN_FPS, SECONDS, check_axes

MAX_JOINT_ROWS = 512

Column = Annotated[int, Meta(ge=1, le=MAX_COLUMNS)]
# x, y, z, and perhaps the tracking state.
JointColumns = Annotated[list[Column], Meta(min_length=3, max_length=4)]
# For each joint: its columns; or, where it has a row of its own, its place among `rows` or its word in `joint`.
Joints = dict[str, JointColumns | int | str]


class Description(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Columns count from 0 here, and from 1 in the text.

    `joints` has an entry for each body in a row. Their keys are joints' names, or places in `layout` from 1. A table
    with a row for each joint has `coordinates`, and either the column `joint` or a number of `rows` for each body.
    """

    separator: Annotated[str, Meta(pattern=r'^[^\w\n\r".+-]\Z')] = ","
    inner_separator: Annotated[str, Meta(pattern=r"^[^\w\n\r.+-]{0,8}\Z")] = ""
    decimal: Literal[".", ","] = "."
    whole_numbers: list[Column] = []
    skip: Annotated[int, Meta(ge=0, le=MAX_TITLE_LINES)] = 0
    uneven_rows: bool = False
    time: Column | None = None
    time_unit: str | None = None
    frame: Column | None = None
    fps: Annotated[float, Meta(ge=MIN_FPS, le=MAX_FPS)] | None = None
    body: Column | None = None
    hands: Annotated[list[Column], Meta(min_length=2, max_length=2)] | None = None
    layout: str | None = None
    units: str | Annotated[float, Meta(ge=1e-6, le=1e3)] | None = None
    axes: str | None = None
    coordinates: JointColumns | None = None
    joint: Column | None = None
    rows: Annotated[int, Meta(ge=1, le=MAX_JOINT_ROWS)] | None = None
    joints: Joints | list[Joints] = []

    @property
    def dialect(self) -> Dialect:
        has_split_numbers = self.separator == self.decimal
        return Dialect(
            self.separator, self.inner_separator, frozenset(self.whole_numbers) if has_split_numbers else None
        )

    @property
    def bodies(self) -> list[Joints]:
        return self.joints if isinstance(self.joints, list) else [self.joints] * bool(self.joints)

    @property
    def joint_columns(self) -> list[list[int]]:
        """The columns of each joint of each body in a row, with the joints in the order of the first body's."""
        if self.coordinates:
            return [self.coordinates]
        values = (body[key] for body in self.bodies for key in self.bodies[0])
        return [columns for columns in values if isinstance(columns, list)]

    def shifted(self, by: int) -> Description:
        """The same with `by` added to every column."""

        def moved(column: int | None) -> int | None:
            return None if column is None else column + by

        def all_moved(columns: list[int]) -> list[int]:
            return [column + by for column in columns]

        return replace(
            self,
            **{key: moved(getattr(self, key)) for key in ("time", "frame", "body", "joint")},
            whole_numbers=all_moved(self.whole_numbers),
            hands=self.hands and all_moved(self.hands),
            coordinates=self.coordinates and all_moved(self.coordinates),
            joints=[
                {key: all_moved(value) if isinstance(value, list) else value for key, value in body.items()}
                for body in self.bodies
            ],
        )


def parse_description(text: str) -> Description:
    """Raises InputError, which names the key at fault."""
    try:
        if len(text) > MAX_DESCRIPTION_LENGTH:
            raise InputError(f"it is over {MAX_DESCRIPTION_LENGTH:,} characters long")
        description = msgspec.convert(tomllib.loads(text.removeprefix("\ufeff")), Description)
        _check_choices(description)
        _check_joints(description)
        _check_columns(description)
    except (InputError, ValueError, RecursionError) as error:
        raise InputError(f"the table's description cannot be used: {str(error).replace('$.', '')[:300]}") from None
    return description.shifted(-1)


def _check_choices(description: Description) -> None:
    for key, choices in ("time_unit", SECONDS), ("layout", FILE_LAYOUTS), ("units", METRES):
        if isinstance(value := getattr(description, key), str) and value not in choices:
            raise InputError(f"{key} must be one of {', '.join(choices)}; got {value[:40]!r}")
    if description.axes is not None:
        check_axes(description.axes)
    if description.separator == description.decimal and description.inner_separator:
        raise InputError("inner_separator cannot be used where commas are both the separator and the decimal mark")


def _check_joints(description: Description) -> None:
    bodies, has_joint_rows = description.bodies, description.coordinates is not None
    if (description.joint is not None) + (description.rows is not None) != has_joint_rows:
        raise InputError("a table with a row for each joint needs coordinates, and either joint or rows")
    if not has_joint_rows and not any(bodies):
        raise InputError("it has no joints; add [joints], and below it lines such as Head = [2, 3, 4]")
    is_for_one_body = has_joint_rows or description.body or description.hands
    if len(bodies) > 1 and (is_for_one_body or any(body.keys() != bodies[0].keys() for body in bodies)):
        raise InputError("bodies side by side must have the same joints, and no body, hands, joint or rows")
    for key, value in (item for body in bodies for item in body.items()):
        if description.rows and not (isinstance(value, int) and 1 <= value <= description.rows):
            raise InputError(f"joints: {key[:40]} must be the place of its row, from 1 to {description.rows}")
        if isinstance(value, list) == has_joint_rows:
            what = "what the joint column says for it" if has_joint_rows else "its columns, such as [2, 3, 4]"
            raise InputError(f"joints: {key[:40]} must be {what}")
    if any(bodies):
        _check_keys(list(bodies[0]), description.layout)


def _check_keys(keys: list[str], layout: str | None) -> None:
    names = joint_names(keys)
    if unknown := [key for key, name in zip(keys, names, strict=True) if not name]:
        raise InputError(f"joints: {unknown[0][:40]!r} is no joint that we know, such as Head, ElbowLeft or HipRight")
    if len(set(names)) < len(names):
        raise InputError(f"joints: {next(name for name in names if names.count(name) > 1)} is there twice")
    places = [int(name) for name in names if name and name.isdigit()]
    if places and len(places) < len(names):
        raise InputError("joints: give each a name, or each a number")
    count = FILE_LAYOUTS[layout].count if layout else len(places)
    if not all(1 <= place <= count for place in places):
        raise InputError(f"joints: their numbers must be from 1 to {count}, or layout must say whose they are")


def _check_columns(description: Description) -> None:
    used = [description.time, description.frame, description.body, description.joint, *(description.hands or ())]
    used += [column for columns in description.joint_columns for column in columns[:3]]
    used += {columns[3] for columns in description.joint_columns if len(columns) > 3}
    seen = set()
    for column in filter(None, used):
        if column in seen:
            raise InputError(f"column {column} is used twice")
        seen.add(column)
    if len({len(columns) for columns in description.joint_columns}) > 1:
        raise InputError("joints: give each a column for its state, or none")
