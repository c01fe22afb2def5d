"""Score a query against many takes at once, without their paths."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints
from .correlation import make_template, shift_costs
from .methods import Correlation, Method, Warping
from .paths import CONVERGED
from .warping import advance

ReadFrames = Callable[[int, int], Floats]
"""Gives frames start:stop of every lane, (frames, lanes, dimensions) in float32, zero past a lane's end."""

# The similarities of this many cells stay in the processor's cache between the product and the warping.
_CELLS_AT_ONCE = 1 << 17
_FEWEST_COLUMNS = 8
_FRAMES_PER_TRANSFORM = 512


def score_lanes(queries: Floats, read: ReadFrames, lengths: Ints, method: Method) -> Floats:
    """(queries, lanes) scores, the same as `align` gives, for (queries, frames, dimensions) features."""
    rule = method.rule
    if isinstance(rule, Correlation):
        return _correlate(queries, read, lengths, rule)
    bases = np.ones((len(queries), len(lengths)), np.float32)
    totals, steps = _warp(queries, read, lengths, rule, bases)
    if not rule.exact_mean:
        return np.asarray(totals / (steps if rule.local_mean else queries.shape[1]))
    means: Floats = totals / steps
    while True:
        totals, steps = _warp(queries, read, lengths, rule, bases - means)
        gains = np.minimum(totals / steps, 0)
        means += gains
        if gains.min() > -10 * CONVERGED:
            return means


def _warp(queries: Floats, read: ReadFrames, lengths: Ints, rule: Warping, bases: Floats) -> Floats:
    """(2, queries, lanes): the total and the length of each best path."""
    count, rows, dimensions = queries.shape
    lanes, frames = len(lengths), int(lengths.max())
    columns = np.ones((count, 2, rows + 1, lanes), np.float32)
    columns[:, 0, 1:] = np.inf
    columns[:, :, 0] = 0
    last_rows = np.empty((count, 2, frames, lanes), np.float32)
    width = max(_FEWEST_COLUMNS, _CELLS_AT_ONCE // (count * rows * lanes))
    for start in range(0, frames, width):
        stop = min(start + width, frames)
        features = read(start, stop).reshape(-1, dimensions)
        last_row = np.empty((2, stop - start, lanes), np.float32)
        # One product for all the queries, since arranging the features is much of a short query's cost.
        products = (queries.reshape(-1, dimensions) @ features.T).reshape(count, rows, -1, lanes)
        for which, similarities in enumerate(products):
            advance(
                similarities,
                bases[which],
                columns[which],
                last_row,
                rule.free_ends,
                rule.bend_weight,
                rule.local_mean,
            )
            last_rows[which, :, start:stop] = last_row
    if rule.free_ends:
        costs = last_rows[:, 0] / last_rows[:, 1] if rule.local_mean else last_rows[:, 0]
        ends = np.where(np.arange(frames)[:, None] < lengths, costs, np.inf).argmin(axis=1)
    else:
        ends = np.broadcast_to(lengths - 1, (count, lanes))
    return np.take_along_axis(last_rows, ends[:, None, None], axis=2)[:, :, 0].swapaxes(0, 1)


def _correlate(queries: Floats, read: ReadFrames, lengths: Ints, rule: Correlation) -> Floats:
    """Long takes go through the transform in overlapping pieces, so that memory stays bounded."""
    templates = [make_template(query, rule) for query in queries]
    rows, margin, frames = queries.shape[1], templates[0].margin, int(lengths.max())
    shift_count = frames + rows - 1
    scores = np.full((len(queries), len(lengths)), np.inf, np.float32)
    width = max(_FRAMES_PER_TRANSFORM, 2 * rows)
    for first in range(0, shift_count, width):
        shifts = np.arange(first, min(first + width, shift_count))
        start, stop = max(first - rows + 1 - margin, 0), min(first + width + margin, frames)
        costs = shift_costs(templates, read(start, stop))[:, shifts - start]
        overlaps = shifts[:, None] < lengths + rows - 1
        scores = np.minimum(scores, np.where(overlaps, costs, np.inf).min(axis=1))
    return scores
