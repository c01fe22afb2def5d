"""One look at one body, and how a look is asked for."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from ..arrays import Floats, Picture
from .appearance import colours_on, histograms
from .blazepose import NAMES, TRUNK, Pose, joints
from .regions import MARGIN, Region

OUTLINE = joints("ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
FEET = joints("heel", "foot_index")

# Pairs of places in OUTLINE, and how thick the body is there as a share of its size.
_STROKES = (
    *((0, 1, 0.15), (0, 2, 0.08), (1, 3, 0.08), (2, 3, 0.11), (2, 8, 0.14), (3, 9, 0.14), (2, 9, 0.14)),
    *((2, 4, 0.08), (3, 5, 0.08), (4, 6, 0.07), (5, 7, 0.07)),
    *((8, 10, 0.14), (9, 11, 0.14), (10, 12, 0.1), (11, 13, 0.1)),
)
_MASK_PIXELS = 64
_PAIR_WEIGHTS = np.array([0.2, 0.22, 0.06, 0.04, 0.22, 0.14, 0.12])
"""How much each left and right pair of OUTLINE says about where a body is."""


@dataclass(frozen=True, eq=False)
class Glance:
    """Where to look. The network reads one body only, so the others that are known can be painted out."""

    region: Region
    own: Floats | None = None
    """(14, 2): the expected outline, which is never painted."""
    others: Floats | None = None
    """(N, 14, 2). With `own` and no others, everything far from the expected outline is painted."""

    def question(self) -> list[Floats]:
        outlines = (np.zeros(1) if each is None else each for each in (self.own, self.others))
        return [np.array(astuple(self.region)), *outlines]

    def painted(self, crop: Floats) -> Floats:
        if self.own is None and self.others is None:
            return crop
        if self.others is None:
            cover = 1 - self._silhouettes(self.own, 2.4)
        else:
            cover = self._silhouettes(self.others, 1.25) * (1 - self._silhouettes(self.own, 1.15))
        cover = np.asarray(cv2.resize(cv2.blur(cover, (3, 3)), crop.shape[:2]), np.float32)
        ground = np.median(crop[::12, ::12].reshape(-1, 3), axis=0)
        flat = cv2.repeat(ground[None, None], *crop.shape[:2])
        return np.asarray(cv2.blendLinear(crop, flat, 1 - cover, cover))

    def _silhouettes(self, outlines: Floats | None, thickening: float) -> Floats:
        mask = np.zeros((_MASK_PIXELS, _MASK_PIXELS), np.float32)
        if outlines is None:
            return mask
        for outline in self.region.from_picture(outlines).reshape(-1, len(OUTLINE), 2) * _MASK_PIXELS:
            _draw(mask, outline, thickening * _MASK_PIXELS / MARGIN, (1,))
        return mask


@dataclass(frozen=True, eq=False)
class Sighting:
    keypoints: Floats
    quality: float
    region: Region
    colours: Floats

    @classmethod
    def of_pose(cls, pose: Pose, picture: Picture) -> Self:
        colours = colours_on(picture, pose.keypoints, pose.region.side / MARGIN)
        return cls(pose.keypoints, pose.quality, pose.region, colours)

    def packed(self) -> Floats:
        return np.concatenate(
            [[self.quality], astuple(self.region), self.keypoints.ravel(), self.colours.ravel()]
        )

    @classmethod
    def unpacked(cls, numbers: Floats) -> Self:
        keypoints, colours = np.split(numbers[5:], [3 * len(NAMES)])
        region = Region(*numbers[1:5].tolist())
        return cls(keypoints.reshape(-1, 3), float(numbers[0]), region, colours.reshape(6, -1, 3))

    @property
    def size(self) -> float:
        """About the person's height in pixels, however they stand."""
        return self.region.side / MARGIN

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.keypoints[TRUNK, :2].mean(axis=0), float)

    @cached_property
    def shape(self) -> Floats:
        """(14, 2): the outline about the centre."""
        return np.asarray(self.keypoints[OUTLINE, :2] - self.centre)

    @cached_property
    def drop(self) -> float:
        """From the centre down to the lower foot."""
        return float(self.keypoints[FEET, 1].max() - self.centre[1])

    def looks(self) -> Floats:
        return histograms(self.colours)


def without(picture: Picture, sightings: Sequence[Sighting]) -> Picture:
    """With these bodies painted in the colour of their surroundings."""
    painted = picture.copy()
    for each in sightings:
        ground = np.median(each.region.crop(picture, 32).reshape(-1, 3), axis=0) * 255
        _draw(painted, each.centre + each.shape, each.size, ground.tolist())
    return painted


def _draw(canvas: Floats | Picture, outline: Floats, size: float, colour: Sequence[float]) -> None:
    points = outline.astype(int).tolist()
    for start, end, share in _STROKES:
        cv2.line(canvas, points[start], points[end], colour, max(round(share * size), 1))


def apart(first: Floats, second: Floats) -> Floats:
    """The mean distance between the joints of (..., 14, 2) outlines, whichever side is called left."""
    pairs, others = first.reshape(*first.shape[:-2], -1, 2, 2), second.reshape(*second.shape[:-2], -1, 2, 2)
    straight, crossed = (
        np.linalg.norm(pairs - each, axis=-1).mean(axis=-1) for each in (others, others[..., ::-1, :])
    )
    return np.asarray(np.minimum(straight, crossed) @ _PAIR_WEIGHTS)
