"""From a rig's nodes to every frame between them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ..camera import FrameCalibration
from ..camera_recovery import MOST_FOCAL_DOUBT
from . import factors, state
from .lens import lens_matters, without_lens
from .quality import assess
from .rig import Rig
from .solver import Factor, solve, unknowns
from .survey import Survey, Tracks

_MATCHES_A_FRAME = 120
_MOST_ERROR_PX = 15.0


def frames_of(rig: Rig, survey: Survey) -> dict[int, FrameCalibration]:
    """The frames that the rig calibrates well enough. Clicked ones always count."""
    assessment, with_lens = assess(rig), lens_matters(rig)
    shots = np.array([survey.shot_of(frame) for frame in rig.group.frames])
    clicked = list(rig.group.clicks)
    # A shot that was reached only by resembling another must also show the lines where they are expected.
    trusted = {
        shot
        for shot in np.unique(shots).tolist()
        if shot in shots[clicked] or assessment.contradicted[shots == shot].mean() < 0.4
    }
    found = {}

    def add(frames: Ints, states: Floats, errors: Floats, most_error: float) -> None:
        views = state.calibrations_of(states) if with_lens else without_lens(states, rig.scene)
        for frame, view, error in zip(frames.tolist(), views, errors.tolist(), strict=True):
            if error <= most_error:
                camera = view.camera if assessment.focal_doubt <= MOST_FOCAL_DOUBT else None
                found[frame] = replace(view, camera=camera, error_px=error)

    for frames, states, errors in _segments(rig, survey, assessment.errors):
        if survey.shot_of(frames[0]) in trusted:
            add(frames, states, errors, _MOST_ERROR_PX * rig.scene.unit)
        rig.scene.step()
    add(rig.group.frames[clicked], rig.states[clicked], assessment.errors[clicked], np.inf)
    return found


def _segments(rig: Rig, survey: Survey, errors: Floats) -> Iterator[tuple[Ints, Floats, Floats]]:
    """Each segment's frames, states and estimated errors, given the `errors` of the rig's nodes."""
    nodes = rig.group.frames
    for node, keyframe in enumerate(nodes.tolist()):
        if survey.anchors[keyframe] != keyframe:
            continue
        tracks = survey.tracks(keyframe)
        # The last frame is usually the next keyframe, unless a dissolve took that away.
        rows = np.flatnonzero(survey.anchors[tracks.frames] >= 0)
        tracks = Tracks(tracks.frames[rows], tracks.positions[rows], tracks.inliers[rows])
        states, scatter = _register(rig, node, tracks)
        span = np.arange(node, np.searchsorted(nodes, tracks.frames[-1], side="right"))
        knots = span[np.isin(nodes[span], tracks.frames)]
        states = state.bent(states, tracks.frames, nodes[knots], rig.states[knots])
        frames = np.arange(keyframe, tracks.frames[-1] + 1)
        frames = frames[np.isin(frames, tracks.frames) | survey.obscured[frames]]
        filled = state.bent(np.tile(states[0], (len(frames), 1)), frames, tracks.frames, states)
        doubt = np.interp(frames, tracks.frames, scatter) + survey.obscured[frames] * rig.scene.unit
        yield frames, filled, np.hypot(np.interp(frames, nodes[knots], errors[knots]), doubt)


def _register(rig: Rig, node: int, tracks: Tracks) -> tuple[Floats, Floats]:
    """Each frame's state from its matches with the keyframe, and the error that those leave."""
    count = len(tracks.frames)
    states, scatter = np.tile(rig.states[node], (count, 1)), np.zeros(count)
    if count == 1:
        return states, scatter
    later = np.arange(1, count)
    pairs = [tracks.positions[[0, row]].swapaxes(0, 1) for row in range(1, count)]

    def factor(matches: list[Floats], most: int, unit: float, on_floor: bool) -> list[Factor]:
        thinned = [factors.thinned(each, most) for each in matches]
        return factors.match_factor(np.column_stack([0 * later, later]), thinned, unit, on_floor=on_floor)

    dominant = [each[inliers] for each, inliers in zip(pairs, tracks.inliers[1:], strict=True)]
    turning = unknowns(count, later, state.FIXED_SLOTS)
    free = unknowns(count, later, rig.own) if rig.moving else turning
    states = solve(states, turning, factor(dominant, 12, 1, False), 6, leniency=1e3)
    evidence, priors = [], []
    if rig.moving:
        floor = [rig.scene.floor_matches(rig.calibration(node), each) for each in pairs]
        dominant = [each[:0] if len(own) else each for each, own in zip(dominant, floor, strict=True)]
        evidence = factor(floor, _MATCHES_A_FRAME, rig.scene.unit, True)
        priors = rig.steadiness(np.column_stack([later - 1, later]), tracks.frames)
        states = solve(states, free, evidence + priors, 5, leniency=1e3)
    evidence += factor(dominant, _MATCHES_A_FRAME, rig.turn_unit, False)
    states = solve(states, free, evidence + priors, 5)
    for each in evidence:
        scatter[each.nodes[:, 1]] = np.sqrt(np.median(each.squared_errors(states), axis=1)) / 2
    return states, scatter
