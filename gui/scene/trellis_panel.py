"""The timeline with the trellis, and beside it the candidate under the pointer or the frame's own source."""

import time
from pathlib import PurePosixPath

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...core.arrays import Floats
from ...core.trellis.staging import view_of
from ...core.trellis.trellis import TERMS
from ..panels.skeleton.painting import paint_figure
from ..panels.timeline.curve import CurveRow
from ..panels.timeline.timeline import Timeline
from ..widgets import column, describe_control, plain_label, plain_tip, row
from .editor import Editor
from .evidence_row import EvidenceRow
from .portraits import PortraitRow
from .state import SceneState
from .trellis_row import TrellisRow

_HINT = "Yellow is cheap.\n\nHover to preview, click to pin, right-click to ban."
_LOOP_MS, _CAPTION_MS = 40, 120


class _Candidate(QWidget):
    """Plays the previewed candidate in a loop, as the camera would see it."""

    def __init__(self, state: SceneState) -> None:
        super().__init__()
        self._state = state
        describe_control(self, "Candidate", "The candidate under the pointer, as the camera would see it")
        self.setFixedWidth(110)
        self._loop = QTimer(self, interval=_LOOP_MS)
        self._loop.timeout.connect(self.update)
        state.previewed.connect(self._follow)
        state.changed.connect(self._follow)

    def paintEvent(self, event: QPaintEvent) -> None:
        preview, scene, theme = self._state.preview, self._state.solver.scene, self._state.bench.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.canvas))
            if preview and scene and (camera := scene.cameras[preview.start + len(preview.poses) // 2]):
                pose: Floats = preview.poses[int(time.monotonic() * scene.fps) % len(preview.poses)]
                paint_figure(painter, self.rect(), pose, view_of(camera), theme)
            else:
                painter.setPen(QColor(theme.colours.muted))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                hint = _HINT if self._state.trellis else ""
                painter.drawText(self.rect().adjusted(6, 0, -6, 0), centred, hint)

    def _follow(self) -> None:
        if self._state.preview:
            self._loop.start()
        else:
            self._loop.stop()
        self.update()


class TrellisPanel(QWidget):
    def __init__(self, state: SceneState, editor: Editor) -> None:
        super().__init__()
        self._state = state
        self.timeline = Timeline(state.bench.playhead, state.bench.theme, title_width=88)
        self.evidence, self.speed, self.row = (
            EvidenceRow(state),
            CurveRow("Speed", 24),
            TrellisRow(state, editor),
        )
        self.portraits = PortraitRow(state)
        for each in (self.portraits, self.evidence, self.speed, self.row):
            self.timeline.add_row(each)
        self.timeline.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.caption = plain_label(role="muted")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.caption.setFixedHeight(self.fontMetrics().height() + 6)
        self.caption.setContentsMargins(8, 0, 8, 0)
        column(row(self.timeline, _Candidate(state), spacing=0), self.caption, spacing=0, into=self)
        self._due = QTimer(self, singleShot=True, interval=_CAPTION_MS)
        self._due.timeout.connect(self._write_caption)
        state.changed.connect(self._show_speed)
        for signal in (state.changed, state.previewed, state.moved):
            signal.connect(self._follow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._due.start()

    def _show_speed(self) -> None:
        solution, person = self._state.solver.solution, self._state.selected
        known = solution and person is not None and person in solution.scene.people
        speeds = solution.travel.speeds[solution.scene.people.index(person)] if solution and known else None
        top = 0 if speeds is None else max(np.ceil(np.nanmax(speeds, initial=0)), 1)
        self.speed.title = f"0–{top:.0f} m/s" if top else "Speed"
        self.speed.set_values(speeds, (0, top))

    def _follow(self) -> None:
        if not self._state.bench.playhead.playing:
            self._write_caption()
        elif not self._due.isActive():
            self._due.start()

    def _write_caption(self) -> None:
        text, room = self._of_preview() or self._of_frame(), self.caption.contentsRect().width()
        self.caption.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
        self.caption.setToolTip(plain_tip(text))

    def _of_preview(self) -> str:
        preview, trellis = self._state.preview, self._state.trellis
        if not (preview and trellis):
            return ""
        at = preview.window, preview.candidate
        pick, terms = trellis.pick(*at), trellis.windows[preview.window].terms[preview.candidate]
        parts = ", ".join(f"{name} {term:.2f}" for name, term in zip(TERMS, terms, strict=True))
        status = "Pinned" if trellis.pinned[at] else "Banned" if trellis.banned[at] else "Candidate"
        source = self._source(pick.file, pick.take_frame, ", mirrored" * pick.mirrored)
        return f"{status} {self.row.ranks[at] + 1}: cost {trellis.costs[at]:.2f} ({parts}). From {source}"

    def _of_frame(self) -> str:
        state, scene, person = self._state, self._state.solver.scene, self._state.selected
        if not scene or person is None or person not in scene.people:
            return ""
        name, source = state.people.label(person), scene.source(person, state.frame)
        if source is None:
            return f"{name} is not in the scene on this frame."
        poor = " (poor evidence)" * bool(scene.poor[scene.row(person), state.frame])
        return f"{name} on frame {state.frame}{poor} comes from {self._source(*source)}"

    def _source(self, file: str, frame: int, remark: str = "") -> str:
        library = self._state.bench.library
        description = library.take(file).description if library and file in library else ""
        return f"{PurePosixPath(file).with_suffix('')}, frame {frame}{remark}" + f": {description}" * bool(
            description
        )
