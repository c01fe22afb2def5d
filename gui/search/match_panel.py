"""The selected match in 3D."""

from PySide6.QtWidgets import QSizePolicy

from ...core.geometry.timing import MATCH_FPS
from ..panels.placeholder import Placeholder
from ..panels.skeleton.panel import SkeletonPanel
from ..theme import Theme
from ..widgets import column, plain_label
from .aligned import Aligned


class MatchPanel(Placeholder):
    def __init__(self, theme: Theme) -> None:
        self.figure = SkeletonPanel(theme)
        self.figure.set_mode("camera")
        self.figure.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.caption = plain_label(role="muted")
        self.caption.setContentsMargins(8, 4, 8, 4)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        super().__init__(theme, column(self.figure, self.caption, spacing=0), "cube-outline")
        self._aligned: Aligned | None = None
        self.show_match(None)

    def show_match(self, aligned: Aligned | None) -> None:
        self._aligned = aligned
        self.figure.set_motion(aligned.body if aligned else None, MATCH_FPS)
        self.figure.set_camera_view(aligned.match.view if aligned else None)
        if aligned:
            self.show_content()
        else:
            self.show_hint("After a search, the matching motion plays here in step with the query.")

    def show_frame(self, take_frame: float, remark: str) -> None:
        if self._aligned:
            self.figure.set_frame(self._aligned.sample(take_frame))
            self.caption.setText(f"{self._aligned.match.take}, frame {take_frame:.0f}{remark}")
