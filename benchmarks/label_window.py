"""The Label workspace, from a key press to the repainted window, with V3DR and with ten times as much.

The larger library is ten folders of links to the same takes. It is put together from the first library's
bodies instead of being parsed again, since opening it is not what is measured. It uses the ordinary cache.
A nudge is timed after a person's pause between keys, in which its pose is drawn ahead, and also without one.
"""

import gc
import os
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from motrellis.core.labels.catalogue import Catalogue
from motrellis.core.labels.files import read_labels
from motrellis.core.labels.labelset import LabelSet
from motrellis.core.project.project import Project
from motrellis.core.retrieval.library import Library
from motrellis.gui.window import Window
from support import real_data, report, seconds

TAKES = 60
PAUSE_MS = 150
STEPS = {
    "next take": ("PgDown", "under 100 ms"),
    "new label": ("8", "under 10 ms"),
    "split": ("S", "under 10 ms"),
    "merge": ("M", "under 10 ms"),
    "undo": ("Ctrl+Z", "under 10 ms"),
    "delete": ("Del", "under 10 ms"),
    "flag": ("F", "under 10 ms"),
    "nudge and step to the edge": ("Z", "under 10 ms"),
    "nudge with no pause": ("X", ""),
}


def multiplied(library, labels, times, folder):
    takes, many = [], LabelSet(labels.actions)
    folder.mkdir()
    for copy in range(times):
        (folder / str(copy)).symlink_to(library.folder)
        takes += [replace(take, file=f"{copy}/{take.file}", copy_of=None) for take in library.takes]
        many.intervals += [interval._replace(take=f"{copy}/{interval.take}") for interval in labels.intervals]
        many.takes |= {f"{copy}/{take}": record for take, record in labels.takes.items()}
    return Library(folder, takes, [], library.bodies, {}), many


def press(window, *keys):
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(window.windowHandle(), combination.key(), combination.keyboardModifiers())
    # Once for the layouts and once for the painting that they ask for.
    QApplication.processEvents()
    QApplication.processEvents()
    # The strip of poses fills in over a few turns, which count too.
    while window.view.workspace.lanes.poses._rest.isActive():
        QApplication.processEvents()
        QApplication.processEvents()


def measure(window, library, labels, path):
    project = Project.create(path)
    project.library, project.state["workspace"] = library.folder, "Label"
    with mock.patch.object(Library, "open", return_value=library):
        window.show_project(project)
        while not window.jobs.idle:
            QTest.qSleep(5)
            QApplication.processEvents()
    desk = window.view.workspace.desk
    at_hand = {entry.name: entry.recording() for entry in desk.roster.at_hand()}
    importing = seconds(lambda: desk.bench.edit("Import", lambda: desk.store.add(labels, None, at_hand)))
    report(
        f"{len(desk.roster.entries):,} takes: storing {len(labels.intervals):,} intervals",
        f"{importing:.2f} s",
    )

    times = {step: [] for step in STEPS}

    def timed(step, *before):
        press(window, *before)
        done = desk.bench.history.stack.index(), desk.entry
        times[step].append(1000 * seconds(lambda: press(window, STEPS[step][0])))
        assert done != (desk.bench.history.stack.index(), desk.entry), step

    # The same takes at either size, in the middle of the list.
    one_copy = sum(take.file.startswith("0/") for take in library.takes)
    first = len(library.takes) // one_copy // 2 * one_copy
    usable = [number for number in range(1, one_copy) if library.takes[number].frame_count > 30]
    for number in np.random.default_rng(0).choice(usable, TAKES, replace=False):
        desk.go(desk.roster.entries[first + number - 1])
        timed("next take")
        timed("new label", "Right", "Right", "8", "Shift+Right")
        timed("nudge with no pause")
        QTest.qWait(PAUSE_MS)
        timed("nudge and step to the edge")
        timed("split", "Right", "Right")
        timed("merge")
        timed("delete")
        timed("undo")
        timed("flag")
    return times


def main():
    library = Library.open(real_data() / "mocap/cmu")
    labels = read_labels(real_data() / "mocap/v3dr/cmu-annotation-24fps.csv", Catalogue.of(library.takes))
    QApplication([])
    gc.disable()
    window = Window()
    window.resize(1366, 768)
    window.show()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    with tempfile.TemporaryDirectory() as scratch:
        once, tenfold = (
            measure(
                window,
                *multiplied(library, labels, times, Path(scratch, f"{times}").resolve()),
                Path(scratch, f"{times}.motrellis"),
            )
            for times in (1, 10)
        )
        window.close()
    for step, (_, target) in STEPS.items():
        small, large = statistics.median(once[step]), statistics.median(tenfold[step])
        report(
            f"V3DR, {step}: median, 95th percentile",
            f"{small:.1f}, {np.percentile(once[step], 95):.1f} ms",
            target,
        )
        report("    at ten times the takes and labels", f"{large:.1f} ms, {large / small:.2f}×", "at most 2×")


if __name__ == "__main__":
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", sys.executable, __file__])
    with tempfile.TemporaryDirectory() as settings:
        os.environ["MOTRELLIS_DATA_DIR"] = settings
        main()
