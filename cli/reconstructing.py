"""The work of `reconstruct` on one video, which may run in a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.batch.stamps import files_of
from ..core.court.calibration_file import named_court
from ..core.errors import FileError, MotrellisError
from ..core.files import check_output, check_suffix, refuse_input
from ..core.motion.take import Overrides
from ..core.people.files import is_track_file
from ..core.progress import Progress, part_of
from ..core.project.reconstructing import scene_of
from ..core.project.scene_inputs import SceneInputs
from ..core.retrieval.index import shared_index
from ..core.trellis.choices import Choices
from ..core.trellis.export import SCENE_SUFFIXES, save_scene
from ..core.trellis.movie import MOVIE_STYLES, save_movie
from ..core.trellis.refinement.settings import Settings
from ..core.trellis.scene import Scene
from ..core.trellis.travel import save_paths
from ..core.video.writer import OUTPUT_SUFFIXES

OUTPUT_FORMATS = (*SCENE_SUFFIXES, *OUTPUT_SUFFIXES)


def check_outputs(
    output: Path | None, paths: Path | None, style: str, video: Path, given: list[Path]
) -> None:
    """With many videos there is no one `output`."""
    if style not in MOVIE_STYLES:
        raise MotrellisError(f"there is no style {style!r}; choose from {', '.join(MOVIE_STYLES)}")
    if paths:
        check_suffix(paths, (".csv",), "paths")
    if output is None:
        return
    check_suffix(output, OUTPUT_FORMATS, "a scene")
    if paths and paths.resolve() == output.resolve():
        raise FileError(paths, "this is also the output; choose another name for the paths")
    beside = [path for path in [video.with_suffix(".npz")] if is_track_file(path)]
    for path in filter(None, (output, paths)):
        check_output(path, [*given, *files_of(video), *beside])


def reconstruct_one(
    video: Path,
    output: Path,
    progress: Progress,
    *,
    stored: SceneInputs,
    tracks: Path | None,
    boxes: Path | None,
    cameras: Path | None,
    library: Path,
    overrides: Mapping[str, Overrides],
    library_state: str,
    choices: Choices,
    settings: Settings,
    fps: float | None,
    style: str,
    paths: str | None,
) -> Sequence[str]:
    """Files that are named take the place of what is `stored`. `paths` is a whole path, or an ending."""
    takes = shared_index(library, overrides, choices.features, library_state).library
    inputs = [
        video,
        *filter(None, (tracks, boxes, cameras)),
        *map(takes.path, takes.takes),
    ]
    refuse_input(output, inputs)
    scene = scene_of(
        replace(stored, video=video),
        takes,
        tracks=tracks,
        boxes=boxes,
        cameras=cameras,
        choices=choices,
        settings=settings,
        progress=part_of(progress, 0, 90),
    )
    written = [output]
    if output.suffix.lower() in OUTPUT_SUFFIXES:
        court = named_court(cameras) if cameras else stored.court
        save_movie(scene, output, video, court, fps, style, part_of(progress, 90, 100), inputs)
    else:
        written = save_scene(scene, output, fps, inputs)
    if paths:
        save_paths(
            scene, Path(paths) if Path(paths).is_absolute() else output.with_suffix(f".{paths}"), inputs
        )
    remarks = [*scene.warnings, *_summaries(scene)]
    return remarks + ([f"Wrote {', '.join(path.name for path in written)}"] if written != [output] else [])


def _summaries(scene: Scene) -> list[str]:
    return [
        f"{label}: {present.sum()} of {scene.frame_count} frames, {scene.poor[row].sum()} poor; "
        f"takes used: {len(np.unique(scene.source_takes[row, present]))}"
        for row, label in enumerate(scene.labels)
        if (present := scene.present(scene.people[row])).any()
    ]
