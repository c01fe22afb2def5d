"""What each way that a project file can fail means to its user."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import FileError
from .backups import backups_of


def damaged(path: Path) -> FileError:
    backups = backups_of(path)
    remedy = f"open its latest backup, {backups[-1]}" if backups else "it has no backup beside it"
    return FileError(path, f"this is damaged or not a Motrellis project, and was left as it is; {remedy}")


def not_writable(path: Path) -> FileError:
    return FileError(
        path, "the project or its folder is read-only; copy it to a folder where you can write, and open that"
    )


def disk_full(path: Path) -> FileError:
    return FileError(
        path,
        "the disk is full, so this change was not made; earlier work is safe. "
        "Free some space, or use Save As to move the project",
    )


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn SQLite's complaints about the file into messages. Mistakes in the code pass through."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_READONLY_DBMOVED:
            reason = "the project was moved or deleted while it was open; use Save As to keep your work"
            raise FileError(path, reason) from error
        match code & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise damaged(path) from error
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                raise not_writable(path) from error
            case sqlite3.SQLITE_FULL:
                raise disk_full(path) from error
            case sqlite3.SQLITE_BUSY:
                raise FileError(
                    path, "another program is using the project; close it and try again"
                ) from error
            case sqlite3.SQLITE_IOERR:
                reason = (
                    "the disk refused to read or write, so this change was not made; "
                    "check that it is connected and has space, or use Save As to move the project"
                )
                raise FileError(path, reason) from error
        raise
