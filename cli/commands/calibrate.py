import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ...core.batch.companions import CLICK_ENDINGS, TRACK_ENDINGS
from ...core.batch.inputs import VIDEOS
from ...core.batch.stamps import files_of
from ...core.court.clicks import Click, read_clicks
from ...core.court.export import CALIBRATION_FORMATS, calibration_json, export_calibration, export_paths
from ...core.court.export_video import export_video
from ...core.court.propagation.calibration import Calibration
from ...core.court.propagation.remembered import remembered_calibration
from ...core.court.template import COURT_NAMES, Court, load_court
from ...core.errors import FileError, MotrellisError
from ...core.files import check_output, check_suffix
from ...core.people.files import read_tracks
from ...core.people.tracks import Tracks
from ...core.progress import Progress, part_of
from ...core.project.project import Project, reading_project
from ...core.project.scene_inputs import SceneInputs
from ...core.video.reader import open_video
from ...core.video.writer import OUTPUT_SUFFIXES
from ..batch import AgainOption, Batch, ClusterOption, ToOption, WorkersOption, is_many
from ..console import print_result, progress_bar, warn


def command(
    videos: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="VIDEO...",
            help="Videos, stills, folders of frames, or folders of videos. By default, the project's.",
        ),
    ] = None,
    court: Annotated[str | None, typer.Option(help=f"{', '.join(COURT_NAMES)}, or a template file.")] = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="LxW", help="Metres of a soccer pitch or a rectangle, such as 103x67."),
    ] = None,
    clicks: Annotated[
        Path | None,
        typer.Option(
            help="CSV: frame, x_px, y_px, then court_x_m and court_y_m, landmark or line. "
            "Or a folder with one for each video."
        ),
    ] = None,
    project: Annotated[Path | None, typer.Option(help="Take the court, clicks and people from here.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help=".json, .csv or .npz, or a folder. By default, JSON is printed."),
    ] = None,
    paint: Annotated[bool, typer.Option(help="Refine the court on the painted lines.")] = True,
    paths: Annotated[
        Path | None, typer.Option(help="Also write the players' paths in metres, as CSV.")
    ] = None,
    tracks: Annotated[
        Path | None, typer.Option(help="The players for --paths, as a file or a folder of them.")
    ] = None,
    overlay: Annotated[
        Path | None, typer.Option(help="Also write the video with the court drawn on it.")
    ] = None,
    stabilised: Annotated[Path | None, typer.Option(help="Also write it with the camera held still.")] = None,
    top_down: Annotated[Path | None, typer.Option(help="Also write it as seen from above.")] = None,
    to: ToOption = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    again: AgainOption = False,
) -> None:
    """Find the court's homography and the camera on every frame, from clicks on one or more.

    With many videos, --paths and the three videos' options give an ending for each name, such as overlay.mp4.
    """
    wanted = {"paths": paths, "overlay": overlay, "stabilised": stabilised, "top-down": top_down}
    extras = {what: path for what, path in wanted.items() if path}
    with reading_project(project) as opened:
        if not videos and opened and (shown := _clicked_video(opened)):
            videos = [shown]
        if not videos:
            raise MotrellisError("Give the video or still to calibrate.")
        if output is None and (cluster or is_many(videos, VIDEOS)):
            raise MotrellisError("Give -o with a folder for the calibrations.")
        batch = Batch(videos, VIDEOS, output, CALIBRATION_FORMATS, to) if output else None
        many = bool(batch and batch.many)
        if not many and not videos[0].exists():
            raise FileError(videos[0], "there is no such file or folder")
        given = [path for path in (clicks, project, tracks, Path(court) if court else None) if path]
        named = _court(court, size, None) if court or not opened else None
        if not clicks and not opened:
            raise MotrellisError(
                "Give --clicks with a CSV file, or --project with a project that has clicks."
            )
        _check_outputs(None if many else output, extras, [*given, *files_of(videos[0])], many)

        def plan(video: Path) -> "partial[Sequence[str]]":
            template = named or _court(None, size, opened.court.template(video) if opened else None)
            own_clicks = batch.companion(video, clicks, CLICK_ENDINGS, shared=True) if batch else clicks
            return partial(
                _calibrate,
                template=template,
                clicks=read_clicks(own_clicks, template) if own_clicks else _stored(video, opened),
                paint=paint,
                extras={what: path.name if many else str(path.absolute()) for what, path in extras.items()},
                tracks=batch.companion(video, tracks, TRACK_ENDINGS) if batch else tracks,
                stored=SceneInputs.of(opened if paths else None, video),
            )

        if batch:
            batch.run("Calibrating", plan, workers, cluster, again, given)
            return
        with progress_bar("Calibrating") as progress:
            remarks = plan(videos[0])(videos[0], None, progress)
    for remark in remarks:
        warn(remark)


