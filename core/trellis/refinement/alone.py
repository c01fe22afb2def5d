"""One person's motion before the others are considered, which is reused while its inputs stay the same."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.body import BONES
from ...progress import Progress
from .builds import bone_lengths, size_on_floor
from .fit import Fit
from .settings import Settings
from .sightings import Sighting

_FREE_STEPS, _STEPS = 2, 6
"""Before the bones' lengths are known, and in all."""


@dataclass(frozen=True, eq=False)
class Problem:
    sightings: list[Sighting]
    path: Floats | None
    pinned: Bools | None
    settings: Settings
    shake: tuple[float, float]

    def same_as(self, other: "Problem") -> bool:
        ours, theirs = self._arrays(), other._arrays()
        return (self.settings, self.shake, len(ours)) == (other.settings, other.shake, len(theirs)) and all(
            np.array_equal(one, another, equal_nan=True) for one, another in zip(ours, theirs, strict=True)
        )

    def _arrays(self) -> list[Floats | Bools]:
        given = [np.zeros(0) if each is None else each for each in (self.path, self.pinned)]
        seen = [(each.at, each.origins, each.rays, each.confidence) for each in self.sightings]
        return [*given, *(array for arrays in seen for array in arrays)]


@dataclass(frozen=True, eq=False)
class Alone:
    problem: Problem
    fits: list[Fit]
    """One for each sighting."""
    lengths: Floats


def solve_alone(problem: Problem, progress: Progress) -> Alone:
    sightings, settings = problem.sightings, problem.settings
    lengths = np.full(len(BONES), np.nan)
    if not sightings:
        return Alone(problem, [], lengths)
    size = size_on_floor(sightings) if settings.ground else 1.0
    fits = [Fit(sighting, size, problem.shake, problem.path, problem.pinned) for sighting in sightings]
    for step in range(_STEPS):
        if step == _FREE_STEPS:
            lengths = bone_lengths(sightings, [fit.points for fit in fits])
            for fit in fits:
                fit.lengths = lengths
        for fit in fits:
            progress(step, _STEPS)
            fit.step(settings)
    return Alone(problem, fits, lengths)
