"""Reading and writing recordings."""

from bodycue.formats.options import Detected, ReadOptions
from bodycue.formats.paths import find_recordings
from bodycue.formats.reading import read_recording

__all__ = ["Detected", "ReadOptions", "find_recordings", "read_recording"]
