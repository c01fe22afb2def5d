"""The court from above: what the diagram and the top-down view share."""

import numpy as np

from ...core.arrays import Floats
from ...core.court.template import Court
from ...core.court.top_down import top_down_area
from ..panels.floor_map import FloorMap
from ..panels.sketch import Sketch, person_colour
from ..theme import Theme
from .players import Players
from .state import CourtState


class CourtMap(FloorMap):
    def __init__(self, state: CourtState, players: Players, theme: Theme, name: str) -> None:
        self._state, self._players = state, players
        super().__init__(state.bench.playhead, theme, name)
        state.changed.connect(self.follow)
        players.changed.connect(self.redraw)

    def court(self) -> Court:
        return self._state.court

    def area(self) -> Floats:
        return top_down_area(self._state.court)

    def draw_players(self, sketch: Sketch) -> None:
        trails = self.turned(self._players.trails(self._state.frame))
        for person, trail in zip(self._players.people, trails, strict=True):
            sketch.polylines(trail, person_colour(person), 2)
            if len(trail) and np.isfinite(trail[-1]).all():
                sketch.dot(trail[-1], 4, person_colour(person), self._theme.colours.panel)
