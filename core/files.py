"""Safe writing, walking folders, fingerprints, text, and the package's own resources."""

import hashlib
import logging
import os
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import FileError

RESOURCES = Path(__file__).resolve().parent.parent / "resources"

_FINGERPRINT_BLOCK = 1 << 18

# It logs a warning about replaced characters for every empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` only if the block succeeds.

    Refuses to replace any of `inputs`, so that an export cannot destroy its own source.
    """
    check_output(path, inputs)
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except OSError as error:
        if error.filename is not None and Path(error.filename) != partial:
            raise
        raise FileError(path, f"cannot be written ({error.strerror or error})") from error
    finally:
        partial.unlink(missing_ok=True)


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Whether `replacing` would refuse it. Commands ask before minutes of work, not after."""
    refuse_input(path, inputs)
    if path.is_dir():
        raise FileError(path, "this is a folder; give a file name")
    if not path.parent.is_dir():
        raise FileError(
            path, f"there is no folder for it: {path.parent} does not exist; create it or choose another"
        )


def make_folder(folder: Path) -> None:
    if folder.is_file():
        raise FileError(folder, "this is a file; give a folder for the outputs")
    folder.mkdir(parents=True, exist_ok=True)


def check_suffix(path: Path, suffixes: Collection[str], what: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise FileError(path, f"give a name that ends in {' or '.join(suffixes)} for {what}")


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise FileError(path, "this is also an input; choose another name for the output")


def walk(
    folder: Path, unreadable: Callable[[OSError], None] | None = None, follow_links: bool = True
) -> Iterator[tuple[Path, list[str]]]:
    """Each folder once, with its files' names, in order. Hidden ones are passed over."""
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=unreadable, followlinks=follow_links):
        real = os.path.realpath(parent)
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield Path(parent), sorted(name for name in files if not name.startswith("."))


def fingerprint(path: Path) -> str:
    """Identify a file by its content, wherever it is moved. Large files are sampled in 16 places."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        if size <= 16 * _FINGERPRINT_BLOCK:
            digest.update(file.read())
        else:
            for sample in range(16):
                file.seek((size - _FINGERPRINT_BLOCK) * sample // 15)
                digest.update(file.read(_FINGERPRINT_BLOCK))
    return digest.hexdigest()[:32]


def read_text(path: Path) -> str:
    """The text of a file that a person or a spreadsheet saved: by its BOM, else UTF-8, else Windows-1252."""
    from bs4.dammit import UnicodeDammit  # Slow to import, and the window starts without it.

    return UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
