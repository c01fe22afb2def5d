"""What the functions share: paths as text, and libraries and projects by their paths."""

import os
from pathlib import Path

from ..core.batch.executor import open_executor
from ..core.errors import MotrellisError
from ..core.progress import Progress, no_progress
from ..core.project.project import Project
from ..core.retrieval.library import Library

PathLike = str | os.PathLike[str]
Frames = tuple[int, int]


def open_library(
    folder: PathLike,
    *,
    features: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> Library:
    """The takes in and below a folder. Files that cannot be read are listed in its `failures`.

    With `features`, such as "encoder", that index is built now instead of at the first search.
    `cluster` is the address of a Dask scheduler to do the work.
    """
    with open_executor(workers, cluster) as executor:
        library = Library.open(Path(folder), progress=progress, executor=executor)
        if features:
            from ..core.features.choices import load_feature
            from ..core.retrieval.index import open_index

            open_index(library, progress, load_feature(features), executor=executor)
    return library


def library_of(given: Library | PathLike | None, project: Project | None = None) -> Library | None:
    """The one given, or else the project's."""
    if isinstance(given, Library):
        return given
    folder = Path(given) if given else project and project.library
    return Library.open(folder, project.overrides.all(folder) if project else {}) if folder else None


def needed_library(given: Library | PathLike | None, project: Project | None = None) -> Library:
    if library := library_of(given, project):
        return library
    raise MotrellisError("no library was given; name the folder that holds the takes")


def checked(frames: Frames | None) -> Frames | None:
    if frames and not 0 <= frames[0] < frames[1]:
        raise MotrellisError(f"frames={frames} is not a range; give (start, stop) from 0, such as (10, 60)")
    return frames
