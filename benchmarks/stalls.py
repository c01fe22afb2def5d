"""Watches the window's thread, and says how long it went without answering and what it was doing."""

import sys
import threading
import time
import traceback
from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer

from support import report

_BEAT_MS = 4
_NOTED_SECONDS = 0.05


@dataclass
class Stall:
    seconds: float
    working: float
    """The thread's own processor time, which says more than `seconds` on a busy machine."""
    step: str
    place: str


class StallWatch:
    """Set `step` to what the user is doing. Drive the window from timers, so that the event loop runs."""

    def __init__(self):
        self.step, self.stalls = "start", []
        self.excuse()
        self._timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watching = True
        self._watcher.start()

    def excuse(self):
        """Forget the time since the last beat, which the script spent on itself."""
        self._beat, self._worked, self._place = time.perf_counter(), time.thread_time(), ""

    def report(self, title, worst=15):
        """This ends the watch."""
        self._watching = False
        self._timer.stop()
        self._watcher.join()
        stalls = sorted(self.stalls, key=lambda stall: -stall.seconds)
        longest = f"{1000 * stalls[0].seconds:.0f} ms, in {stalls[0].step}" if stalls else "under 50 ms"
        over = sum(stall.seconds > 0.1 for stall in stalls)
        report(f"{title}: longest stall", f"{longest}; {over} over 100 ms", "under 100 ms")
        for stall in stalls[:worst]:
            times = f"{1000 * stall.seconds:5.0f} ms ({1000 * stall.working:.0f} working)"
            print(f"{times}  {stall.step}: {stall.place}", file=sys.stderr)

    def _tick(self):
        now = time.perf_counter()
        if now - self._beat > _NOTED_SECONDS:
            self.stalls.append(
                Stall(now - self._beat, time.thread_time() - self._worked, self.step, self._place)
            )
        self.excuse()

    def _watch(self):
        while self._watching:
            time.sleep(0.02)
            if not self._place and time.perf_counter() - self._beat > _NOTED_SECONDS:
                frames = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident])
                own = [
                    f"{frame.f_code.co_qualname}:{line}"
                    for frame, line in frames
                    if frame.f_globals.get("__name__", "").startswith("motrellis")
                ]
                self._place = " < ".join(own[:6]) or "Qt, or waiting for a worker to let go of Python"
