"""From a rig's nodes to every frame between them."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..camera import FrameCalibration
from ..camera_recovery import MOST_FOCAL_DOUBT
from . import factors, state
from .lens import lens_matters, without_lens
from .quality import assess
from .rig import MATCH_NOISE_PX, OUTLIER_PX, Rig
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
        if shot in shots[clicked] or assessment.contradicted[shots == shot].mean() <= 0.5
    }
    found = {}

    def add(frames: Ints, states: Floats, errors: Floats, most_error: float) -> None:
        if with_lens:
            views = [(camera.homography, camera) for camera in state.cameras_of(states)]
        else:
            views = without_lens(states, rig.scene)
        for frame, (homography, camera), error in zip(frames.tolist(), views, errors.tolist(), strict=True):
            if error <= most_error:
                known = camera if assessment.focal_doubt <= MOST_FOCAL_DOUBT else None
                found[frame] = FrameCalibration(homography, known, camera.distortion, error)

    for frames, states, errors in _segments(rig, survey, assessment.errors):
        if survey.shot_of(frames[0]) in trusted:
            add(frames, states, errors, _MOST_ERROR_PX * rig.scene.unit)
        rig.scene.step()
    add(rig.group.frames[clicked], rig.states[clicked], assessment.errors[clicked], np.inf)
    return found


def _segments(rig: Rig, survey: Survey, errors: Floats) -> Iterator[tuple[Ints, Floats, Floats]]:
    """The frames, states and estimated errors of each of the rig's segments, given the `errors` of its nodes."""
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
    count, unit = len(tracks.frames), rig.scene.unit
    states = np.tile(rig.states[node], (count, 1))
    if count == 1:
        return states, np.zeros(1)
    later = np.arange(1, count)

    def matches(chosen: Bools, most: int, scale: float, on_floor: bool) -> list[Factor]:
        pairs = [tracks.positions[[0, row]][:, chosen[row]].swapaxes(0, 1) for row in later]
        return factors.match_factor(
            np.column_stack([0 * later, later]),
            [factors.thinned(each, most) for each in pairs],
            MATCH_NOISE_PX * unit * scale,
            OUTLIER_PX * unit * scale,
            on_floor=on_floor,
        )

    turning = unknowns(count, later, state.FIXED_SLOTS)
    states = solve(states, turning, matches(tracks.inliers, 12, 1, False), 6, leniency=1e3)
    evidence = matches(tracks.inliers, _MATCHES_A_FRAME, 10 if rig.moving else 1, False)
    if rig.moving:
        floor = rig.scene.on_floor(rig.calibration(node), tracks.positions[0])
        evidence += matches(floor & np.isfinite(tracks.positions[..., 0]), _MATCHES_A_FRAME, 1, True)
        steps = np.column_stack([later - 1, later])
        evidence += rig.steadiness(steps, tracks.frames)
        states = solve(states, unknowns(count, later, rig.own), evidence, 5, leniency=5)
    states = solve(states, unknowns(count, later, rig.own), evidence, 5)
    judge = evidence[1] if len(evidence) == 3 else evidence[0]
    scatter = np.zeros(count)
    scatter[judge.nodes[:, 1]] = np.sqrt(np.median(judge.squared_errors(states), axis=1)) / 2
    return states, scatter
