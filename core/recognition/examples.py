"""What to learn from and what to recognise, named but not yet read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch.inputs import VIDEOS, Kind, with_suffix
from ..errors import FileError
from ..files import walk
from ..labels.actions import folded_name
from ..labels.intervals import Span
from ..motion.loading import AUTOMATIC, takes_among
from ..motion.take import Overrides
from ..people.files import is_track_file, video_beside
from ..progress import Progress

if TYPE_CHECKING:
    from ..people.tracks import Tracks

NO_ACTION = ""
"""The action of an example that shows none of the others."""
NO_ACTION_FOLDERS = ("none", "background")

_KEYPOINT_SUFFIXES = (".npz", ".json", ".csv", ".h5")
# As OpenPose and YOLO name a frame's file. Other files of keypoints hold a whole clip each.
_FRAME_FILE = re.compile(r"(\d{6}_keypoints\.json|\d\.txt)$", re.IGNORECASE)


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
    videos, takes = VIDEOS.pick(folder, files), takes_among(files)
    by_frame = [file for file in files if _FRAME_FILE.search(file.name)]
    if not videos and not takes and 2 * len(by_frame) > max(len(files), 2):
        return [] if video_beside(folder) else [folder]
    keypoints = [file for file in with_suffix(files, _KEYPOINT_SUFFIXES) if is_track_file(file)]
    if videos == [folder]:
        return takes or videos
    others = set(keypoints) - set(by_frame)
    return sorted([*videos, *takes, *(file for file in others if not (videos and video_beside(file)))])


CLIPS = Kind("clips", _clips)
