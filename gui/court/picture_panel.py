"""The video with everything on it, between the guide and the read-out."""

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...core.arrays import Floats
from ...core.court.viewpoint import viewpoint_at
from ...core.progress import Progress
from ..latest import Latest
from ..panels.sketch import INK, Layer, Sketch
from ..panels.video.panel import VideoPanel
from ..widgets import column, describe_control, plain_label, row
from .editor import Editor
from .guide import Guide
from .loupe import draw_loupe
from .overlay import Overlay
from .players import Players
from .pointer import Pointer
from .state import CourtState

_LOUPE_POWER = 6


class PicturePanel(QWidget):
    spot_hovered = Signal(object)
    """A court position, or None."""

    def __init__(self, state: CourtState, editor: Editor, players: Players) -> None:
        super().__init__()
        self._state, self._editor = state, editor
        self.video = VideoPanel(state.bench.theme)
        self.guide = Guide(state, editor, players)
        self.overlay = Overlay(state, editor, players)
        self.pointer = Pointer(self.video, state, editor)
        self.readout, self.paint_share = plain_label(role="muted"), plain_label(role="muted")
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.paint_share.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        describe_control(
            self.paint_share,
            "Share on paint",
            "How much of the drawn court lies on painted lines. It does not depend on the clicks. "
            "Players and crowds hide some paint, so a good fit is seldom near 100%.",
        )
        footer = row(self.readout, self.paint_share)
        footer.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        footer.setContentsMargins(10, 2, 8, 2)
        column(self.guide, self.video, footer, spacing=0, into=self)
        self.uses_loupe = True
        self._nudged = False
        self._checked: object = None
        self._checker = Latest(state.bench.jobs, "court check")
        self._layer = Layer(self.video.view_box, self._draw)

        # The court belongs to the frame that is on screen, which may lag behind the playhead.
        self.video.frame_shown.connect(state.show_frame)
        self.pointer.moved.connect(self._follow_pointer)
        for signal in (
            state.changed,
            editor.changed,
            players.changed,
            state.bench.playhead.transport_changed,
        ):
            signal.connect(self.redraw)

    def nudge(self, right: float, down: float) -> None:
        self._nudged = True
        self._editor.nudge(right, down)

    def loupe_pixel(self) -> Floats | None:
        """What the loupe shows. It stays away while there is nothing to aim at."""
        state, editor, pointer = self._state, self._editor, self.pointer
        if not self.uses_loupe or state.bench.playhead.playing or self.video.boxing:
            return None
        if self._nudged and editor.selected is not None:
            return state.clicks[editor.selected].pixel
        if pointer.handle and pointer.pixel is not None:
            return pointer.handle.pixel if pointer.dragged_to is None else pointer.dragged_to
        return pointer.pixel if editor.armed or not state.calibration else None

    def redraw(self) -> None:
        """Out of sight, checking the paint would only take the decoder from another workspace's playback."""
        if self.isVisible():
            self._layer.update()
            self._read_out()
            self._check_paint()

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def _follow_pointer(self) -> None:
        self._nudged = False
        self.redraw()

    def _draw(self, sketch: Sketch) -> None:
        video, handle = self._state.video, self.pointer.handle
        if not video:
            return
        self.overlay.draw(sketch)
        if handle and isinstance(handle.target, str) and self.pointer.dragged_to is None:
            sketch.tag(sketch.at(handle.pixel) + QPointF(0, 22), handle.target, "white", INK)
        if (pixel := self.loupe_pixel()) is not None:
            power = max(_LOUPE_POWER / self.pointer.pixels_per_point, 2)
            inside = self.overlay.draw_court if self.overlay.shows_court else lambda sketch: None
            draw_loupe(sketch, self.video.image(), pixel, power, inside)

    def _read_out(self) -> None:
        pixel, calibration = self.pointer.pixel, self._state.calibration
        parts, spot = [], None
        if pixel is not None:
            parts.append("Pixel {:.1f}, {:.1f}".format(*pixel))
        if pixel is not None and calibration and np.isfinite(position := calibration.to_court(pixel)).all():
            spot = position
            parts.append("Court X {:.2f} m, Y {:.2f} m".format(*position))
            parts.append(
                "Seen from elevation {:.1f}°, azimuth {:.1f}°".format(*viewpoint_at(calibration, position))
            )
        self.readout.setText("     ".join(parts))
        self.spot_hovered.emit(spot)

    def _check_paint(self) -> None:
        state, video = self._state, self._state.video
        calibration, court, frame = state.calibration, state.court, state.frame
        wanted = None if state.bench.playhead.playing or not calibration else (calibration, frame)
        if wanted == self._checked:
            return
        self._checked = wanted
        if not (wanted and calibration and video):
            self._checker.drop()
            self.paint_share.clear()
            return

        def work(progress: Progress) -> float:
            from ...core.court.snapping import share_on_paint

            return share_on_paint(video.frame(frame), calibration, court)

        self._checker.request(
            work, lambda share: self.paint_share.setText(f"{share:.0%} of the lines lie on paint")
        )
