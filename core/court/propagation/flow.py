"""Registering one picture on another by optical flow, whatever the lighting, players and graphics."""

from dataclasses import dataclass

import cv2
import numpy as np

from ...arrays import Bools, Floats, Picture
from ..camera import transform

TRACKING_SIDE = 960
"""Pictures are reduced to this many pixels along their longer side."""

_CELLS_ALONG = 30
_WINDOW = 15
_INLIER_PX = 1.5
_STILL_PX = 0.5
_FEWEST_INLIERS = 16
_LEAST_SHARE = 0.18
# Few points can be followed on blurred grass, but unlike a scrolling ticker's they lie all over the picture.
_LEAST_SHARE_IF_WIDESPREAD = 0.08
# Graphics alone make any two pictures agree on "no motion", so that answer needs more support.
_LEAST_SHARE_IF_STILL = 0.36
_MID_GREY = 128


@dataclass(frozen=True)
class Alignment:
    """Where a reference picture's points are in another picture."""

    homography: Floats
    """The background's dominant motion, from the reference to the other picture."""
    positions: Floats
    """(N, 2), NaN where a point was lost. Points off the dominant motion stay: they may be the floor."""
    inliers: Bools
    share: float
    """The inliers, as a share of the points that should be in view."""


def flatten_lighting(grey: Picture) -> Picture:
    """Local contrast only, so that a flash changes little and faint grass counts beside bright boards."""
    size = grey.shape[::-1]
    coarse = (max(size[0] // 8, 1), max(size[1] // 8, 1))

    def local_mean(picture: Picture) -> Floats:
        small = cv2.resize(picture, coarse, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.GaussianBlur(small.astype(np.float32), (0, 0), 2.0))

    detail = grey.astype(np.float32) - cv2.resize(local_mean(grey), size)
    gain = 40 / (local_mean(np.asarray(cv2.convertScaleAbs(detail))) + 4)
    return np.asarray(cv2.add(detail * cv2.resize(gain, size), (_MID_GREY,), dtype=cv2.CV_8U))


def pick_points(picture: Picture, graphics: Bools | None = None) -> Floats:
    """The best corner in each cell of a grid, so that a busy scoreboard gets only its area's votes."""
    strength = cv2.cornerMinEigenVal(picture, 7)
    if graphics is not None:
        strength[graphics] = 0
    margin = _WINDOW // 2
    strength = strength[margin:-margin, margin:-margin]
    cell = max(max(picture.shape) // _CELLS_ALONG, 12)
    rows, columns = strength.shape[0] // cell, strength.shape[1] // cell
    blocks = strength[: rows * cell, : columns * cell].reshape(rows, cell, columns, cell).swapaxes(1, 2)
    cells = blocks.reshape(rows, columns, cell * cell)
    down, across = np.divmod(cells.argmax(axis=2), cell)
    row, column = np.indices((rows, columns))
    points = np.stack([column * cell + across, row * cell + down], axis=2) + margin
    return np.asarray(points[cells.max(axis=2) > 6e-4], np.float32)


def find_graphics(before: Picture, after: Picture) -> Bools:
    """The pixels with texture that stayed put between two pictures of a camera that moved."""
    box = (_WINDOW, _WINDOW)
    change = cv2.blur(cv2.absdiff(before, after), box)
    smooth = cv2.blur(before, (5, 5))
    texture = cv2.blur(cv2.absdiff(before, smooth), box)
    still = ((change < texture) & (texture > 6)).astype(np.uint8)
    return np.asarray(cv2.dilate(still, np.ones(box, np.uint8)), bool)


def inside(points: Floats, size: tuple[int, ...], margin: float = 0) -> Bools:
    """Which points (..., 2) are in a picture of `size` (width, height)."""
    return np.asarray(((points >= margin) & (points <= np.array(size) - 1 - margin)).all(axis=-1))


def picture_grid(size: tuple[int, ...], along: int = 9) -> Floats:
    """(along², 2) points spread evenly over a picture."""
    steps = (np.arange(along) + 0.5) / along
    return np.asarray(np.stack(np.meshgrid(steps, steps), axis=2).reshape(-1, 2) * size)


def overlap(homography: Floats, size: tuple[int, ...]) -> float:
    """The smaller of the shares of two pictures that the other one also shows."""
    if abs(np.linalg.det(homography)) < 1e-9:
        return 0.0
    grid = picture_grid(size, 15)
    there, back = transform(homography, grid), transform(np.linalg.inv(homography), grid)
    return float(min(inside(there, size).mean(), inside(back, size).mean()))


def warp_back(picture: Picture, homography: Floats) -> Picture:
    """`picture` as seen from the reference that `homography` starts from."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = picture.shape[::-1]
    return np.asarray(cv2.warpPerspective(picture, homography, size, flags=flags, borderValue=(_MID_GREY,)))


def likeness(reference: Picture, picture: Picture, homography: Floats) -> float:
    """The correlation of two flattened pictures where they overlap, at a scale that forgives blur."""
    warped = warp_back(picture, homography)
    size = (max(warped.shape[1] // 4, 1), max(warped.shape[0] // 4, 1))
    one, other = (
        cv2.resize(each, size, interpolation=cv2.INTER_AREA) - float(_MID_GREY)
        for each in (reference, warped)
    )
    one[other == 0] = 0
    return float((one * other).sum() / max(np.sqrt((one**2).sum() * (other**2).sum()), 1))


def shift_between(before: Picture, after: Picture) -> Floats:
    """A translation found by phase correlation, for jumps beyond the reach of optical flow."""
    size = (max(before.shape[1] // 4, 2), max(before.shape[0] // 4, 2))
    one, other = (
        cv2.resize(each, size, interpolation=cv2.INTER_AREA) - float(_MID_GREY) for each in (before, after)
    )
    (x, y), _ = cv2.phaseCorrelate(one, other, cv2.createHanningWindow(size, cv2.CV_64F))
    return np.array([[1, 0, 4 * x], [0, 1, 4 * y], [0, 0, 1]])


def align(reference: Picture, points: Floats, picture: Picture, guess: Floats) -> Alignment | None:
    """Follow the reference's points into `picture`, or None if the two do not show the same scene."""
    first = _align_once(reference, points, picture, guess)
    if first is None:
        return None
    followed = points[first.inliers]
    surprise = np.linalg.norm(transform(guess, followed) - first.positions[first.inliers], axis=1)
    # Far from the guess the windows were distorted and many points were lost: look again from nearer.
    second = _align_once(reference, points, picture, first.homography) if surprise.mean() > 5 else None
    best = second if second is not None and second.share >= first.share else first
    travel = np.linalg.norm(best.positions[best.inliers] - points[best.inliers], axis=1)
    if np.median(travel) < _STILL_PX:
        return best if best.share >= _LEAST_SHARE_IF_STILL else None
    widespread = (points[best.inliers].std(axis=0) > 0.13 * np.array(picture.shape[::-1])).all()
    return best if best.share >= (_LEAST_SHARE_IF_WIDESPREAD if widespread else _LEAST_SHARE) else None


def _align_once(reference: Picture, points: Floats, picture: Picture, guess: Floats) -> Alignment | None:
    size = picture.shape[::-1]
    in_view = inside(transform(guess, points), size, _WINDOW / 2)
    if in_view.sum() < _FEWEST_INLIERS:
        return None
    start = points[in_view]
    found, status, difference = cv2.calcOpticalFlowPyrLK(
        reference,
        warp_back(picture, guess),
        start,
        start.copy(),
        winSize=(_WINDOW, _WINDOW),
        maxLevel=3,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02),
    )
    good = status.ravel() == 1
    good[good] = difference.ravel()[good] < 28
    positions = np.full(points.shape, np.nan, np.float32)
    positions[np.flatnonzero(in_view)[good]] = transform(guess, np.asarray(found, float)[good])
    positions[~inside(positions, size, _WINDOW / 2 - 1)] = np.nan
    homography = dominant_motion(points, positions, _INLIER_PX)
    if homography is None:
        return None
    expected = transform(homography, points)
    inliers = np.linalg.norm(expected - positions, axis=1) < _INLIER_PX
    if inliers.sum() < _FEWEST_INLIERS:
        return None
    return Alignment(homography, positions, inliers, inliers.sum() / inside(expected, size).sum())


def dominant_motion(points: Floats, positions: Floats, tolerance: float) -> Floats | None:
    """The homography that most points follow. If many moved, those that did not are taken for graphics."""
    travel = np.linalg.norm(positions - points, axis=1)
    found, moved = np.isfinite(travel), travel > _STILL_PX
    best, most = None, 0.0
    for voters, worth in ((moved, 1.0), (found & ~moved, 0.5)):
        if worth * voters.sum() <= most or voters.sum() < 8:
            continue
        homography, agree = cv2.findHomography(
            points[voters], positions[voters], cv2.USAC_FAST, tolerance, maxIters=500, confidence=0.999
        )
        if homography is not None and worth * agree.sum() > most and _plausible(homography, points[found]):
            best, most = np.asarray(homography), worth * agree.sum()
    return best


def parallax(points: Floats, alignment: Alignment) -> float:
    """The pixels by which a second surface, if many points lie on one, has slid against the first."""
    others = np.isfinite(alignment.positions[:, 0]) & ~alignment.inliers
    fewest = max(_FEWEST_INLIERS, 0.1 * len(points))
    start, end = points[others], alignment.positions[others]
    motion = dominant_motion(start, end, _INLIER_PX) if len(start) >= fewest else None
    if motion is None:
        return 0.0
    agree = np.linalg.norm(transform(motion, start) - end, axis=1) < _INLIER_PX
    slides = np.linalg.norm(transform(alignment.homography, start) - end, axis=1)
    # Graphics are a second surface too, but they never move in the picture.
    agree &= np.linalg.norm(end - start, axis=1) > _STILL_PX
    return float(np.percentile(slides[agree], 80)) if agree.sum() >= fewest else 0.0


def _plausible(homography: Floats, points: Floats) -> bool:
    """No part of the picture is mirrored, or changes its area beyond what a zoom could match."""
    depth = points @ homography[2, :2] + homography[2, 2]
    area = np.linalg.det(homography) / np.where(depth == 0, 1e-9, depth) ** 3
    return bool(area.min() > 1 / 30 and area.max() < 30)
