"""The floor from above. The wheel zooms, and a drag pans."""

import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt

from ...core.arrays import Floats
from ...core.court.template import Court
from ..playhead import Playhead
from ..theme import Theme
from .sketch import Layer, Sketch, joined

_PLAYING_PAUSE_S = 0.09
_QUARTER_TURN = np.array([[0.0, -1], [1, 0]])


class FloorMap(pg.GraphicsView):
    """The view's units are world metres, turned by `turned`."""

    end_on_widening = 1.0

    def __init__(self, playhead: Playhead, theme: Theme, name: str) -> None:
        super().__init__()
        self._playhead, self._theme = playhead, theme
        self.view_box = pg.ViewBox(lockAspect=True, enableMenu=False, defaultPadding=0)
        self.setCentralItem(self.view_box)
        self.setAccessibleName(name)
        self.setMinimumSize(160, 100)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._layer = Layer(self.view_box, self.draw)
        self._quarter_turns = 0
        self._laid_out: tuple[Court | None, int] | None = None
        self._outline: Floats = np.empty((0, 2))
        self._to_view: Floats = np.eye(2)
        self._followed_at = 0.0
        self._recolour()
        self.view_box.sigResized.connect(self.fit)
        theme.changed.connect(self._recolour)
        playhead.transport_changed.connect(self.follow)

    def court(self) -> Court | None:
        raise NotImplementedError

    def area(self) -> Floats:
        """The least and the greatest corner of what `fit` shows."""
        raise NotImplementedError

    def draw(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def sizeHint(self) -> QSize:
        return QSize(400, 230)

    def turned(self, positions: Floats) -> Floats:
        return positions @ self._to_view.T

    def to_widget(self, position: Floats) -> QPointF:
        return QPointF(self.view_box.mapViewToScene(QPointF(*self.turned(position))))

    def turn(self) -> None:
        """A quarter turn, to match a camera that stands elsewhere."""
        self._quarter_turns += 1
        self.redraw()

    def fit(self) -> None:
        corners = self.turned(self.area())
        self.view_box.setRange(QRectF(QPointF(*corners.min(axis=0)), QPointF(*corners.max(axis=0))))

    def redraw(self) -> None:
        court = self.court()
        if (court, self._quarter_turns) != self._laid_out:
            self._laid_out = court, self._quarter_turns
            end_on = court is not None and court.seen_from_end
            turns = self._quarter_turns + end_on
            widening = self.end_on_widening if end_on and turns % 2 else 1
            self._to_view = np.diag([widening, 1]) @ np.linalg.matrix_power(_QUARTER_TURN, turns)
            self._outline = self.turned(
                joined(line.points for line in court.lines.values()) if court else joined([])
            )
            self.fit()
        self._layer.update()

    def show_state(self) -> None:
        self.redraw()

    def follow(self) -> None:
        """Playback belongs to the video, so these small views take only some of its frames."""
        if not self._playhead.playing or time.monotonic() > self._followed_at + _PLAYING_PAUSE_S:
            self._followed_at = time.monotonic()
            self.show_state()

    def _recolour(self) -> None:
        self.setBackground(self._theme.colours.canvas)
