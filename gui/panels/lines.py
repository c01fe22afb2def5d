"""Drawing many line segments at once."""

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from ...core.arrays import Bools, Floats


def crossing(segments: Floats, least: tuple[float, float], greatest: tuple[float, float]) -> Bools:
    """Which of (N, 2, 2) segments may show in a rectangle. None with a NaN does."""
    low, high = np.minimum(segments[:, 0], segments[:, 1]), np.maximum(segments[:, 0], segments[:, 1])
    overlaps = (high >= least) & (low <= greatest)
    return np.asarray(overlaps[:, 0] & overlaps[:, 1])


def draw_segments(painter: QPainter, segments: Floats) -> None:
    """(N, 2, 2) ends. Qt reads the array in place: making a QLineF for each takes longer than drawing it."""
    if len(segments):
        lines = np.ascontiguousarray(segments, np.float64)
        first = shiboken6.wrapInstance(lines.ctypes.data, QLineF)
        assert isinstance(first, QLineF)
        painter.drawLines(first, len(lines))
