"""From one take's scores to the intervals that are worth proposing."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ..arrays import Floats, Ints
from ..labels.intervals import Span, overlap
from ..retrieval.library import LibraryTake

# Scores are relative: 0 is the library's mean, and 1 is the mean of the user's own labels.
_EDGE = 0.65
_REPEAT = 0.7
_EVEN_ODDS, _STEEPNESS = 0.85, 6.0


def confidence(peaks: Floats | float) -> Floats:
    return np.asarray(expit(_STEEPNESS * (np.asarray(peaks) - _EVEN_ODDS)))


def propose(
    take: LibraryTake, rows: Ints, scores: Floats, answered: Sequence[Span]
) -> list[tuple[Span, float]]:
    """Spans round the peaks of `scores`, which lie at `rows`, with each one's peak; the highest first.

    A span that meets a label or a rejection is that same event again, and is left out.
    """
    found: list[tuple[Span, float]] = []
    taken, free = list(answered), scores.copy()
    while (peak := float(free.max())) > (_REPEAT * min(found[0][1], 1) if found else 0):
        top, level = int(free.argmax()), _EDGE * min(peak, 1)
        low = np.flatnonzero(scores <= level)
        after = int(np.searchsorted(low, top))
        first = low[after - 1] + 1 if after else 0
        last = low[after] - 1 if after < len(low) else len(scores) - 1
        start = _crossing(rows, scores, first - 1, first, level) if first else take.first_frame
        stop = _crossing(rows, scores, last + 1, last, level) + 1 if after < len(low) else take.frame_count
        free[first : last + 1] = 0
        if not any(overlap((start, stop), other) for other in taken):
            found.append(((start, stop), peak))
            taken.append((start, stop))
    return found


def _crossing(rows: Ints, scores: Floats, below: int, above: int, level: float) -> int:
    return round(float(np.interp(level, scores[[below, above]], rows[[below, above]])))
