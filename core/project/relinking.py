"""Finding moved media under a folder. This touches no project, so it can run off the window's thread."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..files import walk
from ..progress import Progress, no_progress
from .signatures import Signature, likeness

Kind = Literal["video", "take", "library"]

SAME_FOLDER = 0.5
"""A folder is known again by more than this share of its sampled files, since takes come and go."""


@dataclass(frozen=True)
class MediaItem:
    id: int
    kind: Kind
    path: Path
    signature: Signature

    def is_at(self, path: Path) -> bool:
        return likeness(path, self.signature) > SAME_FOLDER


def find_moved(items: list[MediaItem], folder: Path, progress: Progress = no_progress) -> dict[int, Path]:
    """The new path of each item that is under `folder`, by id, whatever it is called now."""
    folders, files_by_size = [], defaultdict(list)
    for parent, names in walk(folder, follow_links=False):
        progress(0, 0)
        folders.append(parent)
        for name in names:
            with suppress(OSError):
                files_by_size[(parent / name).stat().st_size].append(parent / name)
    found: dict[int, Path] = {}
    for done, item in enumerate(items):
        progress(done, len(items))
        candidates = files_by_size[item.signature["."][0]] if "." in item.signature else folders
        # Of identical copies, the one whose path ends most like the old one is meant.
        if same := [path for path in candidates if item.is_at(path)]:
            found[item.id] = max(
                same, key=lambda path: (likeness(path, item.signature), _shared_ending(path, item.path))
            )
    return found


def _shared_ending(first: Path, second: Path) -> list[bool]:
    return [one == other for one, other in zip(first.parts[::-1], second.parts[::-1], strict=False)]
