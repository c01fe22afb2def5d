"""One annotator's labels, apart from any file format or project."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from .clock import Clock
from .intervals import Interval


class Status(StrEnum):
    TO_DO = "to do"
    DONE = "done"
    """Every action in the take is labelled, so its other frames are known to hold none."""
    FLAGGED = "flagged"


@dataclass(frozen=True)
class TakeRecord:
    """What an annotator recorded about a whole take."""

    status: Status = Status.TO_DO
    note: str = ""
    comment: str = ""
    """A second note, on the labels rather than the motion: V3DR's third column."""
    clock: Clock | None = None
    """What the intervals' frames mean. None: the take's own rows, whatever their rate."""
    kept: Mapping[str, str] = field(default_factory=dict)
    """Cells that only their own format understands, kept so that it can write them back."""


@dataclass
class LabelSet:
    actions: list[str] = field(default_factory=list)
    """Names in lane order, including those with no interval."""
    intervals: list[Interval] = field(default_factory=list)
    takes: dict[str, TakeRecord] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list, compare=False)
    """What the user should know about how a file was read."""

    def __post_init__(self) -> None:
        self.actions = list(dict.fromkeys([*self.actions, *(interval.action for interval in self.intervals)]))
        unrecorded = (interval.take for interval in self.intervals if interval.take not in self.takes)
        self.takes = self.takes | dict.fromkeys(unrecorded, TakeRecord())

    def done(self) -> set[str]:
        return {take for take, record in self.takes.items() if record.status is Status.DONE}

    def looked_at(self) -> set[str]:
        """Takes that are done or have a label. Of any other take, nothing is known."""
        return self.done() | {interval.take for interval in self.intervals}

    def lengths(self) -> dict[str, int]:
        """Each take's frame count or, where that is unknown, the end of its last label."""
        lengths = {
            take: (record.clock and record.clock.frame_count) or 0 for take, record in self.takes.items()
        }
        for interval in self.intervals:
            lengths[interval.take] = max(lengths[interval.take], interval.stop)
        return lengths


def joined_notes(first: str, second: str) -> str:
    """Both notes, without repeating one."""
    return first if f"; {second};" in f"; {first};" else "; ".join(filter(None, (first, second)))


def some_of(names: Iterable[str]) -> str:
    """Enough names for a message."""
    listed = list(dict.fromkeys(names))
    return ", ".join(listed[:3]) + (f" and {len(listed) - 3:,} more" if len(listed) > 3 else "")
