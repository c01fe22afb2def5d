"""Turning what the user picks on the diagram and in the picture into clicks."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from ...core.arrays import Floats
from ...core.court.clicks import Click
from ...core.court.symmetry import reflected
from ...core.progress import Progress
from .state import CourtState


class Feature(NamedTuple):
    """A landmark or a line of the diagram."""

    landmark: str | None = None
    line: str | None = None

    @property
    def name(self) -> str:
        return self.landmark or self.line or ""


@dataclass(frozen=True, eq=False)
class Pending:
    """A spot in the picture that waits for its name."""

    pixel: Floats
    reach_px: float
    renames: int | None = None


class Editor(QObject):
    """Either half of a click may come first: the feature is `armed`, or the pixel is `pending`."""

    changed = Signal()

    def __init__(self, state: CourtState) -> None:
        super().__init__(state)
        self._state = state
        self.armed: Feature | None = None
        self.pending: Pending | None = None
        self.selected: int | None = None
        self.snaps = bool(state.bench.project.state.get("court snaps clicks", True))
        state.clicks_changed.connect(self._forget)

    def pick_feature(self, feature: Feature) -> None:
        if self.pending:
            self.place(feature, self.pending.pixel, self.pending.reach_px, self.pending.renames)
        else:
            self.armed = None if feature == self.armed else feature
            self.select(self._index_of(feature))

    def pick_pixel(self, pixel: Floats, reach_px: float) -> None:
        """`reach_px` is how far the click may snap."""
        if self.armed:
            self.place(self.armed, pixel, reach_px)
        else:
            self.pending = Pending(pixel, reach_px)
            self.select(None)

    def place(self, feature: Feature, pixel: Floats, reach_px: float, replacing: int | None = None) -> None:
        """A landmark that is already clicked on this frame moves. A line stays armed for more clicks."""
        clicks = list(self._state.frames.get(self._state.frame, ()))
        replaced = {self._index_of(feature), replacing} - {None}
        index = min((each for each in replaced if each is not None), default=len(clicks))
        clicks = [click for each, click in enumerate(clicks) if each not in replaced]
        clicks.insert(index, self._snapped(self.click_on(feature, pixel), reach_px))
        if feature.landmark:
            self.armed = None
        self._store(f"Click {feature.name}", clicks, index)

    def click_on(self, feature: Feature, pixel: Floats) -> Click:
        return Click(self._state.frame, 0, 0, landmark=feature.landmark, line=feature.line).moved_to(pixel)

    def move(self, index: int, pixel: Floats, reach_px: float) -> None:
        clicks = list(self._state.clicks)
        clicks[index] = self._snapped(clicks[index].moved_to(pixel), reach_px)
        self._store("Move click", clicks, index)

    def nudge(self, right: float, down: float) -> None:
        if self.selected is not None:
            self.move(self.selected, self._state.clicks[self.selected].pixel + np.array([right, down]), 0)

    def select(self, index: int | None) -> None:
        self.selected = index
        self.changed.emit()

    def select_next(self, step: int) -> None:
        first = -1 if step > 0 else 0
        self.select(((first if self.selected is None else self.selected) + step) % len(self._state.clicks))

    def rename(self) -> None:
        if self.selected is not None:
            self.armed, self.pending = (
                None,
                Pending(self._state.clicks[self.selected].pixel, 0, self.selected),
            )
            self.changed.emit()

    def remove(self) -> None:
        rest = [click for index, click in enumerate(self._state.clicks) if index != self.selected]
        self._store("Remove click", rest, None)

    def clear_frame(self) -> None:
        self._store("Remove the frame's clicks", [], None)

    def apply_remedy(self) -> None:
        review = self._state.review
        if review and review.problem and review.problem.remedy:
            self._store(review.problem.remedy, list(review.problem.corrected), None)

    def swap_ends(self) -> None:
        """Name every click as from the opposite side, which no check can tell from the right one."""
        state = self._state
        once = reflected(state.all_clicks, state.court, 0)
        if turned := once and reflected(once, state.court, 1):
            state.store_all("Turn the court round", turned, state.court)
        else:
            state.bench.warn("This court is not the same from both sides, so its clicks cannot be turned.")

    def snap_court(self) -> None:
        state, video = self._state, self._state.video
        clicks, court, frame = state.clicks, state.court, state.frame
        assert video is not None

        def work(progress: Progress) -> list[Click]:
            from ...core.court.snapping import snap_clicks

            return snap_clicks(video.frame(frame), clicks, court)

        def done(snapped: list[Click]) -> None:
            if (state.video, state.clicks, state.court) == (video, clicks, court):
                self._store("Snap to the paint", snapped, self.selected)
                moved = max(np.linalg.norm(a.pixel - b.pixel) for a, b in zip(clicks, snapped, strict=True))
                state.bench.notify(f"The clicks moved onto the paint, by up to {moved:.1f} px.")

        state.bench.jobs.start("court snap", "", work, done)

    def set_snaps(self, snaps: bool) -> None:
        self.snaps = snaps
        self._state.bench.remember("court snaps clicks", snaps)

    def escape(self) -> bool:
        had = (self.armed, self.pending, self.selected) != (None, None, None)
        self.armed = self.pending = None
        self.select(None)
        return had

    def clicked_landmarks(self) -> dict[str, int]:
        """The index of the click on each landmark that has one on this frame."""
        court = self._state.court
        names = [
            c.landmark or (c.position and court.landmark_at(np.array(c.position))) for c in self._state.clicks
        ]
        return {name: index for index, name in enumerate(names) if name}

    def predictions(self) -> dict[str, Floats]:
        """Where the calibration puts each landmark that is in the picture and not yet clicked."""
        calibration, video = self._state.calibration, self._state.video
        landmarks, clicked = self._state.court.landmarks, self.clicked_landmarks()
        if not calibration or not video or not landmarks:
            return {}
        pixels = calibration.to_pixels(np.array(list(landmarks.values())))
        inside = np.abs(pixels / video.size - 0.5).max(axis=1) < 0.5
        return {
            name: pixel
            for name, pixel, seen in zip(landmarks, pixels, inside, strict=True)
            if seen and name not in clicked
        }

    def _index_of(self, feature: Feature) -> int | None:
        stored = len(self._state.frames.get(self._state.frame, ()))
        index = self.clicked_landmarks().get(feature.landmark or "")
        return index if index is not None and index < stored else None

    def _snapped(self, click: Click, reach_px: float) -> Click:
        from ...core.court.click_snapping import snap_click

        video = self._state.video
        if not (self.snaps and reach_px and video):
            return click
        return snap_click(video.frame(click.frame), click, self._state.court, reach_px)

    def _store(self, title: str, clicks: list[Click], selected: int | None) -> None:
        self._state.store(title, clicks)
        self.pending = None
        self.select(selected if self._state.clicks == clicks else None)

    def _forget(self) -> None:
        court = self._state.court
        if self.armed and self.armed.landmark not in court.landmarks and self.armed.line not in court.lines:
            self.armed = None
        self.pending = self.selected = None
