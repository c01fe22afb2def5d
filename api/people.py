"""From video to people, the court and 3D motion."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ..core.court.clicks import Click, read_clicks
from ..core.court.propagation.calibration import Calibration
from ..core.court.template import Court, load_court
from ..core.errors import MotrellisError
from ..core.people.boxes import read_boxes
from ..core.people.files import read_tracks, write_tracks
from ..core.people.tracks import Box, Tracks
from ..core.progress import Progress, no_progress, part_of
from ..core.project.project import reading_project
from ..core.project.scene_inputs import SceneInputs
from ..core.retrieval.library import Library
from ..core.trellis.choices import Choices
from ..core.trellis.scene import Scene
from ..core.video.reader import open_video
from .common import Frames, PathLike, checked, needed_library


def track(
    video: PathLike,
    *,
    boxes: Sequence[Box] | PathLike = (),
    frames: Frames | None = None,
    project: PathLike | None = None,
    progress: Progress = no_progress,
) -> Tracks:
    """The 2D pose on every frame, of each person who has a box, or else of the most prominent one.

    A `project` adds its boxes, corrections and court.
    """
    inputs = _inputs(Path(video), project, boxes, frames)
    return inputs.track(inputs.calibrate(part_of(progress, 0, 20)), part_of(progress, 20, 100))


def load_tracks(path: PathLike, *, video: PathLike | None = None, fps: float | None = None) -> Tracks:
    """Read keypoints from Motrellis or another detector. Without its `video`, give a file's `fps`."""
    with open_video(Path(video)) if video else nullcontext() as opened:
        return read_tracks(Path(path), opened, fps=fps)


def save_tracks(tracks: Tracks, path: PathLike) -> None:
    """Write arrays (.npz), COCO annotations (.json) or MOT boxes (.txt)."""
    write_tracks(tracks, Path(path))


def calibrate(
    video: PathLike,
    court: Court | PathLike | None = None,
    clicks: Sequence[Click] | PathLike = (),
    *,
    paint: bool = True,
    project: PathLike | None = None,
    progress: Progress = no_progress,
) -> Calibration:
    """The homography and the camera on every frame, from clicks on one or more.

    `court` is a name such as "nba", or a template file. A `project` supplies whatever is not given.
    """
    from ..core.court.propagation.remembered import remembered_calibration

    with reading_project(project) as opened:
        template = _court(court) if court else opened and opened.court.template(Path(video))
        clicks = clicks or (opened.court.clicks(Path(video)) if opened else ())
    if not template or not clicks:
        raise MotrellisError("give a court and clicks, or a project in which this video's court is clicked")
    clicks = read_clicks(Path(clicks), template) if isinstance(clicks, str | os.PathLike) else clicks
    return remembered_calibration(Path(video), template, clicks, progress, use_paint=paint)


def save_calibration(calibration: Calibration, court: Court | PathLike, path: PathLike) -> None:
    """Write .json, .csv or .npz."""
    from ..core.court.export import export_calibration

    export_calibration(calibration, _court(court), Path(path))


def reconstruct(
    video: PathLike,
    library: Library | PathLike | None = None,
    *,
    tracks: Tracks | PathLike | None = None,
    cameras: Calibration | PathLike | None = None,
    boxes: Sequence[Box] | PathLike = (),
    frames: Frames | None = None,
    choices: Choices | None = None,
    project: PathLike | None = None,
    progress: Progress = no_progress,
) -> Scene:
    """Everyone in 3D: on the court of `cameras`, or else on a floor found from the people.

    Without `tracks` the video is tracked. A `project` supplies whatever is not given.
    """
    from ..core.project.reconstructing import scene_of

    inputs = _inputs(Path(video), project, boxes, frames)
    with reading_project(project) as opened:
        takes = needed_library(library, opened)
        choices = choices or (opened.scene.choices(Path(video), takes.folder) if opened else Choices())
    return scene_of(
        inputs,
        takes,
        tracks=Path(tracks) if isinstance(tracks, str | os.PathLike) else tracks,
        cameras=Path(cameras) if isinstance(cameras, str | os.PathLike) else cameras,
        choices=choices,
        progress=progress,
    )


def save_scene(scene: Scene, path: PathLike, *, fps: float | None = None) -> list[Path]:
    """Write the format that the suffix names, and return the files: BVH and TRC take one for each person."""
    from ..core.trellis import export

    return export.save_scene(scene, Path(path), fps)


def boxes_of(boxes: Sequence[Box] | PathLike, video: Path) -> list[Box]:
    if not isinstance(boxes, str | os.PathLike):
        return list(boxes)
    with open_video(video) as opened:
        return read_boxes(Path(boxes), opened)


def _court(court: Court | PathLike) -> Court:
    return court if isinstance(court, Court) else load_court(os.fspath(court))


def _inputs(
    video: Path, project: PathLike | None, boxes: Sequence[Box] | PathLike, frames: Frames | None
) -> SceneInputs:
    with reading_project(project) as opened:
        inputs = SceneInputs.of(opened, video)
    if marked := boxes_of(boxes, video):
        inputs = inputs.with_boxes(marked)
    return replace(inputs, frames=checked(frames) or inputs.frames)
