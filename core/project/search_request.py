"""One search from a file, with what a project adds to it. The command line and the API share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..alignment.methods import DEFAULT_METHOD
from ..batch.inputs import TAKES, VIDEOS, Kind
from ..errors import MotrellisError
from ..motion.loading import AUTOMATIC
from ..people.corrections import NO_CORRECTIONS
from ..people.files import is_track_file
from ..people.tracks import Box
from ..progress import Progress, no_progress
from ..retrieval.guidance import Guidance
from ..retrieval.index import Index
from ..retrieval.query import FrameRange, Query
from ..retrieval.results import Results
from ..retrieval.search import search
from ..retrieval.sources import open_query
from ..video.reader import Size
from .judgement_store import Asked
from .keypoint_readings import KeypointReading
from .project import Project
from .search_options import SearchOptions
from .search_store import source_kind


def _queries(folder: Path, files: list[Path]) -> list[Path]:
    """Beside videos or takes, other files are their boxes, tracks and descriptions, and so no queries."""
    takes = TAKES.pick(folder, files)
    videos = [video for video in VIDEOS.pick(folder, files) if video != folder or not takes]
    if videos or takes:
        return sorted(videos + takes)
    keypoints = list(filter(is_track_file, files))
    return [folder] if keypoints and _is_one_frame(keypoints[0]) and is_track_file(folder) else keypoints


def _is_one_frame(file: Path) -> bool:
    """YOLO and OpenPose write a file for each frame, and other detectors one for each video."""
    if file.suffix.lower() != ".json" or not file.is_file():
        return file.suffix.lower() == ".txt"
    with file.open("rb") as opened:
        return b'"people"' in opened.read(200)


QUERIES = Kind("videos, keypoint files or takes", _queries)


@dataclass(frozen=True)
class SearchRequest:
    frames: FrameRange | None = None
    person: int | None = None
    boxes: Sequence[Box] = ()
    method: str = DEFAULT_METHOD
    top: int = 20
    mirror: bool = True
    words: str = ""
    use_labels: bool = False
    perceptual: bool | None = None
    """By default as in the window."""
    fps: float | None = None
    """Of a keypoint file, as is `size`."""
    size: Size | None = None

    def open(
        self,
        source: Path,
        project: Project | None,
        video: Path | None = None,
        progress: Progress = no_progress,
    ) -> Query:
        """`video` is the one that a keypoint file was made from."""
        frames, person, boxes, overrides = self.frames, self.person, self.boxes, AUTOMATIC
        corrections, given, fps = NO_CORRECTIONS, None, self.fps
        if project:
            frames = frames or project.search.range(source)
            shown = project.video_of("Search")
            if person is None and shown and shown.resolve() == source.resolve():
                person = project.state.get("person")
            if is_track_file(source):
                if not (video or fps):
                    video, fps = KeypointReading.of(project, source)
            elif source_kind(source) == "video" and not boxes:
                boxes, corrections = project.search.boxes(source), project.scene.corrections(source)
                given = project.scene.given_tracks(source)
            overrides = project.overrides.all(source.parent).get(source.name, AUTOMATIC)
        return open_query(
            source,
            frames,
            person,
            boxes,
            overrides,
            progress,
            video=video,
            fps=fps,
            size=self.size,
            corrections=corrections,
            given=given,
            whole_clip=True,
        )

    def search(
        self, index: Index, query: Query, project: Project | None, progress: Progress = no_progress
    ) -> Results:
        # Pins, marks and labels name takes by their place in the project's own library.
        own = project if project and project.library == index.library.folder else None
        perceptual = self.perceptual
        if perceptual is None:
            perceptual = own is None or SearchOptions.of(own.state).perceptual
        intervals = own.labels.label_set().intervals if own else []
        pins = own.search.all_pins(query.source) if own else {}
        marks, earlier = own.judgements.about(Asked.of(query)) if own else ([], [])
        guidance = Guidance(marks, earlier, intervals, self.words, perceptual, self.use_labels)
        results = search(index, query, self.method, self.top, self.mirror, progress, pins, guidance)
        if not results.matches:
            raise MotrellisError(f"no take has all of the words {self.words!r}; give fewer")
        return results
