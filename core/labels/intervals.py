"""Labelled stretches of a take, and their algebra. Frames are the take's own rows; ranges are half-open."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools

Span = tuple[int, int]


class Interval(NamedTuple):
    take: str
    """The take's path in its library, or the name in a label file if the take is not at hand."""
    action: str
    start: int
    stop: int

    @property
    def span(self) -> Span:
        return self.start, self.stop


def lanes(intervals: Iterable[Interval]) -> dict[tuple[str, str], list[Span]]:
    """The spans of each (take, action), in order."""
    grouped = defaultdict(list)
    for interval in intervals:
        grouped[interval.take, interval.action].append(interval.span)
    return {lane: sorted(spans) for lane, spans in grouped.items()}


def by_take(intervals: Iterable[Interval]) -> dict[str, list[Interval]]:
    grouped = defaultdict(list)
    for interval in intervals:
        grouped[interval.take].append(interval)
    return dict(grouped)


def union(spans: Iterable[Span], *, join_touching: bool = False) -> list[Span]:
    """Sorted spans that do not overlap. Spans that only touch are two repetitions, unless told otherwise."""
    joined: list[Span] = []
    for start, stop in sorted(spans):
        if joined and start < joined[-1][1] + join_touching:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1])
        elif start < stop:
            joined.append((start, stop))
    return joined


def subtract(spans: Iterable[Span], removed: Iterable[Span]) -> list[Span]:
    """The parts of `spans` outside `removed`."""
    holes = union(removed)
    left = []
    hole = 0
    for start, stop in union(spans):
        while hole < len(holes) and holes[hole][0] < stop:
            if holes[hole][0] > start:
                left.append((start, holes[hole][0]))
            start = max(start, holes[hole][1])
            if start > stop:
                break
            hole += 1
        if start < stop:
            left.append((start, stop))
    return left


def overlap(first: Span, second: Span) -> int:
    """How many frames two spans share."""
    return max(0, min(first[1], second[1]) - max(first[0], second[0]))


def covered(spans: Iterable[Span]) -> int:
    """How many frames lie in at least one span."""
    return sum(stop - start for start, stop in union(spans))


def to_mask(spans: Iterable[Span], frame_count: int) -> Bools:
    mask = np.zeros(frame_count, dtype=bool)
    for start, stop in spans:
        mask[start:stop] = True
    return mask


def from_mask(mask: Bools) -> list[Span]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
