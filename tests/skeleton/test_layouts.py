import numpy as np
import pytest

from bodycue.errors import InputError
from bodycue.skeleton import BONES, LAYOUTS, MIRROR, Joint, find_layout
from bodycue.skeleton.layouts import KINECT2

# The tracker's own joints that make each of these Kinect v2 joints.
EXPECTED = {
    "kinect2": {"SpineBase": "SpineBase", "Head": "Head", "HandRight": "HandRight", "ThumbLeft": "ThumbLeft"},
    "kinect1": {"SpineBase": "HipCenter", "SpineShoulder": "ShoulderCenter", "Neck": "ShoulderCenter Head"},
    "openni": {"SpineBase": "LeftHip RightHip", "WristRight": "RightHand", "AnkleLeft": "LeftFoot", "Head": "Head"},
    "azure": {"SpineBase": "PELVIS", "Head": "HEAD", "HandTipRight": "HANDTIP_RIGHT", "FootLeft": "FOOT_LEFT"},
    "mediapipe": {"Head": "LEFT_EAR RIGHT_EAR", "HandLeft": "LEFT_PINKY LEFT_INDEX", "FootRight": "RIGHT_FOOT_INDEX"},
}
# What the tracker's (1, 2, 3) is in our axes.
POINTS = {
    "kinect2": (1, 2, 3),
    "kinect1": (1, 2, 3),
    "openni": (0.001, 0.002, 0.003),
    "azure": (-0.001, -0.002, 0.003),
    "mediapipe": (-1, -2, 3),
}


def test_the_five_layouts():
    counts = {name: layout.count for name, layout in LAYOUTS.items()}
    assert counts == {"kinect2": 25, "kinect1": 20, "openni": 15, "azure": 32, "mediapipe": 33}
    assert find_layout("Azure") is LAYOUTS["azure"]
    with pytest.raises(InputError, match="kinect2, kinect1"):
        find_layout("wii")


@pytest.mark.parametrize("name", LAYOUTS)
def test_joints_units_and_axes(name):
    layout = LAYOUTS[name]
    stored = np.random.default_rng(0).uniform(1, 2, (layout.count, 3))
    converted = layout.to_kinect2(stored)
    for joint, sources in EXPECTED[name].items():
        mean = stored[[layout.joint_names.index(source) for source in sources.split()]].mean(0)
        np.testing.assert_allclose(converted[Joint[joint]], mean * POINTS[name] / (1, 2, 3), rtol=1e-5)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_limbs_keep_their_side_and_part(layout):
    for joint in Joint:
        names = [layout.joint_names[source].lower() for source in layout.sources[joint]]
        for word in "left", "right", "elbow", "knee":
            if word in joint.name.lower():
                assert all(word in name for name in names), joint.name


@pytest.mark.parametrize("lost", [(0, 0, 0), (np.nan, 1, 2), (1, np.inf, 2), (1, 2, 1e39)])
def test_a_lost_joint_is_nan_and_so_is_what_is_made_from_it(lost):
    stored = np.ones((20, 3))
    stored[3] = lost
    gone = np.isnan(LAYOUTS["kinect1"].to_kinect2(stored))
    assert np.flatnonzero(gone.any(1)).tolist() == np.flatnonzero(gone.all(1)).tolist() == [Joint.Neck, Joint.Head]


def test_only_the_spine_base_may_be_at_the_origin():
    stored = np.ones((25, 3))
    stored[Joint.SpineBase] = 0
    assert not np.isnan(KINECT2.to_kinect2(stored)).any()
    assert np.isnan(KINECT2.to_kinect2(np.zeros((25, 3)))).all()


def test_conversion_leaves_its_input_alone_and_checks_its_shape():
    stored = np.ones((2, 32, 3), np.float32)
    assert LAYOUTS["azure"].to_kinect2(stored).shape == (2, 25, 3)
    assert (stored == 1).all()
    with pytest.raises(InputError, match=r"25 joints.*\(2, 32, 3\)"):
        KINECT2.to_kinect2(stored)


def test_a_joint_is_tracked_as_well_as_its_worst_source():
    states = np.full(20, 2)
    states[3] = 1
    assert np.flatnonzero(LAYOUTS["kinect1"].states_to_kinect2(states) == 1).tolist() == [Joint.Neck, Joint.Head]


def test_mirror_and_bones():
    for joint in Joint:
        other = joint.name.replace("Left", "Right") if "Left" in joint.name else joint.name.replace("Right", "Left")
        assert MIRROR[joint] == Joint[other]
    reached = {Joint.SpineBase}
    for parent, child in BONES:
        assert parent in reached
        reached.add(child)
    assert (len(BONES), len(reached)) == (24, 25)
