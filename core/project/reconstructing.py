"""A video's scene, from what a project holds about it and from files that are named in its place."""

from dataclasses import replace
from pathlib import Path

from ..court.calibration_file import read_calibration
from ..court.propagation.calibration import Calibration
from ..errors import FileError, MotrellisError
from ..people.boxes import read_boxes
from ..people.files import read_tracks
from ..people.tracks import Tracks
from ..progress import Progress, no_progress, part_of
from ..retrieval.library import Library
from ..trellis.choices import Choices
from ..trellis.pipeline import reconstruct
from ..trellis.refinement.settings import Settings
from ..trellis.scene import Scene
from ..video.reader import open_video
from .scene_inputs import SceneInputs


def scene_of(
    stored: SceneInputs,
    library: Library,
    *,
    tracks: Path | Tracks | None = None,
    boxes: Path | None = None,
    cameras: Path | Calibration | None = None,
    choices: Choices = Choices(),  # noqa: B008
    settings: Settings = Settings(),  # noqa: B008
    progress: Progress = no_progress,
) -> Scene:
    """`tracks` are used as they are. Neither they nor `boxes` get the corrections that are `stored`."""
    if tracks and boxes:
        raise MotrellisError("give either tracks or boxes: tracks are used as they are")
    with open_video(stored.video, part_of(progress, 0, 2)) as video:
        size, times = video.size, video.times
        calibration = read_calibration(cameras, times, size) if isinstance(cameras, Path) else cameras
        people = read_tracks(tracks, video) if isinstance(tracks, Path) else tracks
        if people and (
            people.video_fingerprint not in ("", video.fingerprint) or people.frame_count != len(times)
        ):
            raise FileError(stored.video, "the tracks are of another video; track this one")
        if isinstance(tracks, Path) and people and not people.names:
            people, boxes = None, tracks
        if boxes:
            stored = stored.with_boxes(read_boxes(boxes, video))
    calibration = calibration or stored.calibrate(part_of(progress, 2, 30))
    people = replace(people, times=times) if people else stored.track(calibration, part_of(progress, 30, 75))
    try:
        scene = reconstruct(
            people.within(stored.frames),
            library,
            calibration,
            choices=choices,
            size=size,
            video=stored.video,
            settings=settings,
            progress=part_of(progress, 75, 100),
        )
    except FileError:
        raise
    except MotrellisError as error:
        raise FileError(stored.video, str(error)) from error
    return replace(scene, warnings=(*(calibration.warnings if calibration else ()), *scene.warnings))
