"""Lays out the Court workspace, and joins it to the project and the playhead."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from ...core.court.clicks import Click
from ...core.people.files import is_track_file
from ..panels.placeholder import Placeholder
from ..panels.timeline.curve import CurveRow
from ..panels.timeline.filmstrip import FilmstripRow
from ..panels.timeline.timeline import Timeline
from ..workbench import Workbench
from ..workspace import Workspace
from .camera_view import CameraView
from .click_table import ClickTable
from .commands import court_actions
from .diagram import Diagram
from .editor import Editor
from .picture_panel import PicturePanel
from .players import Players
from .state import CourtState
from .toolbar import fill_toolbar
from .top_down import TopDown
from .transfers import Transfers

_FRAME_STATE = "frame of Court"
_LEAST_CURVE_PX = 3.0


class CourtWorkspace(Workspace):
    name = "Court"

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(bench, parent)
        self.state = state = CourtState(bench, self)
        self.editor = Editor(state)
        self.players = Players(state)
        self._players_changed = False
        self.transfers = Transfers(state, self.players, self)
        self.picture = PicturePanel(state, self.editor, self.players)
        self.diagram = Diagram(state, self.editor, self.players, bench.theme)
        self.top_down = TopDown(state, self.players, bench.theme)
        self.camera_view = CameraView(state, bench.theme)
        self.table = ClickTable(state, self.editor, bench.theme)
        self.timeline = Timeline(bench.playhead, bench.theme, title_width=110)
        self.filmstrip = FilmstripRow(height=32)
        self.quality = CurveRow("Error px", 34, gap_text="unknown")
        self._holder = Placeholder(bench.theme, self.picture, "soccer-field")
        self._add_panels()
        self.commands.add(court_actions(self))
        self.chooser = fill_toolbar(self.toolbar, self.commands, state)

        self.picture.spot_hovered.connect(self.diagram.show_spot)
        self.picture.video.box_drawn.connect(self._mark_player)
        self.picture.video.failed.connect(bench.warn)
        state.following.changed.connect(self._show_quality)
        for signal in (state.changed, self.editor.changed, self.players.changed):
            signal.connect(self.commands.refresh)
        bench.video_changed.connect(self._take_video)
        bench.edited.connect(self._follow_edit)
        bench.playhead.transport_changed.connect(self._remember_frame)

    @property
    def boxing(self) -> bool:
        return self.picture.video.boxing

    def set_boxing(self, boxing: bool) -> None:
        self.bench.playhead.pause()
        self.editor.escape()
        self.picture.video.set_boxing(boxing)
        self.commands.refresh()
        if boxing:
            self.bench.notify("Drag a box round the player, from head to feet.")

    def go_to_worst(self) -> None:
        result = self.state.following.result
        if result and (frame := result.worst_frame()) is not None:
            self._go_to(frame)
            self.bench.notify(f"Frame {frame} is the least certain, at about {result.quality[frame]:.1f} px.")

    def go_to_clicked(self, step: int) -> None:
        """Wraps round, so that one key always reaches the only clicked frame."""
        frames = list(self.state.frames)[::step]
        self._go_to(next((f for f in frames if (f - self.bench.playhead.frame) * step > 0), frames[0]))

    def turn_maps(self) -> None:
        self.diagram.turn()
        self.top_down.turn()

    def size_docks(self) -> None:
        timeline, diagram, above, _, table = self.docks
        self.resizeDocks([diagram], [round(0.3 * self.width())], Qt.Orientation.Horizontal)
        heights = [round(share * self.height()) for share in (0.36, 0.33, 0.31)]
        self.resizeDocks([diagram, above, table], heights, Qt.Orientation.Vertical)
        self.resizeDocks([timeline], [1], Qt.Orientation.Vertical)

    def activate(self) -> None:
        video, playhead = self.bench.video, self.bench.playhead
        self.toolbar.setEnabled(video is not None)
        if video is not self.state.video:
            self.picture.video.set_video(video)
            self.filmstrip.set_video(video)
            self.editor.escape()
            self.state.open_video(video)
            self.players.open_video()
        self._reload_players()
        if video is None:
            offer = ("Open a video or a still…", lambda: self.bench.run("open_video"))
            self._holder.show_hint(
                "Click the court on one frame, and get the camera for the whole shot.", offer
            )
            playhead.load(0, playhead.fps)
            return
        self._holder.show_content()
        stored = self.bench.project.state.get(_FRAME_STATE) or {}
        frame = stored.get(video.fingerprint, next(iter(self.state.frames), 0))
        playhead.load(video.frame_count, video.fps, frame, None, video.times)

    def deactivate(self) -> None:
        self._remember_frame()

    def show_frame(self, frame: int) -> None:
        self.picture.video.show_frame(frame)

    def open_path(self, path: Path) -> bool:
        if not self.state.video or not is_track_file(path):
            return False
        self.transfers.import_any(path)
        return True

    def zoom(self, steps: int) -> None:
        self.picture.video.zoom(steps)
        if not steps:
            self.diagram.fit()
            self.top_down.fit()

    def escape(self) -> bool:
        if self.boxing:
            self.set_boxing(False)
            return True
        return self.picture.pointer.cancel_drag() or self.editor.escape()

    def release(self) -> None:
        self.picture.video.release()
        self.timeline.release()

    def _add_panels(self) -> None:
        right = Qt.DockWidgetArea.RightDockWidgetArea
        self.setCentralWidget(self._holder)
        self.setCorner(Qt.Corner.BottomRightCorner, right)
        self.timeline.add_row(self.filmstrip)
        self.timeline.add_row(self.quality)
        self.add_dock("Timeline", self.timeline, Qt.DockWidgetArea.BottomDockWidgetArea)
        self.add_dock("Diagram", self.diagram, right)
        above = self.add_dock("From above", self.top_down, right)
        camera = self.add_dock("Camera", self.camera_view, right)
        self.add_dock("Clicks", self.table, right)
        self.tabifyDockWidget(above, camera)
        above.raise_()

    def _take_video(self) -> None:
        if self.active:
            self.activate()

    def _follow_edit(self, tables: frozenset[str]) -> None:
        if tables & {"courts", "clicks"}:
            before = self.state.frames
            self.state.reload()
            self._show_change(before)
        if tables & {"boxes", "corrections", "imported_tracks"}:
            self._players_changed = True
            self._reload_players()

    def _reload_players(self) -> None:
        """Edits made elsewhere wait until the workspace is in front again."""
        if self._players_changed and self.active:
            self._players_changed = False
            self.players.reload()

    def _show_change(self, before: dict[int, list[Click]]) -> None:
        """An undo on another frame would otherwise go unseen."""
        after = self.state.frames
        changed = [frame for frame in sorted(before | after) if before.get(frame) != after.get(frame)]
        if self.active and changed and self.state.frame not in changed:
            self._go_to(changed[0])

    def _show_quality(self) -> None:
        result = self.state.following.result
        top = max(_LEAST_CURVE_PX, float(np.nanmax(result.quality, initial=0))) if result else 0
        self.quality.title = f"Error 0–{top:.0f} px" if result else "Clicks"
        self.quality.set_values(result.quality if result else None, (0, top))
        self.quality.set_ticks(self.state.frames)

    def _mark_player(self, area: QRectF) -> None:
        self.set_boxing(False)
        self.players.mark(area)

    def _go_to(self, frame: int) -> None:
        self.bench.playhead.pause()
        self.bench.playhead.seek(frame)

    def _remember_frame(self) -> None:
        if self.active and (video := self.state.video):
            self.bench.remember(_FRAME_STATE, {video.fingerprint: self.bench.playhead.frame})
