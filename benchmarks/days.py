"""Plays a user's day in the real window, started and run by its event loop as `motrellis` runs it.

A day is a generator. Each `yield` hands the thread back to the window: a number waits that many seconds,
a function waits until it is true, and nothing waits for one turn of the loop.

    def day(user):
        with user.step("search"):
            yield from user.press("Ctrl+1", "R")
            yield from user.settle()

    live("Animator", day, [clip])

With `--pictures FOLDER`, a screenshot of the end of each step is saved there.
"""

import argparse
import os
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from stalls import StallWatch

from motrellis.gui import app
from support import report

_KEY_SECONDS = 0.03
_PATIENCE_SECONDS = 300
_LEFT, _NO_BUTTON, _PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


class User:
    """Every method but `step`, `hold` and `picture` is a generator: call it with `yield from`."""

    def __init__(self, window, title, scratch, pictures):
        self.window, self.title, self.scratch, self._pictures = window, title, scratch, pictures
        self.watch = StallWatch()

    @property
    def workspace(self):
        return self.window.view.workspace

    @contextmanager
    def step(self, name, timed=True):
        self.watch.step, started = name, time.perf_counter()
        yield
        if timed:
            report(f"{self.title}: {name}", f"{time.perf_counter() - started:.2f} s")
        self.picture(name)

    def picture(self, name):
        if self._pictures:
            self._pictures.mkdir(parents=True, exist_ok=True)
            self.window.screen().grabWindow(0).save(str(self._pictures / f"{name}.png"))
            self.watch.excuse()

    def settle(self):
        """Wait until no job is running, including those that finished jobs start."""
        for _ in range(3):
            yield lambda: self.window.jobs.idle

    def press(self, *keys):
        """Keys such as "Ctrl+Z", sent through the window system so that shortcuts and focus apply."""
        for key in keys:
            self.hold(key)
            self.hold(key, down=False)
            yield _KEY_SECONDS

    def hold(self, key, down=True):
        keys, target = QKeySequence(key)[0], QApplication.focusWindow() or self.window.windowHandle()
        (QTest.keyPress if down else QTest.keyRelease)(target, keys.key(), keys.keyboardModifiers())

    def run(self, action_id, file=None, kind=None):
        """A command of the menus. Its file dialog is answered with `file`, and the filter starting `kind`."""

        def answer():
            if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                if kind:
                    chosen = next(name for name in dialog.nameFilters() if name.startswith(kind))
                    dialog.selectNameFilter(chosen)
                    dialog.filterSelected.emit(chosen)
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(file))
                dialog.accept()

        table = next(each for each in self.window.tables() if action_id in (it.id for it in each.records))
        assert table[action_id].isEnabled(), f"{action_id} is not available"
        typist = QTimer(interval=100)
        typist.timeout.connect(answer)
        if file:
            typist.start()
        table[action_id].trigger()
        yield lambda: not (file and isinstance(QApplication.activeModalWidget(), QFileDialog))
        typist.stop()
        if file and not QApplication.activeModalWidget():
            yield from self.focus()

    def focus(self, window=None):
        """With no window manager, nothing else gives a window the keys."""
        window = window or self.window
        window.activateWindow()
        yield window.isActiveWindow

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = QPointF(self.window.rect().center()), Qt.DropAction.CopyAction, data, _LEFT, _PLAIN
        QApplication.sendEvent(self.window, QDragEnterEvent(*how))
        QApplication.sendEvent(self.window, QDropEvent(*how))
        yield

    def click(self, widget, position=None, button=_LEFT):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        QTest.mouseClick(target, button, pos=QPointF(position or target.rect().center()).toPoint())
        yield _KEY_SECONDS

    def drag(self, widget, start, end):
        target = widget.viewport() if hasattr(widget, "viewport") else widget
        start, end = QPointF(start), QPointF(end)
        QTest.mousePress(target, _LEFT, _PLAIN, start.toPoint())
        for at in ((start + end) / 2, end):
            move = QMouseEvent(QEvent.Type.MouseMove, at, target.mapToGlobal(at), _NO_BUTTON, _LEFT, _PLAIN)
            QApplication.sendEvent(target, move)
            yield _KEY_SECONDS
        QTest.mouseRelease(target, _LEFT, _PLAIN, end.toPoint())
        yield _KEY_SECONDS


def _play(user, day, failures):
    """The timer is stopped during a step, so a dialog's own event loop cannot start the next one."""
    timer = QTimer(user.window, interval=5, singleShot=True)
    ready, deadline = None, 0

    def whole():
        yield from user.focus()
        yield from day(user)

    def advance():
        nonlocal ready, deadline
        try:
            assert not failures, "the window met an unexpected error"
            if ready is None or ready():
                wish, now = next(steps), time.perf_counter()
                ready = (lambda: time.perf_counter() > now + wish) if isinstance(wish, int | float) else wish
                deadline = now + _PATIENCE_SECONDS
            assert time.perf_counter() < deadline, f"timed out in {user.watch.step}"
        except Exception as error:
            if not isinstance(error, StopIteration):
                failures.append(traceback.format_exc())
                user.picture("failed")
            user.watch.report(user.title)
            QApplication.closeAllWindows()
            QApplication.quit()
        else:
            timer.start()

    steps = whole()
    timer.timeout.connect(advance)
    timer.start()


def live(title, day, paths=(), data_folder=None):
    """Start as `motrellis PATHS` would, with the ordinary cache and, unless one is given, no data folder."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1440x860x24", sys.executable, *sys.argv])
    parser = argparse.ArgumentParser()
    parser.add_argument("--pictures", type=Path)
    pictures, failures = parser.parse_known_args()[0].pictures, []

    class Played(app.Window):
        def __init__(self):
            super().__init__()
            _play(User(self, title, Path(scratch), pictures), day, failures)

    with tempfile.TemporaryDirectory() as scratch, mock.patch.object(app, "Window", Played):
        os.environ["MOTRELLIS_DATA_DIR"] = str(data_folder or Path(scratch, "data"))
        logged = mock.patch(
            "motrellis.gui.faults._log.error",
            lambda text, exc_info: failures.append("".join(traceback.format_exception(exc_info))),
        )
        with logged:
            status = app.run_window([str(path) for path in paths])
    if status or failures:
        sys.exit("\n".join(failures) or status)
