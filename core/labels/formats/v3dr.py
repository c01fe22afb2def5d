"""V3DR's table: a row a take, a column an action, and cells of 1-based inclusive ranges at 24 fps."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ...errors import FileError
from ...tables import Row, Table, Verbatim, column_key, read_table, write_table
from ..actions import V3DR_ACTIONS, folded_name
from ..catalogue import Catalogue
from ..clock import V3DR_CLOCK, V3DR_FPS, Clock, convert_all, length_in
from ..intervals import Interval, Span, lanes
from ..labelset import LabelSet, Status, TakeRecord, some_of

_ABBREVIATED = {"throw overhead": "throw oh", "throw from below": "throw b."}
V3DR_TITLES = {action.name: _ABBREVIATED.get(action.name, action.name) for action in V3DR_ACTIONS}
_NAMES = {column_key(spelling): name for name, title in V3DR_TITLES.items() for spelling in (name, title)}
_NUMBERED = re.compile(r"\d+[\s_]*[-–—_ ][\s_]*(\S.*)", re.DOTALL)
_UNTITLED = re.compile(r"|(?:unnamed|column)\d+")
_RANGE = re.compile(r"(\d{1,9})\s*[-‐‑–—−]\s*(\d{1,9})")
_DATE = re.compile(
    r"\d+[-/.]\d+[-/.]\d+.*|\d+/\d+|\d+\.?[-\s]*[^\W\d]{3,}\.?(?:[-\s]*\d+)?|[^\W\d]{3,}\.?[-\s]*\d+.*|\d{5}"
)
_TIME = re.compile(r"(\d{1,3}):(\d\d):(\d\d)(\s*am)?", re.IGNORECASE)


@dataclass
class _Layout:
    actions: dict[int, str] = field(default_factory=dict)
    comments: list[int] = field(default_factory=list)
    notes: list[int] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def read_v3dr(path: Path, takes: Catalogue) -> LabelSet:
    # Excel leaves out the header's last cell, which is empty, when the first rows have no note.
    table = read_table(path, ["file"], ["time"], untitled_columns=1)
    layout = _layout(table)
    intervals, records = [], {}
    seen: dict[str, Row] = {}
    for row in table:
        name = row.name("file")
        if (first := seen.setdefault(name, row)).cells != row.cells:
            raise row.error(f"take {name} has other labels on line {first.line}; keep one row")
        if len(row.cells) > max(len(table.header), *(column + 1 for column in layout.notes)):
            raise row.error("this row has more cells than the header; put quotes round any cell with a comma")
        seconds = _seconds(row.text("time"))
        kept = {"time": _time(seconds)} if seconds is not None else {}
        length = None if seconds is None else round(seconds * V3DR_FPS)
        for column, action in layout.actions.items():
            if cell := row.text(column):
                try:
                    spans = _spans(cell, _length_at_hand(name, takes) or length)
                except ValueError as error:
                    raise row.error(f"take {name}, {action}: “{cell[:60]}” {error}") from error
                intervals += [Interval(name, action, *span) for span in spans]
                kept[f"v3dr {folded_name(action)}"] = cell
        note, comment = ("; ".join(filter(None, map(row.text, at))) for at in (layout.notes, layout.comments))
        records[name] = TakeRecord(Status.DONE, note, comment, Clock(V3DR_FPS, length), kept)
    notices = (
        [f"Columns that hold no ranges were not read: {some_of(layout.unread)}."] if layout.unread else []
    )
    return LabelSet(list(layout.actions.values()), intervals, records, notices)


def _layout(table: Table) -> _Layout:
    layout, untitled = _Layout(), []
    for column, title in enumerate(table.header):
        key, numbered = column_key(title), _NUMBERED.fullmatch(title.removeprefix("'"))
        name = numbered[1] if numbered else title
        if column in table.columns.values():
            continue
        if _UNTITLED.fullmatch(key):
            untitled.append(column)
        elif key in ("note", "notes", "comment", "comments"):
            (layout.notes if key.startswith("note") else layout.comments).append(column)
        elif (
            numbered
            or key in _NAMES
            or any(_RANGE.match(row.text(column)) and not _DATE.fullmatch(row.text(column)) for row in table)
        ):
            layout.actions[column] = _NAMES.get(column_key(name), name)
        else:
            layout.unread.append(title)
    if not layout.actions:
        raise FileError(table.path, "no column is an action; their titles look like “7 - walk”")
    # The comments lie on the same side of the actions as the take's name, and the notes beyond them.
    first, last = min(layout.actions), max(layout.actions)
    for column in untitled:
        beside_name = column < first if table.columns["file"] < first else column > last
        (layout.comments if beside_name else layout.notes).append(column)
    layout.notes = layout.notes or [len(table.header)]
    return layout


def _spans(cell: str, length: int | None) -> list[Span]:
    """Raises ValueError with the rest of a sentence about the cell."""
    cell = unicodedata.normalize("NFKC", cell)
    if cell.casefold() == "all":
        if length is None:
            raise ValueError("needs the take's length; open its library, or write the range")
        return [(1, max(length, 2))]
    spans = []
    for part in filter(None, map(str.strip, re.split("[,;\n]", cell))):
        found = _RANGE.fullmatch(part)
        if not found:
            if _DATE.fullmatch(part):
                raise ValueError(
                    "looks like a range that a spreadsheet turned into a date; "
                    "format the column as text and type the range again"
                )
            raise ValueError("is not a list of ranges; write them like “208 - 248,384 - 428”")
        first, last = int(found[1]), int(found[2])
        if first > last or last == 0:
            raise ValueError(
                "ends before it starts; if a spreadsheet read it as a date, type it again as text"
            )
        # The authors' parser also takes frame 0 for frame 1.
        spans.append((max(first - 1, 0), last))
    return spans


def _length_at_hand(name: str, takes: Catalogue) -> int | None:
    clocks = [takes.clocks[file] for file in takes.find(name)]
    return max((length_in(clock, V3DR_CLOCK) or 0 for clock in clocks), default=None)


def _seconds(time: str) -> int | None:
    if found := _TIME.fullmatch(time):
        hours = int(found[1]) % 12 if found[4] else int(found[1])
        return hours * 3600 + int(found[2]) * 60 + int(found[3])
    # A spreadsheet that loses the cell's format shows a fraction of a day.
    return round(float(time.replace(",", ".")) * 86400) if re.fullmatch(r"0[.,]\d+", time) else None


def _time(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def write_v3dr(labels: LabelSet, path: Path, takes: Catalogue) -> list[str]:
    standard = {action: _NAMES.get(column_key(action), action) for action in labels.actions}
    titles = V3DR_TITLES | {name: name for name in standard.values() if name not in V3DR_TITLES}
    spans = lanes(interval._replace(action=standard[interval.action]) for interval in labels.intervals)
    looked_at = labels.looked_at()
    rows = {}
    for take, record in labels.takes.items():
        if take in looked_at:
            cells = [_cell(spans.get((take, action), []), action, record) for action in titles]
            rows[take] = [_time_cell(record), record.comment, *cells, record.note]
    header = ["file", "time", " ", *(f"{n} - {title}" for n, title in enumerate(titles.values(), 1)), ""]
    write_table(
        path, list(map(Verbatim, header)), ([name, *row] for name, row in _folded(rows, takes).items())
    )
    notices = []
    if unknown := [take for take in rows if labels.takes[take].clock is None]:
        notices.append(
            f"Takes of unknown rate were written as 24 fps; give their library or rate: {some_of(unknown)}."
        )
    if single := [
        take for take, row in rows.items() if any(re.search(r"\b(\d+) - \1\b", cell) for cell in row[2:-1])
    ]:
        notices.append(f"V3DR's own scripts refuse labels that last one frame: {some_of(single)}.")
    return notices


def _cell(spans: list[Span], action: str, record: TakeRecord) -> Verbatim:
    """The cell as it was read, if the lane is unchanged: it may cite a frame that the take lacks."""
    clock = record.clock or V3DR_CLOCK
    if original := record.kept.get(f"v3dr {folded_name(action)}"):
        with suppress(ValueError):
            cited = _spans(original, length_in(clock, V3DR_CLOCK))
            unclamped = replace(clock, frame_count=None)
            if spans in (convert_all(cited, V3DR_CLOCK, clock), convert_all(cited, V3DR_CLOCK, unclamped)):
                return Verbatim(original)
    return Verbatim(
        ",".join(f"{start + 1} - {stop}" for start, stop in convert_all(spans, clock, V3DR_CLOCK))
    )


def _time_cell(record: TakeRecord) -> Verbatim:
    seconds = _seconds(record.kept.get("time", ""))
    if seconds is None and (length := length_in(record.clock, V3DR_CLOCK)):
        seconds = round(length / V3DR_FPS)
    return Verbatim("" if seconds is None else _time(seconds))


def _folded(rows: dict[str, list[str]], takes: Catalogue) -> dict[str, list[str]]:
    """One row for a recording that is at hand in several formats, as long as their labels agree."""
    folded = {}
    for take, row in rows.items():
        stem = PurePosixPath(take).stem
        copies = takes.find(stem)
        folded[stem if take in copies and all(rows.get(copy) == row for copy in copies) else take] = row
    return folded
