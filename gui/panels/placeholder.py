"""What an empty panel shows: the next thing to do."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from ..theme import Theme
from ..widgets import column, describe_control, plain_label, plain_title, push_button, row

Offer = tuple[str, Callable[[], object]]


class Placeholder(QStackedWidget):
    """Holds a panel, and shows a hint in its place while there is nothing to draw."""

    def __init__(self, theme: Theme, content: QWidget, icon: str) -> None:
        super().__init__()
        self._theme, self._icon_name = theme, icon
        self._offered: Callable[[], object] = lambda: None
        self._icon = plain_label()
        self._hint = plain_label(role="muted", wrap=True)
        self.button = push_button("", lambda: self._offered(), primary=True)
        describe_control(self.button, "Next step")
        for label in (self._icon, self._hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(column(None, self._icon, self._hint, row(None, self.button, None), None, margin=12))
        self.addWidget(content)
        self._draw_icon()
        theme.changed.connect(self._draw_icon)

    @property
    def hint(self) -> str:
        """Empty while the panel itself is showing."""
        return self._hint.text() if self.currentIndex() == 0 else ""

    def show_hint(self, hint: str, offer: Offer | None = None) -> None:
        """`offer` is the title of a button and what it does."""
        self._hint.setText(hint)
        self.button.setVisible(offer is not None)
        if offer:
            self.button.setText(plain_title(offer[0]))
            describe_control(self.button, offer[0])
            self._offered = offer[1]
        self.setCurrentIndex(0)

    def show_content(self) -> None:
        self.setCurrentIndex(1)

    def _draw_icon(self) -> None:
        self._icon.setPixmap(self._theme.icon(self._icon_name, "muted").pixmap(32, 32))
