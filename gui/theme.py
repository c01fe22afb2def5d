"""The light and dark look."""

from dataclasses import asdict, dataclass
from string import Template

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from ..core.files import RESOURCES
from .settings import settings


@dataclass(frozen=True)
class Colours:
    """`accent` and `second` stay apart for colour-blind users, and from the limbs' red and blue."""

    window: str
    panel: str
    canvas: str
    raised: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    selected: str
    second: str
    good: str
    warning: str
    bad: str


LIGHT = Colours(
    window="#eef0f3",
    panel="#ffffff",
    canvas="#f6f7f9",
    raised="#e3e7ec",
    border="#d3d8df",
    text="#1e242c",
    muted="#626c79",
    faint="#b0b8c3",
    accent="#0b7f78",
    on_accent="#ffffff",
    selected="#d8efec",
    second="#c2690a",
    good="#1b7f4b",
    warning="#9a6700",
    bad="#c2352b",
)
DARK = Colours(
    window="#16191e",
    panel="#1f232a",
    canvas="#1a1d23",
    raised="#2c323b",
    border="#343b46",
    text="#e3e7ed",
    muted="#98a2b0",
    faint="#56606e",
    accent="#3cc9bd",
    on_accent="#08201e",
    selected="#1f3f41",
    second="#f2a541",
    good="#5bc98c",
    warning="#e3b341",
    bad="#f27d72",
)


class Theme(QObject):
    """Connect `changed` to methods of widgets, not lambdas: the theme outlives the workspaces.

    The style sheet knows `role` properties: "primary" on a button; "muted", "heading", "good", "warning"
    and "bad" on a label.
    """

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.dark = bool(settings().value("dark", system_is_dark, bool))
        # Icons keep these very objects, so changing them in place recolours every icon.
        self._icon_colours = {name: QColor() for name in asdict(LIGHT)}
        self._apply()

    @property
    def colours(self) -> Colours:
        return DARK if self.dark else LIGHT

    def set_dark(self, dark: bool) -> None:
        self.dark = dark
        settings().setValue("dark", dark)
        self._apply()
        self.changed.emit()

    def icon(self, name: str, colour: str = "text") -> QIcon:
        """A Material Design icon, such as "play", in one of the theme's named colours."""
        options = {"color": self._icon_colours[colour], "color_disabled": self._icon_colours["faint"]}
        icon: QIcon = qtawesome.icon(f"mdi6.{name}", options=[options])
        return icon

    def _apply(self) -> None:
        named = asdict(self.colours)
        for name, colour in self._icon_colours.items():
            colour.setRgba(QColor(named[name]).rgba())
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        template = Template((RESOURCES / "theme.qss").read_text(encoding="utf-8"))
        sheet = template.substitute(named, icons=(RESOURCES / "icons").as_posix())
        if application.styleSheet() != sheet:
            if not application.styleSheet():
                application.setStyle("Fusion")
            application.setPalette(_palette(self.colours))
            application.setStyleSheet(sheet)


def _palette(colours: Colours) -> QPalette:
    palette = QPalette(QColor(colours.raised), QColor(colours.window))
    role = QPalette.ColorRole
    for roles, colour in [
        ((role.Base, role.ToolTipBase), colours.panel),
        ((role.AlternateBase,), colours.canvas),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.text),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    return palette
