"""Drives the real window as a user would."""

import time

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def wait_until(condition, seconds=120):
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


def drag(widget, start, end, modifier=Qt.KeyboardModifier.NoModifier):
    """A left drag between two positions in a widget, or in its viewport if it has one."""
    target = widget.viewport() if hasattr(widget, "viewport") else widget
    start, end = QPointF(start).toPoint(), QPointF(end).toPoint()
    QTest.mousePress(target, Qt.MouseButton.LeftButton, modifier, start)
    for position in (QPointF(start + end) / 2, QPointF(end)):
        move = QMouseEvent(
            QEvent.Type.MouseMove,
            position,
            target.mapToGlobal(position),
            Qt.MouseButton.NoButton,
            Qt.MouseButton.LeftButton,
            modifier,
        )
        QApplication.sendEvent(target, move)
    QTest.mouseRelease(target, Qt.MouseButton.LeftButton, modifier, end)


def click(widget, position=None, button=Qt.MouseButton.LeftButton):
    target = widget.viewport() if hasattr(widget, "viewport") else widget
    QTest.mouseClick(target, button, pos=QPointF(position or target.rect().center()).toPoint())


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(window.rect().center()), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(window.rect().center()), *how))
    settle(window)


def choose(combo, data):
    combo.setCurrentIndex(combo.findData(data))
    combo.activated.emit(combo.currentIndex())
