"""The court diagram, on which landmarks and lines are picked."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPolygonF
from PySide6.QtWidgets import QApplication

from ...core.arrays import Floats
from ...core.court.lines import distance_to_polyline
from ..panels.sketch import Sketch, joined
from ..theme import Theme
from .court_map import CourtMap
from .editor import Editor, Feature
from .players import Players
from .state import CourtState

_LANDMARK_REACH, _LINE_REACH = 9, 6


class Diagram(CourtMap):
    # To scale, a badminton court's double lines would be too close to pick. A camera widens them as well.
    end_on_widening = 2.0

    def __init__(self, state: CourtState, editor: Editor, players: Players, theme: Theme) -> None:
        super().__init__(state, players, theme, "Court diagram")
        self._editor = editor
        self._hovered: Feature | None = None
        self._pointer = self._pressed_at = QPointF()
        self._spot: Floats | None = None
        editor.changed.connect(self.redraw)

    def show_spot(self, position: Floats | None) -> None:
        """Mark the place that the pointer is over in the video."""
        if position is not None or self._spot is not None:
            self._spot = position
            self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        still = (event.position() - self._pressed_at).manhattanLength() < QApplication.startDragDistance()
        if still and event.button() == Qt.MouseButton.LeftButton and (feature := self._feature_under(event)):
            self._editor.pick_feature(feature)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hovered, self._pointer = self._feature_under(event), event.position()
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if self._hovered else Qt.CursorShape.ArrowCursor
        )
        self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        colours, court, editor = self._theme.colours, self._state.court, self._editor
        self._draw_view(sketch)
        sketch.polylines(self.turned(joined(outline[:, :2] for outline in court.fixtures)), colours.border, 3)
        sketch.polylines(self._outline, colours.muted, 1.2)
        marked = [(Feature(line=click.line), colours.second) for click in self._state.clicks]
        for feature, colour in [*marked, (self._hovered, colours.accent), (editor.armed, colours.accent)]:
            if feature and feature.line in court.lines:
                sketch.polylines(self.turned(court.lines[feature.line].points), colour, 2.6)
        for at in court.landmarks.values():
            sketch.dot(self.turned(at), 3, colours.panel, colours.text)
        self.draw_players(sketch)
        for index, click in enumerate(self._state.clicks):
            if (position := click.on_court(court)) is not None:
                fill = colours.accent if index == editor.selected else colours.second
                sketch.tag(sketch.at(self.turned(position)), str(index + 1), fill, colours.on_accent)
        for feature, width in ((self._hovered, 1.5), (editor.armed, 3)):
            if feature and feature.landmark in court.landmarks:
                sketch.dot(self.turned(court.landmarks[feature.landmark]), 9, None, colours.accent, width)
        if self._spot is not None:
            sketch.dot(self.turned(self._spot), 2.5, colours.accent, colours.accent)
        if self._hovered:
            below = -20 if self._pointer.y() > 32 else 28
            sketch.tag(self._pointer + QPointF(0, below), self._hovered.name, colours.text, colours.panel)

    def _draw_view(self, sketch: Sketch) -> None:
        """Shade the part of the floor that the picture shows."""
        calibration, video = self._state.calibration, self._state.video
        if not calibration or not video:
            return
        along = np.linspace(0, 4, 96, endpoint=False)
        border = np.column_stack(
            [np.interp(along, range(5), side) for side in ((0, 1, 1, 0, 0), (0, 0, 1, 1, 0))]
        )
        floor = calibration.to_court(border * video.size)
        floor = floor[np.abs(floor).max(axis=1) < 30 * max(self._state.court.size)]
        sketch.painter.setPen(Qt.PenStyle.NoPen)
        sketch.painter.setBrush(QColor(self._theme.colours.selected))
        sketch.painter.drawPolygon(QPolygonF([sketch.at(point) for point in self.turned(floor)]))

    def _feature_under(self, event: QMouseEvent) -> Feature | None:
        court = self._state.court
        point = np.array(self.view_box.mapSceneToView(event.position()).toTuple())
        metres = self.view_box.viewPixelSize()[0]
        landmarks = {
            Feature(landmark=name): np.linalg.norm(self.turned(at) - point)
            for name, at in court.landmarks.items()
        }
        lines = {
            Feature(line=name): distance_to_polyline(self.turned(line.points), point)
            for name, line in court.lines.items()
        }
        for distances, reach in ((landmarks, _LANDMARK_REACH), (lines, _LINE_REACH)):
            if distances and min(distances.values()) <= reach * metres:
                return min(distances, key=distances.__getitem__)
        return None
