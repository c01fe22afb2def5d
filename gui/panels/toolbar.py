"""Parts of a workspace's tool bar."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from ..actions import ActionTable
from ..theme import Theme
from ..widgets import describe_control


def add_titled(bar: QToolBar, action: QAction) -> QToolButton:
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    bar.addWidget(button)
    return button


def add_stretch(bar: QToolBar) -> None:
    stretch = QWidget()
    stretch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(stretch)


def add_export_menu(bar: QToolBar, commands: ActionTable, theme: Theme) -> None:
    export = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    export.setText("Export")
    describe_control(export, "Export")
    export.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    export.setIcon(theme.icon("export-variant"))
    export.setStyleSheet("::menu-indicator { image: none; }")
    menu = QMenu(export)
    menu.addActions([commands[record.id] for record in commands.records if record.menu == "File/Export"])
    export.setMenu(menu)
    bar.addWidget(export)
