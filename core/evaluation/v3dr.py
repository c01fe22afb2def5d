"""The V3DR detection protocol (Gupta 2016, section 4.4.1): a take is right if it holds the query's action."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..alignment.methods import DEFAULT_METHOD, Method, find_method
from ..arrays import Bools
from ..labels.actions import folded_name
from ..labels.catalogue import Catalogue
from ..labels.files import read_labels
from ..labels.intervals import Interval
from ..retrieval.index import Index
from ..retrieval.library import Library, LibraryTake
from ..retrieval.query import FrameRange, NobodySeen, Query
from ..retrieval.ranking import rank
from ..tables import read_table

ACTIONS = ("sit down", "get up", "turn", "walk", "punch", "kick", "pick up", "throw overhead")


@dataclass(frozen=True)
class V3dr:
    takes: list[LibraryTake]
    """The benchmark's takes that the library has, copies included."""
    intervals: list[Interval]
    """The labels of every take in the library, listed or not."""

    @classmethod
    def read(cls, folder: Path, library: Library) -> "V3dr":
        """`folder` holds the benchmark's two tables under their published names."""
        labels = read_labels(folder / "cmu-annotation-24fps.csv", Catalogue.of(library.takes))
        files = {take.file for take in library.takes}
        names = listed_takes(folder)
        return cls(
            [take for take in library.takes if take.name in names],
            [interval for interval in labels.intervals if interval.take in files],
        )

    def holding(self, action: str, takes: Sequence[LibraryTake]) -> Bools:
        files = {interval.take for interval in self.intervals if interval.action == action}
        return np.array([take.file in files for take in takes])

    def chance(self, action: str) -> float:
        """The expected average precision of a shuffled list."""
        right, count = self.holding(action, self.takes).sum(), len(self.takes)
        others_right = (right - 1) / max(count - 1, 1)
        return float(others_right + (1 - others_right) * np.mean(1 / np.arange(1, count + 1)))

    def average_precision(self, action: str, ranked: Sequence[LibraryTake]) -> float:
        ranks = 1 + np.flatnonzero(self.holding(action, ranked))
        return float((np.arange(1, len(ranks) + 1) / ranks).mean())

    def evaluate(
        self, index: Index, queries: Iterable[tuple[str, Query | None]], method: str = DEFAULT_METHOD
    ) -> list[tuple[str, float]]:
        """Each (action, query)'s average precision. A query that is None or unusable counts at chance."""
        return [
            (action, self._precision(index, action, query, find_method(method))) for action, query in queries
        ]

    def _precision(self, index: Index, action: str, query: Query | None, method: Method) -> float:
        if query is None:
            return self.chance(action)
        try:
            return self.average_precision(
                action, [found.take for found in rank(index, query, self.takes, method)]
            )
        except NobodySeen:
            return self.chance(action)


@dataclass(frozen=True)
class ListedQuery:
    source: Path
    action: str
    frames: FrameRange | None


def read_query_list(path: Path) -> list[ListedQuery]:
    """The rows of `file,action[,start,stop]` whose action is one of the benchmark's."""
    queries = []
    for row in read_table(path, ("file", "action"), ("start", "stop")):
        ranged = row.text("start") or row.text("stop")
        frames = (row.integer("start"), row.integer("stop")) if ranged else None
        action = folded_name(row.name("action")).replace("throw oh", "throw overhead")
        queries.append(ListedQuery(path.parent / row.name("file"), action, frames))
    return [query for query in queries if query.action in ACTIONS]


def listed_takes(folder: Path) -> set[str]:
    return {row.name("file") for row in read_table(folder / "cmu-2000-shortest-files.csv", ("file",))}


def means_by_action(precisions: Iterable[tuple[str, float]]) -> dict[str, float]:
    """The mean of these is the mAP, in which each action weighs the same however many queries it has."""
    by_action = defaultdict(list)
    for action, precision in precisions:
        by_action[action].append(precision)
    return {action: float(np.mean(values)) for action, values in by_action.items()}
