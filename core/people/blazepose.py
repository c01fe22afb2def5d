"""BlazePose (Bazarevsky et al., 2020): a detector that proposes regions, and a network that reads a pose."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..arrays import Floats, Picture
from ..downloads.pose_model import ModelFiles
from .networks import THREADS, Network
from .regions import Region

_UPPER = ("ear", "mouth", "shoulder", "elbow", "wrist", "pinky", "index", "thumb")
_LOWER = ("hip", "knee", "ankle", "heel", "foot_index")
NAMES = (
    "nose",
    *(f"{side}_{part}" for side in ("left", "right") for part in ("eye_inner", "eye", "eye_outer")),
    *(f"{side}_{part}" for part in _UPPER + _LOWER for side in ("left", "right")),
)


def joints(*parts: str) -> list[int]:
    """The left and then the right keypoint of each part."""
    return [NAMES.index(f"{side}_{part}") for part in parts for side in ("left", "right")]


TRUNK = joints("shoulder", "hip")
MAIN_JOINTS = joints("ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")

_OUTPUT_POINTS, _POSE_PIXELS, _HEAT_PIXELS = 39, 256, 64
_HEAT_REACH = 3
_CLOTHES_SPREAD = 22.0
_DETECTOR_PIXELS = 224
# Cells across and anchors a cell, for each of the detector's grids.
_ANCHOR_GRIDS = ((28, 2), (14, 2), (7, 6))
_ANCHORS = np.concatenate(
    [
        np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
        for cells, count in _ANCHOR_GRIDS
    ]
)


@dataclass(frozen=True, eq=False)
class Pose:
    keypoints: Floats
    """(33, 3): x, y, and how likely the joint is to be in view (0 outside the picture)."""
    quality: float
    """From 0 to 1: mostly how strongly the heat maps back the joints, which tells a fit from a guess."""
    region: Region
    """Where to look next."""
    clothes: Floats
    """(2, 3): the colours of the trunk and the thighs, in CIELAB."""

    def likeness(self, clothes: Floats) -> float:
        """From 0 to 1. Lightness counts for half, since it changes with the light."""
        distance = np.linalg.norm((self.clothes - clothes) * (0.5, 1, 1), axis=1) @ (0.7, 0.3)
        return float(np.exp(-((distance / _CLOTHES_SPREAD) ** 2)))


class BlazePose:
    def __init__(self, files: ModelFiles, threads: int = THREADS) -> None:
        self._files = files
        heat_maps = (_HEAT_PIXELS, _HEAT_PIXELS, _OUTPUT_POINTS)
        self._landmarks = Network(files.landmarks, [(_OUTPUT_POINTS * 5,), (1,), heat_maps], threads)

    @cached_property
    def _detector(self) -> Network:
        return Network(self._files.detector, [(len(_ANCHORS), 12), (len(_ANCHORS), 1)])

    def pose(
        self, picture: Picture, region: Region, retouch: Callable[[Floats], Floats] = np.asarray
    ) -> Pose:
        landmarks, presence, heat_maps = self._landmarks(retouch(region.crop(picture, _POSE_PIXELS)))
        landmarks = landmarks.reshape(_OUTPUT_POINTS, 5)
        points, heat = _refined(landmarks[:, :2] / _POSE_PIXELS, heat_maps)
        points = region.to_picture(points)
        inside = ((points >= -0.5) & (points <= np.array(picture.shape[1::-1]) - 0.5)).all(axis=1)
        keypoints = np.column_stack([points, _sigmoid(landmarks[:, 3]) * inside])[: len(NAMES)]
        # A joint that the picture's edge cuts off counts against the fit, but less than one that is missed.
        weights = np.where(inside, 1.0, 0.3)[MAIN_JOINTS]
        evidence = np.average((heat * inside)[MAIN_JOINTS], weights=weights)
        hips, crown = points[len(NAMES) : len(NAMES) + 2]
        quality = float(evidence * presence[0] ** 0.2)
        return Pose(keypoints, quality, Region.of_body(hips, crown), _clothes(picture, points))

    def detect(self, picture: Picture, window: Region, least_score: float) -> list[tuple[float, Region]]:
        """Scores and regions of the people in a window, best first."""
        offsets, logits = self._detector(window.crop(picture, _DETECTOR_PIXELS, cv2.BORDER_CONSTANT) * 2 - 1)
        scores = _sigmoid(logits[:, 0])
        # Each anchor gives a face's centre and size, then the two guide points.
        offsets = offsets.reshape(-1, 6, 2) / _DETECTOR_PIXELS
        faces, guides = offsets[:, 0] + _ANCHORS, offsets[:, 2:4] + _ANCHORS[:, None]
        found = []
        left = np.flatnonzero(scores >= least_score)
        while left.size:
            best = left[scores[left].argmax()]
            same = np.abs(faces[left] - faces[best]).max(axis=1) <= np.abs(offsets[best, 1]).max() / 2
            hips, crown = window.to_picture(
                np.average(guides[left[same]], axis=0, weights=scores[left[same]])
            )
            found.append((float(scores[best]), Region.of_body(hips, crown)))
            left = left[~same]
        return found


def _refined(points: Floats, heat_maps: Floats) -> tuple[Floats, Floats]:
    """Points moved to the centre of the heat near them, where that is strong; and its peak."""
    steps = np.arange(-_HEAT_REACH, _HEAT_REACH + 1)
    cells = np.floor(points * _HEAT_PIXELS).astype(int)[:, :, None] + steps
    valid = (cells >= 0) & (cells < _HEAT_PIXELS)
    columns, rows = cells.clip(0, _HEAT_PIXELS - 1).transpose(1, 0, 2)
    heat = _sigmoid(heat_maps[rows[:, :, None], columns[:, None, :], np.arange(len(points))[:, None, None]])
    heat *= valid[:, 1, :, None] & valid[:, 0, None, :]
    moments = np.column_stack(
        [(heat.sum(axis=1) * columns).sum(axis=1), (heat.sum(axis=2) * rows).sum(axis=1)]
    )
    centres = moments / (heat.sum(axis=(1, 2))[:, None] + 1e-9) / _HEAT_PIXELS
    peaks = heat.max(axis=(1, 2))
    return np.where(peaks[:, None] >= 0.5, centres, points), peaks


def _clothes(picture: Picture, points: Floats) -> Floats:
    ends = points[joints("shoulder", "hip", "knee")].reshape(3, 2, 2)
    along = np.linspace(0.15, 0.85, 6)[:, None, None]
    sides = ends[:-1, None] * (1 - along) + ends[1:, None] * along
    # The trunk is sampled between its sides, the thighs on their bones.
    across = np.array([[0.2, 0.4, 0.6, 0.8], [0, 0, 1, 1]])[:, None, :, None]
    spots = (sides[:, :, :1] * (1 - across) + sides[:, :, 1:] * across).reshape(2, -1, 2)
    x, y = spots.round().clip(0, np.array(picture.shape[1::-1]) - 1).astype(int).transpose(2, 0, 1)
    lab = cv2.cvtColor(picture[y, x], cv2.COLOR_RGB2Lab) * (100 / 255, 1, 1)
    return np.asarray(lab.mean(axis=1))


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
