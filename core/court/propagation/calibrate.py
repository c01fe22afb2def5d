"""The camera on every frame of a video, from clicks on a few."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from ...arrays import Floats, Ints, Picture
from ...errors import FileError, MotrellisError
from ...progress import Progress, no_progress
from ...video.reader import Video, open_video
from ..camera import FrameCalibration
from ..camera_recovery import MOST_FOCAL_DOUBT
from ..clicks import Click, by_frame
from ..fitting import UnusableClicks, fit_clicks
from ..template import Court
from . import state
from .calibration import Calibration, Shot
from .filling import fill_segments
from .graph import Group, clicked_groups
from .growth import Step, solve_group
from .lens import lens_matters, without_lens
from .quality import assess
from .rig import Rig
from .scene import Scene
from .survey import Survey, kept_size, survey_video

MOST_ERROR_PX = 15.0
"""A frame whose estimated error is larger, in a picture 1280 pixels wide, is reported as unknown."""


def calibrate_video(
    path: Path, court: Court, clicks: Sequence[Click], progress: Progress = no_progress
) -> Calibration:
    """Calibrate a video, a folder of frames or a still. Only the first call for a video reads all of it."""
    with open_video(path, progress) as video:
        clicked = by_frame(clicks)
        if not clicked:
            raise FileError(path, "nothing is clicked; click four or more landmarks on one frame")
        for frame in clicked:
            video.check_frame(frame)
        fits, faults = _fit_frames(clicked, court, video.size)
        if not fits and len(clicked) == 1:
            raise MotrellisError(next(iter(faults.values())))
        survey = survey_video(video, progress)
        groups = clicked_groups(survey, clicked)
        scene = _scene(video, survey, court)
        step = _stepper(progress, 3 * sum(len(group.frames) for group in groups))

        frames: list[FrameCalibration | None] = [None] * video.frame_count
        models: dict[int, str] = {}
        warnings = []
        for group in groups:
            starts = _starting_fits(group, scene, fits)
            if not starts:
                warnings += [faults[int(group.frames[node])] for node in group.clicks]
                continue
            rig = solve_group(group, scene, starts, step)
            for frame, calibration in _frames_of(rig, survey, step).items():
                frames[frame] = calibration
                models[_shot_of(survey, frame)] = "moving" if rig.moving else "fixed"
        if not models:
            raise MotrellisError(warnings[0])
        edges = [*survey.cuts.tolist(), video.frame_count]
        shots = [Shot(start, edges[shot + 1], models.get(shot)) for shot, start in enumerate(edges[:-1])]
        return Calibration(frames, shots, video.size, video.fps, video.times, tuple(warnings))


def _fit_frames(
    clicked: dict[int, list[Click]], court: Court, size: tuple[int, int]
) -> tuple[dict[int, FrameCalibration], dict[int, str]]:
    fits, faults = {}, {}
    for frame, clicks in clicked.items():
        try:
            fits[frame] = fit_clicks(clicks, court, size)
        except UnusableClicks as error:
            faults[frame] = f"Frame {frame}: {error}"
            if error.fault not in ("too few", "collinear"):
                raise MotrellisError(faults[frame]) from error
    return fits, faults


def _starting_fits(
    group: Group, scene: Scene, fits: dict[int, FrameCalibration]
) -> dict[int, FrameCalibration]:
    nodes = sorted(group.clicks, key=lambda node: -len(group.clicks[node]))
    starts = {node: fits[frame] for node in nodes if (frame := int(group.frames[node])) in fits}
    if starts:
        return starts
    try:
        return {nodes[0]: fit_clicks(group.pooled_clicks(nodes[0]), scene.court, scene.size)}
    except UnusableClicks:
        return {}


def _scene(video: Video, survey: Survey, court: Court) -> Scene:
    @lru_cache(maxsize=24)
    def picture(frame: int) -> Picture:
        if survey.anchors[frame] == frame:
            return survey.picture(frame)
        return np.asarray(cv2.resize(video.frame(frame), kept_size(video.size), interpolation=cv2.INTER_AREA))

    return Scene(court, video.size, video.times, picture)


def _stepper(progress: Progress, expected: int) -> Step:
    done = 0

    def step() -> None:
        nonlocal done
        done += 1
        progress(done, max(expected, done + done // 10 + 1))

    return step


def _shot_of(survey: Survey, frame: int) -> int:
    return int(np.searchsorted(survey.cuts, frame, side="right")) - 1


def _frames_of(rig: Rig, survey: Survey, step: Step) -> dict[int, FrameCalibration]:
    assessment, with_lens = assess(rig), lens_matters(rig)
    shots = np.array([_shot_of(survey, frame) for frame in rig.group.frames])
    clicked = list(rig.group.clicks)
    # A shot that was reached only by resembling another must also show the lines where they are expected.
    trusted = {
        shot
        for shot in np.unique(shots).tolist()
        if shot in shots[clicked] or assessment.contradicted[shots == shot].mean() <= 0.5
    }
    found = {}

    def add(frames: Ints, states: Floats, errors: Floats) -> None:
        cameras = state.cameras_of(states)
        views = (
            [(each.homography, each) for each in cameras] if with_lens else without_lens(states, rig.scene)
        )
        for frame, (homography, camera), error in zip(frames.tolist(), views, errors.tolist(), strict=True):
            if error <= MOST_ERROR_PX * rig.scene.unit or frame in rig.group.frames[clicked]:
                known = camera if assessment.focal_doubt <= MOST_FOCAL_DOUBT else None
                found[frame] = FrameCalibration(homography, known, camera.distortion, error)

    add(rig.group.frames[clicked], rig.states[clicked], assessment.errors[clicked])
    for frames, states, errors in fill_segments(rig, survey, assessment.errors):
        if _shot_of(survey, frames[0]) in trusted:
            add(frames, states, errors)
        step()
    return found
