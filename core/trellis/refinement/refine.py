"""Everybody's motion in the world, fitted to their keypoints and to each other."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Bools, Floats
from ...court.camera import Camera
from ...geometry.body import BONES, JOINTS
from ...geometry.timing import bridged
from ...progress import Progress, no_progress, part_of
from ...threads import one_library_thread
from .alone import Alone, Problem, solve_alone
from .equations import Term
from .evidence import Evidence, observe
from .fit import Fit
from .points import with_lengths
from .settings import Settings
from .volumes import exclusion

_PARTING_STEPS = 5
_CALIBRATED_SHAKE, _ESTIMATED_SHAKE = (0.01, 0.1), (0.1, 0.1)
"""How far off a camera may be, in metres, and how fast that may change."""
_DEFAULT = Settings()


@dataclass(frozen=True, eq=False)
class Refined:
    """On the video's frames, in metres, with Z up from the floor."""

    positions: Floats
    """(people, frames, 15, 3), NaN where somebody is absent."""
    cameras: list[Camera | None]
    """As given, or as estimated."""
    contacts: Bools
    """(people, frames, 2): whether the left and the right foot are planted."""
    bone_lengths: Floats
    """(people, 14), for `BONES`. NaN for somebody who is never seen."""
    alone: list[Alone] = field(repr=False)
    """What a later `solve` can reuse."""


def refine(
    keypoints: Floats,
    times: Floats,
    size: tuple[int, int],
    cameras: Sequence[Camera | None] | None = None,
    initial: Floats | None = None,
    *,
    pinned: Bools | None = None,
    settings: Settings = _DEFAULT,
    progress: Progress = no_progress,
) -> Refined:
    """`observe`, then `solve`."""
    evidence = observe(keypoints, times, size, cameras, part_of(progress, 0, 30))
    return solve(evidence, initial, pinned=pinned, settings=settings, progress=part_of(progress, 30, 100))


@one_library_thread()
def solve(
    evidence: Evidence,
    initial: Floats | None = None,
    *,
    pinned: Bools | None = None,
    settings: Settings = _DEFAULT,
    previous: Refined | None = None,
    progress: Progress = no_progress,
) -> Refined:
    """`initial` is the trellis's (people, frames, 15, 3) with Z up, at any place, heading and size.

    It is followed closely on the (people, frames) that are `pinned`. A `previous` result only saves time.
    """
    shake = _CALIBRATED_SHAKE
    if not evidence.calibrated:
        # With several people, a camera's error would have to show in all of them.
        crowd = max(len({sighting.person for sighting in evidence.sightings}), 1)
        shake = (_ESTIMATED_SHAKE[0] / crowd, _ESTIMATED_SHAKE[1] / crowd)
    people: list[Alone] = []
    for person in range(evidence.person_count):
        sightings = [sighting for sighting in evidence.sightings if sighting.person == person]
        path, pins = (None if each is None else each[person].copy() for each in (initial, pinned))
        problem = Problem(sightings, path, pins, settings, shake)
        known = (each for each in (previous.alone if previous else ()) if each.problem.same_as(problem))
        part = part_of(progress, person, person + 1, 1.3 * evidence.person_count)
        people.append(next(known, None) or solve_alone(problem, part))
    fits = [(person, copy(fit)) for person, alone in enumerate(people) for fit in alone.fits]
    if settings.volume:
        _part(fits, settings, part_of(progress, 1, 1.3, 1.3))
    return _on_frames(evidence, fits, people, rigid=settings.bones > 0)


def _part(fits: list[tuple[int, Fit]], settings: Settings, progress: Progress) -> None:
    """All who overlap give way at once, so that the people's order makes no difference."""
    # Earlier pushes stay, or those who were parted would spring back. Later ones count for more.
    held: list[list[Term]] = [[] for _ in fits]
    for step in range(_PARTING_STEPS):
        weight = settings.volume * 3**step
        pushes = [list(exclusion(fit.body, _around(person, fit, fits), weight)) for person, fit in fits]
        for (_, fit), push, earlier in zip(fits, pushes, held, strict=True):
            progress(step, _PARTING_STEPS)
            if push:
                earlier += push
                fit.step(settings, earlier)


def _around(person: int, fit: Fit, fits: list[tuple[int, Fit]]) -> list[Floats]:
    """The other people who are there at the same time."""
    own = fit.sighting
    return [
        other.body_on(own.samples)
        for somebody, other in fits
        if somebody != person
        and other.sighting.samples.start < own.samples.stop
        and own.samples.start < other.sighting.samples.stop
    ]


def _on_frames(evidence: Evidence, fits: list[tuple[int, Fit]], people: list[Alone], rigid: bool) -> Refined:
    times, lengths = evidence.times, np.reshape([alone.lengths for alone in people], (-1, len(BONES)))
    positions = np.full((evidence.person_count, len(times), len(JOINTS), 3), np.nan)
    contacts = np.zeros((*positions.shape[:2], 2), bool)
    shakes, counts = np.zeros((len(times), 3)), np.zeros(len(times))
    for person, fit in fits:
        frames = fit.sighting.frames
        body = fit.on_frames(fit.body, times)
        positions[person, frames] = with_lengths(body, lengths[person]) if rigid else body
        contacts[person, frames] = fit.on_frames(fit.sighting.lifted.contact, times) > 0.5
        shakes[frames] += fit.on_frames(fit.shake, times)
        counts[frames] += 1
    cameras = list(evidence.cameras)
    if not evidence.calibrated:
        offsets = bridged(shakes / counts.clip(1)[:, None], counts > 0)
        cameras = [
            camera and replace(camera, t=camera.t - camera.R @ shake)
            for camera, shake in zip(cameras, offsets, strict=True)
        ]
    return Refined(positions, cameras, contacts, lengths, people)
