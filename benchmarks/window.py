"""The window's start, and the rate of playback. Needs a display: run it under `xvfb-run`."""

import os
import subprocess
import sys
import time

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from motrellis.gui.memory import Collector
from motrellis.gui.window import Window
from support import empty_user_folders, real_data, report

# The real entry point, with a watcher that prints the clock at each stage.
STARTER = """
import time
from motrellis.gui import app, window
from PySide6.QtCore import QTimer

class Watched(window.Window):
    stages = []
    def paintEvent(self, event):
        self.reach("window", True)
        QTimer.singleShot(0, self.look)
    def look(self):
        self.reach("workspace", self.view is not None)
        self.reach("results", self.view is not None and self.view.workspace.finder.detail is not None)
        self.close() if "results" in self.stages else QTimer.singleShot(20, self.look)
    def reach(self, stage, reached):
        if reached and stage not in self.stages:
            self.stages.append(stage)
            print(time.time(), flush=True)

app.Window = Watched
from motrellis.main import main
main()
"""


def start_seconds():
    started = time.time()
    out = subprocess.run([sys.executable, "-c", STARTER], capture_output=True, text=True, check=True).stdout
    return [float(line) - started for line in out.split()]


def run_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


class FramesPainted(QObject):
    """Counts the paintings of a widget that showed another frame than the one before."""

    def __init__(self, widget, frame):
        super().__init__()
        self.count, self._frame, self._last = 0, frame, None
        widget.installEventFilter(self)

    def eventFilter(self, widget, event):
        if event.type() == QEvent.Type.Paint and self._frame() != self._last:
            self.count, self._last = self.count + 1, self._frame()
        return False


def rates(playhead, counters, speed, seconds=6):
    playhead.set_speed(speed)
    playhead.play()
    end = time.perf_counter() + seconds
    run_until(lambda: time.perf_counter() > end)
    playhead.pause()
    return ", ".join(f"{counter.count / seconds:.1f}" for counter in counters) + " fps"


def court_rates(window, clip):
    window.view.show_workspace("Court")
    window.opener.open([clip.with_suffix(".clicks.csv"), clip.with_suffix(".boxes.csv")])
    court = window.view.workspace
    court.state.following.start()
    run_until(lambda: window.jobs.idle)
    assert court.state.following.current, window.problems.text
    video = court.picture.video
    for speed in (1, 2):
        counter = FramesPainted(video.viewport(), lambda: video.shown_frame)
        report(
            f"Court, with nine players, at {speed}× speed",
            rates(court.bench.playhead, [counter], speed),
            "30 fps",
        )


def panel_rates(window, speed, seconds=6):
    search, playhead = window.view.workspace, window.view.bench.playhead
    video = search.query_panel.video
    counters = [
        FramesPainted(video.viewport(), lambda: video.shown_frame),
        FramesPainted(search.match_panel.figure, lambda: playhead.frame),
        FramesPainted(search.alignment.warp.viewport(), lambda: playhead.frame),
    ]
    return rates(playhead, counters, speed, seconds)


def main():
    with empty_user_folders():
        stages = "window, workspace, results"
        report(f"First run: {stages}", ", ".join(f"{each:.2f}" for each in start_seconds()) + " s")
        warm = sorted(start_seconds() for _ in range(5))[2]
        report(f"Warm start: {stages}", ", ".join(f"{each:.2f}" for each in warm) + " s", "window in 1.5 s")

        os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
        application = QApplication([])
        Collector(application)
        window = Window()
        window.resize(1366, 768)
        window.show()
        clip = real_data() / "court/clips/nba_nyk_bos.mp4"
        window.opener.open([real_data() / "mocap/cmu/01", clip])
        run_until(lambda: window.view and window.jobs.idle)
        window.view.bench.playhead.set_marks((100, 400))
        search = window.view.workspace
        # Long takes and an even speed, so that the figure moves on every frame and never waits.
        search.finder.options.change(method="cc")
        search.search()
        run_until(lambda: window.problems.text or (search.finder.detail and window.jobs.idle))
        assert not window.problems.text, window.problems.text
        panel_rates(window, 1, seconds=2)
        video = window.view.bench.video
        report("Video", f"{video.size[0]}×{video.size[1]}, {video.fps:.2f} fps")
        report("3D drawn by OpenGL", search.match_panel.figure.uses_opengl)
        for speed in (1, 2, 4):
            report(f"Video, 3D, warp at {speed}× speed", panel_rates(window, speed), "30 fps")
        court_rates(window, clip)
        window.close()


if __name__ == "__main__":
    main()
