"""A match as motion of its own, for export."""

from ..arrays import Floats
from ..geometry.timing import frames_at_even_times
from ..motion.retime import cut, mirror, resample
from ..motion.take import Take
from .library import Library
from .results import Match, follow


def snippet(library: Library, match: Match) -> Take:
    """The matched frames in the take's own timing, mirrored if the match is."""
    return cut(_whole_take(library, match), match.start, match.stop)


def warped_snippet(library: Library, match: Match, query_times: Floats) -> Take:
    """The match in the query's timing. `query_times` has the seconds of every frame of the query's source.

    At a constant rate, frame i of the result belongs to the query's first frame + i.
    """
    frames, fps = frames_at_even_times(query_times, int(match.path[0, 0]), int(match.path[-1, 0]) + 1)
    return resample(_whole_take(library, match), follow(match.path, frames), fps)


def _whole_take(library: Library, match: Match) -> Take:
    take = library.load(library.take(match.file))
    return mirror(take) if match.mirrored else take
