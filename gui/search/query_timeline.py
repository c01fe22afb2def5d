"""The Search workspace's timeline: the query's pictures, and where the person was found."""

import numpy as np

from ..panels.timeline.curve import CurveRow
from ..panels.timeline.filmstrip import FilmstripRow
from ..panels.timeline.poses import PoseRow
from ..panels.timeline.row import Row
from ..panels.timeline.timeline import Timeline
from ..workbench import Workbench
from .finder import Finder
from .subject import Subject


class QueryTimeline(Timeline):
    def __init__(self, bench: Workbench, subject: Subject, finder: Finder) -> None:
        super().__init__(bench.playhead, bench.theme, title_width=64)
        self._bench, self._subject, self._finder = bench, subject, finder
        self._strip: Row | None = None
        self.confidence = CurveRow("Person", gap_text="not seen")
        self.add_row(self.confidence)
        subject.replaced.connect(self._show_source)
        for signal in (subject.changed, finder.detail_changed, bench.edited):
            signal.connect(self._show_person)
        self._show_source()

    def _show_source(self) -> None:
        if self._strip:
            self.remove_row(self._strip)
            self._strip = None
        if self._subject.take:
            self._strip = PoseRow(self._bench.theme)
            self._strip.set_body(self._subject.take.body)
        elif self._subject.footage or not self._subject.file:
            self._strip = FilmstripRow()
            self._strip.set_video(self._subject.footage)
        self.confidence.title = "Pins" if self._subject.take else "Person"
        if self._strip:
            self.add_row(self._strip, before=self.confidence)

    def _show_person(self) -> None:
        subject = self._subject
        confidence = None
        if subject.keypoints is not None and not subject.take:
            sureness = subject.keypoints[..., 2]
            confidence = np.where(
                np.isnan(sureness).all(axis=1), np.nan, np.nan_to_num(sureness).mean(axis=1)
            )
        self.confidence.set_values(confidence, (0, 1))
        boxed = [box.frame for box in subject.boxes if box.person == subject.person]
        self.confidence.set_ticks([*boxed, *(pin[0] for pin in self._finder.pins())])
