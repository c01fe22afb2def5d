"""One take's alignment with the query, in detail and through the user's pins."""

import numpy as np

from ..alignment.methods import DEFAULT_METHOD, find_method
from ..alignment.paths import Pins, align, ordered_pins
from ..arrays import Floats, Ints
from ..errors import MotrellisError
from ..geometry.timing import nearest_samples
from .index import Index
from .library import LibraryTake
from .query import Query
from .ranking import describe_query
from .results import Inspection, Match, follow

MAX_CELLS = 400_000_000

_SPEED_REACH = 4


def inspect(
    index: Index, query: Query, match: Match, method: str = DEFAULT_METHOD, pins: Pins = ()
) -> Inspection:
    """Align again by any method. `pins` are (query frame, take frame) in the sources' own frames.

    Pins outside the query's range are passed over, so that they can be kept while the range is changed.
    """
    features = describe_query(index, query, match.mirrored)
    return align_take(index, query, features, index.library.take(match.file), match.index_view, method, pins)


def align_take(
    index: Index, query: Query, features: Floats, take: LibraryTake, view: int, method: str, pins: Pins
) -> Inspection:
    take_frames = take.sample_frames()
    if len(features) * len(take_frames) > MAX_CELLS:
        raise MotrellisError(f"the query and {take.file} are too long to align; mark a shorter range")
    cells = [
        (int(nearest_samples(query.frames, query_frame)), int(nearest_samples(take_frames, take_frame)))
        for query_frame, take_frame in pins_within(query, pins)
    ]
    found = align(features, index.features(take, view), find_method(method), cells)
    return Inspection(
        found.distances, query.frames, take_frames, found.cells, found.score, _speed_ratios(found.cells)
    )


def pins_within(query: Query, pins: Pins) -> list[tuple[int, int]]:
    return ordered_pins([pin for pin in pins if query.start <= pin[0] < query.stop])


def _speed_ratios(cells: Ints) -> Floats:
    """The path's slope over a third of a second, since single steps are only ever 0, 1 or infinite."""
    rows = cells[:, 0]
    before, after = np.maximum(rows - _SPEED_REACH, 0), np.minimum(rows + _SPEED_REACH, rows[-1])
    return (follow(cells, after) - follow(cells, before)) / np.maximum(after - before, 1)
