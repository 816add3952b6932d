"""The columns of a table that has a row for each joint."""

import re

import numpy as np
from msgspec.structs import replace

from bodycue.formats.fitting import best_fit, sample_poses
from bodycue.formats.names import MIN_JOINTS, joint_name
from bodycue.formats.orders import JOINT_COUNTS, layouts_with
from bodycue.formats.pictures import check_not_pixels
from bodycue.formats.table.cells import word
from bodycue.formats.table.detect.candidate import FoundJoints, are_states
from bodycue.formats.table.detect.header import MAX_EXTRAS, plain_titles
from bodycue.formats.table.detect.sample import Sample
from bodycue.formats.table.detect.unnamed import MAX_STRIDE
from bodycue.formats.titles import axis_title, is_state_title
from bodycue.skeleton import Layout

# The start of a file only has to point to a number of joints. The whole file is judged later, and strictly.
SAMPLE_TOLERANCE = 0.5
MAX_JOINTS = 100
_JOINT_TITLE = re.compile(r"(?i)\W*(joint|landmark|keypoint)[\W_]*(type|name|id|idx|index|no|number)?\W*")


def find_joint_rows(sample: Sample, tracker: Layout | None) -> FoundJoints | None:
    """None if the table is not of this kind."""
    titles = plain_titles(sample)
    joint = _joint_column(sample, titles)
    xyz = _coordinate_columns(sample, titles, joint)
    if not xyz or joint in xyz or (joint is None and sample.width > MAX_STRIDE + MAX_EXTRAS):
        return None
    rows = None if joint is not None else _rows_of_a_body(sample, xyz, tracker)
    if joint is None and rows is None:
        return None
    spare = {column: title for column, title in enumerate(titles) if column not in (*xyz, joint)}
    states = [column for column, title in spare.items() if _is_state(sample, column, title, xyz)][:1]
    spare = {column: title for column, title in spare.items() if column not in states}
    return FoundJoints(replace(sample.description, coordinates=xyz + states, joint=joint, rows=rows), spare)


def _joint_column(sample: Sample, titles: list[str]) -> int | None:
    """The one so titled, or else one that has the joints' names, or goes round through numbers or other words."""
    merits = {}
    for column, title in enumerate(titles):
        cells = sample.column(column)
        is_titled = _JOINT_TITLE.fullmatch(title) is not None
        if not (is_titled or MIN_JOINTS <= len(set(cells)) <= MAX_JOINTS):
            continue
        words = set(map(word, set(cells)))
        names = [name for name in map(joint_name, words) if name]
        is_named = sum(not name.isdigit() for name in names) >= min(len(words) / 2, 2 * MIN_JOINTS)
        if sample.is_text[column]:
            goes_round = cells[: len(words)] == cells[len(words) : 2 * len(words)]
        else:
            steps = np.diff(sample.numbers[:, column])
            goes_round = len(names) == len(words) >= min(JOINT_COUNTS) - 1 and float((steps == 1).mean()) > 0.8
        if is_titled or is_named or goes_round:
            merits[column] = (is_named, is_titled)
    return max(merits, key=merits.__getitem__, default=None)


def _coordinate_columns(sample: Sample, titles: list[str], joint: int | None) -> list[int]:
    """Those so titled, or else the first three in a row that go up and down from joint to joint."""
    axes = [axis_title(title) for title in titles]
    if {0, 1, 2} <= set(axes):
        return [axes.index(axis) for axis in range(3)]
    steps = np.nan_to_num(np.diff(sample.numbers, axis=0), posinf=0, neginf=0)
    wanders = np.minimum((steps > 0).sum(0), (steps < 0).sum(0)) > 0.15 * steps.any(1).sum()
    columns = [column for column, kind in enumerate(sample.kinds) if kind == "numbers" and column != joint]
    triples = [columns[start : start + 3] for start in range(len(columns) - 2)]
    best = max(triples, key=lambda triple: wanders[triple].sum(), default=[])
    return best if wanders[best].sum() >= 2 else []


def _rows_of_a_body(sample: Sample, xyz: list[int], tracker: Layout | None) -> int | None:
    """How many rows in turn best make a human, if any number does."""
    points = sample.numbers[:, xyz].astype(np.float32)
    check_not_pixels(points)
    fits = {}
    for count in [tracker.count] if tracker else JOINT_COUNTS:
        whole = points[-sample.skipped % count :]
        poses = sample_poses(whole[: len(whole) // count * count].reshape(-1, count, 3))
        fits[count] = best_fit(poses, (tracker,) if tracker else layouts_with(count))
    count = min(fits, key=lambda count: fits[count].cost)
    return count if fits[count].build.misfit <= SAMPLE_TOLERANCE else None


def _is_state(sample: Sample, column: int, title: str, xyz: list[int]) -> bool:
    """Untitled numbers must stand beside the coordinates and be mostly "tracked", or they may be ids or frames."""
    if not are_states(sample, [column]):
        return False
    if sample.is_text[column] or is_state_title(title):
        return True
    is_tracked = sample.numbers[:, column] == 2
    runs = np.diff(np.flatnonzero(np.diff(is_tracked, prepend=~is_tracked[:1], append=~is_tracked[-1:])))
    is_a_bodys = len(runs) > 1 and bool((runs[1:-1] >= MIN_JOINTS).all()) and runs[0] >= min(JOINT_COUNTS) - 1
    is_beside = column == max(xyz) + 1 or (column == min(xyz) - 1 and not is_tracked.all())
    return not title and is_beside and float(is_tracked.mean()) > 0.55 and not is_a_bodys
