"""Finds the inputs among files and folders, and gives each a name of its own."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..files import walk
from ..motion.loading import takes_among
from ..video.reader import IMAGE_SUFFIXES, VIDEO_SUFFIXES


@dataclass(frozen=True)
class Kind:
    """What a command looks for in a folder."""

    plural: str
    pick: Callable[[Path, list[Path]], list[Path]]
    """The inputs among the files directly in a folder; or the folder itself, if it is one input."""


def with_suffix(files: Iterable[Path], suffixes: Collection[str]) -> list[Path]:
    return [file for file in files if file.suffix.lower() in suffixes]


def _videos(folder: Path, files: list[Path]) -> list[Path]:
    # One picture among other files is a cover or a logo.
    is_frames = len(with_suffix(files, IMAGE_SUFFIXES)) > 1
    return with_suffix(files, VIDEO_SUFFIXES) or [folder] * is_frames


def _takes(folder: Path, files: list[Path]) -> list[Path]:
    return takes_among(files)


VIDEOS = Kind("videos", _videos)
TAKES = Kind("takes", _takes)


def inputs_in(path: Path, kind: Kind) -> list[Path]:
    """`[path]` for a file or a folder of frames, and for a path that has nothing, which then fails."""
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    # A folder that cannot be read is an input too, so that it is reported.
    for folder, names in walk(path, lambda error: found.append(Path(error.filename))):
        found.extend(kind.pick(folder, [folder / name for name in names]))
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
