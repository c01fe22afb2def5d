"""The menu bar, made from action tables."""

from collections.abc import Sequence

from PySide6.QtWidgets import QMenu, QMenuBar

from .actions import MENUS, ActionTable


def fill_menu_bar(bar: QMenuBar, tables: Sequence[ActionTable]) -> dict[str, QMenu]:
    """Only actions in a menu answer their keys, so this also decides which keys are live."""
    for old in bar.findChildren(QMenu):
        old.clear()
        old.deleteLater()
    bar.clear()
    menus: dict[str, QMenu] = {}
    groups: dict[str, str] = {}
    entries = [(record, table[record.id]) for table in tables for record in table.records]
    # Quit ends its menu, after whatever a workspace adds to it.
    entries.sort(key=lambda entry: (MENUS.index(entry[0].menu.split("/")[0]), entry[0].id == "quit"))
    for record, action in entries:
        top, _, below = record.menu.partition("/")
        if top not in menus:
            menus[top] = add_menu(bar, top)
        if record.menu not in menus:
            menus[record.menu] = add_menu(menus[top], below)
        if groups.setdefault(record.menu, record.group) != record.group:
            menus[record.menu].addSeparator()
            groups[record.menu] = record.group
        menus[record.menu].addAction(action)
    return menus


def add_menu(holder: QMenuBar | QMenu, title: str) -> QMenu:
    """PySide never frees its half of a menu that `addMenu(title)` made."""
    menu = QMenu(title, holder)
    holder.addMenu(menu)
    return menu
