"""How taught actions are chosen, and how they share a person with the model's own.

A scene is two strings with a letter for each tenth of a second: what the model sees, and the pose that the body is in.
A taught action is a string of poses too. In pose `a` an arm is a little raised, in `b` more, and so on up to `h`; `x`,
`y` and `z` are as high as `h`. A capital is a pose that is only roughly right.
"""

from dataclasses import replace
from itertools import zip_longest
from types import SimpleNamespace

import numpy as np
import pytest

from bodycue.features.body_frame import FEATURES, columns
from bodycue.model.distance import HISTORY_ROWS, Profile
from bodycue.model.info import ModelInfo
from bodycue.model.runtime import Memory
from bodycue.recognition import Recognizer, Taught
from bodycue.recognition.actions import matching, shape, vocabulary
from bodycue.recognition.actions.movement import find_movement
from bodycue.recognition.actions.shape import shape_of
from bodycue.recognition.actions.templates import Meaning, Template
from bodycue.recognition.actions.vocabulary import LEAST_ODDS
from bodycue.recognition.events import ActionAttempted, ActionEnded, ActionProgressed, ActionStarted, Observation
from bodycue.skeleton import Frame
from bodycue.sources.synthetic import perform
from recognition.scenes import of_type

SEEN = {".": "none", "k": "kick", "t": "throw", "p": "phone_call", "w": "walk"}
INFO = ModelInfo(
    kind="stream", labels=tuple(SEEN.values()), counted=("kick", "throw"), features="", joints=(), fps=20, window=1
)
POSES = ".abcdefghxyzABCDEFGHXYZ"
STANDING = perform(["idle"]).joints[:1]
# The person first moves for a second, so that they are not taken for furniture.
LEAD_IN = 10
UP, DOWN, REST = "abcdefgh", "gfedcba", "." * 14


def rows(poses):
    """The last column numbers the pose."""
    angles = np.array([min(8, POSES.index(pose.lower())) / 4 for pose in poses])
    made = np.zeros((len(poses), FEATURES.width), np.float32)
    made[:, shape._DIRECTIONS[:, 1]] = -1
    for name in "ShoulderRight-ElbowRight", "ElbowRight-PalmRight", "ShoulderRight-PalmRight":
        made[:, columns(name)[:2]] = np.stack([np.sin(angles), -np.cos(angles)], 1)
    made[:, -1] = [POSES.index(pose) for pose in poses]
    return made


def pose_terms(known):
    """One term for each pose, and a constant. Nothing fits in a mirror."""
    plain = np.eye(len(POSES) + 1, dtype=np.float32)[known[:, HISTORY_ROWS:, -1].astype(int)]
    mirrored = np.ones_like(plain)
    plain[..., -1] = 1
    return np.stack([plain, mirrored], 2)


class ScriptedModel:
    def __init__(self, seen, poses):
        self.info, self.labels = INFO, INFO.describe_labels()
        poses = iter(poses)
        self.features = replace(FEATURES, compute=lambda _, up: rows([next(poses) for _ in up[0]])[None])
        self._seen = (list(SEEN).index(letter) for letter in seen)

    def new_memory(self):
        return Memory(None, None)

    def step(self, memories, rows):
        return np.eye(len(SEEN))[[next(self._seen) for _ in rows[0]]][None]


def template(label, poses, like="", rough=0.0, role="action"):
    """Its log odds rise to 5 above those needed at its last pose, and to `rough` less if all are only roughly right."""
    costs = [
        [0 if pose == own else rough / len(poses) if pose == own.upper() else 4 for pose in POSES] for own in poses
    ]
    worth = LEAST_ODDS + np.linspace(-3, 5, len(poses), dtype=np.float32)
    slack, drag = np.full((2, len(poses)), [[1.0], [0.03]], np.float32)
    profile = Profile(np.pad(np.square(costs, dtype=np.float32), ((0, 0), (0, 1))), worth, slack, drag)
    example = rows("..." + poses + poses[::-1] + "...")
    outline, progress = shape_of(example, find_movement(example), 0.1), np.linspace(0, 1, len(poses))
    alike = frozenset(SEEN[letter] for letter in like)
    return Template((Meaning(role, label), None), profile, len(poses) - 1, progress, outline, alike=alike)


@pytest.fixture
def play(monkeypatch):
    monkeypatch.setattr(matching, "load_distance", lambda: SimpleNamespace(terms=pose_terms))
    monkeypatch.setattr(vocabulary, "progress_bank", lambda _: None)

    def play(templates, seen, poses, only=None, progress=False, **strictness):
        seen, poses = zip(*[(".", ".")] * LEAD_IN, *zip_longest(seen, poses, fillvalue="."), strict=True)
        model = ScriptedModel(seen, poses)
        recognizer = Recognizer(model, Taught(tuple(templates), strictness), only, progress=progress)
        frames = [Frame(row / 10, ("1",), STANDING + np.float32([0.02 * row, 0, 0])) for row in range(len(seen))]
        return recognizer.feed(frames) + recognizer.end_tracks("shutdown")

    return play


