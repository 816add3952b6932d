import numpy as np
import pytest

from bodycue.features import FEATURE_SETS, track_rows
from bodycue.features.repair import repair
from bodycue.features.resample import upward
from bodycue.skeleton import Joint, Recording
from bodycue.sources.synthetic import perform

POSE = perform(["idle"]).joints[0]


@pytest.mark.parametrize("times", [np.arange(31) / 30, np.arange(11) / 10, np.array([0, 0.02, 0.31, 0.4, 0.77, 1])])
def test_steady_motion_is_sampled_alike_at_any_frame_times(times):
    joints = (POSE + times[:, None, None] * [1, 0, 0]).astype(np.float32)
    rows = track_rows(FEATURE_SETS["signal_1"], Recording.from_tracks(times + 1.7e9, joints), "1")
    np.testing.assert_allclose(rows[:, 0] - POSE[0, 0], np.arange(31) / 30, atol=1e-4)


def test_a_lost_joint_keeps_its_place_on_its_parent():
    moved = POSE + np.float32([0.5, 0, 0])
    lost = moved.copy()
    lost[[Joint.SpineBase, Joint.ElbowLeft, Joint.WristLeft]] = np.nan
    np.testing.assert_allclose(repair(lost, POSE), moved, atol=1e-5)


def test_legs_that_were_never_seen_hang_down():
    seated_mode = POSE.copy()
    seated_mode[[0, 1, *range(12, 20)]] = np.nan
    filled = repair(seated_mode, None)
    assert filled[Joint.AnkleLeft, 1] == pytest.approx(POSE[Joint.ShoulderLeft, 1] - 1.26, abs=0.03)


def test_a_body_without_shoulders_is_not_guessed():
    lost = POSE.copy()
    lost[[Joint.ShoulderLeft, Joint.ShoulderRight]] = np.nan
    assert repair(lost, POSE) is None


@pytest.mark.parametrize(
    ("floor", "up"),
    [((0, 2, 0, 1), (0, 1, 0)), ((0, -1, 0, 1), (0, 1, 0)), ((0, 0, 0, 0), None), ((1, 0, 0, 1), None), (None, None)],
)
def test_only_a_believable_floor_levels(floor, up):
    assert upward(floor) == up
