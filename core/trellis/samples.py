"""One person as the trellis sees them: 24 fps samples, windows, and the viewpoint on each sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..court.camera import Camera, FrameCalibration
from ..court.ground_paths import standing_pixels
from ..court.viewpoint import viewpoint_at
from ..geometry.body import LEFT_ANKLE, RIGHT_ANKLE
from ..geometry.timing import bridged, interpolate
from ..geometry.view import View
from .refinement.evidence import Evidence
from .refinement.sightings import Sighting, averaged

WINDOW, OVERLAP = 35, 10
"""In samples."""

_SIZE_SIGMA = 6.0


@dataclass(frozen=True, eq=False)
class Stretch:
    """An unbroken appearance of a person, with short losses bridged."""

    frames: slice
    samples: slice


@dataclass(frozen=True, eq=False)
class Samples:
    """The S samples of all of a person's stretches, end to end."""

    stretches: tuple[Stretch, ...]
    boxes: Floats
    found: Bools
    """(T,): the frames with keypoints. Only this and `boxes` are on the video's frames."""
    at: Floats
    """(S,): each one's place among the video's frames."""
    frames: Ints
    """(S,): the nearest frame, or a stretch's very first or last."""
    keypoints: Floats
    """(S, 15, 3) in pixels, with confidences."""
    axes: Floats
    """(S, 3, 3): the level right, the down and the line of sight to the person, in the world."""
    picture: Floats
    """(S, 15, 3): the keypoints along the first two axes, in metres for a person of the usual size."""
    depths: Floats
    """(S, 15): the lifter's guess along the third."""
    sizes: Floats
    """(S,): the person's size beside the usual one, if they are at `ground`."""
    ground: Floats
    """(S, 2): where the person stands."""

    def windows(self, length: int = WINDOW) -> list[slice]:
        """The last window of a stretch, or the only one, is as short as it has to be."""
        overlap = length * OVERLAP // WINDOW
        return [
            slice(start, min(start + length, own.stop))
            for own in (stretch.samples for stretch in self.stretches)
            for start in range(own.start, max(own.stop - overlap, own.start + 1), length - overlap)
        ]

    def places(self, stretch: Stretch) -> Floats:
        """The fractional sample on each frame of a stretch."""
        frames, own = np.arange(stretch.frames.start, stretch.frames.stop), stretch.samples
        return np.asarray(np.interp(frames, self.at[own], np.arange(own.start, own.stop)))

    def viewpoint(self, window: slice, cameras: Sequence[Camera | None]) -> View:
        """A window's one orthographic view, from the homography at the spot where the person stands."""
        middle = (window.start + window.stop) // 2
        if camera := cameras[self.frames[middle]]:
            elevation, azimuth = viewpoint_at(FrameCalibration.of_camera(camera), self.ground[middle])
            if np.isfinite(azimuth):
                return View(float(azimuth), 90 - float(elevation))
        return View.towards(-self.axes[middle, 2])


def samples_of(
    sightings: Sequence[Sighting], keypoints: Floats, boxes: Floats, evidence: Evidence
) -> Samples:
    """On a court, (T, 4) `boxes` say where the person stands. With none, their size in the picture does."""
    stretches: list[Stretch] = []
    for sighting in sightings:
        first = stretches[-1].samples.stop if stretches else 0
        stretches.append(Stretch(sighting.frames, slice(first, first + len(sighting.at))))
    parts = [
        _arrays(sighting, keypoints, boxes if evidence.calibrated else None, evidence.cameras)
        for sighting in sightings
    ]
    found = np.asarray(np.isfinite(keypoints[..., 0]).any(axis=1))
    return Samples(
        tuple(stretches), boxes, found, *(np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    )


def _arrays(
    sighting: Sighting, keypoints: Floats, boxes: Floats | None, cameras: Sequence[Camera | None]
) -> tuple[Floats, Ints, Floats, Floats, Floats, Floats, Floats, Floats]:
    nearest = np.rint(sighting.at).astype(int)
    between = interpolate(keypoints, sighting.at)
    points = np.where(np.isnan(between), keypoints[nearest], between)

    distance = averaged(np.linalg.norm(sighting.offsets, axis=1), np.ones(len(nearest)), _SIZE_SIGMA)
    along = sighting.rays @ sighting.axes.mT
    picture = np.dstack([along[..., :2] / along[..., 2:] * distance[:, None, None], sighting.confidence])
    picture[sighting.confidence == 0] = np.nan
    depths = np.nan_to_num(sighting.poses @ sighting.axes[:, 2, :, None])[..., 0]

    ground: Floats = (sighting.origins + sighting.offsets)[:, :2]
    sizes = np.ones(len(nearest))
    if boxes is not None:
        spots, own = np.full((len(nearest), 2), np.nan), boxes[nearest]
        # A box that holds no foot does not reach the floor.
        footed = sighting.confidence[:, [LEFT_ANKLE, RIGHT_ANKLE]].any(axis=1)
        usable = footed & np.isfinite(own).all(axis=1) & (own[:, 3] > 0)
        for sample, frame in enumerate(nearest.tolist()):
            if usable[sample] and (camera := cameras[frame]):
                spots[sample] = camera.to_ground(standing_pixels(boxes[frame]))
        if (known := np.asarray(np.isfinite(spots).all(axis=1))).any():
            by_size, ground = ground, bridged(spots, known)
            reach, usual = np.linalg.norm([ground, by_size] - sighting.origins[:, :2], axis=-1)
            sizes = reach / usual.clip(1e-6)
    frames = np.concatenate([[sighting.frames.start], nearest[1:]])
    frames[-1] = sighting.frames.stop - 1 if len(frames) > 1 else frames[-1]
    return sighting.at, frames, points, sighting.axes, picture, depths, sizes, ground
