"""The playback keys, and the bar that shows them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolBar

from .actions import Action, ActionTable
from .playhead import SPEEDS, Playhead
from .theme import Theme
from .widgets import choice, plain_label


def playback_actions(playhead: Playhead) -> list[Action]:
    def action(
        name: str, title: str, run: Callable[[], object], key: str, group: str, icon: str = ""
    ) -> Action:
        return Action(name, title, run, "Playback", (key,), icon, group, enabled=lambda: playhead.length)

    def stepping(frames: int) -> Callable[[], None]:
        return partial(playhead.step, frames)

    return [
        action("play", "Play or pause", playhead.toggle, "Space", "play", "play"),
        action("slower", "Slower", partial(playhead.change_speed, -1), "-", "play"),
        action("faster", "Faster", partial(playhead.change_speed, 1), "=", "play"),
        Action(
            "loop",
            "Loop",
            lambda: playhead.set_looping(not playhead.looping),
            "Playback",
            ("Ctrl+L",),
            "repeat",
            "play",
            checked=lambda: playhead.looping,
        ),
        action("back", "Previous frame", stepping(-1), "Left", "step", "chevron-left"),
        action("forward", "Next frame", stepping(1), "Right", "step", "chevron-right"),
        action("back_ten", "Back ten frames", stepping(-10), "Shift+Left", "step"),
        action("forward_ten", "Forward ten frames", stepping(10), "Shift+Right", "step"),
        action("first", "First frame", lambda: playhead.step(-playhead.length), "Home", "step"),
        action("last", "Last frame", lambda: playhead.step(playhead.length), "End", "step"),
        action("mark_in", "Mark in", playhead.mark_in, "I", "marks", "ray-start-arrow"),
        action("mark_out", "Mark out", playhead.mark_out, "O", "marks", "ray-end-arrow"),
        action("clear_marks", "Clear marks", partial(playhead.set_marks, None), "Ctrl+Shift+X", "marks"),
    ]


class TransportBar(QToolBar):
    def __init__(self, playhead: Playhead, commands: ActionTable, theme: Theme) -> None:
        super().__init__("Playback", iconSize=QSize(18, 18))
        self._playhead, self._commands, self._theme = playhead, commands, theme
        self._position = plain_label(role="muted")
        self._position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        # A fixed size spares the window a new layout on every frame.
        self._position.setFixedSize(self.fontMetrics().size(0, "000000 / 000000   0000.00 s"))
        self._speed = choice("Playback speed", {f"{speed:g}×": speed for speed in SPEEDS})
        self._speed.activated.connect(lambda index: playhead.set_speed(SPEEDS[index]))
        self.addWidget(self._position)
        self.addSeparator()
        self.addActions(
            [commands[name] for name in ("mark_in", "back", "play", "forward", "mark_out", "loop")]
        )
        self.addWidget(self._speed)
        playhead.moved.connect(self._show_position)
        playhead.transport_changed.connect(self._show_transport)
        self._show_transport()

    def _show_position(self, frame: int) -> None:
        last = self._playhead.length - 1
        self._position.setText(f"{frame} / {last}   {self._playhead.seconds:.2f} s" if last >= 0 else "")

    def _show_transport(self) -> None:
        self._commands["play"].setIcon(self._theme.icon("pause" if self._playhead.playing else "play"))
        self._speed.setCurrentText(f"{self._playhead.speed:g}×")
        self._commands.refresh()
