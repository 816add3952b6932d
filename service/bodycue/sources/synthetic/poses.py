"""Key poses, and the words in which moves are written. `body` describes the channels."""

from bodycue.sources.synthetic import limb
from bodycue.sources.synthetic.body import ARM, SIDES

type Pose = dict[str, float]
# The seconds since the previous key, and the channels that change on the way.
type Key = tuple[float, Pose]

STANCE = 0.11


def arm(flex: float, abduct: float, twist: float, bend: float, wrist: float = 5, side: str = "right") -> Pose:
    angles = {"flex": flex, "abduct": abduct, "twist": twist, "bend": bend, "wrist": wrist}
    return {f"{side}_{name}": angle for name, angle in angles.items()}


def reach(out: float, up: float, forwards: float, flare: float = 0.4, wrist: float = 5, side: str = "right") -> Pose:
    """The arm's angles that put its wrist this far from its shoulder. `flare` lifts the elbow outwards."""
    flex, abduct, twist, bend = map(float, limb.solve((out, up, forwards), (flare, -1, -0.3), ARM))
    return arm(flex, abduct, twist, bend, wrist, side)


def both(right_arm: Pose) -> Pose:
    return right_arm | {name.replace("right", "left"): angle for name, angle in right_arm.items()}


def foot(side: str, x: float, y: float, z: float, heading: float = 0) -> Pose:
    return {f"{side}_x": x, f"{side}_y": y, f"{side}_z": z, f"{side}_heading": heading}


STANDING: Pose = {
    **dict.fromkeys(("x", "y", "z", "heading", "lean", "side", "curl", "turn", "nod", "tilt"), 0.0),
    **both(arm(-2, 13, 25, 20)),
    **{name: value for side, sign in SIDES.items() for name, value in foot(side, sign * STANCE, 0, 0).items()},
}

SEATED: Pose = STANDING | {"y": -0.34, "z": -0.38, "lean": -2, "curl": 5} | both(reach(-0.02, -0.39, 0.24))
