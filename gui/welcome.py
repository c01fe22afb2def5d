"""The page shown while no project is open."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from .actions import ActionTable
from .jobs import Jobs
from .theme import Theme
from .widgets import column, plain_label, push_button, row


class Welcome(QWidget):
    def __init__(self, theme: Theme, jobs: Jobs, commands: ActionTable) -> None:
        super().__init__()
        self._jobs = jobs
        logo = plain_label()
        logo.setPixmap(theme.icon("run-fast", "accent").pixmap(64, 64))
        self._hint = plain_label(role="muted")
        self._buttons = row(
            None,
            push_button(
                "Open a file…", commands["open"].trigger, primary=True, tip="A video, a take or a project"
            ),
            push_button(
                "Open a mocap folder…", commands["open_library"].trigger, tip="The takes to search or label"
            ),
            push_button("Open the demo", commands["open_demo"].trigger, tip="Generated motion and video"),
            None,
        )
        for label in (logo, self._hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(None, logo, self._hint, self._buttons, None, spacing=14, into=self)
        jobs.changed.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        busy = self._jobs.shown()
        self._hint.setText(f"{busy[0].title}…" if busy else "Drop a video, a mocap folder or a project here.")
        self._buttons.setVisible(not busy)
