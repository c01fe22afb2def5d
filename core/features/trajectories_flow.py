"""Dense optical flow round a person, with the camera's own motion taken out (Wang and Schmid 2013)."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from ..arrays import Bools, Floats, Picture
from ..court.propagation.flow import inside

PERSON_PX = 160
"""The flow is computed with the longer side of the person's box at this size."""

_MARGIN = 0.2
_SEED_SPACING_PX = 5
_LEAST_TEXTURE = 0.001
_MISS_PX, _MISS_SHARE = 1.0, 0.25
_CAMERA_PX = 320
_FEWEST_CORNERS = 16
_LEAST_SPREAD = 0.12


@dataclass(frozen=True, eq=False)
class Flow:
    """From one grey picture to the next, in a window round the person. Positions are in their pixels."""

    camera: Floats
    """(3, 3): where the background goes."""
    origin: Floats
    zoom: float
    field: Floats
    """(rows, columns, 4): the motion in x and y, and the change in brightness with it and without it."""
    reliable: Bools
    """(rows, columns): where the flow back returns to the start, which a covered point does not."""
    seeds: Floats
    """(n, 2): the points of a grid over the box that have texture enough to be followed."""

    @classmethod
    def between(cls, before: Picture, after: Picture, box: Floats, person: bool) -> "Flow":
        """`box` is x, y, width and height. If it holds a `person`, it says nothing about the camera."""
        camera = camera_motion(before, after, box if person else None)
        side = float(box[2:].max())
        zoom = PERSON_PX / side if person else 1.0
        margin = _MARGIN * side * person
        origin = box[:2] - margin
        width, height = np.ceil(zoom * (box[2:] + 2 * margin)).clip(32).astype(int)
        window = np.array([[1 / zoom, 0, origin[0]], [0, 1 / zoom, origin[1]], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        first, second = (
            cv2.warpPerspective(
                picture, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
            )
            for picture, matrix in ((before, window), (after, camera @ window))
        )
        rows, columns = np.indices((height, width), np.float32)
        motion = _dense_flow(first, second)
        x, y = columns + motion[..., 0], rows + motion[..., 1]
        followed = cv2.remap(second, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        back = cv2.remap(_dense_flow(second, first), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        miss, speed = (np.hypot(flow[..., 0], flow[..., 1]) for flow in (motion + back, motion))
        reliable = miss < _MISS_PX * max(zoom, 1) + _MISS_SHARE * speed
        changes = [
            cv2.blur(cv2.absdiff(first, other).astype(np.float32), (3, 3)) for other in (followed, second)
        ]

        grid = np.s_[_SEED_SPACING_PX // 2 :: _SEED_SPACING_PX, _SEED_SPACING_PX // 2 :: _SEED_SPACING_PX]
        texture, seeds = (
            cv2.cornerMinEigenVal(first, 3)[grid],
            origin + np.dstack([columns[grid], rows[grid]]) / zoom,
        )
        wanted = inside(seeds - box[:2], tuple(box[2:])) & inside(seeds, before.shape[::-1])
        wanted &= texture > _LEAST_TEXTURE * texture.max(where=wanted, initial=0)
        return cls(camera, origin, zoom, np.dstack([motion / zoom, *changes]), reliable, seeds[wanted])

    def at(self, points: Floats) -> tuple[Floats, Bools]:
        """The (n, 4) field at (n, 2) points, and whether each can be followed."""
        places = np.rint((points - self.origin) * self.zoom)
        within = inside(places, self.field.shape[1::-1])
        columns, rows = np.where(within[:, None], places, 0).astype(int).T
        return self.field[rows, columns], within & self.reliable[rows, columns]


def camera_motion(before: Picture, after: Picture, box: Floats | None) -> Floats:
    """The homography that the background follows. With too little of it, the camera counts as still."""
    scale = min(_CAMERA_PX / max(before.shape), 1.0)
    size = np.rint(np.array(before.shape[::-1]) * scale).clip(1).astype(int).tolist()
    first, second = (cv2.resize(picture, size, interpolation=cv2.INTER_AREA) for picture in (before, after))
    background = np.full(first.shape, 255, np.uint8)
    if box is not None:
        left, top, right, bottom = (
            (scale * np.array([box[:2], box[:2] + box[2:]])).clip(0).astype(int).ravel()
        )
        background[top : bottom + 1, left : right + 1] = 0
    corners = cv2.goodFeaturesToTrack(first, 150, 0.005, max(size) / 32, mask=background)
    if corners is None or len(corners) < _FEWEST_CORNERS:
        return np.eye(3)
    found, status, _ = cv2.calcOpticalFlowPyrLK(first, second, corners, corners.copy(), winSize=(15, 15))
    start, end = (points.reshape(-1, 2)[status.ravel() == 1] / scale for points in (corners, found))
    if len(start) < _FEWEST_CORNERS:
        return np.eye(3)
    homography, agree = cv2.findHomography(start, end, cv2.RANSAC, 0.7 / scale, maxIters=200)
    if homography is None or agree.sum() < max(_FEWEST_CORNERS, len(start) / 3):
        return np.eye(3)
    agreeing = agree.ravel() == 1
    if (start[agreeing].std(axis=0) > _LEAST_SPREAD * np.array(before.shape[::-1])).all():
        return np.asarray(homography)
    # Corners in one part of the picture fix a shift, but a homography would be wild everywhere else.
    shift = np.median((end - start)[agreeing], axis=0)
    return np.array([[1, 0, shift[0]], [0, 1, shift[1]], [0, 0, 1]])


def _dense_flow(first: MatLike, second: MatLike) -> Floats:
    """Dense inverse search, down to patches small enough for a forearm."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    search.setFinestScale(0)
    search.setPatchStride(3)
    search.setVariationalRefinementIterations(0)
    return np.asarray(cv2.medianBlur(search.calc(first, second, np.empty(0, np.float32)), 3))
