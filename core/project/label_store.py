"""Every annotator's labels."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..labels.actions import V3DR_ACTIONS
from ..labels.clock import Clock, convert_all
from ..labels.intervals import Interval, Span, subtract
from ..labels.labelset import LabelSet, Status, TakeRecord, joined_notes
from .action_store import ActionStore
from .annotators import FIRST_ANNOTATOR, Annotators
from .database import Database
from .lanes import OWNER_COLUMNS, Lanes, LaneTable, tables_where
from .media import Media
from .recordings import Recording, Recordings
from .sheet import NOT_REVIEWED, Sheet, named_intervals
from .state import State

RECORDING_TABLES = frozenset({"recordings", "reviews", "attachments", *OWNER_COLUMNS})
"""The tables whose first column is a recording."""


class LabelStore:
    """`label_set` and `add` speak in names, as label files do. The rest takes ids."""

    def __init__(self, database: Database, media: Media, state: State) -> None:
        self._database = database
        self._media = media
        self.actions = ActionStore(database)
        self.annotators = Annotators(database, state)
        self.recordings = Recordings(database, media)

    def add_defaults(self) -> None:
        self.annotators.add(FIRST_ANNOTATOR)
        for action in V3DR_ACTIONS:
            self.actions.add(action)

    def last_touched(self) -> set[int]:
        """The recordings that the last edit, undo or redo was about."""
        rows = self._database.latest.rows
        return {row[0] for table in RECORDING_TABLES for row in rows.get(table, ())}

    def intervals(self, annotator: int) -> LaneTable:
        return LaneTable(self._database, "intervals", annotator)

    def rejections(self, annotator: int) -> LaneTable:
        return LaneTable(self._database, "rejections", annotator)

    def settlements(self, pair: tuple[int, int], present: bool) -> LaneTable:
        """Where two annotators settled that an action is present, or that it is absent."""
        return LaneTable(self._database, "settlements", *sorted(pair), present)

    def settle(
        self, pair: tuple[int, int], recording: int, action: str, span: Span, kept: Sequence[Span] | None
    ) -> None:
        """Decide which intervals `span` holds, or open it again with None. Neither original changes."""
        verdicts = {True: kept or [], False: [] if kept is None else subtract([span], kept)}
        for present, spans in verdicts.items():
            table = self.settlements(pair, present)
            others = subtract(table.of(recording).get(action, []), [span, *(kept or [])])
            table.set(recording, action, [*others, *spans])

    def last_start(self, recording: int) -> int:
        """Where anyone's last interval on a recording starts."""
        return self._database.value("SELECT max(start) FROM intervals WHERE recording = ?", recording) or 0

    def interval_count(self, annotator: int) -> int:
        return int(self._database.value("SELECT count(*) FROM intervals WHERE annotator = ?", annotator))

    def reviews(self, annotator: int, recording: int | None = None) -> dict[int, TakeRecord]:
        """By recording, of all or of one. Their clocks are left out: those belong to the recordings."""
        query = "SELECT recording, status, note, comment, kept FROM reviews WHERE annotator = ?"
        if recording is None:
            rows = self._database.rows(query, annotator)
        else:
            rows = self._database.rows(f"{query} AND recording = ?", annotator, recording)
        return {
            each: TakeRecord(Status(status), note, comment, kept=json.loads(kept))
            for each, status, note, comment, kept in rows
        }

    def set_review(self, annotator: int, recording: int, record: TakeRecord) -> None:
        self._set_reviews(annotator, {recording: record})

    def label_set(self, annotator: int | None = None) -> LabelSet:
        """All the labels of one annotator, by default the current one."""
        return Sheet(self, annotator or self.annotators.current).label_set(self.recordings.all())

    def rejected(self, annotator: int | None = None) -> list[Interval]:
        """The suggestions that an annotator turned down."""
        return named_intervals(
            self.rejections(annotator or self.annotators.current).all(), self.recordings.all()
        )

    def add(
        self, labels: LabelSet, annotator: int | None = None, at_hand: Mapping[str, Recording] | None = None
    ) -> None:
        """Add labels to those that an annotator has; nothing of theirs is removed.

        A name means the recording that `at_hand` gives for it, on whose frames the labels already are.
        Failing that it means a stored recording, a file of the current library, or a take not at hand.
        """
        annotator, at_hand = annotator or self.annotators.current, at_hand or {}
        stored = self.recordings.all()
        clocks = {each.name: each.clock for each in stored.values() if each.name not in at_hand}
        library = self._media.current("library")
        ids = self.recordings.register_named(
            (
                at_hand.get(name) or Recording(name, record.clock, _file_in(library, name))
                for name, record in labels.takes.items()
            ),
            stored,
        )
        spelled = self.actions.ensure(labels.actions)
        lanes: dict[str, Lanes] = defaultdict(dict)
        for take, action, start, stop in labels.intervals:
            lanes[take].setdefault(spelled[action], []).append((start, stop))
        placed = {}
        for name, of_take in lanes.items():
            # The length of a take that is not at hand may be rough, so nothing is cut to it.
            clock = clocks.get(name)
            clock = clock and replace(clock, frame_count=None)
            placed[ids[name]] = _converted(of_take, labels.takes[name].clock, clock)
        self.intervals(annotator).add_all(placed)
        old, new = self.reviews(annotator), {ids[name]: record for name, record in labels.takes.items()}
        joined = {each: joined_reviews(old[each], new[each]) for each in old.keys() & new.keys()}
        self._set_reviews(annotator, new | joined)

    def move(self, source: int, clock: Clock | None, targets: Mapping[int, Clock | None]) -> None:
        """Carry everyone's work on a recording to others, or to a new clock of the same one."""
        for _, table in tables_where(self._database, "recording", source):
            lanes = table.of(source)
            for action in lanes:
                table.set(source, action, [])
            for target, target_clock in targets.items():
                table.add(target, _converted(lanes, clock, target_clock))
        for target, target_clock in targets.items():
            self.recordings.set_clock(target, target_clock)
            for annotator in self.annotators.all():
                for record in self.reviews(annotator, source).values():
                    self._add_review(annotator, target, record)
            self._database.write(
                "INSERT OR IGNORE INTO attachments SELECT ?, video, offset_s FROM attachments "
                "WHERE recording = ?",
                target,
                source,
            )
        if source not in targets:
            for name, column in (
                ("attachments", "recording"),
                ("reviews", "recording"),
                ("recordings", "id"),
            ):
                self._database.write(f"DELETE FROM {name} WHERE {column} = ?", source)

    def _set_reviews(self, annotator: int, records: Mapping[int, TakeRecord]) -> None:
        self._database.write_many(
            "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?)",
            (
                (
                    each,
                    annotator,
                    record.status.value,
                    record.note,
                    record.comment,
                    json.dumps(dict(record.kept)),
                )
                for each, record in records.items()
            ),
        )

    def _add_review(self, annotator: int, recording: int, new: TakeRecord) -> None:
        old = self.reviews(annotator, recording).get(recording, NOT_REVIEWED)
        self.set_review(annotator, recording, joined_reviews(old, new))


def joined_reviews(old: TakeRecord, new: TakeRecord) -> TakeRecord:
    """Both notes, and the old status unless it was only 'to do'."""
    return TakeRecord(
        new.status if old.status is Status.TO_DO else old.status,
        joined_notes(old.note, new.note),
        joined_notes(old.comment, new.comment),
        kept={**new.kept, **old.kept},
    )


def _file_in(library: Path | None, name: str) -> Path | None:
    """Names come from label files, so one may be no path at all, or lead out of the library."""
    if library is None or ".." in Path(name).parts or Path(name).anchor:
        return None
    return library / name if os.path.isfile(library / name) else None  # noqa: PTH113 - it never raises


def _converted(lanes: Lanes, source: Clock | None, target: Clock | None) -> Lanes:
    if target is None:
        return lanes
    return {action: convert_all(spans, source, target) for action, spans in lanes.items()}
