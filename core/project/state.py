"""Where the user was: durable, and never undone."""

import json
from collections.abc import Iterator, MutableMapping
from typing import Any

from .database import Database


class State(MutableMapping[str, Any]):
    """JSON values by name. Name a file by `project.media.register`, so that it follows a move."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __getitem__(self, name: str) -> Any:
        text = self._text(name)
        if text is None:
            raise KeyError(name)
        return json.loads(text)

    def __setitem__(self, name: str, value: Any) -> None:
        text = json.dumps(value)
        if text != self._text(name):
            self._database.note("INSERT OR REPLACE INTO state VALUES (?, ?)", name, text)

    def __delitem__(self, name: str) -> None:
        if self._text(name) is None:
            raise KeyError(name)
        self._database.note("DELETE FROM state WHERE name = ?", name)

    def __iter__(self) -> Iterator[str]:
        return (name for (name,) in self._database.rows("SELECT name FROM state"))

    def __len__(self) -> int:
        return int(self._database.value("SELECT count(*) FROM state"))

    def _text(self, name: str) -> Any:
        return self._database.value("SELECT value FROM state WHERE name = ?", name)
