"""What is finished, a line of JSON each, so that a kill loses only the work in hand."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from ..errors import FileError

_FILE = "finished.jsonl"


class Journal:
    """Records by key; the latest counts."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE
        self.records: dict[str, Any] = {}
        with suppress(FileNotFoundError, NotADirectoryError), self._path.open("rb") as file:
            for line in file:
                with suppress(ValueError, TypeError):
                    key, record = json.loads(line)
                    self.records[key] = record

    def add(self, key: str, record: Any) -> None:
        # The line break comes first, to end a line that a kill cut short.
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps([key, record]))


@contextmanager
def sole_use(folder: Path, shown: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / "lock").acquire(blocking=False)
    except filelock.Timeout as error:
        raise FileError(
            shown, "another run is writing here; wait for it, or choose another folder"
        ) from error
    with lock:
        yield
