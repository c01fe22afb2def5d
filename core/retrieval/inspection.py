"""One take's alignment with the query, in detail and through the user's pins."""

from ..alignment.methods import DEFAULT_METHOD, find_method
from ..alignment.paths import Pins, align, ordered_pins
from ..arrays import Floats
from ..errors import MotrellisError
from ..geometry.timing import nearest_samples
from .index import Index
from .library import LibraryTake
from .query import Query
from .ranking import describe_query
from .results import Inspection, Match

MAX_CELLS = 400_000_000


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
        for query_frame, take_frame in _pins_within(query, pins)
    ]
    found = align(features, index.features(take, view), find_method(method), cells)
    pinned = tuple((int(query.frames[row]), int(take_frames[column])) for row, column in cells)
    return Inspection(found.distances, query.frames, take_frames, found.cells, found.score, pinned)


def _pins_within(query: Query, pins: Pins) -> list[tuple[int, int]]:
    return ordered_pins([pin for pin in pins if query.start <= pin[0] < query.stop])
