from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import FileError, MotrellisError
from ...core.labels.intervals import from_mask
from ...core.people.boxes import read_boxes
from ...core.people.tracking import track_video
from ...core.people.tracks import Tracks, save_tracks
from ...core.project.project import Project
from ..console import progress_bar, warn
from ..ranges import FramesOption, parse_range

_LISTED_STRETCHES = 6


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The track file to write, such as tracks.npz.")
    ],
    video: Annotated[Path | None, typer.Argument(help="A video, a folder of images, or one image.")] = None,
    boxes: Annotated[
        Path | None, typer.Option(help="A CSV of frame,person,x,y,width,height: who to follow.")
    ] = None,
    frames: FramesOption = None,
    project: Annotated[
        Path | None, typer.Option(help="Use this project's video and boxes, unless given.")
    ] = None,
) -> None:
    """Find the 2D pose of the most prominent person, or of each person who has a box, on every frame."""
    if output.suffix.lower() != ".npz" or not output.parent.is_dir():
        raise FileError(output, "give a name that ends in .npz, in a folder that exists")
    frame_range = parse_range(frames)
    marked = read_boxes(boxes) if boxes else []
    if project:
        with Project.open(project, read_only=True) as opened:
            video = video or opened.video_of("Search")
            marked = marked or (opened.search.boxes(video) if video else [])
    if video is None:
        raise MotrellisError("no video was given; name a video or a folder of images")

    with progress_bar(f"Tracking {video.name}") as progress:
        tracks = track_video(video, marked, frame_range, progress)
    if not any(tracks.present(person).any() for person in tracks.people):
        remedy = "draw the boxes round whole people" if marked else "mark the person with --boxes"
        raise FileError(video, f"nobody was found; {remedy}")
    save_tracks(tracks, output)
    for person in tracks.people:
        warn(_summary(tracks, person))


def _summary(tracks: Tracks, person: int) -> str:
    present = tracks.present(person)
    if not present.any():
        return f"Person {person}: not found in their box; draw it on a frame where they are in plain view"
    stretches = from_mask(present)
    listed = ", ".join(f"{start}:{stop}" for start, stop in stretches[:_LISTED_STRETCHES])
    more = ", …" if len(stretches) > _LISTED_STRETCHES else ""
    return f"Person {person}: {present.sum()} of {tracks.frame_count} frames ({listed}{more})"
