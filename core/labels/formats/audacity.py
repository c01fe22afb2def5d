"""Audacity's label track: start and end in seconds, then text, with no header."""

import csv
import re
from pathlib import Path

from ...errors import FileError
from ...tables import Row, Table, number_readings, table_text, top_rows
from ..catalogue import Catalogue
from ..clock import MILLISECONDS, milliseconds
from ..intervals import Interval
from ..labelset import LabelSet, TakeRecord

UNNAMED = "label"


def find_separator(text: str) -> str | None:
    """A tab, unless a spreadsheet saved the file again. None if no line starts with two times."""
    timed = {
        separator
        for separator, _, cells in top_rows(text)
        if len(cells) > 1 and all(map(number_readings, cells[:2]))
    }
    return next((separator for separator in "\t;," if separator in timed), None)


def read_audacity(path: Path, takes: Catalogue) -> LabelSet:
    text = table_text(path)
    separator = find_separator(text)
    if separator is None:
        raise FileError(path, "no line starts with two times; export the labels from Audacity again")
    table = Table(path, ["start", "end", "text"], {}, [])
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        cells = [cell.strip() for cell in _cells(line, separator)]
        is_title = not table.rows and not any(map(number_readings, cells[:2]))
        # A line that starts with a backslash holds the frequencies of the label above it.
        if any(cells) and not is_title and not cells[0].startswith(("\\", "# ", "```")):
            table.rows.append(Row(table, number, cells))
    take = takes.recording(path.stem.removesuffix(".audacity"))
    intervals = []
    for row in table:
        start, stop = row.number(0), row.number(1)
        if not start <= stop <= 1e10:
            raise row.error(f"{start:g} s to {stop:g} s is no range; correct it")
        intervals.append(Interval(take, row.name(2) if row.text(2) else UNNAMED, *milliseconds(start, stop)))
    return LabelSet([], intervals, {take: TakeRecord(clock=MILLISECONDS)})


def _cells(line: str, separator: str) -> list[str]:
    """Audacity itself quotes nothing, so quotes that do not pair up are part of the text."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(separator)
