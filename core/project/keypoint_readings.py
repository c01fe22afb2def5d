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
        video, fps = project.state.get(state_key(path)) or (None, None)
        return cls(Path(video) if video and Path(video).exists() else None, fps)

    def stored(self) -> list[object]:
        return [self.video and str(self.video), self.fps]


def state_key(path: Path) -> str:
    return f"reading of {path.resolve()}"
