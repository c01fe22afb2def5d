"""Array types for annotations. Each function documents its own shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Picture = NDArray[np.uint8]
"""(height, width, 3) in RGB order."""


def unit(rows: Floats) -> Floats:
    """Each row at a length of 1, in float32; a row of zeros stays so."""
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-20), np.float32)


def standardised(scores: Floats) -> Floats:
    """Each row with mean 0 and deviation 1; a constant row becomes zeros."""
    centred = scores - scores.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (scores.std(axis=-1, keepdims=True) + 1e-9))
