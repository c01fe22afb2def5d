"""Every annotator's labels."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from ..labels.actions import V3DR_ACTIONS
from ..labels.clock import Clock, convert
from ..labels.intervals import Interval, Span, subtract
from ..labels.labelset import LabelSet, Status, TakeRecord
from .action_store import ActionStore
from .annotators import FIRST_ANNOTATOR, Annotators
from .database import Database
from .lanes import OWNER_COLUMNS, Lanes, LaneTable, tables_where
from .media import Media
from .recordings import Recording, Recordings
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
        self, pair: tuple[int, int], recording: int, action: str, span: Span, present: bool | None
    ) -> None:
        """Decide a disagreement, or open it again with None. Neither annotator's labels change."""
        for verdict in (True, False):
            table = self.settlements(pair, verdict)
            spans = subtract(table.of(recording).get(action, []), [span])
            table.set(recording, action, [*spans, span] if verdict == present else spans)

    def review(self, annotator: int, recording: int | None) -> TakeRecord:
        return self._reviews("recording = ? AND annotator = ?", recording, annotator).get(
            recording or 0, TakeRecord()
        )

    def reviews(self, annotator: int) -> dict[int, TakeRecord]:
        """By recording. Their clocks are left out: those belong to the recordings."""
        return self._reviews("annotator = ?", annotator)

    def set_review(self, annotator: int, recording: int, record: TakeRecord) -> None:
        self._database.write(
            "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?)",
            recording,
            annotator,
            record.status.value,
            record.note,
            record.comment,
            json.dumps(dict(record.kept)),
        )

    def label_set(self, annotator: int | None = None) -> LabelSet:
        """All the labels of one annotator, by default the current one."""
        annotator = annotator or self.annotators.current
        return as_label_set(
            [action.name for action in self.actions.all()],
            self.recordings.all(),
            self.intervals(annotator).all(),
            self.reviews(annotator),
        )

    def rejected(self, annotator: int | None = None) -> list[Interval]:
        """The suggestions that an annotator turned down."""
        lanes = self.rejections(annotator or self.annotators.current).all()
        return as_label_set([], self.recordings.all(), lanes, {}).intervals

    def add(
        self, labels: LabelSet, annotator: int | None = None, at_hand: Mapping[str, Recording] | None = None
    ) -> None:
        """Add labels to those that an annotator has; nothing of theirs is removed.

        A name means the recording that `at_hand` gives for it, or else that file of the current library.
        """
        annotator = annotator or self.annotators.current
        stored = self.recordings.all()
        ids = {recording.name: each for each, recording in stored.items()}
        new = [
            (at_hand or {}).get(name) or self._recording(name, record.clock)
            for name, record in labels.takes.items()
            if name not in ids
        ]
        for each, recording in zip(self.recordings.add(new), new, strict=True):
            ids[recording.name], stored[each] = each, recording
        spelled = self.actions.ensure(labels.actions)
        lanes: dict[str, Lanes] = defaultdict(dict)
        for take, action, start, stop in labels.intervals:
            lanes[take].setdefault(spelled[action], []).append((start, stop))
        for name, record in labels.takes.items():
            self._add_review(annotator, ids[name], record)
            if name in lanes:
                converted = _converted(lanes[name], record.clock, stored[ids[name]].clock)
                self.intervals(annotator).add(ids[name], converted)

    def move(self, source: int, source_clock: Clock | None, target: int, target_clock: Clock | None) -> None:
        """Carry everyone's work on a recording to another one, or to a new clock of the same one."""
        for _, table in tables_where(self._database, "recording", source):
            lanes = table.of(source)
            for action in lanes:
                table.set(source, action, [])
            table.add(target, _converted(lanes, source_clock, target_clock))
        self.recordings.set_clock(target, target_clock)
        if source != target:
            for annotator in self.annotators.all():
                if reviews := self._reviews("recording = ? AND annotator = ?", source, annotator):
                    self._add_review(annotator, target, reviews[source])
            self._database.write(
                "UPDATE OR IGNORE attachments SET recording = ? WHERE recording = ?", target, source
            )
            for name, column in (
                ("attachments", "recording"),
                ("reviews", "recording"),
                ("recordings", "id"),
            ):
                self._database.write(f"DELETE FROM {name} WHERE {column} = ?", source)

    def _recording(self, name: str, clock: Clock | None) -> Recording:
        library = self._media.current("library")
        in_library = library is not None and ".." not in name and (library / name).is_relative_to(library)
        path = library / name if library and in_library else None
        return Recording(name, clock, path if path and os.path.isfile(path) else None)  # noqa: PTH113 - never raises

    def _add_review(self, annotator: int, recording: int, new: TakeRecord) -> None:
        old = self.review(annotator, recording)
        joined = TakeRecord(
            new.status if old.status is Status.TO_DO else old.status,
            _joined(old.note, new.note),
            _joined(old.comment, new.comment),
            kept={**new.kept, **old.kept},
        )
        self.set_review(annotator, recording, joined)

    def _reviews(self, condition: str, *values: object) -> dict[int, TakeRecord]:
        rows = self._database.rows(
            f"SELECT recording, status, note, comment, kept FROM reviews WHERE {condition}", *values
        )
        return {
            recording: TakeRecord(Status(status), note, comment, kept=json.loads(kept))
            for recording, status, note, comment, kept in rows
        }


def as_label_set(
    actions: list[str],
    recordings: Mapping[int, Recording],
    lanes: Mapping[int, Lanes],
    reviews: Mapping[int, TakeRecord],
) -> LabelSet:
    intervals = [
        Interval(recordings[each].name, action, *span)
        for each, of_take in lanes.items()
        for action, spans in of_take.items()
        for span in spans
    ]
    takes = {
        recordings[each].name: replace(reviews.get(each, TakeRecord()), clock=recordings[each].clock)
        for each in sorted({*lanes, *reviews})
    }
    return LabelSet(actions, intervals, takes)


def _converted(lanes: Lanes, source: Clock | None, target: Clock | None) -> Lanes:
    if source is None or target is None or source == target:
        return lanes
    return {
        action: [new for span in spans if (new := convert(span, source, target))]
        for action, spans in lanes.items()
    }


def _joined(old: str, new: str) -> str:
    return old if new in old else f"{old}; {new}" if old else new
