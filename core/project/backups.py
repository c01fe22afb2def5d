"""Rolling backups, in a folder beside the project."""

import logging
import sqlite3
import threading
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from ..errors import EXPECTED_FAILURES, describe
from ..files import replacing
from .schema import SUFFIX

INTERVAL_S = 600.0
KEPT_LATEST = 10
KEPT_DAYS = 14

_FOLDER_SUFFIX = f"{SUFFIX}-backups"
_PATTERN = f"????-??-?? ??????.??????Z{SUFFIX}"


def backup_folder(project: Path) -> Path:
    return project.with_suffix(_FOLDER_SUFFIX)


def backups_of(project: Path) -> list[Path]:
    """Oldest first."""
    return sorted(backup_folder(project).glob(_PATTERN))


def original_of(path: Path) -> Path | None:
    """The project that `path` is a backup of, if it is one."""
    return path.parent.with_suffix(SUFFIX) if path.parent.suffix == _FOLDER_SUFFIX else None


class Backups:
    """Copies are taken in memory and written by a thread, so that no edit waits for one."""

    def __init__(self, project: Path, connection: sqlite3.Connection) -> None:
        self._project = project
        self._connection = connection
        self._writer: threading.Thread | None = None
        self._taken_at = time.monotonic()
        self._edited = False

    def take(self) -> None:
        self.wait()
        self._taken_at, self._edited = time.monotonic(), False
        try:
            content = self._connection.serialize()
        except (sqlite3.Error, MemoryError) as error:
            self._warn(error)
            return
        self._writer = threading.Thread(target=self._write, args=(content,), name="backup")
        self._writer.start()

    def after_edit(self) -> None:
        self._edited = True
        if time.monotonic() - self._taken_at >= INTERVAL_S:
            self.take()

    def finish(self) -> None:
        if self._edited:
            self.take()
        self.wait()

    def wait(self) -> None:
        if self._writer is not None:
            self._writer.join()

    def _write(self, content: bytes) -> None:
        try:
            earlier = backups_of(self._project)
            if earlier and earlier[-1].read_bytes() == content:
                return
            # A file that was damaged while open must not push the sound backups out.
            with closing(sqlite3.connect(":memory:")) as copy:
                copy.deserialize(content)
                if copy.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise sqlite3.DatabaseError("the project is damaged")
            folder = backup_folder(self._project)
            folder.mkdir(exist_ok=True)
            for abandoned in folder.glob(".partial-*"):
                abandoned.unlink()
            with replacing(folder / f"{datetime.now(UTC):%Y-%m-%d %H%M%S.%f}Z{SUFFIX}") as partial:
                partial.write_bytes(content)
            _thin_out(earlier)
        except (*EXPECTED_FAILURES, sqlite3.Error) as error:
            self._warn(error)

    def _warn(self, error: Exception) -> None:
        logging.getLogger(__name__).warning("No backup of %s was made: %s", self._project, describe(error))


def _thin_out(earlier: list[Path]) -> None:
    """Keep the latest ones, and the last of each recent day of work."""
    last_of_day = {backup.name[:10]: backup for backup in earlier}
    kept = {*earlier[1 - KEPT_LATEST :], *list(last_of_day.values())[-KEPT_DAYS:]}
    for backup in set(earlier) - kept:
        backup.unlink()
