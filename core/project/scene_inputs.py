"""All that a project holds about the people in a video, read at once so that any thread can work on it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..court.clicks import Click, by_frame
from ..court.propagation.calibration import Calibration
from ..court.template import Court
from ..errors import FileError
from ..people.corrections import Corrections, Deletion, Merge
from ..people.tracks import Box, Tracks
from ..progress import Progress, no_progress
from .scene_store import pack_tracks, unpack_tracks

if TYPE_CHECKING:
    from ..video.reader import Video
    from .project import Project

USES_PAINT = "court uses paint"


def can_follow(clicks: list[Click]) -> bool:
    """Whether some frame has enough clicks to calibrate from."""
    return any(len(own) >= 4 for own in by_frame(clicks).values())


def read_people(path: Path, video: "Video") -> bytes | list[Box]:
    """Any detector's file, ready to store: packed tracks if it has keypoints, and otherwise its boxes."""
    from ..people.boxes import check_boxes, read_boxes
    from ..people.files import read_tracks

    tracks = read_tracks(path, video)
    if tracks.video_fingerprint not in ("", video.fingerprint):
        raise FileError(path, f"these tracks are not of {video.path.name}; open their own video")
    if tracks.names:
        return pack_tracks(tracks)
    check_boxes(boxes := read_boxes(path, video), video)
    return boxes


@dataclass(frozen=True)
class SceneInputs:
    video: Path
    boxes: list[Box]
    corrections: Corrections
    packed_tracks: bytes | None = field(repr=False)
    frames: tuple[int, int] | None
    court: Court | None
    """None until it has been clicked."""
    clicks: list[Click]
    use_paint: bool

    @classmethod
    def of(cls, project: "Project | None", video: Path) -> Self:
        if project is None:
            return cls(video, [], Corrections(), None, None, None, [], use_paint=True)
        clicks = project.court.clicks(video)
        return cls(
            video,
            project.search.boxes(video),
            project.scene.corrections(video),
            project.scene.packed_tracks(video),
            project.scene.range(video),
            project.court.template(video) if can_follow(clicks) else None,
            clicks,
            bool(project.state.get(USES_PAINT, True)),
        )

    @classmethod
    def of_every_video(cls, project: "Project") -> list[Self]:
        return [cls.of(project, video) for video in project.media.videos()]

    def with_boxes(self, boxes: list[Box]) -> Self:
        """These people in place of the stored ones, whose corrections would fall on the wrong bodies."""
        return replace(self, boxes=boxes, corrections=Corrections(), packed_tracks=None)

    @property
    def given(self) -> Tracks | None:
        """The tracks that were imported."""
        return None if self.packed_tracks is None else unpack_tracks(self.packed_tracks)

    @property
    def gone(self) -> set[int]:
        """The people who were deleted, or merged into another. Their boxes stay, and are not shown."""
        steps = self.corrections.steps
        merged = {step.other for step in steps if isinstance(step, Merge)}
        return merged | {step.person for step in steps if step == Deletion(step.person)}

    def calibrate(self, progress: Progress = no_progress) -> Calibration | None:
        from ..court.propagation.remembered import remembered_calibration

        if self.court is None:
            return None
        return remembered_calibration(self.video, self.court, self.clicks, progress, use_paint=self.use_paint)

    def track(self, calibration: Calibration | None, progress: Progress = no_progress) -> Tracks:
        from ..people.tracking import track_video

        tracks = track_video(
            self.video,
            self.boxes,
            self.frames,
            progress,
            corrections=self.corrections,
            calibration=calibration,
            given=self.given,
        )
        # Tracks from a file come whole.
        return tracks.within(self.frames)
