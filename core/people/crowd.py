"""The people who are being followed, and the bystanders near them, moved on from frame to frame."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..court.camera import FrameCalibration
from .cleaning import BRIDGED_SECONDS
from .identity import Identity
from .moment import Claim, Moment, same_body
from .observer import Observer
from .sightings import Sighting

COMPANY = 3
"""With this many people boxed, their neighbours probably have boxes too."""

_SEARCH_SECONDS = 0.2
_RETURN_SECONDS, _RETURN_SECONDS_IN_COMPANY = 2.0, 6.0
"""How long a lost person is looked for. Later it may be a team-mate, unless those are followed too."""
_RETURNED_CERTAINTY = 0.3
_FURTHEST_PICTURES = 4
_BYSTANDER_SECONDS, _BYSTANDER_SIZES = 0.45, 1.0


class Crowd:
    def __init__(
        self, observer: Observer, views: Sequence[FrameCalibration | None] | None, numbers: Collection[int]
    ) -> None:
        self.people: dict[int, Identity] = {}
        self._observer, self._views = observer, views
        self._in_company = len(numbers) >= COMPANY
        self._awaited = set(numbers)
        """Those whose first box is still to come. Until then they are bystanders, and have to be found."""
        self._bystanders: dict[int, Identity] = {}
        self._spare_numbers = itertools.count(2**62)

    def step(self, previous: int, frame: int, settled: Mapping[int, Sighting]) -> dict[int, Claim]:
        """Who is where on `frame`, which may be before or after `previous`."""
        self._awaited -= self.people.keys()
        self._forget()
        if not self.people:
            return {}
        everybody = self.people | self._bystanders
        times = self._observer.video.times[[previous, frame]]
        motion = self._camera_motion(previous, frame)
        for identity in everybody.values():
            identity.advance(motion, float(np.ptp(times)))
        # A cut, or a long pan while somebody is lost, can carry them beyond any return.
        for number, identity in list(everybody.items()):
            if not np.abs(identity.centre).max() < _FURTHEST_PICTURES * max(self._observer.video.size):
                del everybody[number], (self._bystanders if identity.bystander else self.people)[number]
        returning = [person for person, identity in self.people.items() if identity.unseen > BRIDGED_SECONDS]

        due = bool(np.ptp(times // _SEARCH_SECONDS))
        moment = Moment(self._observer, frame, self._view(frame), everybody, settled)
        claims = {person: claim for person, claim in moment.resolve(due).items() if person in self.people}
        for sighting in moment.strangers(looking_round=due and not self._all_known):
            self._bystanders[next(self._spare_numbers)] = Identity(sighting, bystander=True)
        for person in claims if due else ():
            self.people[person].trail.add(frame, self.people[person].centre)
        for person in claims.keys() & returning:
            claims[person] = replace(
                claims[person], certainty=min(claims[person].certainty, _RETURNED_CERTAINTY)
            )
        return claims

    @property
    def _all_known(self) -> bool:
        return self._in_company and not self._awaited

    def _forget(self) -> None:
        patience = _RETURN_SECONDS_IN_COMPANY if self._in_company else _RETURN_SECONDS
        for person in [person for person, identity in self.people.items() if identity.unseen > patience]:
            del self.people[person]

        def matters(bystander: Identity) -> bool:
            near = [
                own
                for own in self.people.values()
                if math.dist(own.centre, bystander.centre) < _BYSTANDER_SIZES * own.size
            ]
            if bystander.unseen == 0 and any(
                own.unseen == 0 and same_body(own.last, bystander.last) for own in near
            ):
                return False
            # In company, one in like clothes is more often a boxed person whose track has slipped.
            if self._all_known and any(own.resembles(bystander.last) for own in near):
                return False
            return bool(near) and bystander.unseen < _BYSTANDER_SECONDS

        self._bystanders = {number: each for number, each in self._bystanders.items() if matters(each)}

    def _view(self, frame: int) -> FrameCalibration | None:
        return self._views[frame] if self._views else None

    def _camera_motion(self, source: int, target: int) -> Floats:
        before, after = self._view(source), self._view(target)
        if before and after:
            return np.asarray(after.homography @ np.linalg.inv(before.homography))
        return self._observer.camera_motion(source, target)
