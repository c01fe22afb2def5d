"""What is being labelled: the 3D figure, a video, or a take with its video beside it."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QSplitter, QWidget

from ...core.arrays import Floats, Ints
from ...core.errors import Cancelled
from ...core.geometry.timing import MATCH_FPS
from ...core.labels.clock import Clock
from ...core.video.reader import IMAGE_SUFFIXES, VIDEO_SUFFIXES, Video, open_video
from .. import dialogs
from ..faults import failure_text
from ..panels.placeholder import Placeholder
from ..panels.skeleton.panel import SkeletonPanel
from ..panels.video.panel import VideoPanel
from ..widgets import column, icon_button, plain_label, row
from .controls import set_up_spinner
from .desk import Desk

_JOB = "label video"
_LONGEST_OFFSET_S = 24 * 3600


class Stage(QSplitter):
    video_changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__(childrenCollapsible=False)
        self._desk, self._bench = desk, desk.bench
        theme = self._bench.theme
        self.body: Floats | None = None
        """The current take at 24 fps; `rows` gives the take's frame for each of its samples."""
        self.rows: Ints = np.zeros(1, int)
        self.video: Video | None = None
        self._video_path: Path | None = None
        self._offset_s = 0.0

        self.skeleton = SkeletonPanel(theme)
        self.skeleton.set_mode("follow")
        # A click on the figure leaves a text field, so that the keys label again.
        self.skeleton.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.figure_placeholder = Placeholder(theme, self.skeleton, "human")
        self.video_panel = VideoPanel(theme)
        self.video_panel.failed.connect(self._bench.warned)
        self.video_placeholder = Placeholder(theme, self.video_panel, "filmstrip")
        self.offset = QDoubleSpinBox(
            decimals=3, suffix=" s", minimum=-_LONGEST_OFFSET_S, maximum=_LONGEST_OFFSET_S
        )
        set_up_spinner(self.offset, "Video offset", "How far into the video the take's first frame is seen")
        self.offset.valueChanged.connect(
            lambda seconds: self._attach("Shift the video", self._video_path, seconds)
        )
        detach = icon_button(theme.icon("link-variant-off"), "Detach the video", self.detach_video)
        self._attachment_bar = row(
            None, plain_label("The take starts at", "muted"), self.offset, detach, margin=2
        )
        self._video_side: QWidget = column(self.video_placeholder, self._attachment_bar, spacing=0)
        self.addWidget(self.figure_placeholder)
        self.addWidget(self._video_side)
        self.setSizes([1000, 1000])
        desk.touched.connect(lambda entry: self._show_video())
        desk.reloaded.connect(self._show_video)
        desk.changed.connect(self._expect_nudges)

    @property
    def has_attachment(self) -> bool:
        entry = self._desk.entry
        return entry is not None and not entry.is_video and self._video_path is not None

    def show_entry(self) -> None:
        entry, library = self._desk.entry, self._bench.library
        self.body = None
        if entry and entry.take and library:
            self.body, self.rows = np.asarray(library.body(entry.take)), entry.take.sample_frames()
            self.figure_placeholder.show_content()
        elif self._bench.jobs.is_running("library"):
            self.figure_placeholder.show_hint("Reading the takes…")
        elif entry:
            self.figure_placeholder.show_hint(
                "This take is not at hand. Its labels can still be edited and exported."
            )
        else:
            self.figure_placeholder.show_hint("Choose a take in the list to label it.")
        self.skeleton.set_motion(self.body, MATCH_FPS)
        self.figure_placeholder.setVisible(not (entry and entry.is_video and entry.place))
        self._show_video()

    def show_frame(self, frame: int) -> None:
        entry = self._desk.entry
        if self.body is not None:
            self.skeleton.set_frame(self.sample_at(frame))
        if self.video and entry:
            if not entry.is_video:
                frame = _clock_of(self.video).frame(max(self._offset_s + frame / entry.fps, 0.0))
            self.video_panel.show_frame(min(frame, self.video.frame_count - 1))

    def sample_at(self, frame: float) -> float:
        return float(np.interp(frame, self.rows, np.arange(len(self.rows))))

    def ask_video(self) -> None:
        kinds = {"Videos": sorted(VIDEO_SUFFIXES | IMAGE_SUFFIXES)}
        entry = self._desk.entry

        def attach(video: Video) -> None:
            video.close()
            self._desk.go(entry)
            self._attach("Attach a video", video.path, 0.0)

        if path := dialogs.ask_file(self, "Attach a video to this take", kinds):
            self._bench.jobs.start(
                "attach video", f"Opening {path.name}", lambda progress: open_video(path, progress), attach
            )

    def detach_video(self) -> None:
        self._attach("Detach the video", None, 0.0)

    def release(self) -> None:
        self._bench.jobs.drop(_JOB)
        self.video_panel.set_video(None)
        video, self.video = self.video, None
        self.video_changed.emit()
        if video:
            video.close()

    def _expect_nudges(self) -> None:
        """A nudge shows the pose at the moved edge. The edges stay listed: one has just moved there."""
        item = None if self._bench.playhead.playing else self._desk.selection
        edges = (item.span[0], item.span[1] - 1) if item else ()
        self.skeleton.expect([self.sample_at(edge + step) for step in (-1, 1, 0) for edge in edges])

    def _attach(self, title: str, path: Path | None, offset_s: float) -> None:
        recordings = self._desk.store.recordings
        self._desk.edit(title, lambda recording: recordings.attach(recording, path, offset_s))

    def _show_video(self) -> None:
        entry = self._desk.entry
        if entry and entry.is_video:
            path, offset_s = entry.place, 0.0
        else:
            path, offset_s = self._desk.store.recordings.attachment(self._desk.recording) or (None, 0.0)
        self._video_side.setVisible(path is not None)
        self._attachment_bar.setVisible(entry is not None and not entry.is_video)
        if offset_s != self._offset_s:
            self._offset_s = offset_s
            self.offset.blockSignals(True)
            self.offset.setValue(offset_s)
            self.offset.blockSignals(False)
            self.show_frame(self._bench.playhead.frame)
        if path != self._video_path:
            self._video_path = path
            self.release()
            if path:
                self._open(path)
        elif self.video and entry and entry.is_video and entry.clock is None:
            self._arrive(self.video)

    def _open(self, path: Path) -> None:
        if self._bench.project.media.find(path, "video") is None or not path.exists():
            self.video_placeholder.show_hint(
                f"{path.name} is missing. Its labels can still be edited and exported."
            )
            return
        self.video_placeholder.show_hint(f"Opening {path.name}…")
        self._bench.jobs.start(
            _JOB,
            f"Opening {path.name}",
            lambda progress: open_video(path, progress),
            self._arrive,
            lambda error: self.video_placeholder.show_hint(
                "Cancelled." if isinstance(error, Cancelled) else failure_text(error)
            ),
        )

    def _arrive(self, video: Video) -> None:
        entry, self.video = self._desk.entry, video
        if entry and entry.is_video:
            entry.clock = _clock_of(video)
        self.video_panel.set_video(video)
        self.video_placeholder.show_content()
        self.offset.setSingleStep(1 / video.fps)
        self.video_changed.emit()
        self.show_frame(self._bench.playhead.frame)


def _clock_of(video: Video) -> Clock:
    return Clock(video.fps, video.frame_count, 0, times=video.times)
