"""A match as a motion file of its own."""

from pathlib import Path

from ..geometry.timing import frames_at_even_times
from ..motion.loading import save_take
from ..motion.retime import cut, mirror, resample
from .library import Library
from .query import Query
from .results import Match


def export_match(library: Library, query: Query, match: Match, path: Path, warped: bool = False) -> None:
    """The matched frames, mirrored if the match is. `warped` gives one for each of the query's frames."""
    take = library.load(library.take(match.file))
    take = mirror(take) if match.mirrored else take
    if warped:
        frames, fps = frames_at_even_times(query.times, query.start, query.stop)
        take = resample(take, match.take_frames(frames), fps)
    else:
        take = cut(take, match.start, match.stop)
    save_take(take, path, [query.source, *map(library.path, library.takes)])
