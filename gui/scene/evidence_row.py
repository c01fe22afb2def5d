"""A timeline row for the selected person: where they are followed, doubted, poorly seen and marked."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from ...core.labels.intervals import Span, from_mask
from ...core.people.corrections import JointFix
from ..panels.sketch import INK, person_colour
from ..panels.timeline.row import Axis, Row
from ..theme import Colours
from .state import SceneState

_DOUBT_HEIGHT = 4


class EvidenceRow(Row):
    def __init__(self, state: SceneState) -> None:
        super().__init__("Evidence", 22)
        self._state = state
        state.changed.connect(self.changed)

    def poor(self) -> list[Span]:
        scene, person = self._state.solver.scene, self._state.selected
        return (
            from_mask(scene.poor[scene.row(person)])
            if scene and person is not None and person in scene.people
            else []
        )

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        people, person = self._state.people, self._state.selected
        if person is None or people.inputs is None:
            return
        bar = rect.adjusted(0, 1, 0, -_DOUBT_HEIGHT - 2)

        def area(start: int, stop: int, top: int = bar.top(), height: int = bar.height()) -> QRectF:
            return QRectF(axis.x_of(start), top, max((stop - start) * axis.pixels_per_frame, 1.5), height)

        for span in (
            from_mask(people.tracks.present(person))
            if people.tracks and person in people.tracks.people
            else ()
        ):
            painter.fillRect(area(*span), person_colour(person))
        for span in self.poor():
            painter.fillRect(area(*span), QColor(colours.raised))
            painter.fillRect(area(*span), QBrush(QColor(colours.muted), Qt.BrushStyle.BDiagPattern))
            if area(*span).width() > painter.fontMetrics().horizontalAdvance("poor") + 8:
                painter.setPen(QColor(colours.text))
                painter.drawText(area(*span), Qt.AlignmentFlag.AlignCenter, "poor")
        for doubt in people.doubts:
            if person in doubt.people:
                painter.fillRect(
                    area(doubt.start, doubt.stop, bar.bottom() + 2, _DOUBT_HEIGHT), QColor(colours.second)
                )
        steps = people.inputs.corrections.steps
        fixes = (step.frame for step in steps if isinstance(step, JointFix) and step.person == person)
        painter.setPen(QPen(QColor(INK), 1))
        painter.setBrush(QColor("white"))
        for x in {round(axis.x_of(frame + 0.5)) for frame in (*people.marked.get(person, ()), *fixes)}:
            painter.drawConvexPolygon(
                [
                    QPointF(x + dx, bar.center().y() + 0.5 + dy)
                    for dx, dy in ((-5, 0), (0, -5), (5, 0), (0, 5))
                ]
            )
