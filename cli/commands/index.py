from pathlib import Path
from typing import Annotated

import typer

from ...core.features.choices import DEFAULT_FEATURE
from ...core.geometry.timing import MATCH_FPS
from ..libraries import FeaturesOption, index_library, reading_project


def command(
    library: Annotated[Path | None, typer.Argument(help="A folder of BVH or ASF/AMC takes.")] = None,
    features: FeaturesOption = DEFAULT_FEATURE,
    project: Annotated[
        Path | None, typer.Option(help="Use this project's overrides, and its library unless one is given.")
    ] = None,
) -> None:
    """Build or update the search index of a library."""
    with reading_project(project) as opened:
        index = index_library(library, opened, features)
    takes = index.library.takes
    minutes = sum(len(index.library.body(take)) for take in takes) / MATCH_FPS / 60
    copies = sum(take.copy_of is not None for take in takes)
    print(
        f"Takes: {len(takes):,} ({minutes:,.1f} minutes); copies among them: {copies:,}; "
        f"files skipped: {len(index.library.failures):,}; index: {index.size_bytes / 1e6:,.1f} MB"
    )
