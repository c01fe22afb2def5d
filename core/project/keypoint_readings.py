"""What the user has said of a keypoint file that the file does not say itself."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from .project import Project


class KeypointReading(NamedTuple):
    video: Path | None = None
    fps: float | None = None

    @classmethod
    def of(cls, project: "Project", path: Path) -> Self:
        media_id, fps = project.state.get(_state_key(project.media.find(path, "take"))) or (None, None)
        video = None if media_id is None else project.media.path(media_id)
        return cls(video if video and video.exists() else None, fps)

    def store(self, project: "Project", path: Path) -> None:
        video = self.video and project.media.register(self.video, "video")
        project.state[_state_key(project.media.register(path, "take"))] = [video, self.fps]


def _state_key(media_id: int | None) -> str:
    return f"reading of {media_id}"
