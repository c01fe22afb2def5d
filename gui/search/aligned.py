"""A match as the panels draw it: a body that follows the query's frames."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.geometry.body import mirrored
from ...core.geometry.timing import interpolate
from ...core.retrieval.library import Library
from ...core.retrieval.results import Match


@dataclass(frozen=True, eq=False)
class Aligned:
    match: Match
    body: Floats
    """(samples, 15, 3) of the whole take at 24 fps, mirrored if the match is."""
    take_frames: Ints
    """The take's own frame for each sample."""

    @classmethod
    def of(cls, match: Match, library: Library) -> "Aligned":
        take = library.take(match.file)
        body = library.body(take)
        return cls(match, mirrored(body) if match.mirrored else np.asarray(body), take.sample_frames())

    def take_frame(self, query_frame: int) -> float:
        return float(self.match.take_frames(query_frame))

    def sample(self, take_frame: float) -> float:
        return float(np.interp(take_frame, self.take_frames, np.arange(len(self.take_frames))))

    def pose(self, take_frame: float) -> Floats:
        return interpolate(self.body, self.sample(take_frame))

    def covers(self, query_frame: int) -> bool:
        return bool(self.match.path[0, 0] <= query_frame <= self.match.path[-1, 0])
