"""Seeded random use of the whole window. MOTRELLIS_RANDOM_STEPS=4000 makes it a soak test."""

import gc
import json
import os
import random
import threading
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QEvent, QPointF, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QTabBar

from motrellis.core.video.reader import Video
from motrellis.gui import dialogs
from support.driving import click, drag, open_paths, press, settle, wait_until
from support.projects import entered

STEPS = int(os.environ.get("MOTRELLIS_RANDOM_STEPS", "200"))
SEED = int(os.environ.get("MOTRELLIS_RANDOM_SEED", "0"))
ROUNDS = 8
KEYS = ["Ctrl+Z", "Ctrl+Y", "Esc", "Space", "Shift+Right", "End", "I", "O", "1", "2", "PgDown", "Tab"]


def dismiss_dialogs():
    for widget in QApplication.topLevelWidgets():
        if widget.isVisible() and (isinstance(widget, QDialog) or widget is QApplication.activePopupWidget()):
            widget.close()


def use_at_random(window, chance):
    workspace, draw = window.view.workspace, chance.random()
    if draw < 0.2:
        press(window, chance.choice(KEYS))
    elif draw < 0.62:
        table = workspace.commands if draw > 0.32 else window.view.commands
        table[chance.choice(table.records).id].trigger()
    elif draw < 0.66:
        window.view.show_workspace(window.view.tabs.tabText(chance.randrange(window.view.tabs.count())))
    elif draw < 0.8:
        holder = chance.choice([workspace.centralWidget() or workspace, *workspace.docks])
        ends = [QPointF(chance.random() * holder.width(), chance.random() * holder.height()) for _ in "ab"]
        target = holder.childAt(ends[0])
        if holder.isVisible() and target and target.height() > 40:
            ends = [target.mapFrom(holder, end) for end in ends]
            drag(target, *ends) if chance.random() < 0.5 else click(target, ends[0])
    elif draw < 0.92:
        operate(chance, workspace if draw > 0.81 else window.view)
    elif window.view.bench.playhead.playing:
        # Each frame starts short jobs, so they may never all be over.
        wait_until(lambda: not window.jobs.shown())
    else:
        settle(window)
    dismiss_dialogs()
    window.activateWindow()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def operate(chance, holder):
    controls = [
        control
        for kind in (QAbstractButton, QComboBox, QTabBar)
        for control in holder.findChildren(kind)
        if control.isVisible() and control.isEnabled() and not control.objectName().startswith("qt_")
    ]
    control = chance.choice(controls)
    if isinstance(control, QComboBox):
        control.setCurrentIndex(chance.randrange(max(control.count(), 1)))
        if control.count():
            control.activated.emit(control.currentIndex())
    else:
        click(control, QPointF(chance.random() * control.width(), control.height() / 2))


def reading(window, collector):
    """Decoded frames have a limit of their own, and come and go by hundreds of MB, so they are let go."""
    window.view.bench.playhead.pause()
    settle(window)
    for video in [each for each in gc.get_objects() if type(each) is Video]:
        video.close()
    collector.collect().result()
    process = psutil.Process()
    return {
        "MB": process.memory_info().rss >> 20,
        "objects": len(gc.get_objects()) + gc.get_freeze_count(),
        "widgets": len(QApplication.allWidgets()),
        "threads": process.num_threads(),
    }


@pytest.mark.timeout(300 + 2 * STEPS)
def test_random_use_breaks_nothing_leaks_nothing_and_undoes_to_the_start(
    window, collector, demo, monkeypatch, tmp_path
):
    def ask_output(parent, title, stem, kinds):
        kind = chance.choice(list(kinds))
        return (tmp_path / f"export{kinds[kind][0]}", kind) if chance.random() < 0.2 else None

    monkeypatch.setattr(dialogs, "ask_file", lambda *_: chance.choice([None, Path(__file__)]))
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: None)
    monkeypatch.setattr(dialogs, "ask_output", ask_output)
    # A modal dialog runs an event loop of its own, which only a timer can end.
    closer = QTimer(window, interval=300)
    closer.timeout.connect(dismiss_dialogs)
    closer.start()
    threads = set(threading.enumerate())
    open_paths(window, demo)
    chance, start, history = random.Random(SEED), entered(demo), window.view.bench.history

    readings = []
    for _ in range(ROUNDS):
        for _ in range(STEPS // ROUNDS):
            use_at_random(window, chance)
        readings.append(reading(window, collector))
    print("Readings:", json.dumps(readings))

    assert history.stack.index() > 3
    while history.stack.canUndo():
        history.undo()
    settle(window)
    assert entered(demo) == start
    window.close()
    collector.stop()
    left = set(threading.enumerate()) - threads
    assert [thread.name for thread in left if not thread.name.startswith("Dummy")] == []
    if STEPS >= 2000:
        middle, last = readings[ROUNDS // 2 - 1], readings[-1]
        assert last["MB"] < 1.15 * middle["MB"]
        assert last["objects"] < 1.1 * middle["objects"]
        assert last["widgets"] < 1.2 * middle["widgets"]
