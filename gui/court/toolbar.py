"""The tool bar, from left to right in the order of the work."""

from PySide6.QtWidgets import QToolBar

from ..actions import ActionTable
from ..panels.toolbar import add_export_menu, add_stretch, add_titled
from .chooser import CourtChooser
from .state import CourtState


def fill_toolbar(bar: QToolBar, commands: ActionTable, state: CourtState) -> CourtChooser:
    chooser = CourtChooser(state)
    bar.addWidget(chooser)
    bar.addSeparator()
    bar.addActions([commands[name] for name in ("snap_clicks", "loupe", "show_court", "turn_diagram")])
    bar.addSeparator()
    for name in ("snap_court", "worst", "mark_player"):
        add_titled(bar, commands[name])
    add_stretch(bar)
    add_titled(bar, commands["follow"]).setProperty("role", "primary")
    add_export_menu(bar, commands, state.bench.theme)
    return chooser
