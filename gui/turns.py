"""Spreads the window's own work over turns of its event loop, so that keys and painting get in between."""

import functools
from collections import deque
from collections.abc import Callable

import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, QTimer


class _Turns(QTimer):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance(), singleShot=True, interval=0)
        self.waiting: deque[tuple[QObject, Callable[[], object]]] = deque()
        self.timeout.connect(self._take_one)

    def _take_one(self) -> None:
        owner, call = self.waiting.popleft()
        # First, since the call may raise, or open a dialog that runs the loop itself.
        if self.waiting:
            self.start()
        if shiboken6.isValid(owner):
            call()


_turns = functools.cache(_Turns)


def in_own_turn(owner: QObject, call: Callable[[], object]) -> None:
    """Soon and in the order asked, unless `owner` has been destroyed. Only for the window's thread."""
    turns = _turns()
    turns.waiting.append((owner, call))
    if not turns.isActive():
        turns.start()
