"""Finds the inputs among files and folders, and gives each a name of its own."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..motion.loading import TAKE_SUFFIXES
from ..video.reader import IMAGE_SUFFIXES, VIDEO_SUFFIXES


@dataclass(frozen=True)
class Kind:
    """What a command looks for in a folder."""

    plural: str
    suffixes: Collection[str]
    frames: bool = False
    """Whether a folder of images is one input."""


VIDEOS = Kind("videos", VIDEO_SUFFIXES, frames=True)
TAKES = Kind("takes", TAKE_SUFFIXES)
QUERIES = Kind("videos, track files or takes", {*VIDEO_SUFFIXES, *TAKE_SUFFIXES, ".npz"}, frames=True)


def walk(folder: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder once, with its files' names, in order. Hidden ones are passed over."""
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield Path(parent), sorted(name for name in files if not name.startswith("."))


def inputs_in(path: Path, kind: Kind) -> list[Path]:
    """`[path]` for a file or a folder of frames, and for a path that has nothing, which then fails."""
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for folder, names in walk(path):
        wanted = [folder / name for name in names if Path(name).suffix.lower() in kind.suffixes]
        images = sum(Path(name).suffix.lower() in IMAGE_SUFFIXES for name in names)
        has_video = any(file.suffix.lower() in VIDEO_SUFFIXES for file in wanted)
        # One picture among other files is a cover or a logo.
        is_frames = kind.frames and not has_video and images > max(len(wanted), 1)
        found += [folder] if is_frames else wanted
    return found or [path]


def find_inputs(paths: Iterable[Path], kind: Kind) -> list[Path]:
    """In the order given, each once."""
    found: dict[str, Path] = {}
    for path in paths:
        for each in inputs_in(path, kind):
            found.setdefault(os.path.abspath(each), each)  # noqa: PTH100
    return list(found.values())


def names_of(sources: Sequence[Path], given: Sequence[Path]) -> list[Path]:
    """Each source's path below the folder that all those `given` share, without its suffix.

    The suffix stays where only it tells two sources apart.
    """
    inputs = set(sources)
    tops = [whole(path).parent if path in inputs or not path.is_dir() else whole(path) for path in given]
    # Paths on different Windows drives share no folder.
    shared = Path(os.path.commonpath(tops)) if len({top.anchor for top in tops}) == 1 else None
    full = [whole(path).relative_to(shared or whole(path).anchor) for path in sources]
    bare = [name if path.is_dir() else name.with_suffix("") for path, name in zip(sources, full, strict=True)]
    counts = Counter(map(spelling, bare))
    return [short if counts[spelling(short)] == 1 else name for short, name in zip(bare, full, strict=True)]


def whole(path: Path) -> Path:
    """Absolute and without '..', but with links left as the user named them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def spelling(name: Path | str) -> str:
    """Equal for names that some file system takes for the same."""
    return unicodedata.normalize("NFC", Path(name).as_posix()).casefold()
