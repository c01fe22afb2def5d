"""How far two annotators agree, on the takes that both have looked at."""

import statistics
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum

from ..errors import MotrellisError
from .actions import folded_name
from .catalogue import NO_TAKES, Catalogue
from .clock import MILLISECONDS, V3DR_CLOCK, Clock, convert_all, length_in
from .intervals import Interval, Span, covered, lanes, overlap, union
from .labelset import LabelSet, some_of

DEFAULT_IOU = 0.5


@dataclass(frozen=True)
class ActionAgreement:
    action: str
    kappa: float | None
    """Cohen's kappa over frames. None where chance explains everything: nobody used the action."""
    f1: float | None
    """Segment F1: twice the matched pairs over the intervals of both."""
    first_count: int
    second_count: int
    matched: int


class Kind(StrEnum):
    ONLY_FIRST = "only first"
    ONLY_SECOND = "only second"
    EDGES = "edges"


@dataclass(frozen=True)
class Disagreement:
    """A run of overlapping intervals that the two drew differently."""

    take: str
    action: str
    start: int
    stop: int
    first: tuple[Span, ...]
    second: tuple[Span, ...]

    @property
    def kind(self) -> Kind:
        return Kind.ONLY_SECOND if not self.first else Kind.EDGES if self.second else Kind.ONLY_FIRST


@dataclass(frozen=True)
class Agreement:
    actions: list[ActionAgreement]
    overall: ActionAgreement
    """The mean of the actions' kappas, and F1 over all intervals."""
    disagreements: list[Disagreement]
    """By take, then by frame."""
    takes: list[str]
    """Those that both looked at. No other take counts."""
    only_first: list[str]
    only_second: list[str]
    notices: list[str]


@dataclass
class _Tally:
    first_s: float = 0
    second_s: float = 0
    both_s: float = 0
    first_count: int = 0
    second_count: int = 0
    matched: int = 0

    def add(self, first: list[Span], second: list[Span], fps: float, iou: float) -> None:
        self.first_s += covered(first) / fps
        self.second_s += covered(second) / fps
        self.both_s += (covered(first) + covered(second) - covered(first + second)) / fps
        self.first_count += len(first)
        self.second_count += len(second)
        self.matched += _matched(first, second, iou)

    def kappa(self, total_s: float) -> float | None:
        first, second, both = (seconds / total_s for seconds in (self.first_s, self.second_s, self.both_s))
        by_chance = first + second - 2 * first * second
        return 1 - max(first + second - 2 * both, 0) / by_chance if by_chance > 1e-12 else None


def compare(
    first: LabelSet,
    second: LabelSet,
    takes: Catalogue = NO_TAKES,
    iou: float = DEFAULT_IOU,
    tolerance_s: float = 0,
) -> Agreement:
    """Two intervals match if their intersection over union is at least `iou`.

    Edges that are within `tolerance_s` of each other are not listed as a disagreement. A frame weighs as
    much as it lasts, so that takes at a high rate do not outvote the others.
    """
    first, second = _on_the_same_frames(takes.place(first), takes.place(second), takes)
    seen_first, seen_second = first.looked_at(), second.looked_at()
    shared = sorted(seen_first & seen_second)
    rates = {take: (second.takes[take].clock or V3DR_CLOCK).fps for take in shared}
    first_lengths, second_lengths = first.lengths(), second.lengths()
    total_s = sum(max(first_lengths[take], second_lengths[take]) / rates[take] for take in shared)
    spellings: dict[str, str] = {}
    names = {name: spellings.setdefault(folded_name(name), name) for name in first.actions + second.actions}
    first_lanes, second_lanes = (
        lanes(item._replace(action=names[item.action]) for item in labels.intervals if item.take in rates)
        for labels in (first, second)
    )
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    disagreements = []
    for take, action in first_lanes | second_lanes:
        pair = first_lanes.get((take, action), []), second_lanes.get((take, action), [])
        tallies[action].add(*pair, rates[take], iou)
        disagreements += lane_disagreements(take, action, *pair, tolerance_s * rates[take])
    actions = [
        _row(action, tallies[action].kappa(total_s or 1), [tallies[action]]) for action in spellings.values()
    ]
    kappas = [row.kappa for row in actions if row.kappa is not None]
    overall = _row("all actions", statistics.fmean(kappas) if kappas else None, list(tallies.values()))
    disagreements.sort(key=lambda item: (item.take, item.start, item.action))
    absent = [take for take in shared if take not in takes.clocks]
    notices = (
        [f"Kappa uses the labels' own idea of the length of takes not at hand: {some_of(absent)}."]
        if absent
        else []
    )
    alone = sorted(seen_first - seen_second), sorted(seen_second - seen_first)
    return Agreement(actions, overall, disagreements, shared, *alone, notices)


