"""Keeps a long day's memory level: collects garbage where that is safe, and hands freed pages back."""

import ctypes
import gc
import platform
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from .turns import in_own_turn

_COLLECT_MS = 150
_TICKS_BETWEEN_FULL = 60
_MOST_OBJECTS = 30_000


class Collector(QObject):
    """Python may collect on any thread, and destroying a widget on a worker's thread crashes Qt."""

    def __init__(self, application: QGuiApplication) -> None:
        super().__init__(application)
        self._ticks = 0
        self._trimmer = ThreadPoolExecutor(1, "Trimming memory")
        gc.disable()
        self._timer = QTimer(self, interval=_COLLECT_MS)
        self._timer.timeout.connect(lambda: in_own_turn(self, self._tick))
        self._timer.start()
        application.applicationStateChanged.connect(self._sweep_if_unwatched)

    def collect(self) -> Future[None]:
        gc.collect()
        return self._trimmer.submit(_hand_pages_back)

    def stop(self) -> None:
        self._timer.stop()
        self._trimmer.shutdown()
        gc.unfreeze()

    def _tick(self) -> None:
        self._ticks += 1
        if gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(1)
        if self._ticks >= _TICKS_BETWEEN_FULL and self._timer.isActive():
            self._ticks = 0
            if len(gc.get_objects()) > _MOST_OBJECTS:
                # So many come from importing or compiling. They live for good, and are slow to go through.
                gc.freeze()
            self.collect()

    def _sweep_if_unwatched(self, state: Qt.ApplicationState) -> None:
        """A project that has since closed may have been frozen with a library. Looking for it takes long."""
        if state != Qt.ApplicationState.ApplicationActive and self._timer.isActive():
            gc.unfreeze()
            self.collect()
            gc.freeze()


def _hand_pages_back() -> None:
    """Otherwise glibc keeps the most that each worker's thread ever used."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
