"""Transactions on an open project file: what the stores read and write through."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import FileError
from . import schema
from .changes import Change, Recorder, Row
from .faults import explaining


class Database:
    def __init__(self, path: Path, connection: sqlite3.Connection, read_only: bool) -> None:
        self.read_only = read_only
        self.latest = Change("")
        """The rows that the last edit, undo or redo touched."""
        self.attach(path, connection)

    def attach(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self.connection = path, connection
        # With a rollback journal, not WAL, the one file is whole after every edit: it can be copied or sent
        # while it is open. EXTRA also makes the journal's removal, which is the commit, survive a power cut.
        connection.execute("PRAGMA journal_mode = DELETE")
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA temp_store = MEMORY")
        # The file is shared with colleagues, so what was deleted must not linger in it.
        connection.execute("PRAGMA secure_delete = ON")
        self._recorder = Recorder(connection, sorted(schema.layout(connection).keys() - schema.NOT_UNDONE))

    def rows(self, query: str, *values: Any) -> list[Row]:
        with explaining(self.path):
            return self.connection.execute(query, values).fetchall()

    def value(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def write(self, statement: str, *values: Any) -> int:
        """Change what the user entered, inside an edit. Returns the id of an inserted row."""
        self._require_edit()
        return self.connection.execute(statement, values).lastrowid or 0

    def write_many(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        self._require_edit()
        self.connection.executemany(statement, rows)

    def note(self, statement: str, *values: Any) -> int:
        """Change a table that is never undone: with the edit in progress, or else at once."""
        with self.transaction():
            return self.connection.execute(statement, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self.read_only:
            raise FileError(self.path, "the project was opened for reading only")
        if self.connection.in_transaction:
            yield
            return
        with explaining(self.path):
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                self.connection.execute("PRAGMA defer_foreign_keys = ON")
                yield
                self.connection.execute("COMMIT")
            except BaseException:
                self.connection.rollback()
                raise

    @contextmanager
    def edit(self, title: str) -> Iterator[Change]:
        """An edit inside another becomes part of it."""
        if self._recorder.change is not None:
            yield self._recorder.change
            return
        self._recorder.change = change = Change(title)
        try:
            with self.transaction():
                yield change
            self.latest = change
        finally:
            self._recorder.change = None

    def replay(self, change: Change, direction: int) -> None:
        with self.edit(change.title):
            self._recorder.replay(change, direction)

    def _require_edit(self) -> None:
        if self._recorder.change is None:
            raise RuntimeError("Change a project inside `with project.edit(title):`")
