"""Joins the Search workspace's panels to the query, the results and the playhead."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from ...core.errors import MotrellisError
from ..panels.placeholder import Placeholder
from ..panels.warp import Pair
from ..workbench import Workbench
from ..workspace import Workspace
from .alignment_panel import AlignmentPanel
from .commands import search_actions
from .compare.mode import CompareMode
from .controls import Controls
from .exports import Exports
from .finder import Finder
from .grid import MatchGrid
from .library_panel import LibraryPanel
from .match_panel import MatchPanel
from .query_panel import QueryPanel
from .query_timeline import QueryTimeline
from .results_panel import ResultsPanel
from .subject import Subject
from .trajectories import TrajectoryLayer

_FRAME_STATE = "frame of Search"
_RESULTS_STATE = "results shown"


class SearchWorkspace(Workspace):
    name = "Search"

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(bench, parent)
        # A click on any panel then takes the keys back from a text field.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.subject = Subject(bench, self)
        self.finder = Finder(bench, self)
        self.comparing = CompareMode(self)
        self.exports = Exports(bench, self.finder, self)
        self.query_panel = QueryPanel(bench, self.subject)
        self.match_panel = MatchPanel(bench.theme)
        self.alignment = AlignmentPanel(bench, self.finder)
        self.grid = MatchGrid(bench, self.finder)
        self.trajectories = TrajectoryLayer(
            bench, self.subject, self.query_panel.video, self.match_panel.figure
        )
        self.commands.add([*search_actions(self), *self.comparing.actions()])
        self.results = ResultsPanel(bench, self.finder, self.commands)
        self.library_panel = LibraryPanel(bench, self.finder)
        self.timeline = QueryTimeline(bench, self.subject, self.finder)
        self.previewed: Pair | None = None
        """A pair off the path that the user is looking at, before pinning it."""
        self._search_when_ready = bool(
            bench.project.state.get(_RESULTS_STATE, bench.project.state.get("generated"))
        )
        self._following = False
        self._add_docks()
        self.controls = Controls(self.subject, self.finder, self.commands, self.toolbar)

        self.subject.replaced.connect(self._take_source)
        self.subject.changed.connect(self._follow_query)
        self.subject.changed.connect(self._go_on)
        self.finder.selection_changed.connect(self._show_selection)
        self.finder.detail_changed.connect(self._show_path)
        self.alignment.warp.scrubbed.connect(self._scrub)
        self.alignment.warp.pair_previewed.connect(self.preview)
        self.library_panel.query_wanted.connect(self.subject.use_take)
        self.query_panel.boxing_changed.connect(self.commands.refresh)
        self.controls.new_person_wanted.connect(lambda person: self.query_panel.set_boxing(True, person))
        bench.library_changed.connect(self._take_library)
        bench.video_changed.connect(self._take_video)
        bench.video_chosen.connect(self._turn_to_video)
        bench.model_installed.connect(lambda: self.subject.track(again_if_failed=True))
        bench.edited.connect(self._follow_edit)
        self.finder.options.changed.connect(self._search_again)
        self.finder.results_changed.connect(self._go_on_following)
        bench.playhead.marks_changed.connect(self._follow_query)
        bench.playhead.transport_changed.connect(self._remember_frame)
        bench.jobs.changed.connect(self._show_state)
        self.subject.restore()

    @property
    def searching(self) -> bool:
        """Whether the search's panels have the playhead."""
        return self.active and not self.comparing.on

    def search(self) -> None:
        """Search now, or as soon as the person is tracked and the library is read."""
        self._search_when_ready = True
        self.subject.track(again_if_failed=True)
        self._go_on()

    def show_take(self, take: Path) -> None:
        self.comparing.set_on(False)
        self.subject.use_take(take)

    def search_with_take(self, take: Path, start: int, stop: int) -> None:
        self.bench.edit("Mark range", lambda: self.bench.project.search.set_range(take, (start, stop)))
        self.show_take(take)
        self._search_when_ready = True

    def shown_pair(self) -> tuple[int, float] | None:
        frame, aligned = self.bench.playhead.frame, self.finder.current
        return self.previewed or ((frame, aligned.take_frame(frame)) if aligned else None)

    def preview(self, query_frame: int, take_frame: int) -> None:
        self._scrub(query_frame)
        self.previewed = query_frame, take_frame
        self.show_frame(query_frame)

    def draw_panels(self, frame: int) -> Iterator[QImage]:
        self._scrub(frame)
        yield self.query_panel.picture(frame)
        yield self.match_panel.figure.picture()
        yield self.alignment.warp.picture()

    def size_docks(self) -> None:
        query, match, _, warp, timeline, results, _ = self.docks
        across, width = Qt.Orientation.Horizontal, self.width()
        self.resizeDocks([results], [290], across)
        self.resizeDocks(
            [query, match, warp], [round((width - 305) * share) for share in (0.44, 0.26, 0.3)], across
        )
        self.resizeDocks([query, timeline], [self.height(), 1], Qt.Orientation.Vertical)

    def reset_layout(self) -> None:
        self.comparing.set_on(False)
        super().reset_layout()

    def save_layout(self) -> None:
        self.comparing.set_on(False)
        super().save_layout()

    def open_path(self, path: Path) -> bool:
        return self.comparing.open_path(path)

    def activate(self) -> None:
        if self.comparing.on:
            self.comparing.activate()
            return
        self.subject.set_video(self.bench.video)
        stored = self.bench.project.state.get(_FRAME_STATE) or {}
        source, marks = self.subject.source, self.subject.marks
        first = self.subject.take.take.first_frame if self.subject.take else 0
        frame = stored.get(source.name, marks[0] if marks else first) if source else 0
        times = self.subject.times
        self.bench.playhead.load(len(times), self.subject.fps, frame, marks, times if len(times) else None)
        self.finder.forget_labels()
        self.subject.track()
        self._go_on()

    def deactivate(self) -> None:
        self._remember_frame()
        self.subject.pause_tracking()
        self.bench.remember(_RESULTS_STATE, self.finder.found is not None)

    def show_frame(self, frame: int) -> None:
        if self.comparing.on and self.comparing.view:
            self.comparing.view.show_frame(frame)
            return
        if self.previewed and self.previewed[0] != frame:
            self.previewed = None
        aligned, pair = self.finder.current, self.shown_pair()
        covered = aligned is not None and aligned.covers(frame)
        self.query_panel.show_frame(frame, aligned, self.previewed)
        self.grid.show_frame(frame)
        self.trajectories.show_frame(frame, aligned if covered else None)
        if pair:
            remark = ": P pins this pair" if self.previewed else "" if covered else " (outside the query)"
            self.match_panel.show_frame(pair[1], remark)
            self.alignment.warp.show_pair(*pair)

    def store_marks(self) -> None:
        if self.comparing.on:
            self.comparing.store_marks()
        elif source := self.subject.source:
            marks = self.bench.playhead.marks
            self.bench.edit("Mark range", lambda: self.bench.project.search.set_range(source, marks))

    def zoom(self, steps: int) -> None:
        self.query_panel.video.zoom(steps)

    def escape(self) -> bool:
        if self.comparing.on:
            return False
        if self.query_panel.boxing:
            self.query_panel.set_boxing(False)
        elif self.previewed:
            self._show_path()
        else:
            self._search_when_ready = False
            self._show_state()
            return False
        return True

    def release(self) -> None:
        self.query_panel.video.release()
        self.timeline.release()
        self.comparing.release()
        if self.subject.file:
            self.subject.file.close()

    def _add_docks(self) -> None:
        left, right = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
        self._grid_holder = Placeholder(self.bench.theme, self.grid, "view-grid-outline")
        self._library_holder = Placeholder(self.bench.theme, self.library_panel, "folder-outline")
        query = self.add_dock("Query", self.query_panel, left)
        match = self.add_dock("Match", self.match_panel, left)
        self.grid_dock = self.add_dock("Best six", self._grid_holder, left)
        warp = self.add_dock("Warp path", self.alignment, left)
        timeline = self.add_dock("Timeline", self.timeline, left)
        results = self.add_dock("Results", self.results, right)
        library = self.add_dock("Library", self._library_holder, right)
        self.splitDockWidget(query, timeline, Qt.Orientation.Vertical)
        self.splitDockWidget(query, match, Qt.Orientation.Horizontal)
        self.splitDockWidget(match, warp, Qt.Orientation.Horizontal)
        self.match_dock, self._results_dock = match, results
        for front, behind in ((match, self.grid_dock), (results, library)):
            self.tabifyDockWidget(front, behind)
            front.raise_()

    def _take_video(self) -> None:
        if self.searching:
            self.subject.set_video(self.bench.video)
            self._go_on()

    def _turn_to_video(self) -> None:
        if self.searching:
            self.subject.use_video()

    def _take_source(self) -> None:
        self.finder.clear()
        if self.searching:
            self.activate()

    def _take_library(self) -> None:
        self._search_when_ready |= self.finder.found is not None
        self.finder.clear()
        self.subject.follow_overrides()
        self._go_on()

    def _go_on(self) -> None:
        self._show_state()
        self._redraw()
        waiting = self.subject.busy or any(map(self.bench.jobs.is_running, ("library", "video")))
        if not self._search_when_ready or waiting:
            return
        self._search_when_ready = False
        self._results_dock.raise_()
        if self.bench.library is None:
            self.bench.notify("Choose a folder of mocap to search in.")
        elif self.subject.source:
            try:
                self.finder.search(self.subject.query(self.subject.marks))
            except MotrellisError as error:
                self.bench.warn(str(error))

    def _search_again(self) -> None:
        if found := self.finder.found:
            self.finder.search(found.query)

    def _follow_query(self) -> None:
        """Results keep up with the marks and the person's track, where searching is quick enough."""
        self._following = self.searching and self.finder.quick and not self.subject.busy
        self._go_on_following()

    def _go_on_following(self) -> None:
        """Each search ends before the next starts, or a steady drag would never show a result."""
        if self._following and not self.finder.busy:
            self._following = False
            # On its way, the range may pass over frames that show nobody.
            with contextlib.suppress(MotrellisError):
                self.finder.search(self.subject.query(self.bench.playhead.marks))

    def _follow_edit(self, tables: frozenset[str]) -> None:
        if "judgements" in tables:
            self._search_again()
        if "pins" in tables:
            self.finder.inspect()
        if self.searching and tables & {"ranges", "boxes", "corrections", "imported_tracks"}:
            self.bench.playhead.set_marks(self.subject.marks, commit=False)
            self.subject.track()
            self._redraw()

    def _show_state(self) -> None:
        self.results.promised = self._search_when_ready and self.subject.busy
        self.results.refresh()
        self.query_panel.refresh()
        if self.bench.library:
            self._library_holder.show_content()
        else:
            self._library_holder.show_hint("Drop a folder of takes on the window.")
        if self.finder.found:
            self._grid_holder.show_content()
        else:
            self._grid_holder.show_hint("After a search, the best six play here in step with the query.")
        self.commands.refresh()

    def _show_selection(self) -> None:
        aligned, playhead = self.finder.current, self.bench.playhead
        if aligned and not self.finder.detail:
            self.paint_later()
        self.match_panel.show_match(aligned)
        dragging = QApplication.mouseButtons() and self.timeline.underMouse()
        if self.searching and aligned and not aligned.covers(playhead.frame) and not dragging:
            playhead.seek(int(aligned.match.path[0, 0]))
        self._show_path()

    def _show_path(self) -> None:
        self.previewed = None
        self._redraw()
        self.commands.refresh()

    def _redraw(self) -> None:
        if self.searching:
            self.show_frame(self.bench.playhead.frame)

    def _scrub(self, frame: int) -> None:
        self.bench.playhead.pause()
        self.bench.playhead.seek(frame)
        if self.previewed:
            self._show_path()

    def _remember_frame(self) -> None:
        if self.searching and self.subject.source:
            self.bench.remember(_FRAME_STATE, {self.subject.source.name: self.bench.playhead.frame})
