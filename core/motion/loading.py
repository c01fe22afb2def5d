"""Finding, loading and saving takes, in any format of the one table here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import FileError, MotrellisError, describe
from ..files import replacing, walk
from .conventions import Recording, interpret
from .formats import gltf, npz
from .formats.amc import read_amc, skeleton_file
from .formats.bvh import read_bvh
from .formats.bvh_writing import write_bvh
from .formats.c3d import read_c3d
from .formats.c3d_writing import write_c3d
from .formats.csv_writing import write_csv
from .formats.gltf_writing import write_glb
from .formats.signatures import FBX_ADVICE, check_signature
from .formats.trc import read_trc
from .formats.trc_writing import write_trc
from .identifying import skeleton_question
from .mappings import Question
from .performers import Performer
from .point_conventions import interpret_points
from .points import Points, points_question
from .take import Overrides, Take

Writer = Callable[[Sequence[Performer], Path], None]


@dataclass(frozen=True)
class Format:
    read: Callable[[Path, str], Recording | Points] | None = None
    write: Writer | None = None
    holds_many: bool = False
    """Whether `write` puts several people in one file."""
    companions: Callable[[Path], list[Path]] = lambda path: []
    """Finds the other files that reading needs."""
    holds_motion: Callable[[Path], bool] = lambda path: True
    """For a format that has other uses too."""
    advice: str = ""
    """What to do instead of reading it."""


def _of_one(read: Callable[[Path], Recording]) -> Callable[[Path, str], Recording]:
    def read_whole(path: Path, part: str) -> Recording:
        if part:
            raise FileError(path, f"it holds one motion, and no part called {part}; leave the name out")
        return read(path)

    return read_whole


FORMATS = {
    ".bvh": Format(_of_one(read_bvh), write_bvh),
    ".amc": Format(_of_one(read_amc), companions=lambda path: [skeleton_file(path)]),
    ".glb": Format(gltf.read_gltf, write_glb, holds_many=True, holds_motion=gltf.holds_motion),
    ".gltf": Format(gltf.read_gltf, companions=gltf.buffer_files, holds_motion=gltf.holds_motion),
    ".trc": Format(read_trc, write_trc),
    ".c3d": Format(read_c3d, write_c3d, holds_many=True),
    ".npz": Format(npz.read_arrays, npz.write_npz, holds_motion=npz.holds_motion),
    ".npy": Format(npz.read_arrays, holds_motion=npz.holds_motion),
    ".csv": Format(write=write_csv, holds_many=True),
    ".asf": Format(advice="this is a skeleton, not a take; open one of the .amc files that go with it"),
    ".fbx": Format(advice=FBX_ADVICE),
}
TAKE_SUFFIXES = tuple(suffix for suffix, entry in FORMATS.items() if entry.read)
WRITABLE_SUFFIXES = tuple(suffix for suffix, entry in FORMATS.items() if entry.write)
AUTOMATIC = Overrides()


def load_take(path: Path, overrides: Overrides = AUTOMATIC, part: str = "") -> Take:
    """Read a take into metres, Z up. Every failure is a `FileError` about `path`.

    `part` names one of the people or animations in a file that has several.
    """
    with _reading(path, part) as content:
        if isinstance(content, Points):
            return interpret_points(content, overrides, path)
        return interpret(content, overrides, path)


def load_person(path: Path, person: int | None, overrides: Overrides = AUTOMATIC) -> Take:
    """The person with this number in a scene's .npz. Other takes do not number their people."""
    if person not in (None, 1) and _format(path).holds_many:
        raise FileError(
            path, "its people go by name, not number; take one out with: motrellis convert --part"
        )
    numbered = person is not None and path.suffix.lower() == ".npz" and npz.numbers_people(path)
    return load_take(path, overrides, str(person) if numbered else "")


def joint_question(path: Path, part: str = "") -> Question:
    """For choosing the body's joints in this file and all like it. `mappings.remember` takes the answer."""
    with _reading(path, part) as content:
        return points_question(content) if isinstance(content, Points) else skeleton_question(content.take)


def save_take(take: Take, path: Path, inputs: Iterable[Path] = ()) -> None:
    """Write a take in the format that the suffix names, unless that would replace one of `inputs`."""
    write = writer_for(path)
    with replacing(path, inputs) as partial:
        write([Performer(take)], partial)


def writer_for(path: Path) -> Writer:
    if write := _format(path).write:
        return write
    raise FileError(path, f"motion is written as {_listed(WRITABLE_SUFFIXES)}; change the suffix")


def take_files(path: Path) -> list[Path]:
    """The files whose content decides what `load_take(path)` gives: an AMC's includes its ASF."""
    return [path, *_format(path).companions(path)]


def is_take(path: Path) -> bool:
    """Whether `load_take` is the way to open it, if only to say what is wrong or how to convert it.

    An .npz of 2D tracks is not a take, nor is a glTF model of a chair.
    """
    entry = _format(path)
    return entry.advice == FBX_ADVICE or (entry.read is not None and entry.holds_motion(path))


@contextmanager
def _reading(path: Path, part: str) -> Iterator[Recording | Points]:
    entry = _format(path)
    if entry.read is None:
        raise FileError(path, entry.advice or f"this is not a take; choose a {_listed(TAKE_SUFFIXES)} file")
    try:
        check_signature(path)
        # Damaged numbers overflow on their way to being refused, or taken for gaps.
        with np.errstate(all="ignore"):
            yield entry.read(path, part)
    except FileError:
        raise
    except OSError as error:
        own = error.filename is None or Path(error.filename) == path
        raise FileError(path, f"cannot be read ({error.strerror if own else describe(error)})") from error
    except MotrellisError as error:
        raise FileError(path, str(error)) from error


def _listed(suffixes: Sequence[str]) -> str:
    return f"{', '.join(suffixes[:-1])} or {suffixes[-1]}"


def find_takes(folder: Path) -> list[Path]:
    """Every take in and below a folder, sorted. Hidden files and folders are passed over."""
    if not folder.is_dir():
        raise FileError(folder, "this is not a folder; choose the folder that holds the takes")
    return sorted(
        take for parent, names in walk(folder) for take in takes_among([parent / name for name in names])
    )


def takes_among(files: Sequence[Path]) -> list[Path]:
    """An FBX file counts, so that it is reported, until a conversion of it lies beside it."""
    takes = [file for file in files if _format(file).read and is_take(file)]
    unread = [file for file in files if file.suffix.lower() == ".fbx"]
    converted = {file.stem for file in takes} if unread else set()
    return takes + [file for file in unread if file.stem not in converted]


def _format(path: Path) -> Format:
    return FORMATS.get(path.suffix.lower(), Format())
