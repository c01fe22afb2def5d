"""Covers a range of frames for everybody who has a box: one sweep forwards, then one backwards.

Going back, a person is followed from each of their boxes until that agrees with the way forwards. So a box
that corrects a slip holds from the slip on, wherever after it the box was drawn.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..court.camera import FrameCalibration
from ..progress import Progress
from .cleaning import BRIDGED_SECONDS
from .crowd import COMPANY, Crowd
from .identity import Identity
from .moment import Claim, same_body
from .observer import Observer
from .sightings import Sighting
from .tracks import Box, boxes_around, intersection_over_union

Course = dict[int, Claim]
"""One person's claims by frame."""

_LOOKS_A_SECOND = 15
"""Among several people. Motion is smoothed to about this rate anyway; the frames between are filled in."""
_AGREED_SECONDS = 0.3
_INSIDE = 0.4


@dataclass
class _Run:
    """One person's way back so far, from a box or from where they were found again."""

    course: Course
    fills_gap: bool = False
    agreed: float = 0.0
    """For how many seconds it has been on the same body as the way forwards."""


class Sweeps:
    def __init__(
        self,
        observer: Observer,
        frames: range,
        views: Sequence[FrameCalibration | None] | None,
        progress: Progress,
    ) -> None:
        self._observer, self._frames, self._views, self._progress = observer, frames, views, progress
        self._times = observer.video.times
        self._starts: dict[int, dict[int, Sighting]] = defaultdict(dict)
        self._checks: dict[int, list[Box]] = defaultdict(list)
        self._courses: dict[int, Course] = defaultdict(dict)
        self._numbers: set[int] = set()
        self._visited: set[int] = set()
        self.looked_at: list[int] = []

    def follow(self, boxes: Sequence[Box]) -> dict[int, Course]:
        marked = {(box.frame, box.person) for box in boxes}
        starting: list[Box] = []
        for box in sorted(boxes, key=lambda box: (box.frame, box.person)):
            dense = {(box.frame - 1, box.person), (box.frame + 1, box.person)} <= marked
            (self._checks[box.frame] if dense else starting).append(box)
        # Where two boxes find one body, the box that fits it better keeps it.
        for box in sorted(starting, key=lambda box: (box.frame, -self._first_fit(box))):
            self._start_near(box)
        stride = 1
        self._numbers = {person for starts in self._starts.values() for person in starts}
        self._numbers |= {box.person for checks in self._checks.values() for box in checks}
        if len(self._numbers) >= COMPANY:
            stride = max(1, round(self._observer.video.fps / _LOOKS_A_SECOND))
        regular = (frame for frame in self._frames if frame % stride == 0)
        self.looked_at = sorted({self._frames[0], *regular, *self._starts, self._frames[-1]})
        first = min([*self._starts, *self._checks], default=self._frames.stop)
        self._forwards([frame for frame in self.looked_at if frame >= first])
        self._backwards()
        return self._courses

    def _first_fit(self, box: Box) -> float:
        self._report()
        sighting = self._observer.in_box(box.frame, box)
        return _fit(sighting, box) if sighting else 0

    def _start_near(self, box: Box) -> None:
        """If the marked frame is blurred, a neighbour may not be."""
        near = [box.frame + offset for offset in (0, 1, -1, 2, -2) if box.frame + offset in self._frames]
        starts = (start for frame in near for start in self._starts.get(frame, {}).items())
        taken = [sighting for person, sighting in starts if person != box.person]
        any(self._start(frame, box, taken) for frame in near)

    def _start(self, frame: int, box: Box, taken: list[Sighting]) -> bool:
        self._report()
        sighting = self._observer.in_box(frame, box)
        if sighting and (rivals := [other for other in taken if same_body(sighting, other)]):
            sighting = self._observer.in_box(frame, box, hidden=rivals)
        if sighting is None or any(same_body(sighting, other) for other in taken):
            return False
        self._starts[frame][box.person] = sighting
        return True

    def _forwards(self, frames: list[int]) -> None:
        crowd = Crowd(self._observer, self._views, self._numbers)
        people = crowd.people
        for previous, frame in zip(frames[:1] + frames, frames, strict=False):
            claims = self._step(crowd, previous, frame, {})
            self._check(claims, frame)
            self._obey_boxes(people, claims, frame)
            for person, claim in claims.items():
                self._courses[person][frame] = claim

    def _check(self, claims: dict[int, Claim], frame: int) -> None:
        """Boxes on every frame, as from an annotation tool, are searched only if the track left them."""
        boxes = self._checks.get(frame, [])
        inside = {
            box.person
            for box in boxes
            if box.person in claims and _fit(claims[box.person].sighting, box) >= _INSIDE
        }
        for box in boxes:
            if box.person not in inside:
                taken = [
                    *(claims[person].sighting for person in inside),
                    *self._starts.get(frame, {}).values(),
                ]
                if not self._start(frame, box, taken):
                    claims.pop(box.person, None)

    def _obey_boxes(self, people: dict[int, Identity], claims: dict[int, Claim], frame: int) -> None:
        """Whoever was on a boxed body gets the one that the boxed person was on: they had been swapped."""
        starts = self._starts.get(frame, {})
        for person, sighting in list(starts.items()):
            former = claims.pop(person, None)
            for other in [other for other, claim in claims.items() if same_body(claim.sighting, sighting)]:
                del claims[other]
                if other not in starts and former and not same_body(former.sighting, sighting):
                    starts[other] = former.sighting
        for person, sighting in starts.items():
            people[person], claims[person] = Identity(sighting), Claim(sighting, 1.0)

    def _backwards(self) -> None:
        returns = self._returns()
        last = max([*self._starts, *returns], default=-1)
        frames = [frame for frame in reversed(self.looked_at) if frame <= last]
        crowd = Crowd(self._observer, self._views, self._numbers)
        runs: dict[int, _Run] = {}
        for previous, frame in zip(frames[:1] + frames, frames, strict=False):
            ahead = {person: course[frame] for person, course in self._courses.items() if frame in course}
            checked = {box.person for box in self._checks.get(frame, [])}
            for person, run in list(runs.items()):
                if person in checked or (run.fills_gap and person in ahead):
                    self._courses[person].update(runs.pop(person).course)
            claims = self._step_back(crowd, previous, frame, ahead, runs)

            for person, run in list(runs.items()):
                if person in claims:
                    run.course[frame] = claims[person]
                both = person in claims and person in ahead
                agrees = both and same_body(claims[person].sighting, ahead[person].sighting)
                run.agreed = run.agreed + self._times[previous] - self._times[frame] if agrees else 0
                if run.agreed >= _AGREED_SECONDS or person not in crowd.people:
                    self._courses[person].update(runs.pop(person).course)
            for person in returns.get(frame, []):
                if person not in runs and frame in self._courses[person]:
                    runs[person] = _Run({}, fills_gap=True)
            for person, sighting in self._starts.get(frame, {}).items():
                if person in runs and not runs[person].fills_gap:
                    self._join(person, runs[person].course, frame)
                crowd.people[person], runs[person] = Identity(sighting), _Run({frame: Claim(sighting, 1.0)})
        for person, run in runs.items():
            self._courses[person].update(run.course)

    def _step_back(
        self, crowd: Crowd, previous: int, frame: int, ahead: dict[int, Claim], runs: Collection[int]
    ) -> dict[int, Claim]:
        """Those with no run keep to their way forwards, unless a run has the better claim to the body."""
        settled = {person: claim.sighting for person, claim in ahead.items() if person not in runs}
        for person in crowd.people.keys() - {*runs, *settled}:
            del crowd.people[person]
        claims = self._step(crowd, previous, frame, settled) if runs else {}
        for person, sighting in settled.items():
            if person not in claims and any(same_body(sighting, each.sighting) for each in claims.values()):
                del self._courses[person][frame]
            if not runs or person not in crowd.people:
                crowd.people[person] = Identity(sighting)
        return claims

    def _returns(self) -> dict[int, list[int]]:
        """Who was found again after a loss, by frame. They were often in view well before it."""
        returns = defaultdict(list)
        for person, course in self._courses.items():
            for lost, found in itertools.pairwise(course):
                if self._times[found] - self._times[lost] > BRIDGED_SECONDS:
                    returns[found].append(person)
        return returns

    def _join(self, person: int, back: Course, first: int) -> None:
        """The ways from two boxes never agreed. Change over where they are nearest, or else half way."""
        forth, last = self._courses[person], max(back)

        def cost(frame: int) -> float:
            apart = 1.0
            if frame < last and frame in forth and frame in back:
                one, other = forth[frame].sighting, back[frame].sighting
                apart = min(float(np.linalg.norm(one.centre - other.centre)) / one.size, 1)
            return apart + 0.3 * abs((frame - first - 0.5) / (last - first) - 0.5)

        change = min((frame for frame in self.looked_at if first < frame <= last), key=cost)
        for frame in range(change, last):
            forth.pop(frame, None)
        forth.update({frame: claim for frame, claim in back.items() if frame >= change})

    def _step(
        self, crowd: Crowd, previous: int, frame: int, settled: dict[int, Sighting]
    ) -> dict[int, Claim]:
        self._visited.add(frame)
        self._report()
        return crowd.step(previous, frame, settled)

    def _report(self) -> None:
        self._progress(len(self._visited), len(self.looked_at) or len(self._frames))


def _fit(sighting: Sighting, box: Box) -> float:
    wanted = np.array([box.x, box.y, box.width, box.height])
    return float(intersection_over_union(boxes_around(sighting.keypoints), wanted))
