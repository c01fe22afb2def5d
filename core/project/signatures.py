"""Knowing a file or a folder again by its content."""

import os
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ..files import fingerprint, walk

Signature = dict[str, tuple[int, str]]
"""Bytes and fingerprint: of a file under the name ".", or of some of a folder's files by relative path."""

_SAMPLED_FILES = 8
_LISTED_FILES = 5000


def signature_of(path: Path) -> Signature:
    if not path.is_dir():
        return {".": (path.stat().st_size, _fingerprint(path))}
    every = ((folder, name) for folder, names in walk(path, follow_links=False) for name in names)
    files = list(islice(every, _LISTED_FILES))
    sample = [
        folder / name for folder, name in files[:: max(1, len(files) // _SAMPLED_FILES)][:_SAMPLED_FILES]
    ]
    return {
        file.relative_to(path).as_posix(): (file.stat().st_size, _fingerprint(file))
        for file in sample
        if os.access(file, os.R_OK) and file.is_file()
    }


def likeness(path: Path, signature: Signature) -> float:
    """The share of the signature's files that are at `path`, unchanged."""
    found = sum(_holds(path / name, size, expected) for name, (size, expected) in signature.items())
    return found / len(signature) if signature else 0.0


def _holds(path: Path, size: int, expected: str) -> bool:
    try:
        return path.is_file() and path.stat().st_size == size and _fingerprint(path) == expected
    except OSError:
        return False


def _fingerprint(path: Path) -> str:
    status = path.stat()
    return _remembered(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=4096)
def _remembered(path: Path, *_stamp: int) -> str:
    return fingerprint(path)
