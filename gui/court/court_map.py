"""The court from above: what the diagram and the top-down view share."""

import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt

from ...core.arrays import Floats
from ...core.court.template import Court
from ...core.court.top_down import top_down_area
from ..theme import Theme
from .players import Players
from .sketch import Layer, Sketch, joined, person_colour
from .state import CourtState

_PLAYING_PAUSE_S = 0.09
_QUARTER_TURN = np.array([[0.0, -1], [1, 0]])


class CourtMap(pg.GraphicsView):
    """The wheel zooms, and a drag pans. The view's units are court metres, turned by `turned`."""

    end_on_widening = 1.0

    def __init__(self, state: CourtState, players: Players, theme: Theme, name: str) -> None:
        super().__init__()
        self._state, self._players, self._theme = state, players, theme
        self.view_box = pg.ViewBox(lockAspect=True, enableMenu=False, defaultPadding=0)
        self.setCentralItem(self.view_box)
        self.setAccessibleName(name)
        self.setMinimumSize(160, 100)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._layer = Layer(self.view_box, self.draw)
        self._quarter_turns = 0
        self._court: Court | None = None
        self._outline: Floats = np.empty((0, 2))
        self._to_view: Floats = np.eye(2)
        self._recolour()
        self.view_box.sigResized.connect(self.fit)
        theme.changed.connect(self._recolour)
        self._followed_at = 0.0
        state.changed.connect(self._follow)
        state.bench.playhead.transport_changed.connect(self._follow)
        players.changed.connect(self.redraw)

    def sizeHint(self) -> QSize:
        return QSize(400, 230)

    def turned(self, positions: Floats) -> Floats:
        return positions @ self._to_view.T

    def to_widget(self, position: Floats) -> QPointF:
        return QPointF(self.view_box.mapViewToScene(QPointF(*self.turned(position))))

    def turn(self) -> None:
        """A quarter turn, to match a camera that stands elsewhere."""
        self._quarter_turns += 1
        self._court = None
        self.redraw()

    def fit(self) -> None:
        corners = self.turned(top_down_area(self._state.court))
        self.view_box.setRange(QRectF(QPointF(*corners.min(axis=0)), QPointF(*corners.max(axis=0))))

    def redraw(self) -> None:
        if (court := self._state.court) != self._court:
            self._court = court
            turns = self._quarter_turns + court.seen_from_end
            widening = self.end_on_widening if court.seen_from_end and turns % 2 else 1
            self._to_view = np.diag([widening, 1]) @ np.linalg.matrix_power(_QUARTER_TURN, turns)
            self._outline = self.turned(joined(line.points for line in court.lines.values()))
            self.fit()
        self._layer.update()

    def show_state(self) -> None:
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def draw_players(self, sketch: Sketch) -> None:
        trails = self.turned(self._players.trails(self._state.frame))
        for person, trail in zip(self._players.people, trails, strict=True):
            sketch.polylines(trail, person_colour(person), 2)
            if len(trail) and np.isfinite(trail[-1]).all():
                sketch.dot(trail[-1], 4, person_colour(person), self._theme.colours.panel)

    def _follow(self) -> None:
        """Playback belongs to the video, so these small views take only some of its frames."""
        if not self._state.bench.playhead.playing or time.monotonic() > self._followed_at + _PLAYING_PAUSE_S:
            self._followed_at = time.monotonic()
            self.show_state()

    def _recolour(self) -> None:
        self.setBackground(self._theme.colours.canvas)
