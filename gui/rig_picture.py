"""One pose of an unknown rig from two sides, with the joints chosen so far drawn over it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from ..core.arrays import Floats
from ..core.geometry.body import SIDE_COLOURS, Side
from ..core.motion.mappings import Chosen, Question
from .widgets import describe_control, plain_tip

_MARGIN, _REACH = 18, 12
_LIMBS: tuple[tuple[Side, slice], ...] = (
    ("centre", slice(0, 1)),
    ("left", slice(1, 4)),
    ("right", slice(4, 7)),
    ("left", slice(7, 10)),
    ("right", slice(10, 13)),
)


class RigPicture(QWidget):
    picked = Signal(int)

    def __init__(self, question: Question) -> None:
        super().__init__()
        self._question, self._chosen = question, question.guess
        self._views = _two_views(question.pose)
        self.setMinimumSize(400, 340)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        describe_control(self, "The file's joints, from two sides", "Click a joint to choose it")

    def show_chosen(self, chosen: Chosen) -> None:
        self._chosen = chosen
        self.update()

    def places(self) -> Floats:
        """(2, J, 2) pixels, NaN for a marker that is hidden."""
        half = self.width() / 2
        extent = np.abs(np.nan_to_num(self._views)).max(axis=(0, 1)).clip(1e-9)
        scale = ((np.array([half, self.height()]) / 2 - _MARGIN) / extent).min()
        centres = np.array([[[half / 2, self.height() / 2]], [[half * 1.5, self.height() / 2]]])
        return np.asarray(centres + self._views * scale * [1, -1])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(self.rect()), self.palette().base())
            faint = self.palette().placeholderText().color()
            for view in self.places():
                points = {
                    joint: QPointF(*place) for joint, place in enumerate(view) if np.isfinite(place).all()
                }
                painter.setPen(QPen(faint, 1))
                for joint, parent in enumerate(self._question.parents):
                    if joint in points and parent in points:
                        painter.drawLine(points[parent], points[joint])
                painter.setPen(_round_pen(faint, 5))
                painter.drawPoints(list(points.values()))
                for side, roles in _LIMBS:
                    colour = (
                        self.palette().text().color() if side == "centre" else QColor(*SIDE_COLOURS[side])
                    )
                    limb = [points[joint] for joint in self._chosen[roles] if joint in points]
                    painter.setPen(_round_pen(colour, 3))
                    painter.drawPolyline(limb)
                    painter.setPen(_round_pen(colour, 10))
                    painter.drawPoints(limb)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        joint = self._joint_at(event.position())
        self.setToolTip(
            plain_tip("Click a joint to choose it" if joint is None else self._question.names[joint])
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (joint := self._joint_at(event.position())) is not None:
            self.picked.emit(joint)

    def _joint_at(self, position: QPointF) -> int | None:
        distances = np.linalg.norm(self.places() - [position.x(), position.y()], axis=-1)
        distances = np.nan_to_num(distances, nan=np.inf).min(axis=0)
        return int(distances.argmin()) if distances.min() < _REACH else None


def _two_views(pose: Floats) -> Floats:
    """(2, J, 2) about the middle, the wider view first. Up is Y or Z, whichever the pose is longer along."""
    seen = pose[np.isfinite(pose).all(axis=1)]
    if not len(seen):
        return np.full((2, len(pose), 2), np.nan)
    size = np.ptp(seen, axis=0)
    centred = pose - seen.min(axis=0) - size / 2
    up = np.eye(3)[1 + int(size[2] > size[1])]
    across = max((axis for axis in np.eye(3) if not axis @ up), key=lambda axis: float(axis @ size))
    return np.stack([centred @ np.c_[right, up] for right in (across, np.cross(up, across))])


def _round_pen(colour: QColor, width: int) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
