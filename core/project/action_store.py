"""The project's actions. A change to one reaches every take and every annotator."""

import re
from collections.abc import Iterable

from ..errors import MotrellisError
from ..labels.actions import ACTION_KEYS, Action, folded_name, new_action
from .database import Database
from .lanes import OWNER_COLUMNS, tables_where


class ActionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Action]:
        """In lane order."""
        rows = self._database.rows("SELECT name, shortcut, colour FROM actions ORDER BY position")
        return [Action(*row) for row in rows]

    def named(self, name: str) -> Action | None:
        """Whatever case and spacing the name is given in."""
        return next((each for each in self.all() if folded_name(each.name) == folded_name(name)), None)

    def add(self, action: Action) -> None:
        action = self._checked(action, None)
        self._database.write(
            "INSERT INTO actions SELECT NULL, ?, ?, ?, coalesce(max(position) + 1, 0) FROM actions",
            action.name,
            action.key,
            action.colour,
        )

    def ensure(self, names: Iterable[str]) -> dict[str, str]:
        """Add the actions that are new. Returns the project's own spelling of each name."""
        actions = {folded_name(action.name): action for action in self.all()}
        spelled = {}
        for name in names:
            if folded_name(name) not in actions:
                action = new_action(" ".join(name.split()), actions.values())
                self.add(action)
                actions[folded_name(name)] = action
            spelled[name] = actions[folded_name(name)].name
        return spelled

    def update(self, name: str, action: Action) -> None:
        """Rename an action, or change its key or colour. Another action with that key loses it."""
        action = self._checked(action, name)
        self._database.write(
            "UPDATE actions SET (name, shortcut, colour) = (?, ?, ?) WHERE id = ?",
            action.name,
            action.key,
            action.colour,
            self._id(name),
        )

    def reorder(self, names: list[str]) -> None:
        self._database.write_many("UPDATE actions SET position = ? WHERE name = ?", enumerate(names))

    def merge(self, name: str, into: str) -> None:
        if name != into:
            for recording, table in tables_where(self._database, "action", self._id(name)):
                table.add(recording, {into: table.of(recording)[name]})
            self.remove(name)

    def remove(self, name: str) -> None:
        """With its labels."""
        action = self._id(name)
        for table in OWNER_COLUMNS:
            self._database.write(f"DELETE FROM {table} WHERE action = ?", action)
        self._database.write("DELETE FROM actions WHERE id = ?", action)

    def label_counts(self) -> dict[str, int]:
        query = "SELECT name, count(*) FROM intervals JOIN actions ON id = action GROUP BY action"
        return dict(self._database.rows(query))

    def _id(self, name: str) -> int:
        action: int | None = self._database.value("SELECT id FROM actions WHERE name = ?", name)
        if action is None:
            raise MotrellisError(f"There is no action '{name}' in this project.")
        return action

    def _checked(self, action: Action, replaced: str | None) -> Action:
        name, key = " ".join(action.name.split()), action.key.upper()
        if not name:
            raise MotrellisError("An action needs a name.")
        if (other := self.named(name)) and other.name != replaced:
            raise MotrellisError(f"There is already an action '{other.name}'; merge the two instead.")
        if key not in ("", *ACTION_KEYS):
            raise MotrellisError(f"The key {key} is taken; choose one of {' '.join(ACTION_KEYS)}.")
        if not re.fullmatch("#[0-9a-fA-F]{6}", action.colour):
            raise MotrellisError(f"'{action.colour}' is not a colour; give it as #rrggbb.")
        self._database.write("UPDATE actions SET shortcut = '' WHERE shortcut = ?", key)
        return Action(name, key, action.colour)
