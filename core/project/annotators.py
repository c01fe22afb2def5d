"""The people who label. There is always at least one."""

from itertools import count

from ..errors import MotrellisError
from ..labels.actions import folded_name
from .database import Database
from .state import State

FIRST_ANNOTATOR = "Me"


class Annotators:
    def __init__(self, database: Database, state: State) -> None:
        self._database = database
        self._state = state

    def all(self) -> dict[int, str]:
        return dict(self._database.rows("SELECT id, name FROM annotators ORDER BY id"))

    @property
    def current(self) -> int:
        """Whose labels are being edited."""
        everyone, chosen = self.all(), self._state.get("annotator")
        return chosen if chosen in everyone else min(everyone)

    @current.setter
    def current(self, annotator: int) -> None:
        self._state["annotator"] = annotator

    def named(self, name: str) -> int:
        found = self._find(name)
        if found is None:
            raise MotrellisError(
                f"There is no annotator '{name}'; choose one of {', '.join(self.all().values())}."
            )
        return found

    def unused_name(self, name: str) -> str:
        names = (name if number == 1 else f"{name} {number}" for number in count(1))
        return next(each for each in names if self._find(each) is None)

    def add(self, name: str) -> int:
        return self._database.write("INSERT INTO annotators VALUES (NULL, ?)", self._checked(name, None))

    def rename(self, annotator: int, name: str) -> None:
        self._database.write(
            "UPDATE annotators SET name = ? WHERE id = ?", self._checked(name, annotator), annotator
        )

    def remove(self, annotator: int) -> None:
        """With their labels, and what was settled with them."""
        if list(self.all()) == [annotator]:
            raise MotrellisError("A project needs one annotator; add another before removing this one.")
        for table in ("intervals", "rejections", "reviews"):
            self._database.write(f"DELETE FROM {table} WHERE annotator = ?", annotator)
        self._database.write("DELETE FROM settlements WHERE ? IN (annotator, other)", annotator)
        self._database.write("DELETE FROM annotators WHERE id = ?", annotator)

    def _find(self, name: str) -> int | None:
        return {folded_name(known): each for each, known in self.all().items()}.get(folded_name(name))

    def _checked(self, name: str, annotator: int | None) -> str:
        name = " ".join(name.split())
        if not name:
            raise MotrellisError("An annotator needs a name.")
        if self._find(name) not in (None, annotator):
            raise MotrellisError(f"There is already an annotator '{name}'; choose another name.")
        return name
