"""A row a frame and a column an action, of zeros and ones."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...errors import FileError
from ...tables import Row, column_key, number_readings, read_table, write_table
from ..catalogue import Catalogue
from ..intervals import Interval, lanes, to_mask, union
from ..labelset import LabelSet, Status, TakeRecord, some_of
from .rates import RATE_COLUMNS, rate_cells, rate_columns, read_clock, require_clocks

COLUMNS = ("take", "frame")
MAX_ROWS = 4_000_000


def read_matrix(path: Path, takes: Catalogue) -> LabelSet:
    table = read_table(path, COLUMNS, RATE_COLUMNS)
    titles = Row(table, 0, table.header)
    actions = {
        at: titles.text(at)
        for at, title in enumerate(table.header)
        if title and at not in table.columns.values()
    }
    unread = [at for at in actions if table.rows and all(_flag(row.text(at)) is None for row in table)]
    notices = (
        [f"Columns without zeros and ones were not read: {some_of(map(actions.pop, unread))}."]
        if unread
        else []
    )
    frames = defaultdict(list)
    first_rows: dict[str, Row] = {}
    lengths: dict[str, int] = {}
    for row in table:
        take, frame = row.name("take"), row.integer("frame")
        if frame < 0:
            raise row.error("frames count from 0")
        first_rows.setdefault(take, row)
        lengths[take] = max(lengths.get(take, 0), frame + 1)
        for at, cell in enumerate(row.cells):
            if cell != "0" and at in actions:
                flag = _flag(cell)
                if flag is None:
                    raise row.error(f"{actions[at]} “{cell[:60]}” should be 0 or 1")
                if flag:
                    frames[take, actions[at]].append((frame, frame + 1))
    intervals = [
        Interval(*lane, *span) for lane, spans in frames.items() for span in union(spans, join_touching=True)
    ]
    records = {
        take: TakeRecord(Status.DONE, clock=read_clock(row, lengths[take]))
        for take, row in first_rows.items()
    }
    return LabelSet(list(actions.values()), intervals, records, notices)


def _flag(cell: str) -> bool | None:
    value = next(iter(number_readings(cell).values()), cell.casefold())
    return {0.0: False, "": False, "false": False, 1.0: True, "true": True}.get(value)


def write_matrix(labels: LabelSet, path: Path, takes: Catalogue) -> list[str]:
    reserved = set(map(column_key, (*COLUMNS, *RATE_COLUMNS)))
    if clashing := [action for action in labels.actions if column_key(action) in reserved]:
        raise FileError(path, f"the matrix has its own column called {clashing[0]}; rename that action")
    clocks, lengths = require_clocks(labels, of_frames=True), labels.lengths()
    if sum(lengths[take] for take in clocks) > MAX_ROWS:
        raise FileError(path, f"the matrix would have over {MAX_ROWS:,} rows; write intervals instead")
    spans, rates = lanes(labels.intervals), rate_columns(labels)

    def rows() -> Iterator[list[object]]:
        for take, clock in clocks.items():
            flags = np.zeros((lengths[take], len(labels.actions)), dtype=int)
            for column, action in enumerate(labels.actions):
                flags[:, column] = to_mask(spans.get((take, action), []), lengths[take])
            rate = rate_cells(clock, rates)
            yield from ([take, frame, *rate, *row] for frame, row in enumerate(flags.tolist()))

    write_table(path, [*COLUMNS, *rates, *labels.actions], rows())
    unknown = [take for take in clocks if not takes.find(take)]
    return [f"The length of takes that are not at hand is a guess: {some_of(unknown)}."] if unknown else []
