import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from bodycue.features import track_rows
from bodycue.features.body_frame import FEATURES, columns
from bodycue.skeleton import Recording
from bodycue.sources.synthetic import perform

RECORDING = perform(["wave", "kick"], seed=1)
metres = st.floats(-4, 4)


def rows(joints, floors=None):
    recording = Recording.from_tracks(RECORDING.times, joints.astype(np.float32))
    if floors is not None:
        recording = Recording(**vars(recording) | {"floors": np.tile(np.float32(floors), (len(recording), 1))})
    return track_rows(FEATURES, recording, "1")


REFERENCE = rows(RECORDING.joints)


@seed(1)
@settings(max_examples=30, deadline=None, database=None)
@given(st.floats(-180, 180), st.tuples(metres, metres, metres))
def test_moving_the_sensor_or_turning_it_about_the_vertical_changes_nothing(degrees, shift):
    turn = Rotation.from_euler("y", degrees, degrees=True).as_matrix()
    np.testing.assert_allclose(rows(RECORDING.joints @ turn.T + shift), REFERENCE, atol=2e-3)


@seed(2)
@settings(max_examples=15, deadline=None, database=None)
@given(st.floats(-40, 40), st.floats(-20, 20))
def test_the_floor_undoes_a_tilt(pitch, roll):
    tilt = Rotation.from_euler("xz", [pitch, roll], degrees=True).as_matrix()
    np.testing.assert_allclose(rows(RECORDING.joints @ tilt.T, [*tilt[:, 1], 1.0]), REFERENCE, atol=2e-3)


@pytest.mark.parametrize("size", [0.6, 1.2])
def test_short_and_tall_people_look_alike(size):
    np.testing.assert_allclose(rows(RECORDING.joints * size), REFERENCE, atol=2e-3)


def test_a_row_never_looks_ahead():
    changed = RECORDING.joints.copy()
    changed[61:] += 1
    np.testing.assert_array_equal(rows(changed)[:21], REFERENCE[:21])
    assert not np.allclose(rows(changed)[21], REFERENCE[21])


def test_axes_are_right_up_forward():
    assert REFERENCE[0, columns("ShoulderLeft-ShoulderRight")][0] > 0.95
    assert REFERENCE[0, columns("Pelvis-Chest")][1] > 0.95
    kicking = np.maximum(*(REFERENCE[:, columns(f"Pelvis-Ankle{side}")[2]] for side in ("Left", "Right")))
    assert kicking.max() > 0.3


def test_a_body_collapsed_to_one_point_gives_finite_rows():
    assert np.isfinite(rows(np.ones_like(RECORDING.joints))).all()
