"""The palette, the user's own keys, and what every control says about itself."""

import logging
import runpy
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
)

from motrellis.gui import faults
from motrellis.gui.bindings import clashes
from motrellis.gui.key_editor import KeyEditor
from motrellis.gui.palette import Palette
from support.driving import open_paths, press, settle, wait_until


@pytest.fixture
def view(window, demo):
    open_paths(window, demo)
    return window.view


def offer(window, title, key):
    editor = window.findChild(KeyEditor)
    editor.list.setCurrentItem(next(item for item in editor._entries if item.text(0) == title))
    editor.entry.setKeySequence(QKeySequence(key))
    editor.entry.editingFinished.emit()
    return editor


def test_the_palette_runs_a_command_by_words_of_its_name(window, view):
    view.bench.playhead.pause()
    press(window, "Home", "Ctrl+K")
    palette = window.findChild(Palette)
    QTest.keyClicks(palette.entry, "TEN forw")
    assert [palette.list.topLevelItem(0).text(column) for column in (0, 2)] == [
        "Forward ten frames",
        "Shift+Right",
    ]
    QTest.keyClicks(palette.entry, "\r")
    assert view.bench.playhead.frame == 10


def test_a_new_key_works_at_once_and_after_a_restart(window, view, make_window, demo):
    press(window, "F1")
    offer(window, "Last frame", "Ctrl+,").close()
    assert "Ctrl+," in view.commands["last"].toolTip()
    window.close()
    window = make_window()
    open_paths(window, demo)
    playhead = window.view.bench.playhead
    press(window, "Home", "End")
    assert playhead.frame == 0
    press(window, "Ctrl+,")
    assert playhead.frame == playhead.length - 1


def test_a_key_in_use_is_named_and_taken_only_on_request(window, view):
    press(window, "F1")
    editor = offer(window, "Last frame", "Home")
    assert editor.message.text() == "Home already runs “First frame”."
    assert view.commands["last"].shortcut() == QKeySequence("End")
    editor.take_over.click()
    assert [view.commands[name].shortcut().toString() for name in ("first", "last")] == ["", "Home"]
    offer(window, "Last frame", "3")
    assert editor.message.text() == "3 already labels an action in Label."
    assert editor.take_over.isHidden()


def test_no_two_commands_share_a_key_or_an_id(window, view):
    tables = window.tables(every_workspace=True)
    for table in tables:
        assert len({record.id for record in table.records}) == len(table.records)
        assert [
            clash.text for each in table.records for clash in clashes(tables, table, each, each.keys)
        ] == []


def test_the_manual_lists_the_keys_that_the_window_has(window):
    script = runpy.run_path(str(Path(__file__).parents[2] / "docs/make_keys.py"))
    window.opener.new_project()
    assert script["PAGE"].read_text(encoding="utf-8") == script["key_page"](window)


def test_every_control_has_a_tooltip_and_a_name(window, view):
    for index in range(view.tabs.count()):
        view.show_workspace(view.tabs.tabText(index))
        settle(window)
    lacking = []
    for kind in (QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QAbstractSlider, QAbstractItemView):
        for control in view.findChildren(kind):
            inside = control.parent().inherits("QComboBox") or control.parent().inherits("QTabBar")
            built_in = control.objectName().startswith("qt_") or isinstance(control, QScrollBar | QHeaderView)
            if (
                inside
                or built_in
                or control.window() is not window
                or isinstance(control.parent(), QLineEdit)
            ):
                continue
            name = control.accessibleName() or (kind is QAbstractButton and control.text())
            if not name or not (control.toolTip() or kind is QAbstractItemView):
                lacking.append((type(control).__name__, type(control.parent()).__name__, name))
    assert lacking == []


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_an_unexpected_error_on_any_thread_is_logged_and_shown(window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(faults.faulthandler, "enable", lambda file: file.close())
    monkeypatch.setattr(faults, "_log", logging.Logger("apart from the suite's"))
    faults.catch_faults(window.jobs.failed.emit, window.close)
    worker = threading.Thread(target=lambda: 1 / 0)
    worker.start()
    worker.join()
    wait_until(lambda: window.problems.text)
    assert "ZeroDivisionError" in window.problems.text
    assert str(faults.log_file()) in window.problems.text
    assert "1 / 0" in faults.log_file().read_text()
    assert QApplication.activeModalWidget() is None
