"""Finding, loading and saving takes, in any format of the one table here."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import FileError, MotrellisError, describe
from ..files import replacing
from .conventions import Recording, interpret
from .formats.amc import read_amc, skeleton_file
from .formats.bvh import read_bvh
from .formats.bvh_writing import write_bvh
from .formats.npz import write_npz
from .take import Overrides, Take


@dataclass(frozen=True)
class Format:
    read: Callable[[Path], Recording] | None = None
    write: Callable[[Take, Path], None] | None = None
    companion: Callable[[Path], Path] | None = None
    """Finds the other file that reading needs."""


FORMATS = {
    ".bvh": Format(read_bvh, write_bvh),
    ".amc": Format(read_amc, companion=skeleton_file),
    ".npz": Format(write=write_npz),
}
TAKE_SUFFIXES = tuple(suffix for suffix, entry in FORMATS.items() if entry.read)
WRITABLE_SUFFIXES = tuple(suffix for suffix, entry in FORMATS.items() if entry.write)
AUTOMATIC = Overrides()


def load_take(path: Path, overrides: Overrides = AUTOMATIC) -> Take:
    """Read a take into metres, Z up. Every failure is a `FileError` about `path`."""
    read = _format(path).read
    if read is None:
        hint = "open one of the .amc files that go with it" if path.suffix.lower() == ".asf" else None
        raise FileError(
            path, f"this is not a take; {hint or 'choose a ' + ' or '.join(TAKE_SUFFIXES) + ' file'}"
        )
    try:
        return interpret(read(path), overrides)
    except FileError:
        raise
    except OSError as error:
        own = error.filename is None or Path(error.filename) == path
        raise FileError(path, f"cannot be read ({error.strerror if own else describe(error)})") from error
    except MotrellisError as error:
        raise FileError(path, str(error)) from error


def save_take(take: Take, path: Path, inputs: Iterable[Path] = ()) -> None:
    """Write a take in the format that the suffix names, unless that would replace one of `inputs`."""
    write = _format(path).write
    if write is None:
        raise FileError(path, f"takes are written as {' or '.join(WRITABLE_SUFFIXES)}; change the suffix")
    with replacing(path, inputs) as partial:
        write(take, partial)


def take_files(path: Path) -> list[Path]:
    """The files whose content decides what `load_take(path)` gives: an AMC's includes its ASF."""
    companion = _format(path).companion
    return [path, companion(path)] if companion else [path]


def find_takes(folder: Path) -> list[Path]:
    """Every take in and below a folder, sorted. Hidden files and folders are passed over."""
    if not folder.is_dir():
        raise FileError(folder, "this is not a folder; choose the folder that holds the takes")
    found, visited = [], set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [
            Path(parent, name)
            for name in files
            if name.lower().endswith(TAKE_SUFFIXES) and not name.startswith(".")
        ]
    return sorted(found)


def _format(path: Path) -> Format:
    return FORMATS.get(path.suffix.lower(), Format())
