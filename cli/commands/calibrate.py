import re
import sys
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ...core.court.clicks import Click, read_clicks
from ...core.court.export import (
    CALIBRATION_FORMATS,
    calibration_json,
    check_suffix,
    export_calibration,
    export_paths,
)
from ...core.court.export_video import export_video
from ...core.court.propagation.calibrate import calibrate_video
from ...core.court.propagation.calibration import Calibration
from ...core.court.template import COURT_NAMES, Court, load_court
from ...core.errors import FileError, MotrellisError
from ...core.people.tracks import Box, Tracks, load_tracks
from ...core.project.project import Project
from ...core.video.reader import find_images
from ...core.video.writer import OUTPUT_SUFFIXES
from ..console import progress_bar, warn


def command(
    video: Annotated[
        Path | None, typer.Argument(help="A video, a folder of frames or a still. By default, the project's.")
    ] = None,
    court: Annotated[str | None, typer.Option(help=f"{', '.join(COURT_NAMES)}, or a template file.")] = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="LxW", help="Metres of a soccer pitch or a rectangle, such as 103x67."),
    ] = None,
    clicks: Annotated[
        Path | None,
        typer.Option(help="CSV: frame, x_px, y_px, then court_x_m and court_y_m, landmark or line."),
    ] = None,
    project: Annotated[Path | None, typer.Option(help="Take the court, clicks and boxes from here.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help=".json, .csv or .npz. By default, JSON is printed.")
    ] = None,
    paint: Annotated[bool, typer.Option(help="Refine the court on the painted lines.")] = True,
    paths: Annotated[
        Path | None, typer.Option(help="Also write the players' paths in metres, as CSV.")
    ] = None,
    tracks: Annotated[
        Path | None, typer.Option(help="The players for --paths, from 'motrellis track'.")
    ] = None,
    overlay: Annotated[
        Path | None, typer.Option(help="Also write the video with the court drawn on it.")
    ] = None,
    stabilised: Annotated[Path | None, typer.Option(help="Also write it with the camera held still.")] = None,
    top_down: Annotated[Path | None, typer.Option(help="Also write it as seen from above.")] = None,
) -> None:
    """Find the court's homography and the camera on every frame, from clicks on one or more."""
    template, clicked, boxes = None, [], []
    if project is not None:
        with Project.open(project, read_only=True) as opened:
            video = video or _clicked_video(opened)
            if video is not None:
                template, clicked = opened.court.template(video), opened.court.clicks(video)
                boxes = opened.search.boxes(video)
    if video is None:
        raise MotrellisError("Give the video or still to calibrate.")
    if not video.exists():
        raise FileError(video, "there is no such file or folder")
    template = _court(court, size, template)
    clicked = read_clicks(clicks, template) if clicks else _stored(clicked, video, project)

    given = (clicks, project, tracks, Path(court) if court else None)
    inputs = [video, *filter(None, given), *(find_images(video) if video.is_dir() else [])]
    styles = {"overlay": overlay, "stabilised": stabilised, "top-down": top_down}
    videos = {style: path for style, path in styles.items() if path}
    _check_outputs(output, paths, list(videos.values()), inputs)
    players = _players(video, tracks, boxes) if paths else None

    with progress_bar("Calibrating") as progress:
        calibration = calibrate_video(video, template, clicked, progress, use_paint=paint)
    if output is None:
        sys.stdout.write(calibration_json(calibration, template))
    else:
        export_calibration(calibration, template, output, inputs)
    _summarise(calibration)
    if paths and players:
        if players.frame_count != len(calibration.frames):
            raise MotrellisError(
                f"The tracks have {players.frame_count} frames and the video has {len(calibration.frames)}. "
                "Track this video."
            )
        export_paths(calibration, players.people, players.boxes, paths, inputs)
    for style, path in videos.items():
        with progress_bar(f"Writing {path.name}") as progress:
            export_video(video, calibration, template, path, style, progress, inputs)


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


def _stored(clicks: list[Click], video: Path, project: Path | None) -> list[Click]:
    if project is None:
        raise MotrellisError("Give --clicks with a CSV file, or --project with a project that has clicks.")
    if not clicks:
        raise FileError(project, f"it has no clicks on {video.name}; click the court there, or give --clicks")
    return clicks


def _check_outputs(output: Path | None, paths: Path | None, videos: list[Path], inputs: list[Path]) -> None:
    """Before minutes of work, not after."""
    wanted = [(output, CALIBRATION_FORMATS, "a calibration"), (paths, (".csv",), "paths")]
    taken = {path.resolve() for path in inputs}
    for path, suffixes, what in wanted + [(each, OUTPUT_SUFFIXES, "a video") for each in videos]:
        if path is None:
            continue
        check_suffix(path, suffixes, what)
        if not path.parent.is_dir():
            raise FileError(path, f"there is no folder {path.parent}; create it or choose another")
        if path.resolve() in taken:
            raise FileError(path, "this is also an input or another output; choose another name")
        taken.add(path.resolve())


def _players(video: Path, tracks: Path | None, boxes: list[Box]) -> Tracks:
    if tracks is not None:
        return load_tracks(tracks)
    from ...core.people.tracking import track_video  # The pose model's runtime is slow to import.

    with progress_bar("Tracking") as progress:
        return track_video(video, boxes, progress=progress)


def _summarise(calibration: Calibration) -> None:
    for warning in calibration.warnings:
        warn(warning)
    if len(calibration.frames) > 1:
        warn(
            f"Calibrated {calibration.known_count} of {len(calibration.frames)} frames. The worst is frame "
            f"{calibration.worst_frame()}, an estimated {np.nanmax(calibration.quality):.1f} px off."
        )
    if any(frame is not None and frame.camera is None for frame in calibration.frames):
        warn("Where K, R and t are null beside a homography, the view does not reveal the focal length.")