def _on_the_same_frames(first: LabelSet, second: LabelSet, takes: Catalogue) -> tuple[LabelSet, LabelSet]:
    """Takes that are not at hand may be named and counted differently by the two."""
    unpaired = first.takes.keys() - second.takes.keys() - takes.clocks.keys()
    named = Catalogue(dict.fromkeys(unpaired, V3DR_CLOCK))
    partners = {take: take for take in first.takes if take in second.takes}
    for name in sorted(second.takes.keys() - first.takes.keys() - takes.clocks.keys()):
        partners |= dict.fromkeys(named.find(name)[:1], name)
    clocks = {}
    for take, name in partners.items():
        known = [clock for clock in (first.takes[take].clock, second.takes[name].clock) if clock]
        if len(known) == 1 and known[0].fps == MILLISECONDS.fps:
            raise MotrellisError(
                f"{take} is in seconds and in frames of unknown rate; give the library or the rate"
            )
        # Frames are preferred to milliseconds, since they are what the annotators saw.
        clock = min(known, key=lambda clock: clock.fps == MILLISECONDS.fps, default=V3DR_CLOCK)
        # A length from a label file may be rough, so nothing is clamped to it.
        clocks[take] = replace(clock, frame_count=None)
    return _moved(first, {}, clocks), _moved(second, {name: take for take, name in partners.items()}, clocks)


def _moved(labels: LabelSet, names: dict[str, str], clocks: dict[str, Clock]) -> LabelSet:
    intervals, records = [], {}
    for (name, action), spans in lanes(labels.intervals).items():
        take = names.get(name, name)
        moved = convert_all(spans, labels.takes[name].clock, clocks[take]) if take in clocks else spans
        intervals += [Interval(take, action, *span) for span in moved]
    for name, record in labels.takes.items():
        take = names.get(name, name)
        clock = clocks.get(take)
        if clock and record.clock:
            clock = replace(clock, frame_count=length_in(record.clock, clock))
        records[take] = replace(record, clock=clock)
    return LabelSet(labels.actions, intervals, records)


def _row(action: str, kappa: float | None, tallies: list[_Tally]) -> ActionAgreement:
    first = sum(tally.first_count for tally in tallies)
    second = sum(tally.second_count for tally in tallies)
    matched = sum(tally.matched for tally in tallies)
    return ActionAgreement(
        action, kappa, 2 * matched / (first + second) if first + second else None, first, second, matched
    )


def _matched(first: list[Span], second: list[Span], iou: float) -> int:
    """The most one-to-one pairs. Neither list overlaps itself, so pairing in order is optimal."""
    matched = i = j = 0
    while i < len(first) and j < len(second):
        shared = overlap(first[i], second[j])
        if shared and shared >= iou * covered([first[i], second[j]]):
            matched, i, j = matched + 1, i + 1, j + 1
        elif first[i][1] <= second[j][1]:
            i += 1
        else:
            j += 1
    return matched


def lane_disagreements(
    take: str, action: str, first: list[Span], second: list[Span], tolerance: float
) -> list[Disagreement]:
    found = []
    for start, stop in union(first + second):
        own = [
            tuple(spans[bisect_left(spans, (start,)) : bisect_left(spans, (stop,))])
            for spans in (first, second)
        ]
        shifts = (abs(a - b) for pair in zip(*own, strict=False) for a, b in zip(*pair, strict=True))
        if len(own[0]) != len(own[1]) or max(shifts) > tolerance + 1e-9:
            found.append(Disagreement(take, action, start, stop, *own))
    return found
