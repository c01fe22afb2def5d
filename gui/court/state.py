"""The video's court and clicks as the project holds them, and what they give on the frame in view."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ...core.court.camera import FrameCalibration
from ...core.court.clicks import Click, by_frame
from ...core.court.template import Court, load_court
from ...core.progress import Progress
from ...core.project.scene_inputs import can_follow
from ...core.video.reader import Video
from ..latest import Latest
from ..workbench import Workbench
from .following import Following

if TYPE_CHECKING:
    from ...core.court.review import Review


class CourtState(QObject):
    changed = Signal()
    """Anything that is drawn may have changed."""
    clicks_changed = Signal()
    """Other clicks are in view, so an index into them means nothing any more."""

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self.bench = bench
        self.video: Video | None = None
        """It stays while another workspace shows another, so that running work can finish."""
        self.court = self._unchosen = load_court("nba")
        self.frames: dict[int, list[Click]] = {}
        self.frame = 0
        self.following = Following(bench, self, "court")
        self.following.changed.connect(self.changed)
        self._draft: list[Click] | None = None
        self._fit: FrameCalibration | None = None
        self._reviews: dict[tuple[Click, ...], Review] = {}
        self._fitter = Latest(bench.jobs, "court fit")

    @property
    def clicks(self) -> list[Click]:
        """Those of the frame in view, with one that is being dragged where it is now."""
        return self.frames.get(self.frame, []) if self._draft is None else self._draft

    @property
    def dragging(self) -> bool:
        return self._draft is not None

    @property
    def all_clicks(self) -> list[Click]:
        return [click for own in self.frames.values() for click in own]

    @property
    def review(self) -> "Review | None":
        """None until it is ready, and on a frame with no clicks."""
        return self._reviews.get(tuple(self.frames.get(self.frame, ())))

    @property
    def calibration(self) -> FrameCalibration | None:
        """The propagated calibration, or this frame's own while that one lags behind the clicks."""
        followed = self.following.at(self.frame)
        if followed and self.following.current and not self.dragging:
            return followed
        return self._fit or followed

    def open_video(self, video: Video | None) -> None:
        """Clicks that were left in the project are followed at once, which the cache makes quick."""
        self.video, self.frames, self.frame, self._fit = video, {}, 0, None
        # A video with no court of its own starts with the last one's.
        self._unchosen = self.court
        self._reviews.clear()
        self.reload()
        if can_follow(self.all_clicks):
            self.following.start()

    def reload(self) -> None:
        video, store = self.video, self.bench.project.court
        court = (video and store.template(video.path)) or self._unchosen
        if court != self.court:
            self.court, self._fit = court, None
            self._reviews.clear()
        self.frames = by_frame(store.clicks(video.path)) if video else {}
        self.following.aim(video.path if video else None, self.court, self.all_clicks)
        if video and video.frame_count == 1 and not self.following.on:
            self.following.start()
        self._show_stored()

    def show_in_scene(self) -> None:
        self.bench.remember("video of Scene", self.bench.project.state["video"])
        self.bench.workspace_wanted.emit("Scene")

    def show_frame(self, frame: int) -> None:
        if frame != self.frame:
            self.frame, self._fit = frame, None
            self._show_stored()

    def preview(self, clicks: list[Click] | None) -> None:
        """Draw with these clicks, which are not stored. None goes back to the stored ones."""
        self._draft = clicks
        self._refit()
        self.changed.emit()

    def store(self, title: str, clicks: Sequence[Click]) -> None:
        """Replace the clicks of the frame in view, as one undo step."""
        frames = self.frames | {self.frame: list(clicks)}
        self.store_all(title, [click for own in frames.values() for click in own], self.court)

    def store_all(self, title: str, clicks: Sequence[Click], court: Court) -> None:
        video, store = self.video, self.bench.project.court

        def write() -> None:
            assert video is not None
            if store.template(video.path) != court:
                store.set_template(video.path, court)
            if by_frame(clicks) != self.frames:
                store.set_clicks(video.path, clicks)

        self.bench.edit(title, write)
        if self._draft is not None:
            self.preview(None)

    def choose_court(self, court: Court) -> None:
        """Clicks stay if the new court has what they name."""
        clicks = self.all_clicks
        kept = [c for c in clicks if c.position or c.landmark in court.landmarks or c.line in court.lines]
        self.store_all("Choose court", kept, court)
        if len(kept) < len(clicks):
            lost = len(clicks) - len(kept)
            self.bench.warn(f"{lost} of the clicks named nothing on this court. Undo brings them back.")

    def _show_stored(self) -> None:
        self._draft = None
        self._refit()
        self.clicks_changed.emit()
        self.changed.emit()

    def _refit(self) -> None:
        video, clicks, court, guess = self.video, tuple(self.clicks), self.court, self._fit
        if not video or not clicks or clicks in self._reviews:
            self._fitter.drop()
            self._fit = self._reviews[clicks].calibration if clicks in self._reviews else None
            return

        def fit(progress: Progress) -> FrameCalibration | None:
            from ...core.court.fitting import UnusableClicks, fit_clicks

            try:
                return fit_clicks(clicks, court, video.size, guess)
            except UnusableClicks:
                return None

        def review(progress: Progress) -> "Review":
            from ...core.court.review import review_clicks

            return review_clicks(clicks, court, video.size, progress)

        def take_fit(calibration: FrameCalibration | None) -> None:
            if clicks[0].frame == self.frame and court == self.court and video is self.video:
                self._fit = calibration
                self.changed.emit()

        def take_review(found: "Review") -> None:
            if court == self.court and video is self.video:
                self._reviews[clicks] = found
            take_fit(found.calibration)

        if self._draft is None:
            self._fitter.request(review, take_review)
        else:
            self._fitter.request(fit, take_fit)
