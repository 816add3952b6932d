"""Tables of joint positions, with a row for each body or for each joint."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from bodycue.arrays import Floats, Ints, Mask, Times
from bodycue.errors import InputError
from bodycue.formats.cells import NOT_A_TABLE, Grid, find_grid, split
from bodycue.formats.clock import FRAME_NUMBERS
from bodycue.formats.columns import Columns
from bodycue.formats.extras import pick_bodies, pick_clock, wanted_columns
from bodycue.formats.limits import MAX_POSES, check_count
from bodycue.formats.names import joint_name
from bodycue.formats.plans import Plan, plan_table
from bodycue.formats.take import Take, group_rows
from bodycue.skeleton import Layout

# How far into a file we look for a first body, in blocks of about a megabyte.
MAX_EMPTY_BLOCKS = 32
SAMPLE_CELLS = 12_000


def read_table(blocks: Iterator[list[str]], tracker: Layout | None) -> Take:
    lines = list(chain.from_iterable(islice(blocks, 2)))
    grid = find_grid(lines)
    held = [lines[grid.first :]]
    rows, skipped = _first_bodies(held, blocks, grid)
    plan = plan_table(grid, rows, skipped, tracker)
    columns = wanted_columns(grid, plan, rows)
    table, values = columns.read(chain(held, blocks))
    if plan.joint is not None:
        table, values = _gather_joints(table, values, plan, columns)
    elif len(plan.coordinates) == 3:
        if len(table) % plan.count:
            raise InputError(f"{len(table)} rows are no whole number of {plan.count}-joint frames; it is cut off")
        values = {column: cells[:: plan.count] for column, cells in values.items()}
    take = Take.from_slots("table", table.reshape(-1, plan.slots, plan.count, 3))
    if plan.names:
        take.name_joints(plan.names)
    take.stamps, take.time_unit = pick_clock(plan, columns, values)
    if plan.slots == 1 and (column := pick_bodies(plan, columns, values)) is not None:
        codes, take.body_index = np.unique(values[column], return_inverse=True)
        words = list(columns.vocabulary)
        take.ids = tuple(words[int(code)] or "0" if column in columns.words else f"{code:.0f}" for code in codes)
        group_rows(take)
    if columns.bad_line:
        take.assumed.append("the last line is cut off or is no data, and was left out")
    _note_utkinect(take, plan, grid)
    return take


def _first_bodies(held: list[list[str]], blocks: Iterator[list[str]], grid: Grid) -> tuple[list[list[str]], int]:
    """Some rows from the first that holds a body, and how many come before. Blocks that it reads are added to `held`."""
    rows: list[list[str]] = []
    skipped = 0
    for index in range(MAX_EMPTY_BLOCKS):
        if index == len(held):
            held += islice(blocks, 1)
        for line in held[index] if index < len(held) else ():
            cells = split(line, grid.separator)
            if len(cells) != grid.width or not line.strip(" \t,;") or cells in grid.header:
                continue
            distinct = len(set(cells))
            if distinct > max(grid.width // 12, 7) if grid.width >= 45 else rows or distinct > 2:
                rows.append(cells)
            elif not rows:
                skipped += 1
            if len(rows) * grid.width >= SAMPLE_CELLS:
                return rows, skipped
        if skipped > MAX_POSES // 3:
            break
    if not rows:
        raise InputError("there is no body in it, or none near its start" if grid.width >= 45 else NOT_A_TABLE)
    return rows, skipped


def _gather_joints(
    points: Floats, values: dict[int, Times], plan: Plan, columns: Columns
) -> tuple[Floats, dict[int, Times]]:
    """From a row for each joint to a row for each body. Completes `plan`."""
    assert plan.joint is not None
    codes = values.pop(plan.joint).astype(np.intp)
    words = list(columns.vocabulary)
    name_of = {code: joint_name(words[code]) for code in np.flatnonzero(np.bincount(codes)).tolist()}
    found = list(dict.fromkeys(filter(None, name_of.values())))
    plan.names = [name for name in found if not name.isdigit()] or None
    names = plan.names or sorted(found, key=int)
    plan.count = len(names)
    places = np.full(len(words), -1)
    places[list(name_of)] = [names.index(name) if name in names else -1 for name in name_of.values()]
    # A column that changes far less often than the joint does belongs to the body: its frame, time or id.
    keys = [cells for cells in values.values() if len(np.unique(cells[:100_000])) <= min(len(cells), 100_000) / 5]
    rows = np.flatnonzero(places[codes] >= 0)
    if not len(rows):
        raise InputError(NOT_A_TABLE)
    if any((np.diff(cells) != 0).mean() > 0.9 for cells in keys) and (np.diff(codes) == 0).mean() > 0.4:
        keys.sort(key=lambda cells: len(np.unique(cells)))
        rows = rows[np.lexsort([cells[rows] for cells in keys])]
    joints = places[codes[rows]]
    changed = np.zeros(len(rows), np.bool_)
    for cells in keys:
        changed[1:] |= np.diff(np.nan_to_num(cells[rows])) != 0 if (np.diff(cells[rows]) != 0).mean() < 0.2 else False
    firsts = _first_rows(joints, changed)
    table = np.full((len(firsts), plan.count, 3), np.nan, np.float32)
    table[np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(rows))), joints] = points[rows]
    return table, {column: cells[rows[firsts]] for column, cells in values.items()}


def _first_rows(joints: Ints, changed: Mask) -> Ints:
    """A body begins where its frame or id has `changed`, or where a joint comes again."""
    firsts, seen = [0], 0
    for start in range(0, len(joints), 65536):
        block = slice(start, start + 65536)
        for row, (joint, is_new) in enumerate(zip(joints[block].tolist(), changed[block].tolist(), strict=True), start):
            if is_new or seen >> joint & 1:
                firsts.append(row)
                seen = 0
            seen |= 1 << joint
        check_count(len(firsts), MAX_POSES, "poses")
    return np.array(firsts, np.intp)


def _note_utkinect(take: Take, plan: Plan, grid: Grid) -> None:
    """UTKinect has one number before 20 joints. It looks like a frame number, but steps by 2 to 8."""
    if grid.header or plan.coordinates != list(range(1, 61)) or take.stamps is None or take.time_unit != FRAME_NUMBERS:
        return
    if not (np.diff(take.stamps) == 1).any() or np.median(np.diff(take.stamps)) >= 2:
        take.format, take.time_unit = "utkinect", "1/60 s"
        take.assumed.append("the first column counts sixtieths of a second, as in UTKinect")
