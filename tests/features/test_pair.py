import numpy as np
import pytest

from bodycue.features import body_frame, pair, track_rows
from bodycue.sources.synthetic import perform
from pairs import facing_each_other

BOW, WAVE = perform(["bow"]), perform(["wave"])
OWN = body_frame.FEATURES.width


@pytest.mark.parametrize(("person", "neighbour"), ["12", "21"])
def test_a_row_is_the_persons_own_and_then_their_neighbours_in_the_same_frame(person, neighbour):
    scene = facing_each_other(BOW, WAVE)
    own = [track_rows(body_frame.FEATURES, scene, body) for body in (person, neighbour)]
    rows = track_rows(pair.FEATURES, scene, person)
    assert rows.shape[1] == pair.FEATURES.width
    np.testing.assert_allclose(rows[:, : 2 * OWN], np.hstack(own), atol=1e-4)


def test_the_neighbour_is_placed_in_the_persons_own_directions():
    rows = [track_rows(pair.FEATURES, facing_each_other(BOW, WAVE, degrees=turn), "2") for turn in (0, 130)]
    np.testing.assert_allclose(*rows, atol=2e-3)
    right, up, ahead = rows[0][1, 2 * OWN : 2 * OWN + 3]
    assert (right, up, ahead) == pytest.approx((0, 0, 1.2), abs=0.25)


@pytest.mark.parametrize("scene", [BOW, facing_each_other(BOW, WAVE, 3.2), facing_each_other(BOW, WAVE, 0.0)])
def test_nobody_counts_who_is_far_away_or_on_the_very_same_spot(scene):
    rows = track_rows(pair.FEATURES, scene, scene.bodies()[0])[:3]
    np.testing.assert_array_equal(rows, pair.alone(pair.own_part(rows), pair.FEATURES))


def test_the_nearest_is_the_neighbour_until_they_have_been_gone_for_a_while():
    neighbours, pose = pair.Neighbours(), BOW.joints[0]
    near, far = pose + np.float32([1, 0, 0]), pose + np.float32([-2, 0, 0])
    neighbours.join("near", 0.0, near)
    for time, expected in ((0.4, near), (0.6, far)):
        neighbours.begin_frame(["me", "far"], time, np.stack([pose, far]))
        np.testing.assert_array_equal(neighbours.join("me", time, pose), np.concatenate([pose, expected]))
