"""The versions of the project file. Version N is the first N scripts in resources/project, run in order.

A released script never changes: add the next one, and a stored file of it to the tests. Every table needs
a primary key, and no foreign key may cascade, because undo puts rows back one by one.
"""

import sqlite3

from ..files import RESOURCES

SUFFIX = ".motrellis"
APPLICATION_ID = int.from_bytes(b"MTRL")
SCRIPTS = [path.read_text(encoding="utf-8") for path in sorted((RESOURCES / "project").glob("*.sql"))]

NOT_UNDONE = frozenset({"media", "state"})
"""These say where things are and where the user was, not what the user entered."""


def current_version() -> int:
    return len(SCRIPTS)


def migrate(connection: sqlite3.Connection, version: int, target: int) -> None:
    """Go from `version` to `target` in one transaction, before foreign keys are switched on."""
    marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {target};"
    connection.executescript("\n".join(["BEGIN IMMEDIATE;", *SCRIPTS[version:target], marks, "COMMIT;"]))


def layout(connection: sqlite3.Connection) -> dict[str, list[str]]:
    """The columns of each table, and the names of any views and triggers."""
    names = connection.execute(
        "SELECT name FROM sqlite_master WHERE type != 'index' AND name NOT LIKE 'sqlite%'"
    ).fetchall()
    return {
        name: [column for (column,) in connection.execute("SELECT name FROM pragma_table_info(?)", (name,))]
        for (name,) in names
    }
