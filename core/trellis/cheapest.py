"""The cheapest path through a trellis, by dynamic programming."""

from collections.abc import Callable, Sequence

import numba
import numpy as np

from ..arrays import Floats, Ints


def cheapest_path(
    nodes: Sequence[Floats], edges: Callable[[int], Floats | None], edge_weight: float
) -> tuple[Ints, float]:
    """One candidate of each window, and their total cost. An infinite node is never chosen.

    `edges(w)` gives the (before, after) costs of stepping into window w, or None if that is free.
    """
    if not nodes:
        return np.empty(0, int), 0.0
    totals: Floats = np.asarray(nodes[0], float)
    came_from: list[Ints] = []
    for window in range(1, len(nodes)):
        steps = edges(window) if edge_weight else None
        if steps is None:
            best: Ints = np.full(len(nodes[window]), totals.argmin())
            totals = totals[best]
        else:
            totals, best = _step(totals, steps, float(edge_weight))
        totals = totals + nodes[window]
        came_from.append(best)
    path = [int(totals.argmin())]
    for best in reversed(came_from):
        path.append(int(best[path[-1]]))
    return np.array(path[::-1]), float(totals.min())


@numba.njit(cache=True, nogil=True)
def _step(totals: Floats, steps: Floats, weight: float) -> tuple[Floats, Ints]:
    least, best = np.full(steps.shape[1], np.inf), np.zeros(steps.shape[1], np.int64)
    for before in range(len(totals)):
        total, row = totals[before], steps[before]
        for after in range(len(row)):
            cost = total + weight * row[after]
            better = cost < least[after]
            least[after] = cost if better else least[after]
            best[after] = before if better else best[after]
    return least, best
