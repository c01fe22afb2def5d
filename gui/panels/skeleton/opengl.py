"""Starts OpenGL in the background, once, and gives it up quietly wherever it fails."""

import atexit
import functools
import logging
import os
import subprocess
import sys
import threading
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtGui import QGuiApplication, QImage, QOffscreenSurface

from ....core.arrays import Ints
from ....core.diagnosis.graphics import OPENGL_TRIAL
from ....core.geometry.figure import Figure
from ....core.geometry.lens import Lens
from ...turns import in_own_turn

if TYPE_CHECKING:
    from .shading import Shader

_TRIAL_SECONDS = 20
_log = logging.getLogger(__name__)


class OpenGL(QObject):
    """Until `settled`, and for good if `available` is then false, `render` gives None."""

    settled = Signal()
    _passed = Signal()
    _started = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.is_settled = False
        self._shader: Shader | None = None
        self._passed.connect(self._ask_for_surface)
        self._started.connect(self._settle)
        atexit.register(self._close)
        command = [sys.executable, "-P", "-c", OPENGL_TRIAL, "-platform", QGuiApplication.platformName()]
        threading.Thread(target=self._try, args=[command], name="OpenGL trial").start()

    @property
    def available(self) -> bool:
        return self._shader is not None

    def render(
        self, figure: Figure, lens: Lens, area: QRect, pixel_ratio: float, colours: Ints
    ) -> QImage | None:
        if self._shader is None:
            return None
        try:
            image = self._shader.render(figure, lens, area, pixel_ratio, colours)
        except Exception:  # Drivers fail in many ways, and QPainter can always take over.
            _log.info("OpenGL failed, so QPainter draws the figure", exc_info=True)
            self._close()
            return None
        return image

    def _try(self, command: list[str]) -> None:
        try:
            subprocess.run(command, capture_output=True, timeout=_TRIAL_SECONDS, check=True)
        except (OSError, subprocess.SubprocessError):
            _log.info("OpenGL is missing, so QPainter draws the figure", exc_info=True)
            self._started.emit(None)
        else:
            self._passed.emit()

    def _ask_for_surface(self) -> None:
        in_own_turn(self, self._make_surface)

    def _make_surface(self) -> None:
        """The one step that Qt allows on the window's thread only."""
        surface = QOffscreenSurface(parent=self)
        surface.create()
        threading.Thread(target=self._start, args=[surface], name="OpenGL start").start()

    def _start(self, surface: QOffscreenSurface) -> None:
        try:
            from .shading import Shader

            self._started.emit(Shader(surface))
        except Exception:
            _log.info("OpenGL did not start, so QPainter draws the figure", exc_info=True)
            self._started.emit(None)

    def _settle(self, shader: "Shader | None") -> None:
        self._shader, self.is_settled = shader, True
        self.settled.emit()

    def _close(self) -> None:
        if self._shader is not None:
            self._shader.close()
            self._shader = None


def opengl() -> OpenGL | None:
    """The one that all panels share, started by the first call. None if MOTRELLIS_NO_OPENGL is set."""
    return None if os.environ.get("MOTRELLIS_NO_OPENGL", "0") not in ("", "0") else _shared()


@functools.cache
def _shared() -> OpenGL:
    return OpenGL()
