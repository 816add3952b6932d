"""Joints' names, however they are spelled, and the layout that a set of names makes."""

import re
from collections.abc import Sequence

from bodycue.errors import InputError
from bodycue.skeleton import LAYOUTS, PARENTS, Joint, Layout

_NOISE = re.compile(
    r"jointtype|joints?|positions?|pose?|camera(space)?|world|skel(eton)?|kinect|k4abt|nui|landmarks?|coord(inate)?s?|"
    r"(key)?points?|body|3d|data|bone|cam|loc(ation)?"
)
_SLOT = re.compile(r"^\W*(?:body|person|skeleton|player|user)[\W_]*(\d+)(?=.*[a-z]{3})")
_UNIT = re.compile(r"(?<![a-z])[cm]?m(?![a-z])")
_SYNONYMS = {
    **dict.fromkeys(("hip", "hips", "centerhip", "midhip", "hipmid", "waist", "root"), "hipcenter"),
    **dict.fromkeys(("centershoulder", "midshoulder", "shouldermid"), "shouldercenter"),
    **dict.fromkeys(("midspine", "spinemiddle", "spinecenter"), "spinemid"),
    "basespine": "spinebase",
    "shoulderspine": "spineshoulder",
    "spinenaval": "spinenavel",
    "tiphand": "handtip",
}


def _squashed(name: str) -> str:
    return _NOISE.sub("", re.sub(r"[^a-z0-9]", "", _UNIT.sub("", name.lower())))


def _sided(word: str) -> str:
    side = re.search(r"left|right", word)
    return side[0] + word.replace(side[0], "", 1) if side else word


_NAMES = {layout.name: [_sided(_squashed(name)) for name in layout.joint_names] for layout in LAYOUTS.values()}
_KNOWN = {name for names in _NAMES.values() for name in names}

# A tracker that lacks one of these has it where its parent is.
_EXTREMITIES = {joint for joint in Joint if joint.name.startswith(("Hand", "Thumb", "Foot"))}


def joint_name(text: str) -> str | None:
    """One spelling for a joint of any tracker (`L_Hand` is `lefthand`), or the number of a numbered one."""
    word = _squashed(text[:80])
    if number := re.fullmatch(r"(?:j|p|kp|lm)?(\d{1,2})", word):
        return str(int(number[1]))
    word = _sided(re.sub(r"cent(re|ro|ral)", "center", re.sub(r"\d", "", word)))
    spellings = [word, _SYNONYMS.get(word, "")]
    for side in "left", "right":
        spellings += [side + word[1:]] * word.startswith(side[0]) + [side + word[:-1]] * word.endswith(side[0])
    return next((spelling for spelling in spellings if spelling in _KNOWN), None)


def coordinate_name(text: str) -> tuple[str, str, int] | None:
    """The body slot (often ""), joint and axis (0 to 2) that a column's name stands for."""
    text = text[:80].lower()
    slot = _SLOT.match(text)
    word = _squashed(text[slot.end() :] if slot else text)
    for axis, rest in (word[-1:], word[:-1]), (word[:1], word[1:]), (word[-1:], word[:-1].removesuffix("p")):
        if axis and axis in "xyz" and (joint := joint_name(rest)):
            return slot[1] if slot else "", joint, "xyz".index(axis)
    return None


def axis_name(text: str) -> int | None:
    """The axis of a column that names no joint, such as `PositionX`."""
    word = _squashed(text[:80])
    return "xyz".index(word) if word in ("x", "y", "z") else None


def named_layout(names: Sequence[str]) -> Layout:
    """The layout of joints in the order of `names`, which come from `joint_name`.

    It has the axes of the tracker whose names are most alike. If they leave a joint of ours without a source, it has
    one more joint than `names`, which the caller fills with NaN.
    """
    places = {name: place for place, name in enumerate(names)}
    if len(places) < 6 or not {"leftshoulder", "rightshoulder"} <= places.keys():
        raise InputError(f"too few joints ({', '.join(names[:8])}); both shoulders and arms at least are needed")
    given = set(places)
    alike = sorted(_NAMES, key=lambda name: (-len(given & set(_NAMES[name])), len(_NAMES[name])))
    sources: list[tuple[int, ...]] = []
    missing = (len(names),)
    for joint in Joint:
        recipes = ([_NAMES[tracker][source] for source in LAYOUTS[tracker].sources[joint]] for tracker in alike)
        recipe = next((recipe for recipe in recipes if given.issuperset(recipe)), None)
        fallback = sources[PARENTS[joint]] if joint in _EXTREMITIES else missing
        sources.append(tuple(places[name] for name in recipe) if recipe else fallback)
    base = LAYOUTS[alike[0]]
    return Layout(base.name, (*names, *["missing"] * (missing in sources)), tuple(sources), base.axes, base.metres)
