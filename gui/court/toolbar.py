"""The tool bar, from left to right in the order of the work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from ..actions import ActionTable
from .chooser import CourtChooser
from .state import CourtState


def fill_toolbar(bar: QToolBar, commands: ActionTable, state: CourtState) -> CourtChooser:
    def titled(name: str) -> QToolButton:
        button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setDefaultAction(commands[name])
        bar.addWidget(button)
        return button

    chooser = CourtChooser(state)
    bar.addWidget(chooser)
    bar.addSeparator()
    bar.addActions([commands[name] for name in ("snap_clicks", "loupe", "show_court", "turn_diagram")])
    bar.addSeparator()
    for name in ("snap_court", "worst", "mark_player"):
        titled(name)
    stretch = QWidget()
    stretch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(stretch)
    titled("follow").setProperty("role", "primary")

    export = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    export.setText("Export")
    export.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    export.setIcon(state.bench.theme.icon("export-variant"))
    export.setStyleSheet("::menu-indicator { image: none; }")
    menu = QMenu(export)
    menu.addActions([commands[record.id] for record in commands.records if record.menu == "File/Export"])
    export.setMenu(menu)
    bar.addWidget(export)
    return chooser
