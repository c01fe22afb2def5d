"""All that the refinement takes from the video. It does not depend on the trellis, so a pin can reuse it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...court.camera import Camera
from ...features.encoder_model import completed
from ...geometry.body import NECK
from ...progress import Progress, no_progress, part_of
from ...threads import one_library_thread
from .points import lengths_and_directions
from .sightings import Sighting, sightings_of
from .standpoint import estimate_cameras, usual_camera


@dataclass(frozen=True, eq=False)
class Evidence:
    person_count: int
    times: Floats
    cameras: Sequence[Camera | None]
    """For each frame: as given, or else estimated from the people."""
    calibrated: bool
    """Whether they were given."""
    sightings: list[Sighting]


@one_library_thread()
def observe(
    keypoints: Floats,
    times: Floats,
    size: tuple[int, int],
    cameras: Sequence[Camera | None] | None = None,
    progress: Progress = no_progress,
) -> Evidence:
    """Read (people, frames, 15, 3) x, y and confidence, NaN where unseen, in a picture of `size`.

    Where some frames have a camera, nobody is placed on long runs of those that have none.
    """
    keypoints = completed(keypoints)
    if cameras is not None and any(cameras):
        found = _sightings(keypoints, times, cameras, progress, level=True)
        return Evidence(len(keypoints), times, cameras, True, found)
    cameras = [usual_camera(size)] * len(times)
    # A camera keeps up with one person, but may sweep past many. Then only their limbs tell how they travel.
    crowded = bool(np.isfinite(keypoints[:, :, NECK, 0]).sum(axis=0).max(initial=0) > 2)
    found = _sightings(keypoints, times, cameras, part_of(progress, 0, 50), followed=crowded)
    if found:
        cameras = estimate_cameras(found, times, size)
        found = _sightings(keypoints, times, cameras, part_of(progress, 50, 100))
    return Evidence(len(keypoints), times, cameras, False, found)


def _sightings(
    keypoints: Floats,
    times: Floats,
    cameras: Sequence[Camera | None],
    progress: Progress,
    level: bool = False,
    followed: bool = False,
) -> list[Sighting]:
    rays, origins = np.full(keypoints.shape, np.nan), np.full((len(times), 3), np.nan)
    for frame, camera in enumerate(cameras):
        if camera:
            rays[:, frame], origins[frame] = camera.rays(keypoints[:, frame, :, :2]), camera.position
    rays = lengths_and_directions(rays)[1]
    found: list[Sighting] = []
    for person, confidence in enumerate(np.where(np.isnan(rays[..., 0]), np.nan, keypoints[..., 2])):
        progress(person, len(keypoints))
        found += sightings_of(person, rays[person], confidence, origins, times, level, followed)
    return found
