"""The inner loops of dynamic time warping (Gupta 2016, section 4.3.2).

A cell holds its path's total cost and length. The thesis's mean cost C is total / length, so its update
(D + w·C·P) / (1 + P) is (D + w·total) / (1 + length) here, and means are compared without dividing.
"""

from typing import Any

import numba
import numpy as np

from ..arrays import Floats, Ints

# A weighted total grows exponentially along a bent path; capping it keeps it below unreachable cells.
_LARGEST_TOTAL: Any = np.float32(1e30)
# Single precision, since one double would widen the whole loop.
_ONE: Any = np.float32(1)
_DIAGONAL, _FROM_ABOVE, _FROM_LEFT, _START = range(4)


@numba.njit(inline="always")
def _cheaper(total: float, length: float, other_total: float, other_length: float, local_mean: bool) -> bool:
    if local_mean:
        return total * other_length < other_total * length
    return total < other_total


@numba.njit(inline="always")
def _best_step(
    distance: float,
    diagonal: tuple[float, float],
    above: tuple[float, float],
    left: tuple[float, float],
    bend_weight: float,
    local_mean: bool,
) -> tuple[float, float, int]:
    """A cell's total, length and step, from its predecessors' (total, length). Ties go to the diagonal."""
    total, length, step = distance + diagonal[0], diagonal[1] + _ONE, _DIAGONAL
    bent_total, bent_length = distance + bend_weight * above[0], above[1] + _ONE
    if _cheaper(bent_total, bent_length, total, length, local_mean):
        total, length, step = bent_total, bent_length, _FROM_ABOVE
    bent_total, bent_length = distance + bend_weight * left[0], left[1] + _ONE
    if _cheaper(bent_total, bent_length, total, length, local_mean):
        total, length, step = bent_total, bent_length, _FROM_LEFT
    return min(total, _LARGEST_TOTAL), length, step


@numba.njit(error_model="numpy")
def _advance_cell(
    similarity: Floats, bases: Floats, before: Floats, after: Floats, i: int, weight: float, local_mean: bool
) -> None:
    """A function of its own, with no slices taken, because only then does the compiler vectorise the loop."""
    for lane in range(len(similarity)):
        after[0, i + 1, lane], after[1, i + 1, lane], _ = _best_step(
            bases[lane] - similarity[lane],
            (before[0, i, lane], before[1, i, lane]),
            (after[0, i, lane], after[1, i, lane]),
            (before[0, i + 1, lane], before[1, i + 1, lane]),
            weight,
            local_mean,
        )


@numba.njit(cache=True, nogil=True, error_model="numpy")
def advance(
    similarities: Floats,
    bases: Floats,
    column: Floats,
    last_row: Floats,
    free_start: bool,
    bend_weight: float,
    local_mean: bool,
) -> None:
    """Carry many alignments, side by side in the innermost axis, across some more columns.

    `similarities` is (rows, columns, lanes), and a cell costs its lane's base minus its similarity.
    `column` (2, rows + 1, lanes) holds the totals and lengths of the column before, and is updated; its
    first row lies above the matrix. `last_row` (2, columns, lanes) receives those of the last row.
    """
    rows, columns, lanes = similarities.shape
    weight: Any = np.float32(bend_weight)
    before, after = column, column.copy()
    for j in range(columns):
        after[0, 0] = np.inf
        first_row = 0
        if free_start:
            for lane in range(lanes):
                after[0, 1, lane] = bases[lane] - similarities[0, j, lane]
                after[1, 1, lane] = _ONE
            first_row = 1
        for i in range(first_row, rows):
            _advance_cell(similarities[i, j], bases, before, after, i, weight, local_mean)
        for lane in range(lanes):
            last_row[0, j, lane], last_row[1, j, lane] = after[0, rows, lane], after[1, rows, lane]
        before, after = after, before
    if columns % 2:
        # Assigning to a slice would take numba three seconds more to compile.
        for part in range(2):
            for i in range(rows + 1):
                for lane in range(lanes):
                    column[part, i, lane] = before[part, i, lane]


@numba.njit(cache=True, nogil=True, error_model="numpy")
def fill(
    distances: Floats, corners: Ints, offset: float, free_start: bool, bend_weight: float, local_mean: bool
) -> tuple[Ints, Floats, Floats]:
    """The step into each cell, and the last row's totals and lengths, with `offset` taken off each cost.

    Only the rectangles between consecutive `corners` (row, column) are filled, so that every path passes
    through the inner corners.
    """
    steps = np.full(distances.shape, _START, np.int8)
    totals, lengths = np.full(distances.shape[1], np.inf), np.ones(distances.shape[1])
    unreachable = (np.inf, 1.0)
    for part in range(len(corners) - 1):
        (top, first), (bottom, last) = corners[part], corners[part + 1]
        totals[:first] = np.inf
        for i in range(top, bottom + 1):
            diagonal = left = unreachable
            for j in range(first, last + 1):
                above = (totals[j], lengths[j]) if i > top else unreachable
                if part == 0 and i == 0 and (free_start or j == 0):
                    totals[j], lengths[j] = distances[i, j] - offset, 1.0
                elif free_start and i == 0 and j > first and (bottom > 0 or part == len(corners) - 2):
                    # A free start is the path's only cell in the first row, pinned or not.
                    totals[j] = np.inf
                elif (i, j) != (top, first):
                    totals[j], lengths[j], steps[i, j] = _best_step(
                        distances[i, j] - offset, diagonal, above, left, bend_weight, local_mean
                    )
                diagonal, left = above, (totals[j], lengths[j])
    return steps, totals, lengths


@numba.njit(cache=True, nogil=True)
def trace_back(steps: Ints, column: int) -> Ints:
    """The (row, column) cells of the path that ends in that column of the last row."""
    row = len(steps) - 1
    cells = np.empty((row + column + 1, 2), np.int64)
    place = len(cells)
    while True:
        place -= 1
        cells[place, 0], cells[place, 1] = row, column
        step = steps[row, column]
        if step == _START:
            return cells[place:].copy()
        row -= step != _FROM_LEFT
        column -= step != _FROM_ABOVE
