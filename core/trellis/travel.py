"""Where people went on the floor, how far and how fast."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ..arrays import Floats
from ..files import check_suffix
from ..geometry.body import PELVIS
from ..geometry.timing import smoothed
from ..labels.intervals import from_mask
from ..tables import write_table
from .scene import Scene

# About a stride, so that the sway of the hips and any jitter do not count as distance.
_SMOOTHING_S = 0.2
_COLUMNS = (
    *("frame", "time_s", "person", "name", "x_m", "y_m", "distance_m", "speed_m_s"),
    *("poor_evidence", "source_take", "source_frame"),
)


@dataclass(frozen=True, eq=False)
class Travel:
    paths: Floats
    """(P, T, 2): under the pelvis, NaN where a person is absent."""
    speeds: Floats
    """(P, T) in metres a second, NaN likewise."""
    distances: Floats
    """(P, T): metres so far. What somebody covers while unseen does not count."""

    @classmethod
    def of(cls, scene: Scene) -> Self:
        paths = scene.positions[:, :, PELVIS, :2].astype(float)
        speeds, steps = np.full(paths.shape[:2], np.nan), np.zeros(paths.shape[:2])
        for row, path in enumerate(paths):
            for start, stop in from_mask(np.isfinite(path[:, 0])):
                if stop - start > 1:
                    glide = smoothed(path[start:stop], _SMOOTHING_S * scene.fps)
                    velocity = np.gradient(glide, scene.times[start:stop], axis=0)
                    speeds[row, start:stop] = np.linalg.norm(velocity, axis=1)
                    steps[row, start + 1 : stop] = np.linalg.norm(np.diff(glide, axis=0), axis=1)
        return cls(paths, speeds, steps.cumsum(axis=1))


def save_paths(scene: Scene, path: Path, inputs: Iterable[Path] = ()) -> None:
    """A CSV row for each frame and each person on it."""
    check_suffix(path, [".csv"], "paths")
    travel = Travel.of(scene)
    figures = np.dstack([travel.paths, travel.distances, travel.speeds]).round(3)
    rows = (
        (
            *(frame, round(float(scene.times[frame]), 6), scene.people[row], scene.labels[row]),
            *figures[row, frame].tolist(),
            int(scene.poor[row, frame]),
            *(scene.source(scene.people[row], frame) or (None, None)),
        )
        for frame, row in np.argwhere(np.isfinite(travel.paths[..., 0]).T).tolist()
    )
    write_table(path, _COLUMNS, rows, inputs)
