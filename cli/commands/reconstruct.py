from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from ...core.batch.companions import BOX_ENDINGS, CAMERA_ENDINGS, TRACK_ENDINGS
from ...core.batch.inputs import VIDEOS
from ...core.errors import FileError, MotrellisError
from ...core.motion.take import check_rate
from ...core.project.project import reading_project
from ...core.project.scene_inputs import SceneInputs
from ...core.tables import number_readings
from ...core.trellis.choices import ABLATIONS, METHODS, Choices, Weights
from ...core.trellis.refinement.settings import Settings
from ..batch import AgainOption, Batch, ClusterOption, ToOption, WorkersOption
from ..libraries import index_library
from ..ranges import FramesOption, parse_range
from ..reconstructing import OUTPUT_FORMATS, check_outputs, reconstruct_one

_Weighted = TypeVar("_Weighted", Weights, Settings)


def _names(record: type[_Weighted]) -> str:
    return ", ".join(field.name for field in fields(record))


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", help=f"{', '.join(OUTPUT_FORMATS)}, or a folder.")
    ],
    videos: Annotated[
        list[Path] | None, typer.Argument(help="Videos, or folders of them. By default, the project's.")
    ] = None,
    library: Annotated[Path | None, typer.Option(help="The folder of takes.")] = None,
    tracks: Annotated[
        Path | None, typer.Option(help="2D keypoints, from 'track' or another detector.")
    ] = None,
    boxes: Annotated[Path | None, typer.Option(help="Who to follow, as for 'track'.")] = None,
    cameras: Annotated[
        Path | None, typer.Option(help="From 'calibrate'. With none, the floor is found from the people.")
    ] = None,
    project: Annotated[
        Path | None, typer.Option(help="Take the library, court, people, weights, pins and bans from here.")
    ] = None,
    frames: FramesOption = None,
    method: Annotated[
        str | None, typer.Option(help=f"{', '.join(METHODS)}. The first is the default.")
    ] = None,
    ablation: Annotated[str | None, typer.Option(help=f"{', '.join(ABLATIONS)}.")] = None,
    weight: Annotated[
        list[str] | None, typer.Option(metavar="NAME=N", help=f"A trellis weight: {_names(Weights)}.")
    ] = None,
    refine: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N", help=f"A factor on a refinement weight: {_names(Settings)}."),
    ] = None,
    fps: Annotated[
        float | None, typer.Option(help="The output's rate. By default, the video's frames.")
    ] = None,
    style: Annotated[str, typer.Option(help="Of a video: both, overlay or 3d.")] = "both",
    paths: Annotated[
        Path | None,
        typer.Option(help="Also write paths, distance and speed as CSV; with many videos, an ending."),
    ] = None,
    to: ToOption = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    again: AgainOption = False,
) -> None:
    """Turn the people in a video into 3D motion, from the takes of a library."""
    frame_range = parse_range(frames)
    if fps is not None:
        check_rate(fps)
    settings = _changed(Settings(), refine, "--refine")
    with reading_project(project) as opened:
        if not videos and opened and (shown := opened.video_of("Scene")):
            videos = [shown]
        if not videos:
            raise MotrellisError("no video was given; name a video or a folder of images")
        batch = Batch(videos, VIDEOS, output, OUTPUT_FORMATS, to)
        given = [path for path in (tracks, boxes, cameras, project) if path]
        for path in given + ([] if batch.many else videos):
            if not path.exists():
                raise FileError(path, "there is no such file or folder")
        check_outputs(None if batch.many else output, paths, style, videos[0], given)

        def chosen(video: Path) -> Choices:
            choices = opened.scene.choices(video, library) if opened else Choices()
            own = choices.using(method or choices.method, ablation or choices.ablation)
            return replace(own, weights=_changed(own.shown_weights, weight, "--weight")) if weight else own

        index = index_library(library, opened, chosen(videos[0]).features, workers, cluster)
        folder = index.library.folder

        def plan(video: Path) -> "partial[Sequence[str]]":
            stored = SceneInputs.of(opened, video)
            return partial(
                reconstruct_one,
                stored=replace(stored, frames=frame_range or stored.frames),
                tracks=batch.companion(video, tracks, TRACK_ENDINGS),
                boxes=batch.companion(video, boxes, BOX_ENDINGS, shared=True),
                cameras=batch.companion(video, cameras, CAMERA_ENDINGS),
                library=folder,
                overrides=opened.overrides.all(folder) if opened else {},
                library_state=index.library.state,
                choices=chosen(video),
                settings=settings,
                fps=fps,
                style=style,
                paths=(paths.name if batch.many else str(paths.absolute())) if paths else None,
            )

        batch.run("Reconstructing", plan, workers, cluster, again, given)


def _changed(record: _Weighted, changes: list[str] | None, option: str) -> _Weighted:
    for change in changes or ():
        name, _, number = (part.strip() for part in change.partition("="))
        readings = number_readings(number)
        if name not in _names(type(record)).split(", ") or not readings:
            raise MotrellisError(
                f"{option} {change!r} is not NAME=NUMBER; the names are {_names(type(record))}"
            )
        record = replace(record, **{name: next(iter(readings.values()))})
    return record
