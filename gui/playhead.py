"""The one position in time that every panel follows."""

import time

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..core.arrays import Floats

SPEEDS = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0)
_TICK_MS = 8

Range = tuple[int, int]


class Playhead(QObject):
    """Plays by the clock, so a slow panel skips frames and does not slow the motion down."""

    moved = Signal(int)
    loaded = Signal()
    """The length, the rate or the marks were replaced by those of other material."""
    transport_changed = Signal()
    """`playing`, `speed` or `looping` changed."""
    marks_changed = Signal()
    """Also while a mark is being dragged."""
    marks_committed = Signal()
    """The user has finished changing the marks: the moment to store them."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.frame = 0
        self.length = 0
        self.fps = 24.0
        self.speed = 1.0
        self.looping = True
        self.marks: Range | None = None
        self._times: Floats = np.zeros(1)
        self._position_s = 0.0
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def load(
        self, length: int, fps: float, frame: int = 0, marks: Range | None = None, times: Floats | None = None
    ) -> None:
        """Follow other material. `times` gives each frame's seconds where the rate varies."""
        self.length, self.fps = length, fps
        starts = np.arange(length) / fps if times is None else times - times[0]
        self._times = np.append(starts, starts[-1] + 1 / fps if length else 0.0)
        self.marks = self._within(marks)
        self.frame = self._clamped(frame)
        self._position_s = self.seconds
        if not length:
            self.pause()
        self.loaded.emit()
        self.moved.emit(self.frame)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def seconds(self) -> float:
        return float(self._times[self.frame])

    def seek(self, frame: int) -> None:
        frame = self._clamped(frame)
        self._position_s = float(self._times[frame])
        self._show(frame)

    def step(self, frames: int) -> None:
        self.pause()
        self.seek(self.frame + frames)

    def play(self) -> None:
        if self.playing or self.length < 2:
            return
        start, stop = self.played_range()
        if not start <= self.frame < stop - 1:
            self.seek(start)
        self._last_tick = time.perf_counter()
        self._timer.start()
        self.transport_changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.transport_changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.transport_changed.emit()

    def change_speed(self, steps: int) -> None:
        nearest = int(np.abs(np.subtract(SPEEDS, self.speed)).argmin())
        self.set_speed(SPEEDS[min(max(nearest + steps, 0), len(SPEEDS) - 1)])

    def set_looping(self, looping: bool) -> None:
        """Looping repeats the marked range, or everything where there is none."""
        self.looping = looping
        self.transport_changed.emit()

    def set_marks(self, marks: Range | None, commit: bool = True) -> None:
        """`marks` is half-open. Pass `commit=False` during a drag, or when showing stored marks."""
        marks = self._within(marks)
        if marks != self.marks:
            self.marks = marks
            self.marks_changed.emit()
        if commit:
            self.marks_committed.emit()

    def mark_in(self) -> None:
        stop = self.marks[1] if self.marks and self.marks[1] > self.frame else self.length
        self.set_marks((self.frame, stop))

    def mark_out(self) -> None:
        start = self.marks[0] if self.marks and self.marks[0] <= self.frame else 0
        self.set_marks((start, self.frame + 1))

    def _clamped(self, frame: int) -> int:
        return max(0, min(int(frame), self.length - 1))

    def _within(self, marks: Range | None) -> Range | None:
        if marks is None:
            return None
        start, stop = max(0, int(marks[0])), min(self.length, int(marks[1]))
        return (start, stop) if start < stop else None

    def played_range(self) -> Range:
        return self.marks if self.looping and self.marks else (0, self.length)

    def _show(self, frame: int) -> None:
        if frame != self.frame:
            self.frame = frame
            self.moved.emit(frame)

    def _tick(self) -> None:
        now = time.perf_counter()
        self._position_s += (now - self._last_tick) * self.speed
        self._last_tick = now
        start, stop = self.played_range()
        if self._position_s < self._times[stop]:
            self._show(self._clamped(int(np.searchsorted(self._times, self._position_s, "right")) - 1))
        elif self.looping:
            self.seek(start)
        else:
            self.seek(stop - 1)
            self.pause()
