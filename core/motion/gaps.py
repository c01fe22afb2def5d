"""Fills the frames on which a marker was hidden."""

import numpy as np

from ..arrays import Bools, Floats, unit
from ..geometry.timing import bridged

_FRAMES_COMPARED = 100


def filled(points: Floats, wanted: list[int]) -> Floats:
    """(T, len(wanted), 3) of (T, N, 3) points with NaN gaps. Each wanted one is seen at least once.

    A hidden marker rides on three that keep their distance from it, else on one, else it moves straight on.
    """
    seen = np.isfinite(points[..., 0])
    result = points[:, wanted]
    for column, marker in enumerate(wanted):
        if not seen[:, marker].all():
            result[:, column] = _filled_marker(points, seen, marker)
    return result


def segment_frames(three: Floats) -> Floats:
    """(T, 3, 3) whose rows are axes fixed to (T, 3, 3) markers."""
    first = unit(three[:, 1] - three[:, 0])
    normal = unit(np.cross(first, three[:, 2] - three[:, 0]))
    return np.stack([first, np.cross(normal, first), normal], axis=1)


def _filled_marker(points: Floats, seen: Bools, marker: int) -> Floats:
    own, known = points[:, marker].copy(), seen[:, marker]
    rows = np.flatnonzero(known)
    sample = points[rows[:: max(len(rows) // _FRAMES_COMPARED, 1)]]
    distances = np.ma.masked_invalid(np.linalg.norm(sample - sample[:, [marker]], axis=-1))
    # Far markers keep their distance only by chance, as in a trial where nobody moves.
    wobble = (distances.std(axis=0) + 0.005 * distances.mean(axis=0)).filled(np.inf)
    useful = seen[~known].any(axis=0) & np.isfinite(wobble)
    neighbours = [other for other in np.argsort(wobble).tolist() if useful[other]]

    if len(neighbours) >= 3:
        three = points[:, neighbours[:3]]
        sides = unit(three[:, 1:] - three[:, :1])
        spread = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=-1) > 0.2
        axes, apart = segment_frames(three), own - three[:, 0]
        local, shown = np.einsum("tij,tj->ti", axes, apart), known & spread
        if shown.any() and local[shown].var(axis=0).sum() <= apart[shown].var(axis=0).sum():
            carried = three[:, 0] + np.einsum("ti,tij->tj", bridged(local, shown), axes)
            own[~known & spread] = carried[~known & spread]
    for other in neighbours[:4]:
        apart = own - points[:, other]
        own = np.where(np.isnan(own), points[:, other] + bridged(apart, np.isfinite(apart[:, 0])), own)
    return bridged(own, np.isfinite(own[:, 0]))
