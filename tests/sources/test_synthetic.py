from itertools import islice

import numpy as np
import pytest

from bodycue.errors import InputError
from bodycue.recognition import load_model, summarize
from bodycue.skeleton import BONES, Joint, Recording
from bodycue.sources import parse_source
from bodycue.sources.synthetic import MOVES, PROGRAMME, limb, perform, show

UNKNOWN = "t_pose", "salute", "flap", "hands_on_hips"
FEET = [Joint.FootLeft, Joint.FootRight]


@pytest.fixture(scope="module")
def everyday():
    return load_model("everyday")


@pytest.fixture(scope="module")
def two_laps():
    return Recording.from_frames(islice(parse_source("demo")[1].load(), 2 * len(show())))


def test_everyday_recognises_each_move_of_the_programme_once_a_lap(everyday, two_laps):
    summary = summarize(two_laps, everyday)
    done = {person: [action.label for action in summary.actions if action.person == person] for person in "123"}
    assert summary.people == 3
    assert done["1"] == [move for move in PROGRAMME if move != "idle"] * 2
    assert done["2"] == done["3"] == ["walk", "wave", "clap", "walk"]
    assert summary.actions[0].time < 3


@pytest.mark.parametrize("move", [move for move in MOVES if move not in UNKNOWN])
def test_everyday_recognises_each_move_whatever_the_seed(everyday, move):
    for seed in range(3):
        labels = [action.label for action in summarize(perform([move], seed=seed), everyday).actions]
        assert labels == ([] if move == "idle" else [move])


def test_the_moves_for_teaching_are_outside_the_vocabulary(everyday):
    assert set(MOVES) - set(everyday.info.labels) == {*UNKNOWN, "idle"}


def test_the_performer_is_a_rigid_body_that_stands_on_the_floor_and_never_jumps(two_laps):
    _, joints = two_laps.track("synthetic")
    stiff = [(a, b) for a, b in BONES if not Joint(b).name.startswith(("Shoulder", "Thumb"))]
    lengths = np.array([np.linalg.norm(joints[:, a] - joints[:, b], axis=-1) for a, b in stiff])
    assert lengths.std(axis=1).max() < 0.004
    *normal, height = two_laps.floors[0]
    lowest = (joints[:, FEET] @ normal + height).min(axis=1)
    assert lowest.min() > 0
    assert lowest.max() < 0.05
    assert np.linalg.norm(np.diff(joints, axis=0), axis=-1).max() < 0.25
    seam = len(joints) // 2
    assert np.abs(joints[seam] - joints[seam - 1]).max() < 0.015


def test_planted_feet_do_not_slide():
    feet = perform(["squat", "bow", "sit_down", "stand_up"]).joints[:, FEET]
    assert np.ptp(feet, axis=0).max() < 0.025
    steps = np.linalg.norm(np.diff(perform(["walk"]).joints[:, [Joint.AnkleLeft, Joint.AnkleRight]], axis=0), axis=-1)
    assert steps.min(axis=1).max() < 0.02


def test_sides_are_the_performers_own():
    joints = perform(["swipe_left"]).joints
    assert (joints[:, Joint.ShoulderRight, 0] > joints[:, Joint.ShoulderLeft, 0]).all()
    assert (joints[:, Joint.FootLeft, 2] < joints[:, Joint.AnkleLeft, 2]).all()
    hand = joints[:, Joint.HandRight, 0]
    assert hand.argmax() < hand.argmin()


def test_solved_angles_reach_their_target():
    targets = np.random.default_rng(0).uniform(-0.27, 0.27, (200, 3))
    targets = targets[np.linalg.norm(targets, axis=1) > 0.06]
    for knee in False, True:
        upper, lower, _ = limb.directions(limb.solve(targets, (0.4, -1, -0.3), (0.26, 0.24), knee))
        np.testing.assert_allclose(0.26 * upper + 0.24 * lower, targets, atol=1e-6)


def test_a_seed_repeats_and_another_differs():
    first, again, other = (perform(["wave"], seed=seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.joints, again.joints)
    assert len(first) != len(other)
    assert perform(["wave"], seed=1, fps=15).duration == pytest.approx(first.duration, abs=0.07)


@pytest.mark.parametrize("moves", [["fly"], ["sit_down", "kick"], ["squat", "stand_up"]])
def test_impossible_moves_are_refused(moves):
    with pytest.raises(InputError, match=moves[-1]):
        perform(moves)
