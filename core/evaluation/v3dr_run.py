"""Run a list of queries through the search's own ranking, and score each."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..alignment.methods import DEFAULT_METHOD, find_method
from ..downloads.pose_model import ModelMissing
from ..errors import EXPECTED_FAILURES, FileError, describe
from ..features.choices import DEFAULT_FEATURE, load_feature
from ..files import fingerprint
from ..motion.loading import TAKE_SUFFIXES
from ..progress import Progress, no_progress
from ..project.scene_inputs import SceneInputs
from ..retrieval.index import open_index
from ..retrieval.library import Library, LibraryTake
from ..retrieval.query import Query
from ..retrieval.ranking import rank
from ..retrieval.sources import open_query
from .v3dr import ListedQuery, V3dr, read_query_list
from .v3dr_protocols import chance_scores, ranking_scores
from .v3dr_report import Outcome, Report


def evaluate_list(
    path: Path,
    library: Library,
    v3dr: V3dr,
    feature: str = DEFAULT_FEATURE,
    method: str = DEFAULT_METHOD,
    mirror: bool = True,
    marked: Sequence[SceneInputs] = (),
    progress: Progress = no_progress,
) -> Report:
    """Labels only score the ranking, and never inform it. `marked` says who is meant in some videos.

    A query that cannot be searched with counts at chance.
    """
    method, listed = find_method(method).name, read_query_list(path, v3dr.actions)
    scored = [_scored_takes(library, v3dr, query, path) for query in listed]
    index = open_index(library, progress, load_feature(feature), v3dr.takes)
    by_video = {people.video.resolve(): people for people in marked}
    outcomes: list[Outcome] = []

    def count_queries(done: int, total: int) -> None:
        progress(len(outcomes), len(scored))

    for entry, takes in zip(listed, scored, strict=True):
        count_queries(0, 0)
        chance = chance_scores(v3dr, entry.action, takes)
        try:
            people = by_video.get(entry.source.resolve()) or SceneInputs.of(None, entry.source)
            query = _open(library, entry, people, count_queries)
            ranked = rank(index, query, takes, find_method(method), mirror, count_queries)
            scores = ranking_scores(v3dr, index, query, entry.action, ranked, method, count_queries)
            outcomes.append(Outcome(entry, scores, chance, best=ranked[0].take.file))
        except ModelMissing:
            # That would put every video at chance, which says nothing of the search.
            raise
        except EXPECTED_FAILURES as error:
            outcomes.append(Outcome(entry, chance, chance, problem=describe(error)))
    return Report(
        path, v3dr, len(library.takes), index.feature.name, method, mirror, outcomes, listed.outside
    )


def _open(library: Library, listed: ListedQuery, people: SceneInputs, progress: Progress) -> Query:
    if take := _in_library(library, listed.source):
        return Query.from_take(listed.source, library.load(take), listed.frames)
    return open_query(
        listed.source,
        listed.frames,
        listed.person,
        people.boxes,
        progress=progress,
        corrections=people.corrections,
        given=people.given,
    )


def _scored_takes(library: Library, v3dr: V3dr, query: ListedQuery, path: Path) -> list[LibraryTake]:
    """A take would find itself first, so it leaves the scored set, with its copies."""
    own = _in_library(library, query.source)
    same = {own.file, *library.copies(own)} if own else set()
    takes = [take for take in v3dr.takes if take.file not in same]
    if not v3dr.holding(query.action, takes).any():
        raise FileError(
            path,
            f"no {'other ' * bool(own)}take holds “{query.action}”, so {query.source.name} has nothing "
            "to find; label one, or remove that query",
        )
    return takes


def _in_library(library: Library, source: Path) -> LibraryTake | None:
    """The library's take with the same contents, wherever this file lies."""
    if source.suffix.lower() not in TAKE_SUFFIXES or not os.access(source, os.R_OK) or source.is_dir():
        return None
    contents = fingerprint(source)
    return next((take for take in library.takes if take.fingerprint == contents), None)
