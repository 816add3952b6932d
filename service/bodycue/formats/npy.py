"""NumPy arrays of frames x joints x 3, or frames x bodies x joints x 3."""

import io
import math
import warnings
from array import array
from tokenize import TokenError
from typing import Any

import numpy as np

from bodycue.errors import InputError
from bodycue.formats.limits import MAX_POSES, check_count
from bodycue.formats.orders import layouts_with
from bodycue.formats.raw_recording import RawRecording
from bodycue.skeleton import MAX_PEOPLE

NPY_MAGIC = b"\x93NUMPY"
BLOCK_VALUES = 1 << 18


def read_npy(stream: io.BufferedReader) -> RawRecording:
    """The header is judged before anything is allocated, and objects, which are pickles, are never loaded."""
    stored, by_columns, dtype = _read_header(stream)
    if dtype.kind not in "fiu":
        raise InputError("the array holds objects (a pickle, which is never loaded) or text; save plain numbers")
    shape = (stored[0], stored[1] // 3, 3) if len(stored) == 2 and stored[1] % 3 == 0 else stored
    shape = (shape[0], 1, *shape[1:]) if len(shape) == 3 else shape
    if (
        len(shape) != 4
        or min(shape) < 1
        or shape[1] > MAX_PEOPLE
        or not layouts_with(shape[2])
        or shape[3] not in (3, 4)
    ):
        raise InputError(
            f"the array has the shape {str(stored)[:60]}; save frames x joints x 3 or frames x bodies x joints x 3, "
            "with the 15, 20, 25, 32 or 33 joints of a layout"
        )
    check_count(shape[0] * shape[1], MAX_POSES, "poses")
    values, total = array("f"), math.prod(shape)
    while len(values) < total:
        size = min(BLOCK_VALUES, total - len(values)) * dtype.itemsize
        if len(block := stream.read(size)) < size:
            raise InputError("the array is cut off; copy the file again")
        values.frombytes(np.frombuffer(block, dtype).astype(np.float32).tobytes())
    joints = np.asarray(values).reshape(stored, order="F" if by_columns else "C").reshape(shape)
    return RawRecording.from_slots("npy", np.ascontiguousarray(joints[..., :3]))


def _read_header(stream: io.BufferedReader) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    # From a copy, because numpy would read as long a header as the file claims to have.
    start = io.BytesIO(stream.peek(1))
    try:
        with warnings.catch_warnings(action="ignore"):
            major, _ = np.lib.format.read_magic(start)
            read = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
            header = read(start)
    except ValueError, TypeError, LookupError, SyntaxError, TokenError, RecursionError, MemoryError:
        raise InputError("the header of the .npy file is damaged; save it again with numpy.save") from None
    stream.read(start.tell())
    return header
