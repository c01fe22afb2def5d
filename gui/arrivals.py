"""Works out what some opened or dropped paths are. It runs off the window's thread."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import EXPECTED_FAILURES, FileError
from ..core.labels.files import FORMATS, recognise
from ..core.motion.loading import find_takes, is_take, load_take
from ..core.people.files import is_track_file, read_tracks
from ..core.project.project import SUFFIX, Project
from ..core.tables import read_numbers, table_text, top_titles
from ..core.video.reader import IMAGE_SUFFIXES, VIDEO_SUFFIXES, Video, open_video


@dataclass
class Arrival:
    project: Path | None = None
    video: Video | None = None
    other_videos: list[Path] = field(default_factory=list)
    library: Path | None = None
    take: Path | None = None
    keypoints: Path | None = None
    labels: Path | None = None

    @property
    def name(self) -> str:
        source = self.video.path if self.video else self.library or self.take or self.keypoints or self.labels
        return source.stem if source else "Untitled"


def sort_paths(paths: Sequence[Path]) -> Arrival:
    """Reads a take and the first video, so that a bad one is refused before a project is made for it."""
    arrival = Arrival()
    videos = []
    for path in paths:
        if not path.exists():
            raise FileError(path, "there is no such file or folder")
        inside = list(path.glob(f"*{SUFFIX}")) if path.is_dir() else []
        if path.suffix.lower() == SUFFIX and path.is_file():
            arrival.project = path
        elif len(inside) == 1:
            arrival.project = inside[0]
        elif path.is_dir() and find_takes(path):
            arrival.library = path
        elif is_take(path):
            load_take(path)
            arrival.take = path
        elif _holds_people(path):
            read_tracks(path)
            arrival.keypoints = path
        elif any(path.suffix.lower() in each.suffixes for each in FORMATS.values()):
            recognise(path)
            arrival.labels = path
        else:
            videos.append(path)
    # A selection of files often brings along others, such as the .asf of an .amc.
    likely = [
        path for path in videos if path.is_dir() or path.suffix.lower() in VIDEO_SUFFIXES | IMAGE_SUFFIXES
    ]
    if videos := likely if likely or len(videos) < len(paths) else videos[:1]:
        arrival.video, arrival.other_videos = open_video(videos[0]), videos[1:]
    return arrival


def _holds_people(path: Path) -> bool:
    """Keypoint files and label files share some suffixes."""
    suffix = path.suffix.lower()
    if not is_track_file(path):
        return False
    if path.is_dir() or not any(suffix in each.suffixes for each in FORMATS.values()):
        return True
    if suffix == ".json":
        return bool(re.search('"(image_id|people)"', table_text(path)))
    titles = top_titles(path)
    return "bodyparts" in titles or (
        "frame" not in titles and suffix == ".txt" and len(read_numbers(path, 5)) > 0
    )


def project_holding(arrival: Arrival, projects: Sequence[Path]) -> Path | None:
    """The first of `projects` that already has this video or, failing a video, this library."""
    folder = arrival.library or (arrival.take.parent if arrival.take else None)
    for path in projects:
        try:
            with Project.open(path, read_only=True) as project:
                if arrival.video:
                    if project.media.find(arrival.video.path, "video") is not None:
                        return path
                elif folder and project.media.find(folder, "library") is not None:
                    return path
        except EXPECTED_FAILURES:
            continue
    return None
