"""The Scene workspace on nba_nyk_bos with nine players and all of CMU. Run it under `xvfb-run`.

It uses your cache: the first run also indexes CMU and follows the players, which is not timed.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from window import FramesPainted, rates, run_until

from motrellis.core.court.clicks import read_clicks
from motrellis.core.court.template import load_court
from motrellis.core.people.boxes import read_boxes
from motrellis.core.project.project import Project
from motrellis.core.trellis.movie import save_movie
from motrellis.gui.memory import Collector
from motrellis.gui.window import Window
from support import real_data, report, seconds


class Stalls:
    """The longest wait of a timer on the window's thread."""

    def __init__(self):
        self.longest, self._last = 0.0, time.perf_counter()
        self._timer = QTimer(interval=5, timeout=self._tick)
        self._timer.start()

    def _tick(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now


def game(folder):
    clip, court = real_data() / "court/clips/nba_nyk_bos.mp4", load_court("nba")
    project = Project.create(folder / "game.motrellis")
    project.video, project.library, project.state["workspace"] = clip, real_data() / "mocap/cmu", "Scene"
    with project.edit("Mark"):
        project.court.set_template(clip, court)
        project.court.set_clicks(clip, read_clicks(clip.with_suffix(".clicks.csv"), court))
        project.search.set_boxes(clip, read_boxes(clip.with_suffix(".boxes.csv")))
    return project


def pin_seconds(window, space, number):
    """From the click to the new path, and to the refined scene."""
    state, candidate = space.state, int(space.trellis.row.order[number, 10])
    started = time.perf_counter()
    space.editor.toggle_pick(number, candidate, ban=False)
    run_until(lambda: state.trellis.path[number] == candidate)
    shown = time.perf_counter()
    run_until(lambda: window.jobs.idle)
    return shown - started, time.perf_counter() - started


def main(folder):
    os.environ |= {"LIBGL_ALWAYS_SOFTWARE": "1", "MOTRELLIS_DATA_DIR": str(folder)}
    application = QApplication([])
    Collector(application)
    window = Window()
    window.resize(1440, 860)
    window.show()
    window.show_project(game(folder))
    space, playhead = window.view.workspace, window.view.bench.playhead
    run_until(lambda: window.jobs.idle)
    stalls = Stalls()
    space.state.solve()
    run_until(lambda: window.jobs.idle)
    assert space.state.solver.current, space.guide.advice.text

    shown, refined = map(
        statistics.median, zip(*(pin_seconds(window, space, n) for n in (2, 7, 12)), strict=True)
    )
    report("A pin: stored, solved and its path shown", f"{1000 * shown:.0f} ms", "100 ms")
    report("A pin: the scene refined again", f"{refined:.1f} s")
    report("Longest stall while solving and pinning", f"{1000 * stalls.longest:.0f} ms", "100 ms")
    for speed in (1, 2):
        views = space.picture.viewport(), space.arena
        counters = [FramesPainted(view, lambda: space.state.frame) for view in views]
        used = time.thread_time()
        report(f"Video, 3D with nine players at {speed}× speed", rates(playhead, counters, speed), "30 fps")
        report(
            "  CPU time of the window's thread a frame",
            f"{1000 * (time.thread_time() - used) / counters[1].count:.0f} ms",
        )

    state = space.state
    took = seconds(
        lambda: save_movie(state.solver.scene, folder / "game.mp4", state.video.path, state.court, 10)
    )
    report("Rendering the 21 s at 10 fps, video beside 3D, 2240×720", f"{took:.0f} s")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
