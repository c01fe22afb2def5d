"""Lays out the Scene workspace, and joins it to the project and the playhead."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from ...core.people.files import is_track_file
from ..panels.placeholder import Placeholder
from ..panels.toolbar import add_export_menu, add_stretch, add_titled
from ..widgets import column
from ..workbench import Workbench
from ..workspace import Workspace
from .arena import Arena
from .commands import PERSON_COMMANDS, scene_actions
from .editor import Editor
from .guide import Guide
from .lists import DoubtList, PeopleList
from .map import Map
from .picture_panel import PicturePanel
from .state import SceneState
from .transfers import Transfers
from .trellis_panel import TrellisPanel
from .weights import WeightsPanel

_TABLES = {"boxes", "corrections", "imported_tracks", "scene_ranges", "methods", "picks", "courts", "clicks"}
_SIDE_WIDTH = 215


class SceneWorkspace(Workspace):
    name = "Scene"

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(bench, parent)
        self.state = state = SceneState(bench, self)
        self.editor = editor = Editor(state)
        self.transfers = Transfers(state, editor, self)
        self.picture, self.arena, self.map = (
            PicturePanel(state, editor),
            Arena(state, editor),
            Map(state, editor),
        )
        self.people, self.doubts = PeopleList(state, editor), DoubtList(state)
        self.trellis, self.weights = TrellisPanel(state, editor), WeightsPanel(state, editor)
        self.guide = Guide(state, editor, self.commands)
        self._holder = Placeholder(
            bench.theme, column(self.guide, self.picture, spacing=0), "account-group-outline"
        )
        self._arena_holder = Placeholder(bench.theme, self.arena, "cube-outline")
        self._add_panels()
        self.commands.add(scene_actions(self))
        self._fill_toolbar()

        self._menu = QMenu(self)
        self._menu.addActions([self.commands[name] for name in PERSON_COMMANDS])
        for view in (self.picture, self.people.table):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.picture.customContextMenuRequested.connect(self._offer_on_picture)
        self.people.table.customContextMenuRequested.connect(self._offer_in_list)
        self.people.named.connect(self.picture.setFocus)
        state.changed.connect(self._refresh)
        state.moved.connect(self._follow_frame)
        bench.playhead.transport_changed.connect(self._remember_place)
        bench.video_changed.connect(self._take_video)
        bench.library_changed.connect(self._reload)
        bench.edited.connect(self._follow_edit)

    def go_to_court(self) -> None:
        frame, clicked = self.state.frame, self.state.court is not None
        self.bench.remember("video of Court", self.bench.project.state["video"])
        self.bench.workspace_wanted.emit("Court")
        if not clicked:
            self.bench.playhead.seek(frame)

    def rename(self) -> None:
        self.docks[0].show()
        self.people.rename()

    def size_docks(self) -> None:
        people, doubts, arena, weights, trellis, above = self.docks
        across, width, height = Qt.Orientation.Horizontal, self.width(), self.height()
        right = round(0.42 * (width - _SIDE_WIDTH))
        self.resizeDocks([people, arena], [_SIDE_WIDTH, right], across)
        self.resizeDocks([trellis], [round(0.36 * height)], Qt.Orientation.Vertical)
        self.resizeDocks(
            [people, doubts], [round(0.37 * height), round(0.2 * height)], Qt.Orientation.Vertical
        )
        side = round(0.27 * width)
        self.resizeDocks([weights, trellis, above], [_SIDE_WIDTH, width - _SIDE_WIDTH - side, side], across)

    def activate(self) -> None:
        video, playhead = self.bench.video, self.bench.playhead
        self.toolbar.setEnabled(video is not None)
        if video is self.state.video:
            self.state.reload()
        else:
            self._remember_place()
            self.transfers.drop_work()
            self.picture.set_video(video)
            self.state.open_video(video)
        if video is None:
            offer = ("Open a video…", lambda: self.bench.run("open_video"))
            self._holder.show_hint("Turn the people in a video into motion in 3D.", offer)
            playhead.load(0, playhead.fps)
        else:
            self._holder.show_content()
            playhead.load(video.frame_count, video.fps, self.state.frame, None, video.times)

    def deactivate(self) -> None:
        self._remember_place()
        self.escape()

    def show_frame(self, frame: int) -> None:
        self.picture.show_frame(frame)

    def open_path(self, path: Path) -> bool:
        if not self.state.video or not is_track_file(path):
            return False
        self.transfers.import_people(path)
        return True

    def zoom(self, steps: int) -> None:
        self.picture.zoom(steps)
        if not steps:
            self.map.fit()
            self.trellis.timeline.zoom(0)

    def escape(self) -> bool:
        state = self.state
        if self.picture.pointer.cancel_drag():
            return True
        if not (state.mode or state.preview):
            return False
        state.show_candidate(None)
        state.set_mode("")
        return True

    def release(self) -> None:
        self.picture.release()
        self.trellis.timeline.release()

    def _add_panels(self) -> None:
        area = Qt.DockWidgetArea
        self.setCentralWidget(self._holder)
        self.add_dock("People", self.people, area.LeftDockWidgetArea)
        self.add_dock("To check", self.doubts, area.LeftDockWidgetArea)
        self.add_dock("3D", self._arena_holder, area.RightDockWidgetArea)
        for title, panel in (("Weights", self.weights), ("Trellis", self.trellis), ("Map", self.map)):
            self.add_dock(title, panel, area.BottomDockWidgetArea)

    def _fill_toolbar(self) -> None:
        bar, commands = self.toolbar, self.commands
        for name in ("click_court", "mark_people", "find_people"):
            add_titled(bar, commands[name])
        for names in (
            ("redraw_box", "name", "swap", "split", "merge", "delete"),
            ("next_doubt", "show_tracks"),
        ):
            bar.addSeparator()
            bar.addActions([commands[name] for name in names])
        add_stretch(bar)
        add_titled(bar, commands["solve"]).setProperty("role", "primary")
        add_export_menu(bar, commands, self.bench.theme)

    def _refresh(self) -> None:
        state = self.state
        if state.solver.scene:
            self._arena_holder.show_content()
        elif state.solver.on or not state.video:
            self._arena_holder.show_hint("The people will appear here in 3D.")
        else:
            self._arena_holder.show_hint("Solve to see the people in 3D.", ("Solve", state.solve))
        self.commands.refresh()

    def _follow_frame(self) -> None:
        self.commands["remove_box"].setEnabled(self.editor.own_box is not None)

    def _offer_on_picture(self, position: QPoint) -> None:
        if (person := self.picture.pointer.person_at(position.toPointF())) is not None:
            self.state.select(person)
            self._menu.popup(self.picture.viewport().mapToGlobal(position))

    def _offer_in_list(self, position: QPoint) -> None:
        table = self.people.table
        if (place := table.indexAt(position).row()) >= 0:
            self.state.select(self.state.people.numbers[place])
            self._menu.popup(table.viewport().mapToGlobal(position))

    def _take_video(self) -> None:
        if self.active:
            self.activate()

    def _follow_edit(self, tables: frozenset[str]) -> None:
        if tables & _TABLES:
            self._reload()

    def _reload(self) -> None:
        """Edits made elsewhere wait until the workspace is in front again."""
        if self.active:
            self.state.reload()

    def _remember_place(self) -> None:
        if self.active:
            self.state.remember_place()
