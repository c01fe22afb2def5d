"""What the model proposes. A suggestion is not a label until the user accepts it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ..errors import FileError
from ..labels.intervals import Interval
from ..tables import read_table, write_table

COLUMNS = ("take", "action", "start", "stop", "confidence", "file")


class Order(StrEnum):
    CONFIDENT = "confident"
    INFORMATIVE = "informative"
    """The least certain first: their answers teach the most."""


@dataclass(frozen=True)
class Suggestion:
    interval: Interval
    confidence: float
    """From 0 to 1. It ranks suggestions; it is not a calibrated probability."""

    def row(self, name: str) -> tuple[object, ...]:
        """The cells of `COLUMNS`, where `name` is the take's short name."""
        return name, *self.interval[1:], round(self.confidence, 4), self.interval.take


def check_table_name(path: Path) -> None:
    if path.suffix.casefold() != ".csv":
        raise FileError(path, "this is written as a table; choose a name that ends in .csv")


def write_suggestions(path: Path, rows: Iterable[tuple[object, ...]], inputs: Iterable[Path]) -> None:
    check_table_name(path)
    write_table(path, COLUMNS, rows, inputs)


def read_suggestions(path: Path) -> list[Suggestion]:
    """An interval's take is its `file`, where the table gives one."""
    suggestions = []
    for row in read_table(path, COLUMNS[:5], COLUMNS[5:]):
        start, stop = row.integer("start"), row.integer("stop")
        if not 0 <= start < stop:
            raise row.error(
                f"{start} to {stop} is no range; frames count from 0, and stop is one past the last"
            )
        interval = Interval(row.text("file") or row.name("take"), row.name("action"), start, stop)
        suggestions.append(Suggestion(interval, row.number("confidence")))
    return suggestions
