"""Matching each keyframe to earlier ones, near and distant, in this shot and in others."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from ...arrays import Bools, Floats, Picture
from . import flow

_ATLAS_VIEWS = 150
_FEATURES = 500
_FEATURE_SIDE = 448
_RECENT_KEYFRAMES = 4
_DISTANT_LINKS = 2
_DISTANT_ATTEMPTS = 4


@dataclass(frozen=True)
class Link:
    """The same scene points in two frames."""

    first: int
    second: int
    points: Floats
    """(N, 2, 2): each point in the first frame and in the second."""
    inliers: Bools
    """The points that follow the dominant motion."""

    @staticmethod
    def of(first: int, second: int, points: Floats, alignment: flow.Alignment) -> "Link":
        found = np.isfinite(alignment.positions[:, 0])
        pairs = np.stack([points, alignment.positions], axis=1)
        return Link(first, second, pairs[found], alignment.inliers[found])


@dataclass(frozen=True)
class _Features:
    positions: Floats
    descriptors: Floats


class Linker:
    """Keeps a bounded atlas of distinct views, so that a keyframe costs the same in any length of video."""

    def __init__(self, load_flat: Callable[[int], Picture]) -> None:
        self.links: list[Link] = []
        self.dissolves: list[tuple[int, int]] = []
        """Pairs of keyframes between which the picture faded into another."""
        self._load_flat = load_flat
        self._atlas: OrderedDict[int, _Features] = OrderedDict()
        self._recent: list[tuple[int, Picture, Floats]] = []
        """Number, picture, and the chained homography from the latest keyframe to it."""
        self._detector = cv2.SIFT.create(_FEATURES * 2, contrastThreshold=0.03)

    def add(self, number: int, flat: Picture, points: Floats, from_previous: Floats | None) -> None:
        """`from_previous` is the tracked homography from the keyframe before, or None after a cut."""
        back = np.eye(3) if from_previous is None else np.linalg.inv(from_previous)
        kept = [] if from_previous is None else self._recent[-_RECENT_KEYFRAMES:]
        self._recent = [(earlier, picture, chain @ back) for earlier, picture, chain in kept]
        if len(points) >= 30:
            self._link_recent(number, flat, points)
            self._link_distant(number, flat, points)
        self._recent.append((number, flat, np.eye(3)))

    def _link_recent(self, number: int, flat: Picture, points: Floats) -> None:
        """Link to the oldest recent keyframe in view. If nothing of it is left, it was faded out."""
        faded = None
        for earlier, picture, chain in self._recent:
            if flow.overlap(chain, flat.shape[::-1]) < 0.45:
                continue
            alignment = flow.align(flat, points, picture, chain)
            if alignment is not None:
                if earlier != self._recent[-1][0]:
                    self.links.append(Link.of(number, earlier, points, alignment))
                break
            if flow.likeness(flat, picture, chain) < 0.15:
                faded = earlier
        if faded is not None:
            self.dissolves.append((faded, number))
            self._recent = []

    def _link_distant(self, number: int, flat: Picture, points: Floats) -> None:
        features = self._describe(flat)
        recent = {earlier for earlier, _, _ in self._recent}
        linked, seen_before = 0, False
        for earlier in self._likely_views(features):
            alignment = self._match(flat, points, features, earlier)
            if alignment is None:
                continue
            self._atlas.move_to_end(earlier)
            seen_before |= (
                alignment.share > 0.3 and flow.overlap(alignment.homography, flat.shape[::-1]) > 0.7
            )
            if earlier not in recent:
                self.links.append(Link.of(number, earlier, points, alignment))
                linked += 1
                if linked == _DISTANT_LINKS:
                    break
        if not seen_before and len(features.positions) >= 20:
            self._atlas[number] = features
            if len(self._atlas) > _ATLAS_VIEWS:
                self._atlas.popitem(last=False)

    def _describe(self, flat: Picture) -> _Features:
        shrink = max(1.0, max(flat.shape) / _FEATURE_SIDE)
        small = cv2.resize(flat, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        found, raw = self._detector.detectAndCompute(small, None)
        if len(found) < 2:
            return _Features(np.empty((0, 2)), np.empty((0, 128), np.float32))
        # Large features survive a zoom and a blur.
        kept = np.argsort([-each.response * each.size for each in found])[:_FEATURES]
        descriptors = np.asarray(raw, np.float32)[kept]
        positions = (np.array([each.pt for each in found])[kept] + 0.5) * shrink - 0.5
        return _Features(positions, np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1)[:, None], 1)))

    def _likely_views(self, features: _Features) -> list[int]:
        if not len(features.positions):
            return []
        sample = features.descriptors[::3]
        votes = {
            number: int(((sample @ view.descriptors.T).max(axis=1) > 0.94).sum())
            for number, view in self._atlas.items()
        }
        return sorted(votes, key=lambda number: -votes[number])[:_DISTANT_ATTEMPTS]

    def _match(
        self, flat: Picture, points: Floats, features: _Features, earlier: int
    ) -> flow.Alignment | None:
        """Features give a guess; it counts only if optical flow then confirms it across the picture."""
        view = self._atlas[earlier]
        similarity = features.descriptors @ view.descriptors.T
        rows, nearest = np.arange(len(similarity)), similarity.argmax(axis=1)
        best = similarity[rows, nearest]
        similarity[rows, nearest] = 0
        distinct = 1 - best < 0.8**2 * (1 - similarity.max(axis=1))
        guess = flow.dominant_motion(features.positions[distinct], view.positions[nearest[distinct]], 4.0)
        if guess is None or flow.overlap(guess, flat.shape[::-1]) < 0.12:
            return None
        alignment = flow.align(flat, points, self._load_flat(earlier), guess)
        return (
            alignment
            if alignment is not None and alignment.inliers.sum() >= max(25, 0.1 * len(points))
            else None
        )
