"""What is right in the V3DR benchmark (Gupta 2016, section 4.4.1): its takes, labels and lists of queries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..alignment.methods import DEFAULT_METHOD, Method, find_method
from ..arrays import Bools, Floats
from ..downloads.catalogue import V3DR_LABELS, V3DR_TAKES, downloaded
from ..errors import FileError, MotrellisError
from ..labels.actions import V3DR_ACTIONS
from ..labels.catalogue import Catalogue
from ..labels.files import read_labels
from ..labels.formats.v3dr import V3DR_TITLES
from ..labels.intervals import Interval, Span, lanes
from ..labels.labelset import LabelSet
from ..retrieval.index import Index
from ..retrieval.library import Library, LibraryTake
from ..retrieval.query import FrameRange, NobodySeen, Query
from ..retrieval.ranking import rank
from ..tables import column_key, read_table

ACTIONS = ("sit down", "get up", "turn", "walk", "punch", "kick", "pick up", "throw overhead")

_OTHER_TITLES = {
    "file": ("video", "query", "path", "file name"),
    "action": ("label", "class"),
    "start": ("start frame",),
    "stop": ("stop frame", "end", "end frame"),
}


@dataclass(frozen=True)
class V3dr:
    takes: list[LibraryTake]
    """The takes that are ranked, copies included."""
    intervals: list[Interval]
    """The labels of every take in the library, ranked or not."""
    actions: tuple[str, ...] = ACTIONS
    """Those that are scored."""

    @classmethod
    def read(cls, folder: Path, library: Library) -> "V3dr":
        """`folder` holds the benchmark's two tables under their published names."""
        labels = read_labels(folder / V3DR_LABELS, Catalogue.of(library.takes))
        files = {take.file for take in library.takes}
        names = listed_takes(folder)
        takes = [take for take in library.takes if take.name in names]
        if not takes:
            raise FileError(library.folder, "it holds none of V3DR's takes; give its own labels, or use CMU")
        return cls(takes, [interval for interval in labels.intervals if interval.take in files])

    @classmethod
    def of(cls, labels: LabelSet, library: Library) -> "V3dr":
        """The protocol on other labels. A take that nobody looked at may hold anything, so it is left out."""
        labels = Catalogue.of(library.takes).place(labels)
        looked_at = labels.looked_at()
        takes = [take for take in library.takes if take.file in looked_at]
        files = {take.file for take in takes}
        intervals = [interval for interval in labels.intervals if interval.take in files]
        if not intervals:
            raise FileError(library.folder, "the labels are of none of its takes; choose labels that are")
        used = {interval.action for interval in intervals}
        return cls(takes, intervals, tuple(action for action in labels.actions if action in used))

    @classmethod
    def open(cls, labels: Path | None, library: Library) -> "V3dr":
        """From V3DR's folder or any label file; with no path, from the download."""
        labels = labels or downloaded("v3dr")
        if labels is None:
            raise MotrellisError("no labels were given; name some, or run 'motrellis download v3dr'")
        folder = labels.parent if labels.name == V3DR_LABELS else labels
        if (folder / V3DR_TAKES).is_file():
            return cls.read(folder, library)
        return cls.of(read_labels(labels, Catalogue.of(library.takes)), library)

    def spans(self, action: str, take: LibraryTake) -> list[Span]:
        return self._lanes.get((take.file, action), [])

    def holding(self, action: str, takes: Sequence[LibraryTake]) -> Bools:
        return np.array([(take.file, action) in self._lanes for take in takes], bool)

    def chance(self, action: str) -> float:
        """The expected average precision of a shuffled list."""
        holding = self.holding(action, self.takes)
        return shuffled_precision(holding.astype(float), int(holding.sum()))

    def average_precision(self, action: str, ranked: Sequence[LibraryTake]) -> float:
        holding = self.holding(action, ranked)
        return average_precision(holding, int(holding.sum()))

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

    @cached_property
    def _lanes(self) -> dict[tuple[str, str], list[Span]]:
        return lanes(self.intervals)


@dataclass(frozen=True)
class ListedQuery:
    source: Path
    action: str
    frames: FrameRange | None = None
    person: int | None = None


@dataclass(frozen=True)
class QueryList:
    queries: list[ListedQuery]
    outside: list[ListedQuery]
    """Those of actions that V3DR labels but does not score, such as run."""

    def __iter__(self) -> Iterator[ListedQuery]:
        return iter(self.queries)


def read_query_list(path: Path, actions: Sequence[str] = ACTIONS) -> QueryList:
    """Rows of `file,action[,start,stop][,person]`, with the files relative to the list."""
    known = [action.name for action in V3DR_ACTIONS] if tuple(actions) == ACTIONS else actions
    names = {column_key(V3DR_TITLES.get(name, name)): name for name in known}
    names |= {column_key(name): name for name in known}
    listed = QueryList([], [])
    for row in read_table(path, ("file", "action"), ("start", "stop", "person"), _OTHER_TITLES):
        name = row.name("action")
        action = name if name in known else names.get(column_key(name))
        if action is None:
            raise row.error(f"no take is labelled “{name[:60]}”; choose from {', '.join(actions)}")
        frames = (row.integer("start"), row.integer("stop")) if row.text("start") + row.text("stop") else None
        if frames and not 0 <= frames[0] < frames[1]:
            raise row.error("start and stop hold no frames; start counts from 0, and stop is after it")
        person = row.integer("person") if row.text("person") else None
        query = ListedQuery(path.parent / row.name("file").replace("\\", "/"), action, frames, person)
        (listed.queries if action in actions else listed.outside).append(query)
    if not listed.queries:
        raise FileError(path, f"it has no query to score; add rows for {', '.join(actions)}")
    return listed


def listed_takes(folder: Path) -> set[str]:
    return {row.name("file") for row in read_table(folder / V3DR_TAKES, ("file",))}


def average_precision(hits: Bools, wanted: int) -> float:
    """Of a ranked list, where `wanted` takes could have been hits."""
    ranks = 1 + np.flatnonzero(hits)
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / wanted)


def shuffled_precision(odds: Floats, wanted: int) -> float:
    """The expected `average_precision` of a shuffled list, given each take's probability of being a hit."""
    others_right = (odds.sum() - odds) / max(len(odds) - 1, 1)
    precisions = others_right + (1 - others_right) * np.mean(1 / np.arange(1, len(odds) + 1))
    return float(odds @ precisions / wanted)


def values_by_action(precisions: Iterable[tuple[str, float]]) -> dict[str, list[float]]:
    by_action = defaultdict(list)
    for action, precision in precisions:
        by_action[action].append(precision)
    return by_action


def means_by_action(precisions: Iterable[tuple[str, float]]) -> dict[str, float]:
    """The mean of these is the mAP, in which each action weighs the same however many queries it has."""
    return {action: float(np.mean(values)) for action, values in values_by_action(precisions).items()}
