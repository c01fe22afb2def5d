"""Align one query with one take by any method, through any pinned pairs of frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..errors import MotrellisError
from .correlation import make_template, shift_costs
from .methods import Correlation, Method, Warping
from .warping import fill, trace_back

Pins = Sequence[tuple[int, int]]
"""(query frame, take frame) pairs."""

CONVERGED = 1e-6
"""The search for the least mean cost ends when it improves by less than rounding error."""


@dataclass(frozen=True, eq=False)
class Alignment:
    distances: Floats
    """(query frames, take frames)."""
    cells: Ints
    """(steps, 2) rows and columns, from the query's first frame to its last."""
    score: float
    """The method's own cost for a frame. A total is divided by the query's length, which keeps its order."""


def align(query: Floats, take: Floats, method: Method, pins: Pins = ()) -> Alignment:
    """Align (frames, dimensions) features of unit length, whose distance is 1 minus their dot product."""
    distances = 1 - query @ take.T
    if isinstance(method.rule, Warping):
        found = warp(distances, method.rule, pins)
        return _refined(found, method.refinement, pins) if method.refinement else found
    return Alignment(distances, *_shift(query, take, distances, method.rule, pins))


def warp(distances: Floats, rule: Warping, pins: Pins = ()) -> Alignment:
    """The best path through a distance matrix."""
    rows, columns = distances.shape
    corners = np.array([(0, 0), *_within(distances, pins), (rows - 1, columns - 1)])

    def solve(offset: float) -> tuple[Ints, float]:
        steps, totals, lengths = fill(
            distances, corners, offset, rule.free_ends, rule.bend_weight, rule.local_mean
        )
        costs = totals / (lengths if rule.local_mean else rows)
        end = int(costs.argmin()) if rule.free_ends else columns - 1
        return trace_back(steps, end), float(costs[end])

    cells, score = solve(0.0)
    if rule.exact_mean:
        # Dinkelbach's method: with the best mean so far taken off every cost, the cheapest path has a lower
        # mean unless that one is the least. A few passes replace the thesis's third axis for the length.
        score = float(distances[*cells.T].mean(dtype=float))
        while True:
            candidate, _ = solve(score)
            mean = float(distances[*candidate.T].mean(dtype=float))
            if mean > score - CONVERGED:
                break
            cells, score = candidate, mean
    return Alignment(distances, cells, score)


def _refined(found: Alignment, rule: Warping, pins: Pins) -> Alignment:
    """The window leaves room for a take that is twice as slow as the query."""
    margin = len(found.distances) // 2
    first, stop = max(found.cells[0, 1] - margin, 0), found.cells[-1, 1] + margin + 1
    near = warp(found.distances[:, first:stop].copy(), rule, [(row, column - first) for row, column in pins])
    return Alignment(found.distances, near.cells + np.array([0, first]), found.score)


def ordered_pins(pins: Pins) -> list[tuple[int, int]]:
    """The pins in time order. Pins that cross are refused, since a path never goes back."""
    ordered = sorted({(int(row), int(column)) for row, column in pins})
    for earlier, later in pairwise(ordered):
        if later[1] < earlier[1]:
            raise MotrellisError(
                f"the pins {earlier[0]} ↔ {earlier[1]} and {later[0]} ↔ {later[1]} cross; remove one of them"
            )
    return ordered


def _within(distances: Floats, pins: Pins) -> list[tuple[int, int]]:
    if not all(0 <= row < len(distances) and 0 <= column < distances.shape[1] for row, column in pins):
        raise MotrellisError("a pin lies outside the query or the take; remove it")
    return ordered_pins(pins)


def _shift(
    query: Floats, take: Floats, distances: Floats, rule: Correlation, pins: Pins
) -> tuple[Ints, float]:
    """A straight path, or straight pieces between pins. Frames that overhang the take hold its end frame."""
    rows, columns = distances.shape
    if pins:
        anchors, score = _within(distances, pins), None
    else:
        costs = shift_costs([make_template(query, rule)], take[:, None])[0, :, 0]
        anchors, score = [(rows - 1, int(costs.argmin()))], float(costs.min())
    (top, first), (bottom, last) = anchors[0], anchors[-1]
    points = np.array([(0, first - top), *anchors, (rows - 1, last + rows - 1 - bottom)])
    pieces = [np.linspace(a, b, np.abs(b - a).max() + 1)[1:] for a, b in pairwise(points)]
    cells = np.rint(np.concatenate([points[:1], *pieces])).astype(np.int64).clip(0, (rows - 1, columns - 1))
    return cells, float(distances[*cells.T].mean()) if score is None else score