@pytest.fixture
def told(play):
    """Each announcement as `label@row`."""
    return lambda *scene, **options: " ".join(
        f"{event.label}@{round(event.time * 10) - LEAD_IN}" for event in of_type(play(*scene, **options), ActionStarted)
    )


@pytest.mark.parametrize(
    ("poses", "expected"),
    [
        (UP + DOWN, "mine@7"),
        ("bdfh" + DOWN, ""),  # a skipped state is paid for too
        ("aaabbbcccdddeeefffggghhh" + DOWN, "mine@21"),
        (UP + "h" * 40 + DOWN, "mine@7"),
        (UP + DOWN + UP + DOWN, "mine@7 mine@21"),
        ("".join(pose * 20 for pose in UP) + DOWN, ""),  # so slow that it is pieced together
    ],
)
def test_one_performance_is_one_match_at_any_usual_pace(told, poses, expected):
    assert told([template("mine", UP)], "", poses + REST) == expected


@pytest.mark.parametrize(
    ("rough", "like", "seen", "strictness", "expected"),
    [
        (4.5, "", "", 0.5, "mine@10"),  # a doubtful match waits a little
        (4.5, "", "", 0.7, ""),
        (5.5, "", "", 0.5, ""),
        (5.5, "", "", 0.2, "mine@9"),
        (4.5, "", ".......kkk", 0.5, "kick@8"),
        (5.5, "k", ".......kkk", 0.5, "mine@9"),
        (5.5, "p", "p" * 12, 0.5, "phone_call@3"),  # a sustained action is never evidence for a taught one
        (4.5, "", "w" * 12, 0.5, "walk@3 mine@10"),  # one can do anything while walking
    ],
)
def test_strictness_and_what_the_model_sees_decide_a_doubtful_match(told, rough, like, seen, strictness, expected):
    assert (
        told([template("mine", UP, like, rough)], seen, UP.upper() + "H" * 5 + DOWN + REST, mine=strictness) == expected
    )


@pytest.mark.parametrize(
    ("poses", "expected"),
    [("", "kick@5"), (UP + DOWN, "mine@6"), ("abcde" + "dcba", "kick@7"), ("abcd" + "e" * 40, "kick@12")],
)
def test_a_built_in_action_is_held_while_a_taught_one_is_under_way(told, poses, expected):
    assert told([template("mine", UP, "k")], "....kk", poses + REST) == expected


@pytest.mark.parametrize(
    ("seen", "expected"),
    [("tt", "mine@7"), ("." * 12 + "tt", "mine@7 throw@23"), ("p" * 10, "mine@7"), ("p" * 30, "mine@7 phone_call@26")],
)
def test_the_way_back_from_a_taught_action_is_muted_unless_it_goes_on(told, seen, expected):
    assert told([template("mine", UP)], "." * 10 + seen, UP + DOWN + REST * 2) == expected


@pytest.mark.parametrize(
    ("poses", "only", "expected"),
    [
        ("ABCDEFGHxyz", None, "long@9"),
        ("ABCDEFGHHHHHHH", None, "short@11"),
        ("ABCDEFGHxyz", ["long"], "long@9"),
    ],
)
def test_a_match_waits_while_a_rival_that_begins_alike_can_still_win(told, poses, only, expected):
    taught = [template("short", UP, rough=2), template("long", UP + "xyz")]
    assert told(taught, "", poses + DOWN + REST, only) == expected


@pytest.mark.parametrize(("rough", "expected"), [(0.5, "one@11"), (2.5, "")])
def test_a_label_that_is_not_chosen_only_keeps_what_is_clearly_its_own(told, rough, expected):
    taught = [template("one", UP, rough=rough), template("twin", UP)]
    assert told(taught, "", UP.upper() + "H" * 6 + DOWN + REST, ["one"]) == expected


@pytest.mark.parametrize(
    ("against", "typical", "expected"),
    [("none", 3, ""), ("kick", 3, ""), ("throw", 3, "kick@6"), ("kick", 0, "kick@15")],
)
def test_a_counter_example_must_fit_better_than_what_is_typical_of_the_label(told, against, typical, expected):
    taught = [template(against, UP, rough=1, role="not"), template("kick", UP, rough=typical, role="typical")]
    assert told(taught, ".....kk", UP.upper() + "H" * 10 + DOWN + REST) == expected


