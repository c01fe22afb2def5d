"""Opening, checking, locking and copying the SQLite file."""

import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import FileError
from ..files import replacing
from . import schema
from .faults import damaged, explaining, not_writable

_BUSY_TIMEOUT_S = 2.0


def connect(path: Path) -> sqlite3.Connection:
    """Never creates the file. A commit that was cut short is rolled back at the first read."""
    return sqlite3.connect(f"{path.as_uri()}?mode=rw", _BUSY_TIMEOUT_S, isolation_level=None, uri=True)


def in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None)


def snapshot(path: Path) -> sqlite3.Connection:
    """A private copy, brought up to the current version, so that a reader never holds up the window."""
    copy = in_memory()
    with explaining(path), closing(connect(path)) as source:
        source.execute("BEGIN")
        version = checked_version(source, path)
        source.backup(copy)
    schema.migrate(copy, version, schema.current_version())
    return copy


def checked_version(connection: sqlite3.Connection, path: Path) -> int:
    """The version of a file that is ours, whole and not from the future."""
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if application != schema.APPLICATION_ID:
        raise damaged(path)
    if version > schema.current_version():
        raise FileError(
            path,
            f"this project was saved by a newer Motrellis (file version {version}; this one reads up to "
            f"{schema.current_version()}) and was left as it is; update Motrellis to open it",
        )
    with closing(in_memory()) as model:
        schema.migrate(model, 0, max(version, 1))
        try:
            sound = (
                version > 0
                and schema.layout(connection) == schema.layout(model)
                and connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
                and connection.execute("PRAGMA foreign_key_check").fetchone() is None
            )
            # Only reading a row shows whether its text can still be decoded.
            for table in schema.layout(model) if sound else ():
                connection.execute(f"SELECT * FROM {table}").fetchall()
        except (sqlite3.OperationalError, UnicodeDecodeError) as error:
            # Damaged text shows as a plain error.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR:
                raise
            sound = False
    if not sound:
        raise damaged(path)
    return version


def lock(path: Path) -> ExitStack:
    """Become the only writer until the result is closed. The system lets go if the process dies."""
    if not path.parent.is_dir():
        raise FileError(path, f"the folder {path.parent} does not exist; create it or choose another")
    if not all(os.access(each, os.W_OK) for each in (path.parent, path) if each.exists()):
        raise not_writable(path)
    marker = path.with_name(f".{path.name}.lock")
    held = ExitStack()
    try:
        held.enter_context(FileLock(marker, blocking=False))
    except Timeout:
        raise FileError(
            path, "this project is already open in another Motrellis window; use that one, or close it first"
        ) from None
    held.callback(_remove, marker)
    return held


def write_new(path: Path, connection: sqlite3.Connection) -> None:
    """Write a whole database where there is no file yet."""
    if path.exists():
        raise FileError(path, "this already exists and was left as it is; choose another name")
    # The journal of a deleted namesake would be played into the new file.
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    with replacing(path) as partial:
        partial.write_bytes(connection.serialize())


def _remove(marker: Path) -> None:
    # Windows keeps a file that is still open; it does no harm there.
    with suppress(OSError):
        marker.unlink()
