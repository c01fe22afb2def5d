"""One undo mechanism for every table: the rows that an edit removed, and those that it added."""

import sqlite3
from dataclasses import dataclass, field
from typing import Any

Row = tuple[Any, ...]


@dataclass(eq=False)
class Change:
    """The net effect of one edit. It is falsy if the edit changed nothing."""

    title: str
    rows: dict[str, dict[Row, int]] = field(default_factory=dict)
    """For each table, +1 for a row that was added and -1 for one that was removed."""

    @property
    def tables(self) -> frozenset[str]:
        return frozenset(table for table, rows in self.rows.items() if rows)

    def __bool__(self) -> bool:
        return bool(self.tables)

    def count(self, table: str, sign: int, row: Row) -> None:
        rows = self.rows.setdefault(table, {})
        if rows.pop(row, None) is None:
            rows[row] = sign


class Recorder:
    """Watches tables through temporary triggers, so that a new table needs no undo code of its own."""

    def __init__(self, connection: sqlite3.Connection, tables: list[str]) -> None:
        self.change: Change | None = None
        self._connection = connection
        self._columns: dict[str, list[str]] = {}
        self._keys: dict[str, list[int]] = {}
        connection.create_function("record", -1, self._record)
        # Without this, a row that INSERT OR REPLACE pushes out fires no trigger.
        connection.execute("PRAGMA recursive_triggers = ON")
        for table in tables:
            self._watch(table)

    def replay(self, change: Change, direction: int) -> None:
        """Apply a change forwards (+1) or backwards (-1), inside a transaction."""
        for table, rows in change.rows.items():
            columns, key = self._columns[table], self._keys[table]
            self._connection.executemany(
                f"DELETE FROM {table} WHERE {' AND '.join(f'{columns[index]} = ?' for index in key)}",
                ([row[index] for index in key] for row, sign in rows.items() if sign != direction),
            )
            self._connection.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})",
                (row for row, sign in rows.items() if sign == direction),
            )

    def _watch(self, table: str) -> None:
        described = self._connection.execute("SELECT name, pk FROM pragma_table_info(?)", (table,)).fetchall()
        self._columns[table] = [name for name, _ in described]
        self._keys[table] = [index for index, (_, in_key) in enumerate(described) if in_key]
        old, new = (
            f"SELECT record('{table}', {sign}, {', '.join(f'{side}.{name}' for name, _ in described)});"
            for sign, side in ((-1, "old"), (1, "new"))
        )
        for event, body in (("DELETE", old), ("INSERT", new), ("UPDATE", old + new)):
            self._connection.execute(
                f"CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON main.{table} BEGIN {body} END"
            )

    def _record(self, table: str, sign: int, *row: Any) -> None:
        if self.change is None:
            raise RuntimeError
        self.change.count(table, sign, row)
