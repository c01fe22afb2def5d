"""Drives the real window as a user would."""

import time

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def wait_until(condition, seconds=200):
    """Unlike `QTest.qWait`, this lets Python's worker threads run while it waits."""
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.003)
        QApplication.processEvents()


def settle(window):
    """Wait until no job is running, including those that finished jobs start."""
    for _ in range(3):
        wait_until(lambda: window.jobs.idle)


def press(window, *keys):
    """Keys such as "Ctrl+Z", sent through the window system so that shortcuts and focus apply."""
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(window.windowHandle(), combination.key(), combination.keyboardModifiers())
    QApplication.processEvents()


def open_paths(window, *paths):
    window.opener.open(paths)
    settle(window)
