"""What is known of one person while they are followed, and the cost of saying that a body is theirs."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..court.camera import FrameCalibration, transform
from .appearance import unlikeness
from .backdrop import Trail
from .regions import MARGIN, Region
from .sightings import Sighting, apart

# A Kalman filter on the trunk, in body sizes and seconds.
_NOISE, _AGILITY, _FIRST_SPEED = 0.04, 2.5, 1.2
_COASTING_SECONDS = 0.6
_GRIP_SECONDS, _FIRST_SECONDS = 0.25, 0.7
_OTHER_CLOTHES, _OTHER_KIT = 0.55, 0.9
"""Unlikeness at which it is probably somebody else, and surely so. Turning round can reach the first."""
_SIZES = (6.0, 20_000.0)
_BODY_METRES = 1.9
_FLOOR_SQUASH = 2.0
"""With no court, a pixel down the picture is taken for this many times the floor of one across."""


@dataclass(frozen=True, eq=False)
class Bodies:
    """The sightings of one frame, as arrays."""

    centres: Floats
    shapes: Floats
    drops: Floats
    sizes: Floats
    qualities: Floats
    looks: Floats

    @staticmethod
    def of(sightings: list[Sighting], looks: list[Floats]) -> "Bodies":
        rows = [(each.centre, each.shape, each.drop, each.size, each.quality) for each in sightings]
        centres, shapes, drops, sizes, qualities = map(np.array, zip(*rows, strict=True))
        return Bodies(centres, shapes, drops, sizes, qualities, np.array(looks))


class Identity:
    def __init__(self, sighting: Sighting, bystander: bool = False) -> None:
        self.bystander = bystander
        """Somebody with no box, who is followed only while near a person who could be taken for them."""
        self.last = sighting
        self.centre = sighting.centre
        self.size = sighting.size
        self.unseen = 0.0
        """Seconds since `last`."""
        self.first_looks = self.looks = sighting.looks()
        self._velocity = np.zeros(2)
        self._spread = np.diag([_NOISE, _FIRST_SPEED]) ** 2
        self._drop = sighting.drop / sighting.size
        self._age = 0.0
        self.trail = Trail()
        self.grip = 1.0
        """From 0 to 1: how plainly they have been seen of late."""

    @property
    def outline(self) -> Floats:
        return self.centre + self.last.shape

    @property
    def reach(self) -> float:
        """The standard deviation of where the trunk may be, in pixels."""
        return math.sqrt(self._spread[0, 0] + _NOISE**2) * self.size

    def region(self, centre: Floats | None = None) -> Region:
        hips = np.array([self.last.region.x, self.last.region.y]) - self.last.centre
        x, y = (self.centre if centre is None else centre) + hips
        return Region(x, y, MARGIN * self.size, self.last.region.angle).rounded()

    def advance(self, camera_motion: Floats, seconds: float) -> None:
        """The velocity is the person's own: the camera's motion is applied apart from it."""
        self.trail.advance(camera_motion)
        before, beside = transform(camera_motion, self.centre + np.array([[0, 0], [1, 0]]))
        self.size = float(np.clip(self.size * np.linalg.norm(beside - before), *_SIZES))
        self.centre = before + self._velocity * self.size * seconds
        kept = math.exp(-seconds / _COASTING_SECONDS) if self.unseen else 1
        self._velocity = self._velocity * kept
        step = np.array([[1, seconds], [0, kept]])
        jolts = _AGILITY * np.array([[seconds**3 / 3, seconds**2 / 2], [seconds**2 / 2, seconds]])
        self._spread = step @ self._spread @ step.T + jolts
        self.unseen += seconds
        self.grip *= math.exp(-seconds / _GRIP_SECONDS)

    def unlikeness(self, bodies: Bodies) -> Floats:
        recent, first = unlikeness(np.array([self.looks, self.first_looks]), bodies.looks)
        return np.asarray(np.minimum(first, 0.85 * recent + 0.15 * first))

    def resembles(self, sighting: Sighting) -> bool:
        return bool(unlikeness(self.looks[None], sighting.looks()[None])[0, 0] < _OTHER_KIT)

    def costs(self, bodies: Bodies, view: FrameCalibration | None) -> Floats:
        """For all but their appearance."""
        off = np.linalg.norm(bodies.centres - self.centre, axis=1) / self.reach
        motion = 3 * np.log1p(off**2 / 5) + 0.5 * math.log(self.reach / (1.5 * _NOISE * self.size))
        ground = np.log1p((self._metres_from(bodies, view) / (0.6 + 3 * self.unseen)) ** 2)
        size = 1.5 * np.log1p((np.log(bodies.sizes / self.size) / 0.2) ** 2)
        pose = np.log1p((apart(bodies.shapes, self.last.shape) / self.size / (0.04 + 0.6 * self.unseen)) ** 2)
        evidence = -1.5 * np.log(bodies.qualities.clip(1e-3) / 0.55)
        # With no motion to vouch for it, only a clear body will do: a crowd is full of vague ones.
        evidence += 20 * min(self.unseen / _COASTING_SECONDS, 1) * (0.45 - bodies.qualities).clip(0)
        return np.asarray(motion + ground + size + pose + evidence + self.bystander)

    def accept(self, sighting: Sighting, looks: Floats, cost: float, alone: bool) -> None:
        """Colours are learnt mostly while `alone`, so that a neighbour's never become this person's."""

        def share(seconds: float) -> float:
            return 1 - math.exp(-min(self.unseen, 0.1) / seconds)

        noise = _NOISE * max(1, 0.4 / max(sighting.quality, 0.1))
        gain = self._spread[:, 0] / (self._spread[0, 0] + noise**2)
        surprise = sighting.centre - self.centre
        self.centre = self.centre + gain[0] * surprise
        self._velocity = self._velocity + gain[1] * surprise / self.size
        self._spread = self._spread - np.outer(gain, self._spread[0])
        trust = min(sighting.quality / 0.5, 1)
        self.size *= (sighting.size / self.size) ** (trust * share(0.35))
        self._drop += (sighting.drop / self.size - self._drop) * share(0.15)
        learning = trust * (1 if alone else 0.3 * (cost < 3))
        if self._age > 0.2 and unlikeness(self.looks[None], looks[None])[0, 0] > _OTHER_CLOTHES:
            learning *= 0.5 if alone and sighting.quality > 0.5 else 0.05
        # The mean of all so far, and later of about the last few seconds.
        self._age += learning * min(self.unseen, 0.1)
        self.looks = self.looks + (looks - self.looks) * (learning * share(min(self._age + 0.1, 3)))
        if self._age < _FIRST_SECONDS:
            self.first_looks = self.looks
        self.grip += float(np.clip((6 - cost) / 3, 0, 1)) * share(_GRIP_SECONDS)
        self.last, self.unseen = sighting, 0.0

    def _metres_from(self, bodies: Bodies, view: FrameCalibration | None) -> Floats:
        own = self.centre + np.array([0, self._drop * self.size])
        feet = bodies.centres + bodies.drops[:, None] * (0, 1)
        guess = np.linalg.norm((feet - own) * (1, _FLOOR_SQUASH), axis=1) * _BODY_METRES / self.size
        if view is None:
            return np.asarray(guess)
        on_court = view.to_court(np.vstack([own, feet]))
        measured = np.linalg.norm(on_court[1:] - on_court[0], axis=1)
        # Seen from low down, a pixel's error in a foot is metres of floor.
        return np.asarray(np.fmin(measured, 2 * guess))


def claim_costs(people: list[Identity], bodies: Bodies, view: FrameCalibration | None) -> Floats:
    """(people, bodies): roughly negative log likelihoods, near 0 for a body that is plainly a person's."""
    unlike = np.array([person.unlikeness(bodies) for person in people])
    # A body that looks much more like somebody else is theirs, even if they have a better view of it.
    rivalry = (unlike - unlike.min(axis=0) - 0.08).clip(0)
    appearance = 6 * (unlike - 0.2) + 8 * (unlike - _OTHER_CLOTHES).clip(0) + 10 * rivalry
    # After a loss, looks are nearly all that there is to go by.
    lost = np.array([min(person.unseen / (2 * _COASTING_SECONDS), 1) for person in people])[:, None]
    appearance += lost * (0.5 + 4 * (unlike - 0.4).clip(0))
    return np.asarray(np.array([person.costs(bodies, view) for person in people]) + appearance)
