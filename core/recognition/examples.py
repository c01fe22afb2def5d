"""What to learn from and what to recognise, named but not yet read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch.inputs import VIDEOS, Kind, walk
from ..errors import FileError
from ..labels.actions import folded_name
from ..labels.intervals import Span
from ..motion.loading import AUTOMATIC, is_take
from ..motion.take import Overrides
from ..people.files import is_track_file, video_beside
from ..progress import Progress

if TYPE_CHECKING:
    from ..people.tracks import Tracks

NO_ACTION = ""
"""The action of an example that shows none of the others."""
NO_ACTION_FOLDERS = ("none", "background")


@dataclass(frozen=True)
class Source:
    """One person in a video, a folder of frames, a keypoint file or a take."""

    path: Path
    frames: Span | None = None
    person: int | None = None
    overrides: Overrides = AUTOMATIC
    """For a take."""
    fps: float | None = None
    """For a folder of frames or a keypoint file, which may hold no times."""
    track: Callable[[Span | None, Progress], "Tracks"] | None = field(default=None, compare=False)
    """Follows the people of a video as a project has them marked and corrected."""

    @property
    def title(self) -> str:
        return self.path.name + (" {}:{}".format(*self.frames) if self.frames else "")


@dataclass(frozen=True)
class Example:
    source: Source
    action: str


def examples_in(folder: Path) -> list[Example]:
    """Each folder in `folder` is named after the action that its clips show."""
    if not folder.is_dir():
        raise FileError(folder, "this is not a folder; give the one that holds a folder for each action")
    examples, spellings = [], dict.fromkeys(NO_ACTION_FOLDERS, NO_ACTION)
    for child in sorted(folder.iterdir()):
        if child.is_dir() and not child.name.startswith((".", "__MACOSX")):
            action = spellings.setdefault(folded_name(child.name), " ".join(child.name.split()))
            examples += [Example(Source(path), action) for path in _clips_in(child)]
    if not examples:
        raise FileError(
            folder, "no folder in it holds a video, keypoint file or take; make one for each action"
        )
    return examples


def _clips_in(folder: Path) -> list[Path]:
    return [each for inner, names in walk(folder) for each in _clips(inner, [inner / name for name in names])]


def _clips(folder: Path, files: list[Path]) -> list[Path]:
    """Keypoints that belong to a video beside them are not a second clip."""
    videos = VIDEOS.pick(folder, files)
    if videos == [folder]:
        return videos
    if not videos and is_track_file(folder):
        return [] if video_beside(folder) else [folder]
    tracks = [each for each in files if is_track_file(each) and not (videos and video_beside(each))]
    return sorted([*videos, *tracks, *filter(is_take, files)])


CLIPS = Kind("clips", _clips)
