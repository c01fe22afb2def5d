"""Tables of spans with a lane an action: labels, rejected suggestions and settlements."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..errors import MotrellisError
from ..labels.intervals import Span, union
from .changes import Row
from .database import Database

Lanes = dict[str, list[Span]]
"""Sorted spans by action. An action with none is left out."""

OWNER_COLUMNS = {
    "intervals": ("annotator",),
    "rejections": ("annotator",),
    "settlements": ("annotator", "other", "present"),
}
"""The tables, each with the columns that say whose lanes they are."""


class LaneTable:
    """The lanes of one owner in one table."""

    def __init__(self, database: Database, table: str, *owner: int) -> None:
        self._database = database
        self._table = table
        self._owner = owner
        self._owned = " AND ".join(f"{column} = ?" for column in OWNER_COLUMNS[table])

    def of(self, recording: int | None) -> Lanes:
        return self._read("AND recording = ?", recording).get(recording or 0, {})

    def all(self) -> dict[int, Lanes]:
        """By recording."""
        return self._read("")

    def set(self, recording: int, action: str, spans: Iterable[Span]) -> None:
        """Replace a lane. Spans that overlap are joined; those that only touch stay apart."""
        action_id = self._database.value("SELECT id FROM actions WHERE name = ?", action)
        if action_id is None:
            raise MotrellisError(f"There is no action '{action}' in this project.")
        lane = recording, *self._owner, action_id
        where = f"WHERE recording = ? AND {self._owned} AND action = ?"
        old = set(self._database.rows(f"SELECT start, stop FROM {self._table} {where}", *lane))
        new = {(int(start), int(stop)) for start, stop in union(spans)}
        self._database.write_many(
            f"DELETE FROM {self._table} {where} AND start = ?", ((*lane, start) for start, _ in old - new)
        )
        self._insert((*lane, *span) for span in new - old)

    def add(self, recording: int, lanes: Lanes) -> None:
        present = self.of(recording)
        for action, spans in lanes.items():
            self.set(recording, action, [*present.get(action, []), *spans])

    def add_all(self, lanes_by_recording: Mapping[int, Lanes]) -> None:
        """`add` for thousands. Those that have no lanes yet are written at once."""
        present, rows = self.all(), list[Row]()
        actions: dict[str, int] = dict(self._database.rows("SELECT name, id FROM actions"))
        for recording, lanes in lanes_by_recording.items():
            if recording in present:
                self.add(recording, lanes)
            else:
                rows += (
                    (recording, *self._owner, actions[action], int(start), int(stop))
                    for action, spans in lanes.items()
                    for start, stop in union(spans)
                )
        self._insert(rows)

    def _insert(self, rows: Iterable[Row]) -> None:
        self._database.write_many(
            f"INSERT INTO {self._table} VALUES (?, {'?, ' * len(self._owner)}?, ?, ?)", rows
        )

    def _read(self, condition: str, *values: object) -> dict[int, Lanes]:
        found: dict[int, Lanes] = defaultdict(dict)
        for recording, action, start, stop in self._database.rows(
            f"SELECT recording, name, start, stop FROM {self._table} JOIN actions ON id = action "
            f"WHERE {self._owned} {condition} ORDER BY recording, action, start",
            *self._owner,
            *values,
        ):
            found[recording].setdefault(action, []).append((start, stop))
        return dict(found)


def tables_where(database: Database, column: str, value: int) -> list[tuple[int, LaneTable]]:
    """Each recording and owner that has a span with this value in a column."""
    return [
        (recording, LaneTable(database, table, *owner))
        for table, columns in OWNER_COLUMNS.items()
        for recording, *owner in database.rows(
            f"SELECT DISTINCT recording, {', '.join(columns)} FROM {table} WHERE {column} = ?", value
        )
    ]
