"""Array types for annotations. Each function documents its own shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Picture = NDArray[np.uint8]
"""(height, width, 3) in RGB order."""
