"""The camera on every frame of a video, from clicks on a few."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from ...arrays import Picture
from ...errors import FileError, MotrellisError
from ...progress import Progress, no_progress
from ...video.reader import Video, open_video
from ..camera import FrameCalibration
from ..clicks import Click, by_frame
from ..snapping import snap_court
from ..template import Court
from .calibration import Calibration, Shot
from .filling import frames_of
from .graph import clicked_groups
from .growth import solve_group
from .scene import Scene, Step
from .seeds import ClickedFrames
from .survey import Survey, kept_size, survey_video

_STEPS_A_NODE = 3
_STEPS_A_GROUP = 35


def calibrate_video(
    path: Path,
    court: Court,
    clicks: Sequence[Click],
    progress: Progress = no_progress,
    *,
    use_paint: bool = True,
) -> Calibration:
    """Calibrate a video, a folder of frames or a still. Only the first call for a video reads all of it.

    Without `use_paint`, the painted lines are not looked at, and the court rests on the clicks alone.
    """
    with open_video(path, progress) as video:
        if not clicks:
            raise FileError(path, "nothing is clicked; click four or more landmarks on one frame")
        for click in clicks:
            video.check_frame(click.frame)
        clicked = ClickedFrames(by_frame(clicks), court, video.size)
        if video.frame_count > 1:
            return _propagate(video, court, clicked, progress, use_paint)
        fit = clicked.fits[0]
        if use_paint:
            with suppress(MotrellisError):
                anchors = fit.to_court(np.array([click.pixel for click in clicks]))
                fit = snap_court(video.frame(0), fit, court, anchors)
        shots = [Shot(0, 1, "fixed")]
        return Calibration([fit], shots, video.size, video.fps, video.times, tuple(clicked.warnings))


def _propagate(
    video: Video, court: Court, clicked: ClickedFrames, progress: Progress, use_paint: bool
) -> Calibration:
    @lru_cache(maxsize=24)
    def picture(frame: int) -> Picture:
        if survey.anchors[frame] == frame:
            return survey.picture(frame)
        return np.asarray(cv2.resize(video.frame(frame), kept_size(video.size), interpolation=cv2.INTER_AREA))

    survey = survey_video(video, progress)
    groups = clicked_groups(survey, clicked.clicks)
    step = _stepper(progress, sum(_STEPS_A_NODE * len(group.frames) + _STEPS_A_GROUP for group in groups))
    scene = Scene(court, video.size, video.times, picture if use_paint else None, step)
    frames: list[FrameCalibration | None] = [None] * video.frame_count
    models: dict[int, str] = {}
    for group in groups:
        seeds = clicked.seeds(group, scene)
        if seeds:
            rig = solve_group(group, scene, seeds)
            for frame, calibration in frames_of(rig, survey).items():
                frames[frame] = calibration
                models[survey.shot_of(frame)] = "moving" if rig.moving else "fixed"
            clicked.warn_of_misfits(rig)
    if not models:
        raise MotrellisError(clicked.warnings[-1])
    shots = _shots(survey, models)
    return Calibration(frames, shots, video.size, video.fps, video.times, tuple(clicked.warnings))


def _shots(survey: Survey, models: dict[int, str]) -> list[Shot]:
    edges = [*survey.cuts.tolist(), len(survey.anchors)]
    return [Shot(start, edges[shot + 1], models.get(shot)) for shot, start in enumerate(edges[:-1])]


def _stepper(progress: Progress, expected: int) -> Step:
    """Trying a second model or repairing takes more steps than expected, so the total may grow."""
    done = 0

    def step() -> None:
        nonlocal done
        done += 1
        progress(done, max(expected, done + done // 10 + 1))

    return step
