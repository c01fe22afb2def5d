"""The timeline: poses or a filmstrip, curves that help to find edges, and a lane an action."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from ...core.geometry.timing import nearest_samples
from ..panels.timeline.curve import CurveRow
from ..panels.timeline.filmstrip import FilmstripRow
from ..panels.timeline.poses import PoseRow
from ..panels.timeline.row import Row
from ..panels.timeline.timeline import Timeline
from .action_keys import ActionKeys
from .curves import TITLES, edge_curves
from .desk import Desk, Kind
from .editor import Editor
from .lane_mouse import LaneMouse
from .lane_row import LaneRow, Look
from .stage import Stage

_CURVE_HEIGHT = 18
_LANE_HEIGHT = 14


class LanesPanel(QScrollArea):
    def __init__(self, desk: Desk, editor: Editor, keys: ActionKeys, stage: Stage) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._desk, self._keys, self._stage = desk, keys, stage
        bench = desk.bench
        self.timeline = Timeline(
            bench.playhead, bench.theme, self.fontMetrics().horizontalAdvance("throw from below") + 42
        )
        self.timeline.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setWidget(self.timeline)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.mouse = LaneMouse(desk, editor, self.timeline)
        self.lanes: dict[str, LaneRow] = {}
        self.poses: PoseRow | None = None
        self.curves: list[CurveRow] = []
        self.filmstrip: FilmstripRow | None = None
        self._shown_selection = desk.selection
        desk.changed.connect(self.show_lanes)
        stage.video_changed.connect(self._show_video)

    def show_entry(self) -> None:
        entry, stage = self._desk.entry, self._stage
        is_video = entry is not None and entry.is_video
        if not (self.filmstrip if is_video else self.poses):
            self._replace_top_rows(is_video)
        self._show_video()
        if self.poses is None:
            return
        if stage.body is None or not (entry and entry.take):
            self.poses.set_body(None)
            for curve in self.curves:
                curve.set_values(None)
            return
        frames = np.arange(entry.take.frame_count)
        self.poses.set_body(stage.body[nearest_samples(stage.rows, frames)])
        for curve, (values, limits) in zip(self.curves, edge_curves(stage.body), strict=True):
            curve.set_values(np.interp(frames, stage.rows, values), limits)

    def show_lanes(self) -> None:
        desk, drag, unfinished = self._desk, self.mouse.dragging, self._keys.open_spans()
        lifted = drag.item if drag and drag.span else None
        if drag and drag.span:
            unfinished[drag.action] = drag.span
        used = {
            *desk.lanes,
            *desk.other_lanes,
            *unfinished,
            *(item.action for item in desk.suggested),
        }
        always = set() if desk.only_used_lanes else set(desk.sheet.actions) - desk.hidden_lanes
        if drag:
            always |= self.lanes.keys()
        actions = [each for each in desk.actions if each.name in always or each.name in used]
        if actions != [lane.action for lane in self.lanes.values()]:
            for lane in self.lanes.values():
                self.timeline.remove_row(lane)
            self.lanes = {action.name: LaneRow(action, _LANE_HEIGHT, self.mouse) for action in actions}
            for lane in self.lanes.values():
                self.timeline.add_row(lane)
        selection, labels, others = desk.selection, desk.lanes, desk.other_lanes
        for name, lane in self.lanes.items():
            look = Look(
                tuple(span for span in labels.get(name, ()) if (Kind.LABEL, name, span) != lifted),
                tuple(others.get(name, ())) if desk.compared else None,
                tuple(
                    (item.span, score)
                    for item, score in desk.suggested.items()
                    if item.action == name and item != lifted
                ),
                tuple(
                    (item.span, each.settled) for item, each in desk.disputes.items() if item.action == name
                ),
                selection if selection and selection.action == name and not lifted else None,
                unfinished.get(name),
            )
            lane.set_look(look)
        if selection and selection != self._shown_selection and selection.action in self.lanes:
            self.ensureVisible(
                0, self.timeline.rects()[self.lanes[selection.action]].center().y(), 0, _LANE_HEIGHT // 2
            )
        self._shown_selection = selection

    def _show_video(self) -> None:
        if self.filmstrip:
            self.filmstrip.set_video(self._stage.video)

    def _replace_top_rows(self, is_video: bool) -> None:
        for row in self._top_rows():
            self.timeline.remove_row(row)
        self.filmstrip = FilmstripRow() if is_video else None
        self.poses = None if is_video else PoseRow(self._desk.bench.theme, height=46)
        self.curves = [] if is_video else [CurveRow(title, _CURVE_HEIGHT) for title in TITLES]
        for row in self._top_rows():
            self.timeline.add_row(row, before=next(iter(self.lanes.values()), None))

    def _top_rows(self) -> list[Row]:
        return [row for row in (self.filmstrip, self.poses, *self.curves) if row]
