"""One annotator's work held in memory, and kept up to date one recording at a time."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from ..labels.intervals import Interval
from ..labels.labelset import LabelSet, Status, TakeRecord
from .lanes import Lanes
from .recordings import Recording

if TYPE_CHECKING:
    from .label_store import LabelStore

NOT_REVIEWED = TakeRecord()


class Sheet:
    """Everything is by recording id. Values are replaced, never changed, so a `snapshot` stays as it was."""

    def __init__(self, store: "LabelStore", annotator: int) -> None:
        self.annotator = annotator
        self.actions = [action.name for action in store.actions.all()]
        self.lanes = store.intervals(annotator).all()
        self.rejections = store.rejections(annotator).all()
        self.reviews = store.reviews(annotator)
        self.done_count = sum(record.status is Status.DONE for record in self.reviews.values())

    def refresh(self, store: "LabelStore", recordings: Iterable[int]) -> None:
        for recording in recordings:
            self.done_count -= self.review(recording).status is Status.DONE
            put(self.lanes, recording, store.intervals(self.annotator).of(recording))
            put(self.rejections, recording, store.rejections(self.annotator).of(recording))
            self.reviews.pop(recording, None)
            self.reviews |= store.reviews(self.annotator, recording)
            self.done_count += self.review(recording).status is Status.DONE

    def snapshot(self) -> Self:
        """A copy for another thread."""
        other = copy.copy(self)
        other.lanes, other.rejections = self.lanes.copy(), self.rejections.copy()
        other.reviews = self.reviews.copy()
        return other

    def review(self, recording: int) -> TakeRecord:
        return self.reviews.get(recording, NOT_REVIEWED)

    def looked_at(self, recording: int) -> bool:
        return recording in self.lanes or self.review(recording).status is Status.DONE

    def label_set(self, recordings: Mapping[int, Recording]) -> LabelSet:
        takes = {
            recordings[each].name: replace(self.review(each), clock=recordings[each].clock)
            for each in sorted({*self.lanes, *self.reviews})
        }
        return LabelSet(self.actions, named_intervals(self.lanes, recordings), takes)


def named_intervals(lanes: Mapping[int, Lanes], recordings: Mapping[int, Recording]) -> list[Interval]:
    return [
        Interval(recordings[each].name, action, *span)
        for each, of_take in lanes.items()
        for action, spans in of_take.items()
        for span in spans
    ]


def put(lanes_by_recording: dict[int, Lanes], recording: int, lanes: Lanes) -> None:
    if lanes:
        lanes_by_recording[recording] = lanes
    else:
        lanes_by_recording.pop(recording, None)
