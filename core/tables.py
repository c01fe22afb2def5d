"""CSV tables, read as people and spreadsheets save them, and written so that text stays text."""

import csv
import io
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from .arrays import Floats
from .errors import FileError
from .files import read_text, replacing

MAX_TABLE_MB = 256

_MAX_CELLS = 100_000_000
_SEPARATORS = ",;\t"
_ROWS_ABOVE_HEADER = 200
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CHANGED_BY_SPREADSHEETS = re.compile(
    rf"""'*(?!-?(?:0|[1-9]\d{{0,14}})(?:\.\d+)?\Z)  # A plain number keeps its value.
    (?: \s*[-+=@＋－＝＠].* | \#\ .* | \d[\d\ ,./:%-]*(?:[ap]m|e[-+]?\d+)? | true | false
      | \d+[-\ ]{_MONTH}(?:[-\ ]\d+)? | {_MONTH}[-\ ]\d+ )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|(?:NAME|REF|VALUE|NUM|NULL|DIV/0)[?!])|Err:\d{3}")


class Verbatim(str):
    """A cell that `write_table` leaves unguarded, because its format dictates its spelling."""


@dataclass
class Table:
    path: Path
    header: list[str]
    columns: dict[str, int]
    """The position of each required or optional column that the file has."""
    above: list[list[str]]
    """The cells of the rows above the header."""
    rows: list["Row"] = field(default_factory=list)

    def __iter__(self) -> Iterator["Row"]:
        return iter(self.rows)

    @cached_property
    def decimal_mark(self) -> str | None:
        """The mark that the table's unambiguous numbers use, if they agree."""
        cells = {cell for row in self.rows for cell in row.cells if "." in cell or "," in cell}
        marks = {next(iter(found)) for found in map(number_readings, cells) if len(found) == 1}
        return marks.pop() if len(marks) == 1 else None

    def numbers(self, columns: Sequence[int]) -> Floats:
        """(rows, columns), with NaN for an empty cell."""
        width = max(columns) + 1
        if len(self.rows) * width > _MAX_CELLS:
            raise FileError(self.path, f"tables of over {_MAX_CELLS:,} cells are not read; split it")
        values = np.empty((len(self.rows), len(columns)))
        for index, row in enumerate(self.rows):
            cells = row.cells + [""] * (width - len(row.cells))
            try:
                values[index] = [float(cells[column] or "nan") for column in columns]
            except ValueError:
                values[index] = [row.number(column) if cells[column] else np.nan for column in columns]
        return values


@dataclass(slots=True)
class Row:
    """One row. A column is the name given to `read_table`, or a position."""

    table: Table = field(repr=False)
    line: int
    cells: list[str]

    def error(self, reason: str) -> FileError:
        return FileError(self.table.path, reason, self.line)

    def text(self, column: str | int) -> str:
        """The cell's text; empty if the file lacks this optional column."""
        position = column if isinstance(column, int) else self.table.columns.get(column)
        cell = "" if position is None or position >= len(self.cells) else self.cells[position]
        if cell.startswith("'") and _CHANGED_BY_SPREADSHEETS.fullmatch(cell):
            return cell[1:]
        return unicodedata.normalize("NFC", cell)

    def name(self, column: str | int) -> str:
        """Text that identifies something, so it can be neither empty nor a spreadsheet's error code."""
        text = self.text(column)
        if not text or _SPREADSHEET_ERROR.fullmatch(text):
            raise self._bad_cell(column, "is a spreadsheet's error code; type the value again")
        return text

    def number(self, column: str | int) -> float:
        return self._number(column, ".")

    def integer(self, column: str | int) -> int:
        value = self._number(column, None)
        if not value.is_integer() or abs(value) > 2**53:
            raise self._bad_cell(column, "should be a whole number")
        return int(value)

    def _number(self, column: str | int, presumed_mark: str | None) -> float:
        text = self.text(column)
        readings = number_readings(text)
        if not readings:
            raise self._bad_cell(column, "is not a number")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        mark = self.table.decimal_mark or ("," not in text and presumed_mark)
        if not mark:
            raise self._bad_cell(column, "could have decimals or thousands; write it with no grouping")
        return readings[mark]

    def _bad_cell(self, column: str | int, fault: str) -> FileError:
        title = self.table.header[column] if isinstance(column, int) else column
        text = self.text(column)
        return self.error(f"{title} “{text[:60]}” {fault}" if text else f"{title} is empty; fill it in")


@lru_cache(maxsize=4096)
def number_readings(text: str) -> dict[str, float]:
    """The finite value of `text` under each decimal mark (point, comma) with which it is a number."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    values = {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def column_key(title: str) -> str:
    """What is left of a title without its case, spaces and punctuation: `X (px)` is `x_px`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
    untitled_columns: int = 0,
) -> Table:
    """Read the rows below the first row that names every `required` column.

    Commas, semicolons or tabs may separate the cells. Blank rows, comments and repeats of the header are
    skipped. `aliases` gives a column's other titles. `untitled_columns` may follow the header's end.
    """
    text = table_text(path)
    titles = {column: [column, *(aliases or {}).get(column, ())] for column in (*required, *optional)}
    separator, header_line, table = _find_header(path, text, titles, required)
    for line, cells in _split(path, text, separator, header_line):
        if cells == table.header or _is_blank_or_comment(cells):
            continue
        row = Row(table, line, cells)
        if any(cells[len(table.header) + untitled_columns :]):
            raise row.error(
                f"this row has more cells than the header; put quotes round any cell that holds {separator!r}"
            )
        table.rows.append(row)
    return table


