"""The one way to add boxes to a project, so that every workspace keeps the people that there were."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..people.tracks import Box
from .scene_store import packed_file

if TYPE_CHECKING:
    from ..video.reader import Video
    from .project import Project


def add_boxes(project: "Project", video: "Video", boxes: Sequence[Box]) -> None:
    """Call it within an edit. A box takes back the deletions that would hide its person."""
    path, scene, beside = video.path, project.scene, video.path.with_suffix(".npz")
    # Boxes put the track file beside the video out of use, so the first takes it into the project.
    if boxes and beside.exists() and not project.search.boxes(path) and scene.packed_tracks(path) is None:
        from ..people.tracking import tracks_beside

        if tracks_beside(video):
            scene.set_packed_tracks(path, packed_file(beside))
    corrections = scene.corrections(path)
    for box in boxes if corrections.steps else ():
        corrections = corrections.after_box(box)
    project.search.set_boxes(path, boxes)
    scene.set_corrections(path, corrections)
