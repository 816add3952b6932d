"""Names for the array types in signatures. Docstrings give the shapes."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Times = NDArray[np.float64]
type Ints = NDArray[np.intp]
type Codes = NDArray[np.uint8]
type Mask = NDArray[np.bool_]
