"""Which commands would fight over a key. Two workspaces may share one, as they are never both in front."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

from .actions import Action, ActionTable, spelled


@dataclass(frozen=True)
class Clash:
    key: str
    table: ActionTable
    record: Action | None
    """None for a key that the workspace reads by itself, which cannot be taken from it."""

    @property
    def text(self) -> str:
        use = f"runs “{self.record.full_title}”" if self.record else self.table.reserved[self.key]
        place = f" in {self.table.workspace}" if self.table.workspace else ""
        return f"{spelled(self.key)} already {use}{place}."


def clashes(
    tables: Sequence[ActionTable], own: ActionTable, record: Action, keys: Sequence[str]
) -> list[Clash]:
    wanted = [QKeySequence(key) for key in keys]
    found = []
    for table in tables:
        if table is own or not (table.workspace and own.workspace):
            held = [
                (key, other) for other in table.records if other is not record for key in table.keys(other)
            ]
            reserved = [(key, None) for key in table.reserved]
            found += [
                Clash(key, table, other) for key, other in [*held, *reserved] if QKeySequence(key) in wanted
            ]
    return found


def rebind(tables: Sequence[ActionTable], own: ActionTable, record: Action, keys: tuple[str, ...]) -> None:
    """Give a command these keys, and take them from any other that has them."""
    for clash in clashes(tables, own, record, keys):
        if clash.record:
            clash.table.bind(
                clash.record, tuple(key for key in clash.table.keys(clash.record) if key != clash.key)
            )
    own.bind(record, keys)
