"""A magnified patch of the picture beside the pointer."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from ...core.arrays import Floats
from ..panels.sketch import Sketch

RADIUS = 64
_GAP = 22


def draw_loupe(
    sketch: Sketch, image: QImage, pixel: Floats, magnification: float, inside: Callable[[Sketch], None]
) -> None:
    """`pixel` is under the cross-hair. `inside` draws more, in the picture's pixels."""
    painter, centre = sketch.painter, loupe_centre(sketch.at(pixel), sketch.area)
    area = QRectF(centre - QPointF(RADIUS, RADIUS), centre + QPointF(RADIUS, RADIUS))
    glass = QPainterPath()
    glass.addEllipse(area)
    to_screen = (
        QTransform.fromTranslate(*centre.toTuple()).scale(magnification, magnification).translate(*-pixel)
    )
    patch = to_screen.inverted()[0].mapRect(area).toAlignedRect().adjusted(-2, -2, 2, 2) & image.rect()

    painter.save()
    painter.setClipPath(glass, Qt.ClipOperation.IntersectClip)
    painter.fillRect(area, Qt.GlobalColor.black)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(to_screen.mapRect(QRectF(patch).translated(-0.5, -0.5)), image, QRectF(patch))
    painter.setOpacity(0.7)
    inside(Sketch(painter, to_screen, area))
    painter.restore()

    arms = [QPointF(x, y) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(QColor(0, 0, 0, 170), 3), QPen(Qt.GlobalColor.white, 1.2)):
        painter.setPen(pen)
        painter.drawEllipse(area)
        painter.drawLines([QLineF(centre + arm * 4.0, centre + arm * 16.0) for arm in arms])


def loupe_centre(pointer: QPointF, area: QRectF) -> QPointF:
    """Up and to the right of the pointer, unless the view ends there."""
    offset = RADIUS + _GAP
    across = offset if pointer.x() + offset + RADIUS < area.right() else -offset
    down = -offset if pointer.y() - offset - RADIUS > area.top() else offset
    return pointer + QPointF(across, down)
