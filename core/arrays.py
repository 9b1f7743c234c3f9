"""Names for the kinds of NumPy array that are passed around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float32]
# Places in another array, such as the samples of one split.
Rows = NDArray[np.int64]
