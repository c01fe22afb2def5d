"""The picture rectified onto the court, with the players' paths."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QShowEvent, QTransform

from ...core.arrays import Picture
from ...core.court.top_down import rectify, top_down_area
from ..latest import Latest
from ..panels.sketch import Sketch
from ..theme import Theme
from .court_map import CourtMap
from .overlay import LINE_COLOUR
from .players import Players
from .state import CourtState

_PLAYING_PX, _PAUSED_PX = 420, 1100


class TopDown(CourtMap):
    def __init__(self, state: CourtState, players: Players, theme: Theme) -> None:
        super().__init__(state, players, theme, "The picture from above")
        self.image = QImage()
        self._shown: object = None
        self._rectifier = Latest(state.bench.jobs, "court from above")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.show_state()

    def draw(self, sketch: Sketch) -> None:
        if not self.image.isNull():
            (left, bottom), (right, top) = top_down_area(self._state.court)
            corners = self.turned(np.array([(left, top), (right, top), (left, bottom)]))
            origin, across, down = (sketch.at(corner) for corner in corners)
            sketch.painter.save()
            sketch.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            axes = [*(across - origin).toTuple(), *(down - origin).toTuple(), *origin.toTuple()]
            sketch.painter.setTransform(QTransform(*axes), combine=True)
            sketch.painter.drawImage(QRectF(QPointF(0, 0), QPointF(1, 1)), self.image)
            sketch.painter.restore()
        sketch.polylines(self._outline, self._theme.colours.muted if self.image.isNull() else LINE_COLOUR, 1)
        self.draw_players(sketch)

    def show_state(self) -> None:
        state, video = self._state, self._state.video
        calibration, court, frame = state.calibration, state.court, state.frame
        width = _PLAYING_PX if state.bench.playhead.playing or state.dragging else _PAUSED_PX
        if not self.isVisible() or self._shown == (calibration, court, frame, width):
            return
        self._shown = calibration, court, frame, width
        if calibration and video:
            self._rectifier.request(
                lambda _: rectify(video.frame(frame), calibration, court, width), self._show
            )
        else:
            self._rectifier.drop()
            self.image = QImage()
            self.redraw()

    def _show(self, picture: Picture) -> None:
        """What the camera does not see is left clear."""
        seen = np.dstack([picture, picture.any(axis=2).astype(np.uint8) * 255])
        self.image = QImage(seen.data, seen.shape[1], seen.shape[0], QImage.Format.Format_RGBA8888).copy()
        self.redraw()
