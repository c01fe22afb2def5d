from pathlib import Path
from typing import Annotated

import typer

from ...core.batch.executor import ClusterError
from ...core.errors import EXPECTED_FAILURES, describe
from ...core.features.choices import DEFAULT_FEATURE, load_feature
from ...core.geometry.timing import MATCH_FPS
from ...core.motion.loading import is_take
from ...core.project.project import reading_project
from ...core.retrieval.index import Index
from ..batch import ClusterOption, WorkersOption, tally
from ..console import printable
from ..libraries import FeaturesOption, index_library


def command(
    libraries: Annotated[
        list[Path] | None,
        typer.Argument(metavar="LIBRARY...", help="Folders of takes. A take stands for its folder."),
    ] = None,
    features: FeaturesOption = DEFAULT_FEATURE,
    project: Annotated[
        Path | None, typer.Option(help="Use this project's overrides, and its library unless one is given.")
    ] = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Build or update the search index of each library. The status is 1 if a file had to be skipped."""
    load_feature(features)
    folders = list(dict.fromkeys(path.parent if _is_take(path) else path for path in libraries or []))
    with reading_project(project) as opened:
        if len(folders) < 2:
            index = index_library(folders[0] if folders else None, opened, features, workers, cluster)
            print(_summary(index))
            raise typer.Exit(1 if index.library.failures else 0)
        with tally(len(folders)) as count:
            for folder in folders:
                try:
                    index = index_library(folder, opened, features, workers, cluster)
                except ClusterError:
                    raise
                except EXPECTED_FAILURES as error:
                    count.add(str(folder), describe(error))
                    continue
                print(printable([f"{folder}: {_summary(index)}"]), flush=True)
                skipped = len(index.library.failures)
                count.add(str(folder), f"indexed without {skipped:,} of its files" if skipped else None)


def _is_take(path: Path) -> bool:
    return path.is_file() and is_take(path)


def _summary(index: Index) -> str:
    takes = index.library.takes
    minutes = sum(len(index.library.body(take)) for take in takes) / MATCH_FPS / 60
    copies = sum(take.copy_of is not None for take in takes)
    return (
        f"Takes: {len(takes):,} ({minutes:,.1f} minutes); copies among them: {copies:,}; "
        f"files skipped: {len(index.library.failures):,}; index: {index.size_bytes / 1e6:,.1f} MB"
    )
