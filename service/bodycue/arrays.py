"""Names for the array types in signatures. Docstrings give the shapes."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Times = NDArray[np.float64]
Ints = NDArray[np.intp]
Codes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
