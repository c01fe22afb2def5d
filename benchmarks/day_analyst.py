"""An analyst's day: nba_ind_nyk from the bare video to players in 3D, repairs, paths in metres and a video.

The clicks and boxes are model-labelled. The first run follows the players, and later ones find that cached.
"""

import csv
import time
from pathlib import Path

from days import live
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QInputDialog

from support import real_data, report

CLIP, LIBRARY = real_data() / "court/clips/nba_ind_nyk.mp4", real_data() / "mocap/cmu"
LABELS = Path(__file__).parent / "court_labels"
REPAIRS = [
    (203, 9, 469, 128, 71, 150),
    (203, 3, 576, 126, 62, 150),
    (0, 10, 772, 48, 56, 150),
    (30, 9, 750, 40, 52, 162),
]
REFEREE, PLAYED_SECONDS = 2, 4


def rows(name):
    with (LABELS / f"nba_ind_nyk.{name}.csv").open() as file:
        return list(csv.reader(file))[1:]


def go_to(user, panel, frame):
    user.workspace.bench.playhead.seek(frame)
    yield lambda: panel.shown_frame == frame


def click_the_court(user):
    space = user.workspace
    panel = space.picture.video
    for frame, x, y, landmark in rows("clicks"):
        yield from go_to(user, panel, int(frame))
        yield from user.click(space.diagram, space.diagram.to_widget(space.state.court.landmarks[landmark]))
        yield from user.click(panel, panel.position_of(QPointF(float(x), float(y))))
        yield from user.settle()
    assert len(space.state.all_clicks) == len(rows("clicks"))


def drag_box(user, x, y, width, height):
    panel = user.workspace.picture
    corners = QPointF(x, y), QPointF(x + width, y + height)
    yield from user.drag(panel, *map(panel.position_of, corners))


def select(user, person):
    space = user.workspace
    item = space.people.table.topLevelItem(space.state.people.numbers.index(person))
    yield from user.click(space.people.table, space.people.table.visualItemRect(item).center())


def solved(user):
    yield from user.settle()
    assert user.workspace.state.solver.current, user.workspace.guide.advice.text


def play(user):
    space, shown = user.workspace, set()
    yield from go_to(user, space.picture, 0)
    watching = space.picture.frame_shown.connect(lambda frame: shown.add(frame))
    started = time.thread_time()
    yield from user.press("Space")
    yield PLAYED_SECONDS
    yield from user.press("Space")
    space.picture.disconnect(watching)
    report("Analyst: playing ten people", f"{len(shown) / PLAYED_SECONDS:.0f} fps", "30 fps")
    report(
        "  CPU time of the window's thread a frame",
        f"{1000 * (time.thread_time() - started) / len(shown):.0f} ms",
    )


def export_video(user, path):
    """The rate is asked for first, and accepting it opens the file dialog."""
    QTimer.singleShot(0, lambda: user.workspace.findChild(QInputDialog).accept())
    yield from user.run("export_both", path)


def day(user):
    with user.step("open the video and CMU"):
        yield lambda: user.window.view is not None and user.window.view.bench.video is not None
        yield from user.press("Ctrl+4")
        yield from user.settle()
    with user.step("click the court"):
        yield from user.run("click_court")
        yield from click_the_court(user)
    with user.step("follow the shot"):
        yield from user.press("F")
        yield from user.settle()
    with user.step("mark eleven people"):
        yield from user.click(user.workspace.picture.guide.button)
        space = user.workspace
        yield from user.press("B")
        for frame, _, *box in rows("boxes"):
            yield from go_to(user, space.picture, int(frame))
            yield from drag_box(user, *map(float, box))
    with user.step("follow them"):
        yield from user.press("Esc")
        yield from user.settle()
    with user.step("solve"):
        yield from user.press("Ctrl+Return")
        yield from solved(user)
    with user.step("visit six doubts", timed=False):
        for _ in range(6):
            yield from user.press("Ctrl+Right")
            yield lambda: space.state.frame == space.state.doubt.frame
            yield 0.3
    with user.step("repair the tracks, and solve again"):
        for frame, person, *box in REPAIRS:
            yield from go_to(user, space.picture, frame)
            yield from select(user, person)
            yield from user.press("R")
            yield from drag_box(user, *box)
        yield from solved(user)
    with user.step("delete the referee, and solve again"):
        yield from select(user, REFEREE)
        yield from user.press("Del")
        yield from solved(user)
    with user.step("name a player"):
        yield from select(user, 9)
        yield from user.press("F2", "W", "I", "N", "G", "Return")
        yield from solved(user)
    with user.step("preview candidates", timed=False):
        yield from go_to(user, space.picture, 200)
        yield from user.press("Down", "Down", "Down")
        yield 0.5
        preview = space.state.preview
    with user.step("pin a candidate"):
        user.hold("P")
        user.hold("P", down=False)
        yield lambda: space.state.trellis.path[preview.window] == preview.candidate
    with user.step("refine after the pin"):
        yield from solved(user)
    with user.step("play", timed=False):
        yield from play(user)
    with user.step("export the paths"):
        yield from user.run("export_paths", user.scratch / "paths.csv")
        yield from user.settle()
        with (user.scratch / "paths.csv").open(encoding="utf-8-sig") as file:
            assert len({row["person"] for row in csv.DictReader(file)}) == 10
    with user.step("export the video"):
        yield from export_video(user, user.scratch / "game.mp4")
        yield from user.settle()
        assert (user.scratch / "game.mp4").exists()


if __name__ == "__main__":
    live("Analyst", day, [CLIP, LIBRARY])