def test_a_doubtful_match_counts_just_after_the_same_action(told):
    taught, poor = [template("mine", UP, rough=5.5)], UP.upper() + "H" * 5 + DOWN
    assert told(taught, "", UP + DOWN + poor + REST).count("mine") == 2
    assert told(taught, "", UP + DOWN + REST * 4 + poor + REST).count("mine") == 1


def test_an_action_ends_even_if_the_person_never_comes_back_to_rest(play):
    (end,) = of_type(play([template("mine", UP)], "", UP + "ggffgghh" * 45), ActionEnded)
    assert (end.reason, end.end - end.start) == ("finished", pytest.approx(30, abs=0.5))


def test_a_counter_example_says_nothing_about_the_next_movement(told):
    assert told([template("none", UP, role="not")], "." * 28 + "kk", UP + DOWN + REST * 2) == "kick@29"


@pytest.mark.parametrize(("poses", "expected"), [("H" * 6 + "xyz" + "z" * 12, 0), ("H" * 14, 1)])
def test_a_counter_example_that_begins_alike_is_waited_for(told, poses, expected):
    taught = [template("mine", UP, rough=2), template("mine", UP + "xyz", rough=0.8, role="not")]
    assert told(taught, "", UP.upper() + poses + DOWN + REST * 2).count("mine") == expected


def test_what_is_still_open_or_waiting_is_told_as_the_person_leaves(play, told):
    taught = [template("mine", UP, "k", rough=4.5)]
    for seen, poses, expected in ("", UP.upper(), "mine@7"), ("....kk", "abcdef", "kick@5"), ("", "abcde", ""):
        assert told(taught, seen, poses) == expected
        assert [end.reason for end in of_type(play(taught, seen, poses), ActionEnded)] == ["shutdown"] * bool(expected)


def test_a_taught_action_has_a_score_replaces_an_open_one_and_spans_its_movement(play):
    events = play([template("mine", UP)], "w" * 45, "." * 10 + UP + DOWN + REST * 2)
    ends = [(each.label, each.start, each.end, each.reason) for each in of_type(events, ActionEnded)]
    assert ends[:2] == [
        ("walk", pytest.approx(1.0), pytest.approx(1.9, abs=0.11), "replaced"),
        ("mine", pytest.approx(1.9, abs=0.11), pytest.approx(3.5, abs=0.11), "finished"),
    ]
    assert [end[0] for end in ends[2:]] == ["walk"]
    scores = np.array([event.scores for event in of_type(events, Observation)])
    assert (scores.shape[1], scores[:LEAD_IN, -1].max(), scores[:, -1].max() > 0.99) == (len(SEEN) + 1, 0, True)


@pytest.mark.parametrize(
    ("poses", "expected"),
    [("abcd" + "cba", ["too_small"]), (UP + DOWN, ["unfinished"]), ("a", []), (UP + "xyz" * 2 + DOWN, [])],
)
def test_an_attempt_has_its_reason(play, poses, expected):
    mine = template("mine", UP + "xyzxyz")
    mine = replace(mine, profile=replace(mine.profile, worth=mine.profile.worth + 2))
    assert [each.reason for each in of_type(play([mine], "", poses + REST), ActionAttempted)] == expected


@pytest.mark.parametrize(("is_of_arms", "sideways", "expected"), [(True, 1, 1), (True, -1, 0), (False, 1, 0)])
def test_a_poor_match_is_an_attempt_only_if_an_arm_keeps_to_the_example_s_way(play, is_of_arms, sideways, expected):
    mine = template("mine", UP)
    measure = mine.shape.measure + np.float32(0 if is_of_arms else 1e-4)
    outline = replace(mine.shape, way=mine.shape.way * np.float32([sideways, 1, 1]), measure=measure)
    assert len(of_type(play([replace(mine, shape=outline)], "", "abccba" + REST), ActionAttempted)) == expected


def test_progress_favours_the_last_action(play):
    def shown(pause):
        taught = [template("long", UP + "xyz"), template("short", UP)]
        once = UP + "xyz" + DOWN
        events = play(taught, "", once + pause + "abcde" + "dcba" + REST, progress=True)
        (started,) = of_type(events, ActionStarted)
        later = [each for each in of_type(events, ActionProgressed) if each.active and each.time > started.time]
        return {each.label for each in later}

    assert (shown(REST), shown(REST * 6)) == ({"long"}, {"short"})


@pytest.mark.parametrize(
    ("label", "seen", "poses"),
    [
        ("kick", "kk" + "k" * 8, UP + DOWN),
        ("phone_call", "p" * 40, "." * 10 + UP + DOWN),
        ("phone_call", "." * 12 + "p" * 30, UP + "h" * 25 + DOWN),
    ],
)
def test_what_is_both_seen_and_matched_is_announced_once(told, label, seen, poses):
    assert told([template(label, UP, label[0])], seen, poses + REST * 2).count(label) == 1
