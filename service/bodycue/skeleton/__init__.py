"""Joints, trackers' layouts, and the Frame and Recording that pass through every stage."""

from bodycue.skeleton.frame import MAX_BODIES, Frame
from bodycue.skeleton.joints import BONES, JOINT_COUNT, MIRROR, PARENTS, Joint
from bodycue.skeleton.layouts import LAYOUTS, Layout, find_layout
from bodycue.skeleton.recording import Recording

__all__ = [
    "BONES",
    "JOINT_COUNT",
    "LAYOUTS",
    "MAX_BODIES",
    "MIRROR",
    "PARENTS",
    "Frame",
    "Joint",
    "Layout",
    "Recording",
    "find_layout",
]
