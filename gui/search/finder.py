"""Runs searches, and keeps the results and the alignment that is being inspected."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ...core.arrays import Ints
from ...core.features.choices import DEFAULT_FEATURE, load_feature
from ...core.labels.intervals import Interval
from ...core.progress import Progress
from ...core.project.judgement_store import Asked
from ...core.project.search_options import SearchOptions
from ...core.retrieval.guidance import Guidance, Judgement
from ...core.retrieval.query import Query
from ...core.retrieval.results import Inspection, Match, Results
from ..jobs import Result
from ..panels.warp import Pair
from ..workbench import Workbench
from .aligned import Aligned
from .options import Options

if TYPE_CHECKING:
    from ...core.retrieval.index import Index
    from ...core.retrieval.library import Library

RESULTS_SHOWN = 40
INDEXING, COMPILING = "Indexing the library", "Preparing the search"

_LIVE_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Found:
    """One search, with all that is needed to look into it."""

    index: "Index"
    query: Query
    options: SearchOptions
    guidance: Guidance
    results: Results
    aligned: list[Aligned]

    def verdict(self, file: str) -> bool | None:
        """Whether the user marked this take, or a copy of it, right."""
        library = self.index.library
        same = {file, *library.copies(library.take(file))}
        return next((each.right for each in self.guidance.judgements if each.file in same), None)


@dataclass(frozen=True, eq=False)
class Detail:
    match: Match
    inspection: Inspection
    other_path: Ints | None
    pins: list[Pair]


class Finder(QObject):
    results_changed = Signal()
    selection_changed = Signal()
    detail_changed = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self._index: Index | None = None
        self._intervals: list[Interval] | None = None
        self.options = Options(bench, self)
        self.compared_method: str | None = "cc"
        self.marked_only = False
        self.found: Found | None = None
        self.stage = ""
        """What a search that is `busy` is doing."""
        self.rank = 0
        self.detail: Detail | None = None

    @property
    def current(self) -> Aligned | None:
        return self.found.aligned[self.rank] if self.found and self.found.aligned else None

    @property
    def busy(self) -> bool:
        return self._bench.jobs.is_running("search")

    @property
    def quick(self) -> bool:
        """Whether searching is fast enough for the results to follow the range as it is dragged."""
        found = self.found
        if found is None or found.options.feature != self.options.now.feature:
            return False
        # The default always is, though one search may have had to wait for other work.
        return found.options.feature == DEFAULT_FEATURE or found.results.seconds < _LIVE_SECONDS

    def labels(self) -> list[Interval]:
        """Read once, not on every search: a large project has many."""
        if self._intervals is None:
            self._intervals = self._bench.project.labels.label_set().intervals
        return self._intervals

    def forget_labels(self) -> None:
        self._intervals = None

    def clear(self) -> None:
        self.forget_labels()
        self.marked_only = False
        self._bench.jobs.drop("search")
        self._show(None)

    def search(self, query: Query) -> None:
        library, options, index = self._bench.library, self.options.now, self._index
        assert library is not None
        if index is None or index.library is not library or index.feature.name != options.feature:

            def build(progress: Progress) -> "Index":
                from ...core.retrieval.index import open_index

                return open_index(library, progress, load_feature(options.feature))

            def warm_up(built: "Index") -> None:
                self._start(COMPILING, partial(_warmed_up, built, options.method), go_on)

            def go_on(built: "Index") -> None:
                self._index = built
                self.search(query)

            self._start(INDEXING, build, warm_up)
        else:
            project = self._bench.project
            pins, marks = project.search.all_pins(query.source), project.judgements.about(Asked.of(query))
            self.marked_only = self.marked_only and bool(marks[0])
            guidance = Guidance(
                *marks, self.labels(), options.words, options.perceptual, options.use_labels, self.marked_only
            )
            shown = max(RESULTS_SHOWN, len(marks[0]) + 1)

            def work(progress: Progress) -> Found:
                from ...core.retrieval.search import search

                results = search(
                    index, query, options.method, shown, options.mirror, progress, pins, guidance
                )
                aligned = [Aligned.of(match, library) for match in results.matches]
                return Found(index, query, options, guidance, results, aligned)

            unnoticed = (
                self.found is not None
                and self.found.options == options
                and self.found.results.seconds < _LIVE_SECONDS
                and not (marks[0] and self._bench.jobs.is_running("prepare marks"))
            )
            self._start("" if unnoticed else "Searching", work, self._show)
        self.results_changed.emit()

    def toggle_marked_only(self) -> None:
        if self.found:
            self.marked_only = not self.marked_only
            self.search(self.found.query)

    def judge(self, right: bool) -> None:
        """Mark the selected result, or take the same mark off again."""
        if not (self.found and self.current):
            return
        asked, match, store = Asked.of(self.found.query), self.current.match, self._bench.project.judgements
        if self.found.verdict(match.file) is right:
            self._bench.edit("Remove the mark", lambda: store.remove(asked, match.file))
        else:
            judgement = Judgement(match.file, match.start, match.stop, match.mirrored, right)
            verdict = f"{match.take} {'right' if right else 'wrong'}"
            if self._bench.edit(f"Mark {verdict}", lambda: store.set(asked, judgement)):
                self._bench.notify(f"Marked {verdict}.")

    def forget_judgements(self) -> None:
        def remove(found: Found) -> None:
            for each in found.guidance.judgements:
                self._bench.project.judgements.remove(Asked.of(found.query), each.file)

        if found := self.found:
            self._bench.edit("Remove the marks", lambda: remove(found))

    def select(self, rank: int) -> None:
        if self.found and rank != self.rank and 0 <= rank < len(self.found.aligned):
            self.rank = rank
            self.selection_changed.emit()
            self.inspect()

    def compare_with(self, method: str | None) -> None:
        self.compared_method = method
        self.inspect()

    def pins(self) -> list[Pair]:
        if not (self.found and self.current):
            return []
        return self._bench.project.search.pins(self.found.query.source, self.current.match.file)

    def add_pin(self, query_frame: int, take_frame: int) -> None:
        """A path cannot go back in time, so pins that would cross the new one give way to it."""
        kept = [
            (across, up)
            for across, up in self.pins()
            if across != query_frame and (across - query_frame) * (up - take_frame) >= 0
        ]
        self.set_pins("Pin frames", [*kept, (query_frame, take_frame)])

    def remove_pin(self, query_frame: int, take_frame: int) -> None:
        self.set_pins("Remove pin", [pin for pin in self.pins() if pin != (query_frame, take_frame)])

    def set_pins(self, title: str, pins: list[Pair]) -> None:
        if self.found and self.current:
            source, file = self.found.query.source, self.current.match.file
            self._bench.edit(title, lambda: self._bench.project.search.set_pins(source, file, pins))

    def inspect(self) -> None:
        """Solve the selected match's path again, through its pins."""
        found, rank, other_method, pins = self.found, self.rank, self.compared_method, self.pins()
        if not (found and found.aligned):
            return

        def work(progress: Progress) -> Detail:
            from ...core.retrieval.inspection import inspect
            from ...core.retrieval.search import with_path

            about = found.index, found.query, found.aligned[rank].match
            inspection = inspect(*about, found.options.method, pins)
            other_path = inspect(*about, other_method).path if other_method else None
            match = with_path(found.aligned[rank].match, found.index, inspection)
            within = [pin for pin in pins if found.query.start <= pin[0] < found.query.stop]
            return Detail(match, inspection, other_path, within)

        def show(detail: Detail) -> None:
            found.aligned[rank] = replace(found.aligned[rank], match=detail.match)
            self.detail = detail
            self.detail_changed.emit()

        self._bench.jobs.start("inspect", "", work, show)

    def _start(
        self, stage: str, work: Callable[[Progress], Result], done: Callable[[Result], object]
    ) -> None:
        self.stage = stage
        self._bench.jobs.start("search", stage, work, done, self._fail)

    def _show(self, found: Found | None) -> None:
        self._bench.jobs.drop("inspect")
        if found and not self.found:
            self._bench.jobs.start("prepare marks", "", partial(_prepare_marks, found.index.library))
        open_ranks = (
            (rank for rank, each in enumerate(found.aligned) if found.verdict(each.match.file) is None)
            if found
            else iter(())
        )
        self.found, self.rank = found, next(open_ranks, 0)
        # The old alignment stays until the new one is ready, so that the panel does not flicker.
        self.detail = self.detail if self.current else None
        self.results_changed.emit()
        self.selection_changed.emit()
        self.detail_changed.emit()
        self.inspect()

    def _fail(self, error: Exception) -> None:
        self._bench.warn_of(error)
        self.results_changed.emit()


def _warmed_up(index: "Index", method: str, progress: Progress) -> "Index":
    from ...core.retrieval.search import load_kernels

    load_kernels(index, method)
    return index


def _prepare_marks(library: "Library", progress: Progress) -> None:
    """Done while the user looks at the first results, so that their first mark takes effect at once."""
    from ...core.retrieval.stretches import stretch_space
    from ...core.threads import one_library_thread

    # On every core it would make the first results stutter as they play.
    with one_library_thread():
        stretch_space(library, progress)
