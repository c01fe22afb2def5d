"""Covers a range of frames for everybody who has a box: one sweep forwards, then one backwards.

Going back, a person is followed from each of their boxes until that agrees with the way forwards. So a box
that corrects a slip holds from the slip on, wherever after it the box was drawn.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..court.camera import FrameCalibration
from ..progress import Progress
from .cleaning import BRIDGED_SECONDS
from .crowd import Claim, Moment, same_body
from .identity import Identity
from .observer import Observer
from .sightings import Sighting
from .tracks import Box, boxes_around, intersection_over_union

Course = dict[int, Claim]
"""One person's claims by frame."""

_LOOKS_A_SECOND = 15
"""Among several people. Motion is smoothed to about this rate anyway; the frames between are filled in."""
_SEARCH_SECONDS = 0.2
_RETURN_SECONDS, _RETURN_SECONDS_IN_COMPANY = 2.0, 6.0
"""How long a lost person is looked for. Later it may be a team-mate, unless those are followed too."""
_AGREED_SECONDS = 0.3
_COMPANY = 3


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
        self._patience = _RETURN_SECONDS
        self._visited: set[int] = set()
        self.looked_at: list[int] = []

    def follow(self, boxes: Sequence[Box]) -> dict[int, Course]:
        marked = {(box.frame, box.person) for box in boxes}
        # Low boxes first: they are nearer to the camera, and hide the others.
        for box in sorted(boxes, key=lambda box: (box.frame, -box.y - box.height, box.person)):
            if {(box.frame - 1, box.person), (box.frame + 1, box.person)} <= marked:
                self._checks[box.frame].append(box)
            else:
                self._start_near(box)
        stride = 1
        if len({box.person for box in boxes}) >= _COMPANY:
            stride = max(1, round(self._observer.video.fps / _LOOKS_A_SECOND))
            self._patience = _RETURN_SECONDS_IN_COMPANY
        regular = (frame for frame in self._frames if frame % stride == 0)
        self.looked_at = sorted({self._frames[0], *regular, *self._starts, self._frames[-1]})
        first = min([*self._starts, *self._checks], default=self._frames.stop)
        self._forwards([frame for frame in self.looked_at if frame >= first])
        last = max(self._starts, default=-1)
        self._backwards([frame for frame in reversed(self.looked_at) if frame <= last])
        return self._courses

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
        people: dict[int, Identity] = {}
        for previous, frame in zip(frames[:1] + frames, frames, strict=False):
            claims = self._step(people, previous, frame, {})
            self._check(claims, frame)
            self._obey_boxes(people, claims, frame)
            for person, claim in claims.items():
                self._courses[person][frame] = claim

    def _check(self, claims: dict[int, Claim], frame: int) -> None:
        """Boxes on every frame, as from an annotation tool, are searched only where the track has left them."""
        boxes = self._checks.get(frame, [])
        inside = {
            box.person for box in boxes if box.person in claims and _fits(claims[box.person].sighting, box)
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

    def _backwards(self, frames: list[int]) -> None:
        people: dict[int, Identity] = {}
        runs: dict[int, Course] = {}
        """The way back so far, of those who are being followed."""
        agreed: dict[int, float] = {}
        for previous, frame in zip(frames[:1] + frames, frames, strict=False):
            ahead = {person: course[frame] for person, course in self._courses.items() if frame in course}
            settled = {person: claim.sighting for person, claim in ahead.items() if person not in runs}
            for person in [person for person in people if person not in runs and person not in settled]:
                del people[person]
            claims = self._step(people, previous, frame, settled) if runs else {}
            for person, sighting in settled.items():
                if not runs or person not in people:
                    people[person] = Identity(sighting)
                elif person not in claims and any(
                    same_body(sighting, each.sighting) for each in claims.values()
                ):
                    del self._courses[person][frame]
            for person in list(runs):
                if person in claims:
                    runs[person][frame] = claims[person]
                same = (
                    person in claims
                    and person in ahead
                    and same_body(claims[person].sighting, ahead[person].sighting)
                )
                agreed[person] = agreed[person] + self._times[previous] - self._times[frame] if same else 0
                if agreed[person] >= _AGREED_SECONDS or person not in people:
                    self._courses[person].update(runs.pop(person))
            for person, sighting in self._starts.get(frame, {}).items():
                if person in runs:
                    self._join(person, runs[person], frame)
                people[person], runs[person], agreed[person] = (
                    Identity(sighting),
                    {frame: Claim(sighting, 1.0)},
                    0,
                )
        for person, run in runs.items():
            self._courses[person].update(run)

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
        self, people: dict[int, Identity], previous: int, frame: int, settled: dict[int, Sighting]
    ) -> dict[int, Claim]:
        self._visited.add(frame)
        self._report()
        for person in [person for person, identity in people.items() if identity.unseen > self._patience]:
            del people[person]
        if not people:
            return {}
        motion = self._camera_motion(previous, frame)
        for identity in people.values():
            identity.advance(motion, abs(float(self._times[frame] - self._times[previous])))
        returning = [person for person, identity in people.items() if identity.unseen > BRIDGED_SECONDS]
        ticks = [math.floor(self._times[each] / _SEARCH_SECONDS) for each in (previous, frame)]
        view = self._views[frame] if self._views else None
        claims = Moment(self._observer, frame, view, people, settled).resolve(searching=ticks[0] != ticks[1])
        for person in claims.keys() & returning:
            claims[person] = Claim(claims[person].sighting, min(claims[person].certainty, 0.3))
        return claims

    def _camera_motion(self, source: int, target: int) -> Floats:
        before, after = (self._views[each] if self._views else None for each in (source, target))
        if before and after:
            return np.asarray(after.homography @ np.linalg.inv(before.homography))
        return self._observer.camera_motion(source, target)

    def _report(self) -> None:
        self._progress(len(self._visited), len(self.looked_at))


def _fits(sighting: Sighting, box: Box) -> bool:
    wanted = np.array([box.x, box.y, box.width, box.height])
    return bool(intersection_over_union(boxes_around(sighting.keypoints), wanted) >= 0.4)
