"""Compare."""

from pathlib import Path

from ..core.comparison import comparison
from ..core.comparison.options import Options
from ..core.progress import Progress, no_progress, part_of
from ..core.project.performances import PerformanceInputs
from ..core.project.project import reading_project
from ..core.retrieval.library import Library
from .common import Frames, PathLike, checked, library_of


def compare(
    reference: PathLike,
    attempt: PathLike,
    *,
    frames: tuple[Frames | None, Frames | None] = (None, None),
    people: tuple[int | None, int | None] = (None, None),
    options: Options | None = None,
    library: Library | PathLike | None = None,
    project: PathLike | None = None,
    progress: Progress = no_progress,
) -> comparison.Comparison:
    """Align an attempt with a reference in time, and measure how and where it differs.

    Each is a take, a scene's .npz, or a video or keypoint file, which is reconstructed with `library`.
    `frames` and `people` have an entry for each.
    """
    with reading_project(project) as opened:
        takes = library_of(library, opened)
        first, second = (
            PerformanceInputs.of(opened, Path(path), checked(frames[side]), people[side]).open(
                takes, part_of(progress, side, side + 1, 3)
            )
            for side, path in enumerate((reference, attempt))
        )
    return comparison.compare(first, second, options, progress=part_of(progress, 2, 3, 3))
