"""Two annotators side by side: what they dispute, what is settled, and the labels that they agree on."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from ..labels.agreement import lane_disagreements
from ..labels.clock import V3DR_CLOCK
from ..labels.intervals import Span, overlap, subtract
from ..labels.labelset import LabelSet, Status
from .label_store import LabelStore, joined_reviews
from .lanes import Lanes
from .recordings import Recording
from .sheet import Sheet, put


@dataclass(frozen=True)
class Dispute:
    """A run of overlapping intervals that the two drew differently."""

    action: str
    span: Span
    first: tuple[Span, ...]
    second: tuple[Span, ...]
    settled: tuple[Span, ...] | None
    """The intervals that were decided on, which may be none. None while it is open."""


class Comparison:
    """Edges within `tolerance_s` of each other count as agreed, and the first annotator's are used."""

    def __init__(self, store: LabelStore, first: Sheet, second: Sheet, tolerance_s: float = 0.0) -> None:
        self.first, self.second, self.tolerance_s = first, second, tolerance_s
        self.pair = first.annotator, second.annotator
        self._decided = {present: store.settlements(self.pair, present).all() for present in (True, False)}

    def refresh(self, store: LabelStore, recordings: Iterable[int]) -> None:
        """The first sheet is left to its owner."""
        for recording in recordings:
            self.second.refresh(store, [recording])
            for present, decided in self._decided.items():
                put(decided, recording, store.settlements(self.pair, present).of(recording))

    def snapshot(self) -> Self:
        other = copy.copy(self)
        other.first, other.second = self.first.snapshot(), self.second.snapshot()
        other._decided = {present: decided.copy() for present, decided in self._decided.items()}
        return other

    def disputes(self, recording: int, fps: float) -> list[Dispute]:
        """In order of frame. There are none on a take that only one of the two has looked at."""
        first, second = self.first.lanes.get(recording, {}), self.second.lanes.get(recording, {})
        if first == second or not (self.first.looked_at(recording) and self.second.looked_at(recording)):
            return []
        found = []
        for action in first | second:
            present, absent = (
                self._decided[each].get(recording, {}).get(action, []) for each in (True, False)
            )
            for run in lane_disagreements(
                "", action, first.get(action, []), second.get(action, []), self.tolerance_s * fps
            ):
                span = run.start, run.stop
                settled = tuple(each for each in present if overlap(each, span))
                is_open = subtract([span], present + absent)
                found.append(Dispute(action, span, run.first, run.second, None if is_open else settled))
        return sorted(found, key=lambda dispute: (dispute.span, dispute.action))

    def all_disputes(self, recordings: Mapping[int, Recording]) -> dict[int, list[Dispute]]:
        return {
            each: found
            for each in self.first.lanes.keys() | self.second.lanes.keys()
            if (found := self.disputes(each, (recordings[each].clock or V3DR_CLOCK).fps))
        }

    def agreed(self, recordings: Mapping[int, Recording]) -> LabelSet:
        """What both drew, with the settlements. Where only one has looked at a take, that one's labels.

        An open dispute keeps only the frames that both labelled, and its take is flagged.
        """
        both, disputes = self.first.snapshot(), self.all_disputes(recordings)
        both.lanes |= {
            each: lanes for each, lanes in self.second.lanes.items() if not self.first.looked_at(each)
        }
        both.reviews |= {
            each: joined_reviews(self.first.review(each), record)
            for each, record in self.second.reviews.items()
        }
        still_open = 0
        for each, found in disputes.items():
            both.lanes[each] = _resolved(both.lanes.get(each, {}), found)
            if count := sum(dispute.settled is None for dispute in found):
                still_open += count
                both.reviews[each] = replace(both.review(each), status=Status.FLAGGED)
        labels = both.label_set(recordings)
        if still_open:
            labels.notices.append(
                f"Disagreements still open: {still_open:,}. They keep the frames that both labelled."
            )
        if alone := sum(self.first.looked_at(each) != self.second.looked_at(each) for each in recordings):
            labels.notices.append(
                f"Takes that only one of the two looked at, with that one's labels: {alone:,}."
            )
        return labels


def _resolved(lanes: Lanes, disputes: list[Dispute]) -> Lanes:
    lanes = lanes.copy()
    for dispute in disputes:
        shared = subtract(dispute.first, subtract(dispute.first, dispute.second))
        undisputed = subtract(lanes.get(dispute.action, []), [dispute.span])
        lanes[dispute.action] = sorted(
            {*undisputed, *(shared if dispute.settled is None else dispute.settled)}
        )
    return lanes
