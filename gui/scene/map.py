"""Everybody's paths from above."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QApplication

from ...core.arrays import Floats
from ...core.court.template import Court
from ...core.court.top_down import top_down_area
from ...core.people.colours import tag_text
from ..panels.floor_map import FloorMap
from ..panels.sketch import INK, Sketch, person_colour
from .editor import Editor
from .state import SceneState

_TRAIL_S = 2.0
_MOST_POINTS = 300
_LONGEST_IN_PLACE = 3
_CLICK_REACH = 14
_GRID_STEPS_M = (0.5, 1, 2, 5, 10, 20, 50, 100)


class Map(FloorMap):
    """Whole paths are faint, but for the selected person's. The last two seconds are strong."""

    def __init__(self, state: SceneState, editor: Editor) -> None:
        self._state, self._editor = state, editor
        super().__init__(state.bench.playhead, state.bench.theme, "Paths from above")
        self._pressed_at = QPointF()
        self._fitted_to: object = None
        state.changed.connect(self._take_state)
        state.moved.connect(self.follow)

    def court(self) -> Court | None:
        return self._state.court

    def area(self) -> Floats:
        court, solution = self.court(), self._state.solver.solution
        return (
            top_down_area(court)
            if court
            else solution.staging.area
            if solution
            else np.array([[-2.0, -2], [2, 2]])
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        solution, position = self._state.solver.solution, event.position()
        if solution and (position - self._pressed_at).manhattanLength() < QApplication.startDragDistance():
            places = zip(solution.scene.people, solution.travel.paths[:, self._state.frame], strict=True)
            off = {
                each: (self.to_widget(at) - position).manhattanLength()
                for each, at in places
                if np.isfinite(at).all()
            }
            if off and min(off.values()) < _CLICK_REACH:
                self._editor.choose(min(off, key=off.__getitem__))

    def draw(self, sketch: Sketch) -> None:
        state, solution, colours = self._state, self._state.solver.solution, self._theme.colours
        if self.court():
            sketch.polylines(self._outline, colours.muted, 1)
        elif solution:
            self._draw_grid(sketch)
        if not solution:
            return
        scene, paths, frame = solution.scene, self.turned(solution.travel.paths), state.frame
        rows = sorted(range(len(scene.people)), key=lambda row: scene.people[row] == state.selected)
        for row in rows:
            colour, selected = person_colour(scene.people[row]), scene.people[row] == state.selected
            faint = QColor(colour)
            faint.setAlphaF(0.35)
            whole = paths[row, :: scene.frame_count // _MOST_POINTS + 1]
            sketch.polylines(whole, colour if selected else faint, 1.8 if selected else 1)
            recent = paths[row, max(frame - round(_TRAIL_S * scene.fps), 0) : frame + 1]
            sketch.polylines(recent[:: -max(len(recent) // 20, 1)], colour, 3 if selected else 2)
        for row in rows:
            if np.isfinite(place := paths[row, frame]).all():
                self._draw_person(sketch, scene.people[row], scene.labels[row], place)

    def _draw_person(self, sketch: Sketch, person: int, label: str, place: Floats) -> None:
        """A tag with a whole name would hide the path."""
        text, colours = tag_text(person, label), self._theme.colours
        if person == self._state.selected:
            sketch.dot(place, 10, None, colours.text, 1.5)
        if len(text) <= _LONGEST_IN_PLACE:
            sketch.tag(sketch.at(place), text, person_colour(person), INK)
        else:
            sketch.dot(place, 5, person_colour(person), colours.panel)
            sketch.tag(sketch.at(place) - QPointF(0, 16), text, "transparent", colours.text)

    def _draw_grid(self, sketch: Sketch) -> None:
        step = next((step for step in _GRID_STEPS_M if step * sketch.scale > 24), None)
        if step is None:
            return
        (left, right), (near, far) = self.view_box.viewRange()
        xs, ys = (
            np.arange(np.ceil(low / step), high / step) * step for low, high in ((left, right), (near, far))
        )
        lines = [*(((x, near), (x, far)) for x in xs), *(((left, y), (right, y)) for y in ys)]
        sketch.segments(np.array(lines).reshape(-1, 2, 2), self._theme.colours.border, 1)
        sketch.painter.setPen(QColor(self._theme.colours.muted))
        corner = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
        sketch.painter.drawText(
            sketch.area.adjusted(6, 0, 0, -4), corner, f"Squares of {step:g} m, estimated from height"
        )

    def _take_state(self) -> None:
        solution = self._state.solver.solution
        if (tracks := solution and solution.material.tracks) is not self._fitted_to:
            self._fitted_to = tracks
            self.fit()
        self.redraw()
