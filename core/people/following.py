"""Follows one person from frame to frame, forwards or backwards."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Picture
from .blazepose import TRUNK, BlazePose, Pose
from .regions import Region

_LEAST_SCORE = 0.14
_RECOVERED_SCORE = 0.22
_SURE_SCORE = 0.3
_RETRY_BELOW_USUAL = 0.75

# How far a trunk may be from where it was expected, in sides of its region: at once, and for each second.
_REACH, _REACH_A_SECOND = 0.16, 0.9


class Follower:
    def __init__(self, model: BlazePose, pose: Pose, time: float) -> None:
        self._model = model
        self._pose = pose
        self._region = pose.region
        self._velocity = np.zeros(2)
        self._usual_quality = pose.quality
        self._clothes = pose.clothes
        self._lost = False
        self.last_seen = time

    def step(self, picture: Picture, time: float) -> Pose | None:
        """The person's pose in the next picture, or None if nothing there is plausibly them."""
        elapsed = abs(time - self.last_seen)
        drift = self._velocity * min(elapsed, 0.25)
        expected = replace(self._region, x=self._region.x + drift[0], y=self._region.y + drift[1])

        def score(pose: Pose) -> float:
            moved = np.linalg.norm(pose.keypoints[TRUNK, :2].mean(axis=0) - self._trunk() - drift)
            reach = expected.side * (_REACH + _REACH_A_SECOND * min(elapsed, 0.25))
            growth = math.log(pose.region.side / expected.side)
            continuity = math.exp(-((moved / reach) ** 2) - (growth / 0.6) ** 2)
            return pose.quality * continuity * (0.5 + 0.5 * pose.likeness(self._clothes))

        best = self._model.pose(picture, expected)
        if score(best) < max(_RETRY_BELOW_USUAL * self._usual_quality, _SURE_SCORE):
            others = [self._model.pose(picture, region) for region in self._other_regions(expected)]
            best = max(best, *others, key=score)
            best = max(best, self._model.pose(picture, best.region), key=score)
        self._lost = score(best) < (_RECOVERED_SCORE if self._lost else _LEAST_SCORE)
        if self._lost:
            return None
        self._accept(best, time, elapsed)
        return best

    def _other_regions(self, expected: Region) -> list[Region]:
        """The network's own suggestion goes astray by turning and shrinking, so these undo that."""
        upright = replace(expected, angle=0.0)
        regions = [expected.scaled(1.25), upright.scaled(0.85) if abs(expected.angle) < 0.2 else upright]
        if self._lost:
            shifts = (-0.25 * expected.side, 0.25 * expected.side)
            regions += [replace(upright, x=upright.x + shift) for shift in shifts]
        return regions

    def _accept(self, pose: Pose, time: float, elapsed: float) -> None:
        def share(seconds: float) -> float:
            return 1 - math.exp(-elapsed / seconds)

        velocity = (pose.keypoints[TRUNK, :2].mean(axis=0) - self._trunk()) / elapsed
        self._velocity += (velocity - self._velocity) * share(0.12)
        # A body's size changes slowly, and one poor fit must not shrink the region onto a limb.
        side = self._region.side * (pose.region.side / self._region.side) ** share(0.1)
        self._region = replace(pose.region, side=side)
        self._usual_quality += (pose.quality - self._usual_quality) * share(0.3)
        self._clothes = self._clothes + (pose.clothes - self._clothes) * share(0.7)
        self._pose, self.last_seen = pose, time

    def _trunk(self) -> Floats:
        return np.asarray(self._pose.keypoints[TRUNK, :2].mean(axis=0))
