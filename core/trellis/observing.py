"""What a reconstruction takes from tracks and calibration, kept for each person who has not changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from ..court.camera import Camera
from ..court.propagation.calibration import Calibration
from ..errors import MotrellisError
from ..geometry.timing import mean_rate
from ..people.tracks import Tracks
from ..progress import Progress
from .cameras import cameras_of
from .candidates import digest
from .refinement.evidence import Evidence, observe
from .refinement.sightings import Sighting
from .samples import Samples, samples_of

MAX_PERSON_SECONDS = 4 * 3600
"""Summed over the people."""


@dataclass(frozen=True, eq=False)
class Observed:
    people: tuple[int, ...]
    size: tuple[int, int]
    fps: float
    evidence: Evidence
    samples: Mapping[int, Samples]
    """For those who are seen at all."""
    keys: Mapping[int, str]
    """For each person, a digest of all that their sightings depend on."""
    warnings: tuple[str, ...]


def observed(
    tracks: Tracks,
    calibration: Calibration | None,
    size: tuple[int, int] | None,
    exact: bool,
    before: Observed | None,
    progress: Progress,
) -> Observed:
    """With `exact`, every keypoint that is there is trusted in full."""
    size = _checked_size(tracks, calibration, size)
    keypoints = np.array([tracks.body(person) for person in tracks.people], np.float32)
    found = np.isfinite(keypoints).all(axis=-1) & (keypoints[..., 2] > 0)
    keypoints[..., 2] = 1 if exact else keypoints[..., 2].clip(0, 1)
    keypoints[~found] = np.nan
    fps = mean_rate(tracks.times)
    if found.any(axis=-1).sum() / fps > MAX_PERSON_SECONDS:
        raise MotrellisError(
            "the people are tracked for over 4 hours between them; reconstruct a range at a time"
        )

    cameras = cameras_of(calibration) if calibration and calibration.known_count else None
    # With no court the camera is found from everybody, so each person depends on all.
    shared = digest(tracks.times, np.array(size), *(_numbers(cameras) if cameras else [keypoints]))
    keys = {
        person: shared + digest(keypoints[row], tracks.boxes[row]) for row, person in enumerate(tracks.people)
    }
    warnings = _warnings(calibration, cameras, np.asarray(found.any(axis=(0, 2))))
    if before and list(before.keys.items()) == list(keys.items()):
        return replace(before, warnings=warnings)
    kept = {person for person in keys if before and before.keys.get(person) == keys[person]}

    if cameras is None:
        evidence = observe(keypoints, tracks.times, size, None, progress)
    else:
        sightings: list[Sighting] = []
        for row, person in enumerate(tracks.people):
            progress(row, len(keys))
            if before and person in kept:
                own = _own(before.evidence, before.people.index(person))
            else:
                own = observe(keypoints[row, None], tracks.times, size, cameras).sightings
            sightings += [each if each.person == row else replace(each, person=row) for each in own]
        evidence = Evidence(len(keys), tracks.times, cameras, True, sightings)
    samples = {}
    for row, person in enumerate(tracks.people):
        if before and person in kept and person in before.samples:
            samples[person] = before.samples[person]
        elif own := _own(evidence, row):
            samples[person] = samples_of(own, keypoints[row], tracks.boxes[row], evidence)
    if not samples:
        where = " on a frame where the court is known" if cameras else ""
        raise MotrellisError(f"nobody's pose is seen{where}; mark a person where they are in plain view")
    return Observed(tracks.people, size, fps, evidence, samples, keys, warnings)


def _own(evidence: Evidence, row: int) -> list[Sighting]:
    return [sighting for sighting in evidence.sightings if sighting.person == row]


def _checked_size(
    tracks: Tracks, calibration: Calibration | None, size: tuple[int, int] | None
) -> tuple[int, int]:
    if not tracks.people:
        raise MotrellisError("nobody was found in the video; mark a person with a box")
    if calibration is None:
        if size is None:
            raise MotrellisError("with no calibration, give the picture's size as (width, height)")
        return size
    if len(calibration.frames) != tracks.frame_count:
        raise MotrellisError(
            f"the tracks have {tracks.frame_count} frames and the cameras {len(calibration.frames)}; "
            "give both for the same video"
        )
    if size is not None and tuple(size) != tuple(calibration.size):
        raise MotrellisError(
            "the cameras are for pictures of {} × {}, but these are {} × {}; calibrate this video".format(
                *calibration.size, *size
            )
        )
    return calibration.size


def _numbers(cameras: tuple[Camera | None, ...]) -> list[Floats]:
    return [
        np.concatenate([each.K.ravel(), each.R.ravel(), each.t, [each.k1, each.k2]]) if each else np.zeros(1)
        for each in cameras
    ]


def _warnings(
    calibration: Calibration | None, cameras: tuple[Camera | None, ...] | None, peopled: Bools
) -> tuple[str, ...]:
    if calibration is None:
        return ()
    if cameras is None:
        return ("The court is known on no frame, so the floor is estimated from the people.",)
    warnings = []
    if lost := int(peopled[[camera is None for camera in cameras]].sum()):
        warnings.append(
            f"The court is unknown on {lost} frames, so nobody is placed there; click it on one of them."
        )
    if not any(frame and frame.camera for frame in calibration.frames):
        warnings.append("The view does not reveal the focal length, so a usual one is assumed.")
    return tuple(warnings)
