"""What the commands that use a library share."""

from pathlib import Path
from typing import Annotated

import typer

from ..core.batch.executor import Executor, open_executor
from ..core.errors import MotrellisError
from ..core.features.choices import FEATURES, load_feature
from ..core.project.project import Project
from ..core.retrieval.index import Index, open_index
from ..core.retrieval.library import Library
from .console import printable, progress_bar, warn

FeaturesOption = Annotated[str, typer.Option("--features", help=f"One of: {', '.join(FEATURES)}.")]


def open_library(folder: Path | None, project: Project | None, executor: Executor | None = None) -> Library:
    """The library in `folder`, or else the project's. Each file that fails is named."""
    folder = folder or (project.library if project else None)
    if folder is None:
        raise MotrellisError("no library was given; name the folder that holds the takes")
    with progress_bar("Reading takes") as progress:
        library = Library.open(folder, project.overrides.all(folder) if project else {}, progress, executor)
    for failure in library.failures:
        warn(printable([f"Skipped {failure}"]))
    return library


def index_library(
    folder: Path | None,
    project: Project | None,
    features: str,
    workers: int | None = None,
    cluster: str | None = None,
) -> Index:
    feature = load_feature(features)
    try:
        with open_executor(workers, cluster) as executor:
            library = open_library(folder, project, executor)
            with progress_bar("Indexing") as progress:
                return open_index(library, progress, feature, executor=executor)
    except KeyboardInterrupt:
        warn("Indexing was interrupted. The takes that were finished are kept for the next run.")
        raise
