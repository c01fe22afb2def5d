"""What is drawn over the video: the court, the clicks, the predicted landmarks and the players."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from ...core.arrays import Floats
from ..panels.sketch import INK, Sketch, joined, person_colour
from .editor import Editor
from .players import Players
from .state import CourtState

# The backdrop is the video, so these do not follow the theme.
LINE_COLOUR = "#00c2ff"
CLICK_COLOUR = "#ffb020"
CULPRIT_COLOUR = "#ff4d4d"
_HALO = QColor(0, 0, 0, 150)


class Overlay:
    def __init__(self, state: CourtState, editor: Editor, players: Players) -> None:
        self._state, self._editor, self._players = state, editor, players
        self.shows_court = True

    def draw(self, sketch: Sketch) -> None:
        state, editor = self._state, self._editor
        self._draw_players(sketch)
        if self.shows_court:
            self.draw_court(sketch)
        if self.shows_court and not state.bench.playhead.playing:
            for name, pixel in editor.predictions().items():
                armed = editor.armed is not None and editor.armed.landmark == name
                _ring(sketch, pixel, 9 if armed else 4.5, "white" if armed else LINE_COLOUR)
        problem = state.review.problem if state.review else None
        for index, click in enumerate(state.clicks):
            colour = "white" if index == editor.selected else CLICK_COLOUR
            colour = CULPRIT_COLOUR if problem and index in problem.culprits else colour
            _ring(sketch, click.pixel, 4 if click.line else 7, colour)
            sketch.dot(click.pixel, 0.8, colour, colour, 0.5)
            sketch.tag(sketch.at(click.pixel) + QPointF(13, -13), str(index + 1), colour, INK)
        if editor.pending:
            _ring(sketch, editor.pending.pixel, 7, "white")
            sketch.tag(sketch.at(editor.pending.pixel) + QPointF(13, -13), "?", "white", INK)

    def draw_court(self, sketch: Sketch) -> None:
        court, calibration = self._state.court, self._state.calibration
        if calibration is None:
            return
        sketch.polylines(calibration.to_pixels(joined(court.polylines)), LINE_COLOUR, 1.3)
        if calibration.camera:
            sketch.polylines(joined(map(calibration.camera.project, court.fixtures)), LINE_COLOUR, 1)
        armed = self._editor.armed
        if armed and armed.line:
            sketch.polylines(
                calibration.to_pixels(court.lines[armed.line].sampled(max(court.size) / 200)), "white", 1.3
            )

    def _draw_players(self, sketch: Sketch) -> None:
        players, frame, calibration = self._players, self._state.frame, self._state.calibration
        if frame >= players.boxes.shape[1]:
            return
        for person, box, trail in zip(
            players.people, players.boxes[:, frame], players.trails(frame), strict=True
        ):
            colour = person_colour(person)
            if calibration:
                sketch.polylines(calibration.to_pixels(trail), colour, 2)
            if np.isfinite(box).all():
                corners = box[:2] + box[2:] * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
                sketch.polylines(corners, colour, 1)
                sketch.tag(
                    sketch.at(corners[:2].mean(axis=0)) - QPointF(0, 9), players.label(person), colour, INK
                )


def _ring(sketch: Sketch, pixel: Floats, radius: float, colour: str) -> None:
    sketch.dot(pixel, radius, None, _HALO, 3.4)
    sketch.dot(pixel, radius, None, colour, 1.6)
