"""The query: a video with the person's pose and the match laid over it, or a take in 3D."""

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QStackedWidget

from ...core.downloads.pose_model import ModelMissing
from ...core.geometry.view import fit_to_keypoints, project
from ...core.motion.take import MAX_FPS, MIN_FPS
from ...core.people.tracks import Box
from ...core.project.marking import add_boxes
from ..panels.placeholder import Placeholder
from ..panels.skeleton.panel import SkeletonPanel
from ..widgets import column, describe_control, leave_on_enter, plain_label, push_button, row, set_role
from ..workbench import Workbench
from .aligned import Aligned
from .keypoint_file import QueryPicture
from .subject import Subject


class QueryPanel(Placeholder):
    boxing_changed = Signal()

    def __init__(self, bench: Workbench, subject: Subject) -> None:
        self.video = QueryPicture(bench.theme)
        self.figure = SkeletonPanel(bench.theme)
        self.figure.set_mode("follow")
        self._views = QStackedWidget()
        self._views.addWidget(self.video)
        self._views.addWidget(self.figure)
        self._views.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.status = plain_label(role="muted", wrap=True)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.status.setContentsMargins(8, 4, 8, 4)
        self.fetch_model = push_button(
            "Download it", lambda: bench.run("download_pose-model"), primary=True, tip="Fetch the pose model"
        )
        self.rate = QDoubleSpinBox(suffix=" fps", minimum=MIN_FPS, maximum=MAX_FPS)
        self.rate.setKeyboardTracking(False)
        self.rate.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        describe_control(self.rate, "Frame rate", "The keypoint file does not say its rate: give its video's")
        super().__init__(
            bench.theme,
            column(self._views, row(self.status, self.rate, self.fetch_model), spacing=0),
            "video-outline",
        )
        self._bench, self._subject = bench, subject
        self._hidden_layers: set[str] = set()
        self._boxed_person = 0
        self._aligned: Aligned | None = None
        self._previewed: tuple[int, int] | None = None
        self._frame = 0
        leave_on_enter(self.rate)
        self.rate.editingFinished.connect(self._change_rate)
        subject.changed.connect(lambda: self.video.frame_keypoints(subject.keypoints))
        self.video.frame_shown.connect(self._draw_overlays)
        self.video.box_drawn.connect(self._store_box)
        self.video.failed.connect(bench.warned)
        subject.replaced.connect(self._show_source)
        self._show_source()

    @property
    def boxing(self) -> bool:
        return self.video.boxing

    def set_boxing(self, boxing: bool, person: int | None = None) -> None:
        self._boxed_person = next(each for each in (person, self._subject.person, 1) if each is not None)
        if boxing:
            self._bench.playhead.pause()
        self.video.set_boxing(boxing)
        self.refresh()
        self.boxing_changed.emit()

    def shows(self, layer: str) -> bool:
        return layer not in self._hidden_layers

    def toggle_layer(self, layer: str) -> None:
        self._hidden_layers ^= {layer}
        self._draw_overlays()

    def show_frame(self, frame: int, aligned: Aligned | None, previewed: tuple[int, int] | None) -> None:
        self._frame, self._aligned, self._previewed = frame, aligned, previewed
        if self._subject.take:
            self.figure.set_frame(frame)
        else:
            self.video.show_frame(frame)
            self._draw_overlays()

    def picture(self, frame: int) -> QImage:
        if self._subject.take:
            return self.figure.picture()
        self.video.show_frame(frame, wait=True)
        return self.video.picture()

    def delete_box(self, frame: int) -> None:
        box, source = self._box_on(frame), self._subject.source
        if box and source:
            self._bench.edit("Delete box", lambda: self._bench.project.search.remove_box(source, box))

    def refresh(self) -> None:
        source, status = self._subject.source, self._subject.status()
        if source is None:
            if self._bench.jobs.is_running("video"):
                self.show_hint("Opening the video…")
            else:
                offer = "Open a video…", lambda: self._bench.run("open_video")
                self.show_hint("Drop a video here, or a take or a keypoint file to search with.", offer)
            return
        self.show_content()
        self.status.setText(
            "Drag a box round the person. Esc cancels." if self.boxing else status or source.name
        )
        set_role(self.status, "warning" if status and not (self._subject.busy or self.boxing) else "muted")
        self.fetch_model.setVisible(isinstance(self._subject.problem, ModelMissing))
        self.rate.setVisible(self._subject.file is not None and self._subject.file.rate_is_assumed)

    def _show_source(self) -> None:
        take = self._subject.take
        self.video.set_boxing(False)
        self.video.set_video(self._subject.footage)
        self.rate.setValue(self._subject.fps)
        self._frame = 0
        self.figure.set_motion(take.body if take else None, self._subject.fps)
        self._views.setCurrentWidget(self.figure if take else self.video)
        self._draw_overlays()

    def _change_rate(self) -> None:
        if (file := self._subject.file) and self.rate.value() != round(file.fps, 2):
            self._subject.use_file(file.path, fps=self.rate.value())

    def _box_on(self, frame: int | None) -> Box | None:
        here = [box for box in self._subject.boxes if box.frame == frame]
        return next((box for box in here if self._subject.person in (box.person, None)), None)

    def _draw_overlays(self) -> None:
        frame = self.video.shown_frame if self.video.video else self._frame
        keypoints, aligned = self._subject.keypoints, self._aligned
        pose = None if frame is None or keypoints is None else keypoints[frame]
        laid_over = None
        if frame is not None and pose is not None and aligned and aligned.covers(frame):
            previewing = self._previewed is not None and self._previewed[0] == frame
            take_frame = self._previewed[1] if self._previewed and previewing else aligned.take_frame(frame)
            laid_over = fit_to_keypoints(project(aligned.pose(take_frame), aligned.match.view), pose)
        self.video.set_pose("pose", pose if self.shows("pose") else None)
        self.video.set_pose("match", laid_over if self.shows("match") else None, "match")
        box = self._box_on(frame)
        self.video.set_box(QRectF(box.x, box.y, box.width, box.height) if box else None)

    def _store_box(self, drawn: QRectF) -> None:
        video, frame, person = self._subject.video, self.video.shown_frame, self._boxed_person
        self.set_boxing(False)
        if video and frame is not None:
            box = Box(frame, person, drawn.x(), drawn.y(), drawn.width(), drawn.height())
            self._subject.choose_person(person)
            self._bench.edit("Mark the person", lambda: add_boxes(self._bench.project, video, [box]))