def _calibrate(
    video: Path,
    output: Path | None,
    progress: Progress,
    *,
    template: Court,
    clicks: list[Click],
    paint: bool,
    extras: dict[str, str],
    tracks: Path | None,
    stored: SceneInputs,
) -> Sequence[str]:
    """Each of `extras` is a whole path, or an ending for the name of `output`."""
    steps = (part_of(progress, step, step + 1, 1 + len(extras)) for step in range(1 + len(extras)))
    players = _read_players(tracks, video) if tracks and "paths" in extras else None
    calibration = remembered_calibration(video, template, clicks, next(steps), use_paint=paint)
    if output is None:
        print_result(calibration_json(calibration, template).rstrip("\n"))
    else:
        export_calibration(calibration, template, output, [video])
    for what, name in extras.items():
        path = output.with_suffix(f".{name}") if output and not Path(name).is_absolute() else Path(name)
        if what != "paths":
            export_video(video, calibration, template, path, what, next(steps), [video])
        else:
            players = players or replace(stored, video=video).track(calibration, next(steps))
            export_paths(calibration, players.people, players.boxes, path, [video])
    return _remarks(calibration)


def _clicked_video(project: Project) -> Path | None:
    """The only one with clicks, or else the one that the Court workspace last showed."""
    clicked = [video for video in project.media.videos() if project.court.clicks(video)]
    return clicked[0] if len(clicked) == 1 else project.video_of("Court")


def _court(name: str | None, size: str | None, stored: Court | None) -> Court:
    metres = None
    if size is not None:
        number = r"(\d+(?:\.\d+)?)"
        typed = re.fullmatch(rf"\s*{number}\s*[xX×*]\s*{number}\s*m?\s*", size.replace(",", "."))
        if typed is None:
            raise MotrellisError(f"--size '{size}' is not a length and width in metres, such as 103x67.5.")
        metres = (float(typed[1]), float(typed[2]))
    if name is not None:
        return load_court(name, metres)
    if stored is None:
        raise MotrellisError(f"Give --court: one of {', '.join(COURT_NAMES)}, or a template file.")
    return stored.resized(metres) if metres else stored


def _stored(video: Path, project: Project | None) -> list[Click]:
    assert project
    if clicks := project.court.clicks(video):
        return clicks
    raise FileError(
        project.path, f"it has no clicks on {video.name}; click the court there, or give --clicks"
    )


def _check_outputs(output: Path | None, extras: dict[str, Path], inputs: list[Path], many: bool) -> None:
    wanted = [(output, CALIBRATION_FORMATS, "a calibration")] if output else []
    for what, path in extras.items():
        wanted.append((path, (".csv",), "paths") if what == "paths" else (path, OUTPUT_SUFFIXES, "a video"))
    taken = set() if many else {path.resolve() for path in inputs}
    for path, suffixes, what in wanted:
        check_suffix(path, suffixes, what)
        if many and len(path.parts) > 1:
            raise FileError(
                path, f"with many videos, give only an ending for their names, such as {path.name}"
            )
        if path.resolve() in taken:
            raise FileError(path, "this is also an input or another output; choose another name")
        if not many:
            check_output(path, inputs)
        taken.add(path.resolve())


def _read_players(path: Path, video: Path) -> Tracks:
    with open_video(video) as opened:
        return read_tracks(path, opened)


def _remarks(calibration: Calibration) -> list[str]:
    remarks = list(calibration.warnings)
    if len(calibration.frames) > 1:
        remarks.append(
            f"Calibrated {calibration.known_count} of {len(calibration.frames)} frames. The worst is frame "
            f"{calibration.worst_frame()}, an estimated {np.nanmax(calibration.quality):.1f} px off."
        )
    if any(frame is not None and frame.camera is None for frame in calibration.frames):
        remarks.append(
            "Where K, R and t are null beside a homography, the view does not reveal the focal length."
        )
    return remarks
