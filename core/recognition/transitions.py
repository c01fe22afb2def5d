"""How trajectory words turn into each other when the view changes, counted on unlabelled mocap.

This is Gupta 2016, 3.3 and 3.4.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..arrays import Bools, Floats, Ints
from ..errors import MotrellisError
from ..features.surface import POINT_COUNT, Surface, neighbours
from ..features.trajectories import LENGTH, STEPS, STILL_SPREAD, Trajectories
from ..geometry.body import stature
from ..geometry.view import View
from ..progress import Progress, no_progress
from .words import Codebook, tally

POLARS, AZIMUTHS = (30.0, 60.0, 90.0), (0.0, 60.0, 120.0, 180.0, 240.0, 300.0)
VIEWS = tuple(View(azimuth, polar) for polar in POLARS for azimuth in AZIMUTHS)

# About a tenth of CMU's frames. The points of one stretch move much alike, so a few of each are enough.
_STRETCHES, _POINTS = 4000, 24
_BATCH = 100
_NEIGHBOURHOOD_M = 0.12
_STATURE_M = 1.72


@dataclass(frozen=True, eq=False)
class Correspondences:
    """The same moving surface points, each over one trajectory's length, in every one of `VIEWS`."""

    shapes: Floats
    """(the true entries of `found`, the size of a descriptor)."""
    found: Bools
    """(views, points): the point, or a neighbour in its place, stays in view and moves."""
    itself: Bools
    """(views, points): no neighbour had to stand in."""

    @classmethod
    def of(cls, bodies: Sequence[Floats], progress: Progress = no_progress) -> "Correspondences":
        """From random stretches of 24 fps bodies."""
        random = np.random.default_rng(0)
        starts = np.cumsum([0, *(max(len(body) - STEPS, 0) for body in bodies)])
        if not starts[-1]:
            raise MotrellisError(f"no take of the library lasts {LENGTH} frames; give one with longer takes")
        places = np.sort(random.choice(starts[-1], min(_STRETCHES, starts[-1]), replace=False))
        owners = np.searchsorted(starts, places, side="right") - 1
        batches = []
        for first in range(0, len(places), _BATCH):
            progress(first, len(places))
            chosen = zip(owners[first : first + _BATCH], places[first : first + _BATCH], strict=True)
            stretches = [bodies[owner][place - starts[owner] :][:LENGTH] for owner, place in chosen]
            surface = Surface.of(np.concatenate([each * (_STATURE_M / stature(each)) for each in stretches]))
            points = random.integers(POINT_COUNT, size=(len(stretches), _POINTS))
            batches.append([_follow(surface, view, points) for view in VIEWS])
        by_view = [
            [np.concatenate(part) for part in zip(*view, strict=True)] for view in zip(*batches, strict=True)
        ]
        shapes, found, itself = zip(*by_view, strict=True)
        return cls(np.concatenate(shapes), np.stack(found), np.stack(itself))

    def transitions(self, codebook: Codebook) -> Iterator[csr_array]:
        """For each source elevation and change of view, N: row f holds the chance of each word, given f.

        The azimuths are pooled, since which way a person faces is unknown. A word that the mocap never
        shows stays as it is.
        """
        count = len(codebook.centres)
        words = np.full(self.found.shape, -1)
        words[self.found] = codebook.words(self.shapes)
        targets = words.reshape(len(POLARS), len(AZIMUTHS), -1)
        sources = np.where(self.itself, words, -1).reshape(targets.shape)
        for before, after, turn in product(range(len(POLARS)), range(len(POLARS)), range(len(AZIMUTHS))):
            if turn or before != after:
                source, target = sources[before], np.roll(targets[after], -turn, axis=0)
                paired = (source >= 0) & (target >= 0)
                counts = tally(source[paired], target[paired], (count, count))
                totals = counts.sum(axis=1)
                yield diags_array(1 / totals.clip(1)) @ counts + diags_array((totals == 0).astype(np.float32))


def _follow(surface: Surface, view: View, points: Ints) -> tuple[Floats, Bools, Bools]:
    """The fields of `Correspondences` for one view of (stretches, n) points."""
    seen, visible = surface.seen_from(view)
    stretch = np.arange(len(points))[:, None]
    in_view = np.asarray(visible.reshape(len(points), LENGTH, POINT_COUNT).all(axis=1))
    near = neighbours(_NEIGHBOURHOOD_M)[points]
    usable = in_view[stretch[..., None], near]
    followed = np.take_along_axis(near, usable.argmax(axis=-1)[..., None], axis=-1)[..., 0]
    paths = seen.reshape(len(points), LENGTH, 3, POINT_COUNT)[stretch, :, :2, followed]
    found = usable.any(axis=-1) & (paths.var(axis=2).sum(axis=-1) > (STILL_SPREAD * _STATURE_M) ** 2)
    steps = np.diff(paths[found], axis=1)
    shapes = Trajectories(steps, np.zeros(len(steps), int)).descriptors()
    return shapes, found.ravel(), usable[..., 0].ravel()
