"""BORIS: a project file, an export of its events, or an export of aggregated events. Times are seconds."""

import bisect
import itertools
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field

from ...json_file import Seconds, read_json
from ...tables import Row, Table, column_key, number_readings, read_table
from ..catalogue import Catalogue, base_name
from ..clock import MILLISECONDS, Clock, convert_all, is_rate, milliseconds
from ..intervals import Interval, Span
from ..labelset import LabelSet, TakeRecord, some_of

EVENT_COLUMNS = ("Time", "Behavior")
AGGREGATED_COLUMNS = ("Start (s)", "Stop (s)", "Behavior")
_OPTIONAL = (
    "Observation id", "Subject", "Status", "Media file", "Source", "Media duration (s)", "FPS",
    "Time offset (s)", "Comment", "Comment stop",
)  # fmt: skip
_ALIASES = {
    "Status": ["Behavior type"],
    "Media file": ["Media file name", "Media file path"],
    "Media duration (s)": ["Total length"],
    "FPS": ["FPS (frame/s)"],
    "Comment": ["Comment start"],
}


class _Event(NamedTuple):
    start: float
    stop: float
    subject: str
    behaviour: str


@dataclass
class _Observation:
    name: str
    offset: float = 0
    """BORIS adds this to the media's time when it records an event."""
    media: list[str] = field(default_factory=list)
    """The first player's files, which play one after another."""
    lengths: list[float] = field(default_factory=list)
    fps: float | None = None
    events: list[_Event] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    started: dict[tuple[str, str, str], float] = field(default_factory=dict)

    def toggle(self, time: float, subject: str, behaviour: str, modifier: str) -> None:
        """A state starts, or stops if it has started."""
        state = subject, behaviour, modifier
        if state in self.started:
            self.events.append(_Event(self.started.pop(state), time, subject, behaviour))
        else:
            self.started[state] = time

    def remark(self, time: float, behaviour: str, comment: str) -> None:
        if comment:
            self.comments.append(f"{behaviour} at {time:g} s: {comment}")


class _MediaInfo(BaseModel):
    length: dict[str, Seconds] = {}
    fps: dict[str, float | str | None] = {}


def _first_five(event: Any) -> Any:
    """Later versions append the frame number."""
    return event[:5] if isinstance(event, list) else event


class _StoredObservation(BaseModel):
    file: dict[str, list[str]] | list[str] = {}
    offset: Seconds = Field(0, alias="time offset")
    media_info: _MediaInfo = _MediaInfo()
    events: list[Annotated[tuple[Seconds, str, str, str, str], BeforeValidator(_first_five)]]


class _Behaviour(BaseModel):
    code: str
    type: str


class _Project(BaseModel):
    behaviors_conf: dict[str, _Behaviour]
    observations: dict[str, _StoredObservation]


def read_boris_project(path: Path, takes: Catalogue) -> LabelSet:
    project = read_json(path, _Project, "a BORIS project")
    states = {item.code for item in project.behaviors_conf.values() if "state" in item.type.casefold()}
    observations = []
    for name, stored in project.observations.items():
        media = stored.file.get("1", []) if isinstance(stored.file, dict) else stored.file
        lengths = [stored.media_info.length[file] for file in media if file in stored.media_info.length]
        fps = _one_rate([str(stored.media_info.fps.get(file)) for file in media])
        observation = _Observation(name, stored.offset, media, lengths, fps)
        for time, subject, behaviour, modifier, comment in sorted(stored.events, key=lambda event: event[0]):
            if behaviour in states:
                observation.toggle(time, subject, behaviour, modifier)
            else:
                observation.events.append(_Event(time, time, subject, behaviour))
            observation.remark(time, behaviour, comment)
        observations.append(observation)
    return _labels(observations, takes)


def read_boris_events(path: Path, takes: Catalogue) -> LabelSet:
    table = read_table(path, (*EVENT_COLUMNS, "Status"), _OPTIONAL, _ALIASES)
    modifiers = [at for at, title in enumerate(table.header) if column_key(title).startswith("modifier")]
    observations: dict[str, _Observation] = {}
    # A spreadsheet may have sorted the rows; of a stop and a start at one instant, the stop comes first.
    for row in sorted(table, key=lambda row: (_seconds(row, "Time"), row.text("Status").upper() != "STOP")):
        observation = _observation(observations, table, row)
        time, behaviour, status = _seconds(row, "Time"), row.name("Behavior"), row.text("Status").upper()
        state = _subject(row), behaviour, "|".join(map(row.text, modifiers))
        if status == "POINT":
            observation.events.append(_Event(time, time, *state[:2]))
        elif status == ("STOP" if state in observation.started else "START"):
            observation.toggle(time, *state)
        elif status in ("START", "STOP"):
            raise row.error(f"this {status} of {behaviour} is out of turn; fix the unpaired events in BORIS")
        else:
            raise row.error(f"status “{status[:60]}” should be START, STOP or POINT")
        observation.remark(time, behaviour, row.text("Comment"))
    return _labels(list(observations.values()), takes)


