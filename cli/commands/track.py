from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...core.batch.collection import Work
from ...core.batch.companions import BOX_ENDINGS, CAMERA_ENDINGS
from ...core.batch.inputs import VIDEOS
from ...core.court.calibration_file import read_calibration
from ...core.court.template import COURT_NAMES, Court, load_court
from ...core.errors import FileError, MotrellisError
from ...core.files import check_output, check_suffix, refuse_input
from ...core.labels.intervals import from_mask
from ...core.people.boxes import boxes_in, read_boxes
from ...core.people.checklist import checklist
from ...core.people.detection import DEFAULT_DETECTOR, find_people
from ...core.people.doubts import Doubt
from ...core.people.files import WRITTEN_TRACK_SUFFIXES, write_tracks
from ...core.people.tracks import Tracks
from ...core.progress import Progress, part_of
from ...core.project.project import reading_project
from ...core.project.scene_inputs import SceneInputs
from ...core.project.scene_store import unpack_tracks
from ...core.video.reader import open_video
from ..batch import AgainOption, Batch, ClusterOption, ToOption, WorkersOption
from ..ranges import FramesOption, parse_range

_LISTED_STRETCHES, _LISTED_DOUBTS = 6, 10
_WORTH_LISTING = 0.5
_EACH = "Or a folder with one for each video."


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", help=".npz, .json (COCO) or .txt (MOT), or a folder.")
    ],
    videos: Annotated[
        list[Path] | None,
        typer.Argument(metavar="VIDEO...", help="Videos, stills, folders of frames, or folders of videos."),
    ] = None,
    boxes: Annotated[
        Path | None, typer.Option(help=f"Who to follow: a CSV of frame,person,x,y,width,height. {_EACH}")
    ] = None,
    detect: Annotated[
        int | None,
        typer.Option(metavar="FRAME", min=0, help="Also follow whoever the detector finds on this frame."),
    ] = None,
    detector: Annotated[
        str | None,
        typer.Option(help=f"A model's name on the hub, or its folder; by default {DEFAULT_DETECTOR}."),
    ] = None,
    cameras: Annotated[
        Path | None, typer.Option(help=f"What calibrate wrote, which gives positions on the ground. {_EACH}")
    ] = None,
    court: Annotated[
        str | None,
        typer.Option(help=f"Detect only those who stand on this court: {', '.join(COURT_NAMES)}, or a file."),
    ] = None,
    frames: FramesOption = None,
    project: Annotated[
        Path | None,
        typer.Option(help="Use this project's video, boxes, corrections and court, unless given."),
    ] = None,
    to: ToOption = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    again: AgainOption = False,
) -> None:
    """Find the 2D pose of the most prominent person, or of everybody who has a box, on every frame."""
    if detect is None and (detector or court):
        raise MotrellisError("--detector and --court are for finding people; add --detect FRAME")
    frame_range, template = parse_range(frames), load_court(court) if court else None
    with reading_project(project) as opened:
        if not videos and opened and (own := opened.video_of("Scene")):
            videos = [own]
        if not videos:
            raise MotrellisError("no video was given; name a video or a folder of images")
        batch = Batch(videos, VIDEOS, output, WRITTEN_TRACK_SUFFIXES, to)
        if not batch.many:
            check_suffix(output, WRITTEN_TRACK_SUFFIXES, "tracks")
            check_output(output)

        def plan(source: Path) -> Work:
            inputs = SceneInputs.of(opened, source)
            return partial(
                _track,
                inputs=replace(inputs, frames=frame_range or inputs.frames),
                boxes=batch.companion(source, boxes, BOX_ENDINGS, shared=True),
                cameras=batch.companion(source, cameras, CAMERA_ENDINGS),
                detect=detect,
                detector=detector,
                court=template,
            )

        batch.run("Tracking", plan, workers, cluster, again, read=[project] if project else [])


def _track(
    source: Path,
    output: Path,
    progress: Progress,
    *,
    inputs: SceneInputs,
    boxes: Path | None,
    cameras: Path | None,
    detect: int | None,
    detector: str | None,
    court: Court | None,
) -> Sequence[str]:
    from ...core.people.tracking import tracks_beside  # The pose model's runtime is slow to import.

    read = [path for path in (source, boxes, cameras) if path]
    with open_video(source) as video:
        inputs = inputs.with_boxes(read_boxes(boxes, video)) if boxes else inputs
        marked = inputs.boxes
        # Written back cut or corrected, the file beside the video would lose frames or be corrected twice.
        unmarked = not (marked or inputs.packed_tracks or detect is not None)
        if unmarked and (inputs.frames or inputs.corrections.steps) and tracks_beside(video):
            read.append(source.with_suffix(".npz"))
        refuse_input(output, read)
        calibration = read_calibration(cameras, video.times, video.size) if cameras else None
    calibration = calibration or inputs.calibrate(part_of(progress, 0, 20))
    if detect is not None:
        court = court or inputs.court
        if (court is None) != (calibration is None):
            raise MotrellisError("to keep only those on the court, give both --court and --cameras")
        imported = unpack_tracks(inputs.packed_tracks) if inputs.packed_tracks else None
        marked = marked + find_people(
            source,
            detect,
            marked + (boxes_in(imported.within((detect, detect + 1))) if imported else []),
            calibration=calibration,
            court=court,
            detector=detector,
            first_person=inputs.corrections.unused_person(marked, imported.people if imported else ()),
            progress=part_of(progress, 20, 35),
        )
        if not (marked or imported):
            raise FileError(
                source, f"the detector found nobody on frame {detect}; try another, or use --boxes"
            )
    start = 35 if detect is not None else 20 if inputs.court and not cameras else 0
    tracks = replace(inputs, video=source, boxes=marked).track(calibration, part_of(progress, start, 100))
    if not any(tracks.present(person).any() for person in tracks.people):
        remedy = "draw the boxes round whole people" if marked else "mark the person with --boxes"
        raise FileError(source, f"nobody was found; {remedy}")
    write_tracks(tracks, output, read, video.size)
    found = checklist(tracks, video.size, marked, calibration, court or inputs.court)
    return [_summary(tracks, person) for person in tracks.people] + _worst_doubts(found)


def _summary(tracks: Tracks, person: int) -> str:
    name, present = tracks.label(person), tracks.present(person)
    if not present.any():
        return f"{name}: not found in their box; draw it on a frame where they are in plain view"
    stretches = from_mask(present)
    listed = ", ".join(f"{start}:{stop}" for start, stop in stretches[:_LISTED_STRETCHES])
    more = ", …" if len(stretches) > _LISTED_STRETCHES else ""
    return f"{name}: {present.sum()} of {tracks.frame_count} frames ({listed}{more})"


def _worst_doubts(doubts: list[Doubt]) -> list[str]:
    """Losses are left out, since each person's line shows them."""
    found = [doubt for doubt in doubts if doubt.kind != "lost" and doubt.severity >= _WORTH_LISTING]
    worst = found[:_LISTED_DOUBTS]
    lines = [f"Frames {doubt.start}:{doubt.stop}: {doubt.reason}" for doubt in worst]
    return lines + [f"The window lists {len(found) - len(worst)} more doubts"] * (len(found) > len(worst))
