"""One step of following several people: look where each may be, then share out the bodies that were seen."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..arrays import Bools, Floats, Ints
from ..court.camera import FrameCalibration
from .cleaning import BRIDGED_SECONDS
from .identity import Bodies, Identity, claim_costs
from .observer import Observer
from .sightings import Glance, Sighting, apart

SAME_BODY = 0.12
"""Outlines nearer than this, in body sizes, are of one body."""

_MOST_COST, _GRIP_COST, _NEVER = 8.5, 5.0, 1e3
_GHOST_GAP, _GHOST_COST = 0.24, 5.5
_PLAIN_COST = 2.8
_NEIGHBOURS, _TOUCHING = 0.75, 0.3
_LEAST_QUALITY, _STRANGER_QUALITY, _CLEAR_QUALITY = 0.08, 0.4, 0.6
_BESIDE, _LOOK_ALIKE_SIZES = 0.45, 0.9
_FURTHEST_SIZES = 4.0


@dataclass(frozen=True, eq=False)
class Claim:
    sighting: Sighting
    certainty: float
    cost: float = 0.0


class Moment:
    """One frame. `settled` people need no looking for, as their sighting is known, but defend their body."""

    def __init__(
        self,
        observer: Observer,
        frame: int,
        view: FrameCalibration | None,
        people: Mapping[int, Identity],
        settled: Mapping[int, Sighting | None],
    ) -> None:
        self._observer, self._frame, self._view = observer, frame, view
        self._people = people
        self._settled = settled
        self._seen: list[Sighting] = []
        self._looks: list[Floats] = []
        self._costs = np.empty((len(people), 0))
        self._gaps: Floats = np.empty((0, 0))
        self._body_of: Ints = np.empty(0, int)
        self._chosen: dict[int, int] = {}
        self._claims: dict[int, Claim] = {}

    def resolve(self, searching: bool) -> dict[int, Claim]:
        """Those who have been lost for a while are looked for only when `searching`."""
        sought = [person for person in self._people if person not in self._settled]
        recent = [person for person in sought if self._people[person].unseen <= BRIDGED_SECONDS]
        known = [sighting for sighting in self._settled.values() if sighting]
        self._add(known + self._look([self._expected(person) for person in recent]))
        unsure = [person for person in (sought if searching else recent) if not self._plain(person)]
        unsure = [
            person for person in unsure if not (self._people[person].bystander and person in self._claims)
        ]
        self._add(self._look([glance for person in unsure for glance in self._second_glances(person)]))
        unsure = [person for person in unsure if not self._plain(person)]
        self._add(self._look([glance for person in unsure for glance in self._last_glances(person)]))
        for person, index in self._chosen.items():
            self._people[person].accept(
                self._seen[index], self._looks[index], self._claims[person].cost, self._alone(person)
            )
        return self._claims

    def strangers(self, looking_round: bool) -> list[Sighting]:
        """After `resolve`: clear bodies that are nobody's, among those seen or looked round for."""
        seen = [self._seen[body] for body in np.unique(self._body_of)]
        claimed = [claim.sighting for claim in self._claims.values()]
        for person, own in self._people.items():
            if looking_round and not own.bystander and person in self._claims and person not in self._settled:
                seen += self._look(self._glances_round(own, claimed))
        missed = [
            own for person, own in self._people.items() if person not in self._claims and not own.bystander
        ]
        found: list[Sighting] = []
        for each in seen:
            if (
                each.quality < _STRANGER_QUALITY
                or (_gaps([each, *claimed, *found])[0, 1:] < _GHOST_GAP).any()
            ):
                continue
            # It may be a lost person, moved too far to be believed yet.
            if not any(own.resembles(each) for own in missed):
                found.append(each)
        return found

    def _glances_round(self, own: Identity, claimed: list[Sighting]) -> list[Glance]:
        """At others in the same clothes, who are most easily taken for this person, and to either side."""
        outlines = np.round([each.centre + each.shape for each in claimed])
        places = self._places(own, _LOOK_ALIKE_SIZES * own.size)
        nearest = np.min(
            [np.linalg.norm((places[:, :2] - each.centre) * (1, 0.6), axis=1) for each in claimed], axis=0
        )
        alike = places[(nearest > _GHOST_GAP * own.size) & (places[:, 2] > 0.35)][:2, :2]
        sides = own.centre + np.array([[-_BESIDE, 0], [_BESIDE, 0]]) * own.size
        glances = [Glance(own.region(place), (place + own.last.shape).round()) for place in alike]
        return glances + [Glance(replace(own.region(place), angle=0.0), others=outlines) for place in sides]

    def _places(self, own: Identity, reach: float) -> Floats:
        return self._observer.places_like(
            self._frame, own.looks.round(2), own.centre.round(), round(own.size), round(reach)
        )

    def _expected(self, person: int, centre: Floats | None = None) -> Glance:
        own = self._people[person]
        centre = own.centre if centre is None else centre
        others = [
            self._outline(other)
            for other, identity in self._people.items()
            if other != person
            and identity.unseen < 0.3
            and np.linalg.norm((identity.centre - centre) * (1, 0.6)) < _NEIGHBOURS * own.size
        ]
        if not others:
            return Glance(own.region(centre))
        return Glance(own.region(centre), (centre + own.last.shape).round(), np.round(others))

    def _second_glances(self, person: int) -> list[Glance]:
        """Where their colours are, nearest first, and not on a body that is plainly somebody else's."""
        own = self._people[person]
        reach = min(0.2 * own.size + 2.5 * own.reach, _FURTHEST_SIZES * own.size)
        places = self._places(own, reach)
        for other, claim in self._claims.items():
            if other != person and self._plain(other):
                places = places[
                    np.linalg.norm(places[:, :2] - claim.sighting.centre, axis=1) > 0.14 * own.size
                ]
        off = np.linalg.norm(places[:, :2] - own.centre, axis=1) / (own.reach + 0.1 * own.size)
        best = places[np.argsort(off**2 / 2 - 4 * np.log(places[:, 2]))[: 1 if own.unseen < 0.2 else 2], :2]
        glances = [self._expected(person, place) for place in best]
        if not glances and own.unseen <= BRIDGED_SECONDS:
            glances = [self._expected(person)]
        # The network's own suggestion goes astray by turning and shrinking, so this undoes that.
        return [replace(each, region=replace(each.region, angle=0.0).scaled(1.12)) for each in glances]

    def _last_glances(self, person: int) -> list[Glance]:
        own = self._people[person]
        if person in self._claims:
            found = self._claims[person].sighting
            side = math.sqrt(found.region.side * own.region().side)
            return [
                replace(
                    self._expected(person, found.centre), region=replace(found.region, side=side).rounded()
                )
            ]
        return [Glance(own.region(), own.outline.round())] if own.unseen <= BRIDGED_SECONDS else []

    def _outline(self, person: int) -> Floats:
        claim = self._claims.get(person)
        return claim.sighting.centre + claim.sighting.shape if claim else self._people[person].outline

    def _plain(self, person: int) -> bool:
        return person in self._claims and self._claims[person].cost < _PLAIN_COST

    def _alone(self, person: int) -> bool:
        own = self._claims[person].sighting
        gaps = [
            (other.centre - own.centre) * (1, 0.5) for key, other in self._people.items() if key != person
        ]
        return all(math.hypot(*gap) > _TOUCHING * own.size for gap in gaps)

    def _look(self, glances: list[Glance]) -> list[Sighting]:
        return [each for each in self._observer.look(self._frame, glances) if each.quality >= _LEAST_QUALITY]

    def _add(self, sightings: list[Sighting]) -> None:
        if not sightings or not self._people:
            return
        looks = [sighting.looks() for sighting in sightings]
        bodies = Bodies.of(sightings, looks)
        costs = claim_costs(list(self._people.values()), bodies, self._view)
        for row, person in enumerate(self._people):
            if person in self._settled:
                costs[row, [each is not self._settled[person] for each in sightings]] = np.inf
            else:
                for column in np.flatnonzero((costs[row] < _MOST_COST) & (bodies.qualities < _CLEAR_QUALITY)):
                    costs[row, column] += self._backdrop_cost(self._people[person], sightings[column])
        self._seen += sightings
        self._looks += looks
        self._costs = np.hstack([self._costs, costs])
        self._gaps = _gaps(self._seen)
        self._body_of = _grouped(self._seen, self._gaps < SAME_BODY)
        self._assign()

    def _backdrop_cost(self, own: Identity, sighting: Sighting) -> float:
        away = own.trail.last_away_from(sighting.centre, own.size)
        return 30 * max(self._observer.unchanged(self._frame, *away, sighting) - 0.65, 0) if away else 0

    def _assign(self) -> None:
        """The Hungarian method over bodies, not sightings, so that two people never get one body."""
        groups = [np.flatnonzero(self._body_of == body) for body in np.unique(self._body_of)]
        best = np.column_stack([group[self._costs[:, group].argmin(axis=1)] for group in groups])
        # Who was just in plain view is unlikely to vanish, so one who is hidden cannot take their body.
        grips = np.array([identity.grip for identity in self._people.values()])
        misses = np.where(np.eye(len(best)), _MOST_COST + _GRIP_COST * grips, _NEVER)
        costs = np.take_along_axis(self._costs, best, axis=1)
        costs = np.hstack([np.where(costs < _MOST_COST, costs, _NEVER), misses])
        rows, columns = linear_sum_assignment(costs)
        self._chosen, self._claims = {}, {}
        for person, row, column in zip(self._people, rows, columns, strict=True):
            if column < len(groups):
                self._chosen[person] = index = int(best[row, column])
                without = costs.copy()
                without[row, column] = without[row, len(groups) + row] = _NEVER
                margin = without[linear_sum_assignment(without)].sum() - costs[rows, columns].sum()
                certainty = 1 - math.exp(-margin / 3)
                self._claims[person] = Claim(self._seen[index], certainty, float(costs[row, column]))
        self._drop_ghosts()

    def _drop_ghosts(self) -> None:
        """Asked for somebody who is hidden, the network makes a poor body from parts of those in front."""
        kept: list[int] = []
        for person in sorted(self._claims, key=lambda person: self._claims[person].cost):
            least = _GHOST_GAP if self._claims[person].cost > _GHOST_COST else SAME_BODY
            if (self._gaps[self._chosen[person], kept] < least).any():
                del self._claims[person], self._chosen[person]
            else:
                kept.append(self._chosen[person])


def same_body(first: Sighting, second: Sighting) -> bool:
    return bool(_gaps([first, second])[0, 1] < SAME_BODY)


def _gaps(sightings: list[Sighting]) -> Floats:
    outlines = np.array([each.centre + each.shape for each in sightings])
    sizes = np.array([each.size for each in sightings])
    return np.asarray(apart(outlines[:, None], outlines[None]) / np.maximum(sizes[:, None], sizes))


def _grouped(sightings: list[Sighting], same: Bools) -> Ints:
    """For each sighting, the index of the best one of the same body."""
    body_of = np.full(len(sightings), -1)
    for index in np.argsort([-each.quality for each in sightings], kind="stable"):
        if body_of[index] < 0:
            body_of[same[index] & (body_of < 0)] = index
    return body_of
