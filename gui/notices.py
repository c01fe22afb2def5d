"""How the window speaks: a bar for things to read, and the progress of running work."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from .jobs import Jobs
from .panels.placeholder import Offer
from .theme import Theme
from .widgets import icon_button, plain_label, plain_title, push_button, row

_PROGRESS_STEPS = 1000


class NoticeBar(QFrame):
    """Stays until it is dismissed, and never takes the keyboard."""

    def __init__(self, theme: Theme, role: str) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._offer: Offer | None = None
        self._label = plain_label(wrap=True)
        self._label.setContentsMargins(8, 0, 0, 0)
        self._label.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = push_button("Do it", self._take_offer, primary=True, tip="Do what this notice offers")
        row(
            self._label,
            self.button,
            icon_button(theme.icon("close"), "Dismiss", self.hide),
            margin=3,
            into=self,
        )
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._label.text()

    def say(self, text: str, offer: Offer | None = None) -> None:
        self._label.setText(text)
        self._offer = offer
        if offer:
            self.button.setText(plain_title(offer[0]))
        self.button.setVisible(offer is not None)
        self.show()

    def _take_offer(self) -> None:
        if self._offer:
            self._offer[1]()


class JobsIndicator(QWidget):
    def __init__(self, jobs: Jobs, theme: Theme) -> None:
        super().__init__()
        self._jobs = jobs
        self._title = plain_label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self.cancel = icon_button(theme.icon("close"), "Cancel", lambda: jobs.cancel_shown(lasting_too=True))
        self.cancel.setFixedSize(18, 18)
        row(self._title, self._bar, self.cancel, into=self)
        # Workers may report thousands of times a second; the bar reads them ten times.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show)
        jobs.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        shown = self._jobs.shown()
        self.setVisible(bool(shown))
        if not shown:
            self._timer.stop()
            return
        job = shown[0]
        self._title.setText(job.title + (f" (and {len(shown) - 1} more)" if len(shown) > 1 else ""))
        self._bar.setMaximum(_PROGRESS_STEPS if job.total else 0)
        self._bar.setValue(_PROGRESS_STEPS * job.done // max(job.total, 1))
        self._timer.start()