def read_boris_aggregated(path: Path, takes: Catalogue) -> LabelSet:
    table = read_table(path, AGGREGATED_COLUMNS, _OPTIONAL, _ALIASES)
    observations: dict[str, _Observation] = {}
    for row in table:
        observation = _observation(observations, table, row)
        start, behaviour = _seconds(row, "Start (s)"), row.name("Behavior")
        stop = start if row.text("Status").upper() == "POINT" else _seconds(row, "Stop (s)")
        if stop < start:
            raise row.error(f"{behaviour} stops before it starts; correct its times")
        observation.events.append(_Event(start, stop, _subject(row), behaviour))
        observation.remark(start, behaviour, row.text("Comment"))
        observation.remark(stop, behaviour, row.text("Comment stop"))
    return _labels(list(observations.values()), takes)


def _seconds(row: Row, column: str) -> float:
    seconds = row.number(column)
    if abs(seconds) > 1e10:
        raise row.error(f"{column} {seconds:g} is not a time in seconds; correct it")
    return seconds


def _subject(row: Row) -> str:
    return "" if row.text("Subject").casefold() == "no focal subject" else row.text("Subject")


def _observation(observations: dict[str, _Observation], table: Table, row: Row) -> _Observation:
    """Version 8 describes the observation on every row, and version 7 partly above the header."""
    name = row.text("Observation id")
    if name not in observations:
        above = {column_key(cells[0]): cells[1] for cells in table.above if len(cells) > 1}
        offset = _numbers(row.text("Time offset (s)") or above.get("timeoffsets", ""))
        playlist = [cells[1] for cells in table.above if len(cells) > 1 and column_key(cells[0]) == "player1"]
        if row.text("Source").startswith("player #1:"):
            playlist = row.text("Source").removeprefix("player #1:").split("|")[0].split(";")
        lengths = _numbers(row.text("Media duration (s)"))
        fps = _one_rate(row.text("FPS").split("|")[0].split(";"))
        observations[name] = _Observation(
            name or above.get("observationid") or table.path.stem, sum(offset), playlist, lengths, fps
        )
    observation, medium = observations[name], row.text("Media file")
    if medium not in ("", "NA", *observation.media):
        observation.media.append(medium)
    return observation


def _numbers(cell: str) -> list[float]:
    """The first player's values. BORIS never groups thousands, so the smallest reading is right."""
    readings = map(number_readings, cell.split("|")[0].split(";"))
    return [min(found.values(), key=abs) for found in readings if found]


def _one_rate(cells: list[str]) -> float | None:
    rates = {rate for cell in cells for rate in _numbers(cell) if is_rate(rate)}
    return rates.pop() if len(rates) == 1 else None


def _labels(observations: list[_Observation], takes: Catalogue) -> LabelSet:
    observations = [observation for observation in observations if observation.events or observation.started]
    uses = Counter(base_name(medium) for observation in observations for medium in observation.media)
    by_subject = any(len({event.subject for event in item.events}) > 1 for item in observations)
    intervals, records, unplaced = [], {}, []
    for observation in observations:
        names = [base_name(medium) for medium in observation.media]
        if any(uses[name] > 1 for name in names) or 1 < len(names) != len(observation.lengths):
            unplaced.append(observation.name)
            names = []
        if len(observations) == 1 and len(names) == 1:
            names = [takes.recording(names[0], observation.name)]
        names = names or [observation.name]
        starts = [0.0, *itertools.accumulate(observation.lengths)][: len(names)]
        clocks = []
        for name, length in itertools.zip_longest(
            names, observation.lengths if len(observation.lengths) == len(names) else []
        ):
            # The true timestamps of a take at hand are better than BORIS's one rate.
            clock = Clock(observation.fps) if observation.fps and not takes.find(name) else MILLISECONDS
            clocks.append(clock)
            counted = Clock(clock.fps, clock.frame(length) if length and length > 0 else None)
            records[name] = TakeRecord(note="; ".join(observation.comments), clock=counted)
        for event in observation.events:
            action = (
                f"{event.behaviour} ({event.subject})" if by_subject and event.subject else event.behaviour
            )
            for part, span in _split(
                event.start - observation.offset, event.stop - observation.offset, starts
            ):
                intervals += [
                    Interval(names[part], action, *span)
                    for span in convert_all([span], MILLISECONDS, clocks[part])
                ]
    notices = []
    if unplaced:
        notices.append(
            "Observations that share a video, or play several of unknown length, are takes of their own: "
            f"{some_of(unplaced)}. To put one on its video, export it alone from BORIS."
        )
    unpaired = [
        f"{state[1]} at {time:g} s of {item.name}"
        for item in observations
        for state, time in item.started.items()
    ]
    if unpaired:
        notices.append(f"States that never stop were left out: {some_of(unpaired)}.")
    return LabelSet([], intervals, records, notices)


def _split(start: float, stop: float, starts: list[float]) -> list[tuple[int, Span]]:
    """An event's stretch in each of the files that begin at `starts`."""
    first = max(bisect.bisect_right(starts, start) - 1, 0)
    last = max(bisect.bisect_left(starts, stop) - 1, first)
    return [
        (
            part,
            milliseconds(start - starts[part], (stop if part == last else starts[part + 1]) - starts[part]),
        )
        for part in range(first, last + 1)
    ]
