"""Search."""

from collections.abc import Sequence
from pathlib import Path

from ..core.alignment.methods import DEFAULT_METHOD
from ..core.errors import MotrellisError
from ..core.features.choices import DEFAULT_FEATURE, load_feature
from ..core.motion.take import Take
from ..core.people.tracks import Box, Tracks
from ..core.progress import Progress, no_progress, part_of
from ..core.project.project import reading_project
from ..core.project.search_request import SearchRequest
from ..core.retrieval.index import open_index
from ..core.retrieval.library import Library
from ..core.retrieval.query import Query
from ..core.retrieval.results import Results
from ..core.retrieval.search import load_kernels
from .common import Frames, PathLike, checked, needed_library
from .people import boxes_of


def search(
    query: PathLike | Tracks | Take,
    library: Library | PathLike | None = None,
    *,
    frames: Frames | None = None,
    person: int | None = None,
    boxes: Sequence[Box] | PathLike = (),
    top: int = 20,
    method: str = DEFAULT_METHOD,
    features: str = DEFAULT_FEATURE,
    mirror: bool = True,
    words: str = "",
    project: PathLike | None = None,
    progress: Progress = no_progress,
) -> Results:
    """The takes that move most like a video, a keypoint file or a take, closest first.

    `top=0` ranks every take. A `project` adds its library, range, boxes, pins, marks and labels.
    """
    if top < 0:
        raise MotrellisError(f"top={top} is not a number of matches; give 0 for all of them")
    marked = [] if isinstance(query, Tracks | Take) else boxes_of(boxes, Path(query))
    request = SearchRequest(checked(frames), person, marked, method, top, mirror, words)
    with reading_project(project) as opened:
        index = open_index(needed_library(library, opened), part_of(progress, 0, 40), load_feature(features))
        load_kernels(index, method)
        if isinstance(query, Tracks):
            return request.search(
                index, Query.from_tracks(Path("tracks.npz"), query, person, frames), None, progress
            )
        if isinstance(query, Take):
            return request.search(index, Query.from_take(Path("take"), query, frames), None, progress)
        asked = request.open(Path(query), opened, progress=part_of(progress, 40, 90))
        return request.search(index, asked, opened, part_of(progress, 90, 100))
