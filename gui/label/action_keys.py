"""Labelling by an action's key: held or toggled during playback, with an allowance for reaction time."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit

from ...core.labels.intervals import Span
from ..settings import settings
from .desk import Desk
from .editor import Editor

DEFAULT_REACTION_MS = 200

# Shift is allowed because some keyboards need it for digits.
_COMMAND_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


def typing() -> bool:
    return isinstance(QApplication.focusWidget(), QLineEdit | QAbstractSpinBox)


class ActionKeys(QObject):
    """Filters the window's events, because shortcuts say nothing of a key's release.

    While paused a key always toggles, or labels the marked range if there is one.
    """

    def __init__(self, desk: Desk, editor: Editor) -> None:
        super().__init__(desk)
        self._desk, self._editor = desk, editor
        self._playhead = desk.bench.playhead
        self.toggles = bool(settings().value("label/toggle keys", False, bool))
        self.reaction_ms = int(str(settings().value("label/reaction ms", DEFAULT_REACTION_MS)))
        self._starts: dict[str, int] = {}
        self._held: dict[int, str] = {}
        self._frame = 0
        desk.leaving.connect(self.finish_all)

    def set_toggles(self, toggles: bool) -> None:
        self.toggles = toggles
        settings().setValue("label/toggle keys", toggles)

    def set_reaction(self, milliseconds: int) -> None:
        self.reaction_ms = milliseconds
        settings().setValue("label/reaction ms", milliseconds)

    def open_spans(self) -> dict[str, Span]:
        """The intervals that have begun and not ended, as far as the playhead has got."""
        return {action: _between(start, self._frame) for action, start in self._starts.items()}

    def follow(self, frame: int) -> None:
        """Playback that jumps back, as it does when it loops, ends whatever is open."""
        if self._starts and self._playhead.playing and frame < self._frame:
            start, stop = self._playhead.played_range()
            self._frame = stop - 1 if frame == start else self._frame
            self.finish_all()
        self._frame = frame

    def finish_all(self) -> None:
        self._held.clear()
        for action in list(self._starts):
            self._finish(action, self._frame)

    def cancel(self) -> bool:
        were_open = bool(self._starts)
        self._starts.clear()
        self._held.clear()
        self._desk.changed.emit()
        return were_open

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusOut:
            # The release would go to another window.
            for key in list(self._held):
                self._release(key)
        if not isinstance(event, QKeyEvent) or kind == QEvent.Type.ShortcutOverride:
            return False
        if kind == QEvent.Type.KeyRelease:
            return not event.isAutoRepeat() and self._release(event.key())
        action = next(
            (each.name for each in self._desk.actions if each.key and ord(each.key) == event.key()), None
        )
        if action is None or event.modifiers() & _COMMAND_MODIFIERS or typing() or _menu_is_open():
            return False
        if not event.isAutoRepeat() and self._playhead.length:
            self._press(event.key(), action)
        return True

    def _press(self, key: int, action: str) -> None:
        playhead = self._playhead
        if action in self._starts:
            self._finish(action, self._meant_frame())
        elif playhead.marks and not playhead.playing:
            if self._editor.add(action, playhead.marks):
                playhead.set_marks(None)
        else:
            self._starts[action] = self._meant_frame()
            if playhead.playing and not self.toggles:
                self._held[key] = action
            self._desk.changed.emit()

    def _release(self, key: int) -> bool:
        action = self._held.pop(key, None)
        if action in self._starts:
            self._finish(action, self._meant_frame())
        return action is not None

    def _finish(self, action: str, last_frame: int) -> None:
        span = _between(self._starts.pop(action), last_frame)
        # The action may have been renamed or removed meanwhile.
        if action in self._desk.sheet.actions:
            self._editor.add(action, span)
        self._desk.changed.emit()

    def _meant_frame(self) -> int:
        """What was on screen when the user decided. Slower playback covers fewer frames in that time."""
        playhead = self._playhead
        if not playhead.playing:
            return playhead.frame
        late = round(self.reaction_ms / 1000 * playhead.speed * playhead.fps)
        return max(playhead.frame - late, min(self._playhead.played_range()[0], playhead.frame))


def _between(one: int, other: int) -> Span:
    return min(one, other), max(one, other) + 1


def _menu_is_open() -> bool:
    """An open menu, or a menu bar that Alt has woken, has its own use for letters."""
    focus = QApplication.focusWidget()
    return QApplication.activePopupWidget() is not None or (focus is not None and focus.inherits("QMenuBar"))