def read_numbers(path: Path, least_columns: int) -> Floats:
    """A table of numbers that needs no header, and that spaces may separate too. Empty if it has none."""
    text = table_text(path)
    for separator, line, cells in top_rows(text, _SEPARATORS + " "):
        if len(cells) >= least_columns and sum(map(bool, map(number_readings, cells))) > len(cells) / 2:
            table = Table(path, [], {}, [])
            table.rows = [
                Row(table, number, row)
                for number, row in _split(path, text, separator, line - 1)
                if not _is_blank_or_comment(row)
            ]
            width = max(len(row.cells) for row in table)
            while not any(row.text(width - 1) for row in table):
                width -= 1
            table.header = [f"column {number + 1}" for number in range(width)]
            return table.numbers(range(width))
    return np.empty((0, least_columns))


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_TABLE_MB << 20:
        raise FileError(path, f"files of over {MAX_TABLE_MB} MB are not read; split it")


def table_text(path: Path) -> str:
    """The file's text, unless it is too large or is a spreadsheet's own format."""
    check_size(path)
    text = read_text(path)
    if text.startswith("PK\3\4") or "\0" in text[:1000]:
        raise FileError(path, "this is not a text file; if it is a spreadsheet, save it as CSV")
    return text


def top_rows(text: str, separators: str = _SEPARATORS) -> Iterator[tuple[str, int, list[str]]]:
    """Each row that could be the header, under each separator, as (separator, line, cells)."""
    top = text[: 1 << 20]
    for separator in separators:
        lines = itertools.islice(io.StringIO(top, newline=""), _ROWS_ABOVE_HEADER)
        for number, line in enumerate(lines, 1):
            cells = next(
                csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
            )
            yield separator, number, [cell.strip() for cell in cells]


def top_titles(path: Path) -> set[str]:
    """The key of every cell that could be a column's title, by which a file's kind can be told."""
    return {column_key(cell) for _, _, cells in top_rows(table_text(path)) for cell in cells}


def _find_header(
    path: Path, text: str, titles: Mapping[str, Sequence[str]], required: Sequence[str]
) -> tuple[str, int, Table]:
    missing = list(required)
    above: list[list[str]] = []
    for separator, line, cells in top_rows(text):
        if line == 1:
            above = []
        keys = [column_key(cell) for cell in cells]
        columns = {}
        for column, spellings in titles.items():
            if key := next((key for key in map(column_key, spellings) if key in keys), None):
                columns[column] = keys.index(key)
        lacking = [column for column in required if column not in columns]
        if not lacking:
            for column, position in columns.items():
                if keys.count(keys[position]) > 1:
                    raise FileError(path, f"two columns are called {column}; remove or rename one", line)
            return separator, line, Table(path, cells, columns, above)
        missing = min(missing, lacking, key=len)
        above.append(cells)
    fault = f"no column is called {' or '.join(missing)}" if text.strip() else "the file is empty"
    raise FileError(path, f"{fault}; it needs a header row with {', '.join(required)}")


def _split(path: Path, text: str, separator: str, header_line: int) -> Iterator[tuple[int, list[str]]]:
    lines = itertools.islice(io.StringIO(text, newline=""), header_line, None)
    # Strict, since an unclosed quote would otherwise swallow every later row in silence.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise FileError(path, f"this row cannot be split ({error}); check its quotes", line) from error


def _is_blank_or_comment(cells: list[str]) -> bool:
    return (
        not any(cells) or cells[0].startswith("# ") or (len(cells) == 1 and cells[0].startswith(("#", "```")))
    )


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], inputs: Iterable[Path] = ()
) -> None:
    """Write a CSV file. None and NaN become empty cells.

    Text that a spreadsheet would run as a formula, or turn into a date, gets a leading apostrophe, which
    `Row.text` removes.
    """
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(
        [_cell(value) for value in row] for row in itertools.chain([header], rows)
    )
    text = buffer.getvalue()
    with replacing(path, inputs) as partial:
        # Excel needs the BOM to recognise UTF-8; scripts are spared it where it makes no difference.
        partial.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _cell(value: object) -> object:
    if isinstance(value, str):
        return value if isinstance(value, Verbatim) else _guarded(value)
    return None if value != value else value


@lru_cache(maxsize=4096)
def _guarded(text: str) -> str:
    return f"'{text}" if _CHANGED_BY_SPREADSHEETS.fullmatch(text) else text
