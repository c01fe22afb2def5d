"""A row an interval: take, action, start, stop. The full form adds what is recorded about whole takes."""

from dataclasses import replace
from pathlib import Path

from ...tables import Row, column_key, read_table, write_table
from ..catalogue import Catalogue
from ..clock import MILLISECONDS
from ..intervals import Interval, by_take
from ..labelset import LabelSet, Status, TakeRecord, joined_notes, some_of
from .rates import RATE_COLUMNS, rate_cells, rate_columns, read_clock

COLUMNS = ("take", "action", "start", "stop")
_TAKE_COLUMNS = ("take_frames", "status", "note", "comment")
_STATUSES = {column_key(status): status for status in Status}


def read_intervals(path: Path, takes: Catalogue) -> LabelSet:
    intervals = []
    records: dict[str, TakeRecord] = {}
    for row in read_table(path, COLUMNS, (*RATE_COLUMNS, *_TAKE_COLUMNS)):
        take = row.name("take")
        is_interval = any(map(row.text, COLUMNS[1:]))
        if is_interval:
            start, stop = row.integer("start"), row.integer("stop")
            if not 0 <= start < stop:
                raise row.error(
                    f"{start} to {stop} is no range; frames count from 0, and stop is one past the last"
                )
            intervals.append(Interval(take, row.name("action"), start, stop))
        records[take] = _updated(records.get(take, TakeRecord()), row, is_interval)
    return LabelSet([], intervals, records)


def _updated(record: TakeRecord, row: Row, is_interval: bool) -> TakeRecord:
    clock = read_clock(row, max(row.integer("take_frames"), 0) if row.text("take_frames") else None)
    if clock and record.clock and clock.fps != record.clock.fps:
        raise row.error(f"an earlier row gives take {row.text('take')} another rate; use one rate for a take")
    if stated := row.text("status"):
        if column_key(stated) not in _STATUSES:
            raise row.error(f"status “{stated[:60]}” is unknown; use {', '.join(Status)}")
        record = replace(record, status=_STATUSES[column_key(stated)])
    elif not is_interval:
        record = replace(record, status=Status.DONE)
    note, comment = (
        joined_notes(record.note, row.text("note")),
        joined_notes(record.comment, row.text("comment")),
    )
    return replace(record, note=note, comment=comment, clock=record.clock or clock)


def write_intervals(labels: LabelSet, path: Path, takes: Catalogue) -> list[str]:
    rates = rate_columns(labels)
    rows = (
        [*interval, *rate_cells(labels.takes[interval.take].clock, rates)] for interval in labels.intervals
    )
    write_table(path, [*COLUMNS, *rates], rows)
    return _in_milliseconds(labels)


def write_full_intervals(labels: LabelSet, path: Path, takes: Catalogue) -> list[str]:
    rates = rate_columns(labels)
    intervals = by_take(labels.intervals)
    rows = []
    for take, record in labels.takes.items():
        clock = record.clock
        facts = [
            *rate_cells(clock, rates),
            clock and clock.frame_count,
            record.status.value,
            record.note,
            record.comment,
        ]
        own = [[*interval, *facts] for interval in intervals.get(take, [])]
        rows += own or [[take, "", "", "", *facts]]
    write_table(path, [*COLUMNS, *rates, *_TAKE_COLUMNS], rows)
    return _in_milliseconds(labels)


def _in_milliseconds(labels: LabelSet) -> list[str]:
    timed = [
        take for take, record in labels.takes.items() if record.clock and record.clock.fps == MILLISECONDS.fps
    ]
    return (
        [f"Start and stop are milliseconds until the library or the rate is given: {some_of(timed)}."]
        if timed
        else []
    )
