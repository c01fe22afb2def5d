"""Tells whether a result is still that of its inputs and options."""

import importlib.metadata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from ..downloads.pose_model import model_folder, model_in
from ..errors import EXPECTED_FAILURES
from ..files import fingerprint, walk
from ..motion.loading import take_files
from ..video.reader import VIDEO_SUFFIXES

T = TypeVar("T")


def anywhere(work: "partial[T]") -> "partial[T]":
    """With its paths absolute, since a cluster's workers start in other folders."""
    return partial(
        work.func,
        *map(_absolute, work.args),
        **{name: _absolute(value) for name, value in work.keywords.items()},
    )


def paths_in(work: "partial[Any]") -> list[Path]:
    return [value for value in (*work.args, *work.keywords.values()) if isinstance(value, Path)]


def file_stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        stat = path.stat()
        return stat.st_size, stat.st_mtime_ns
    return None


def files_of(path: Path) -> list[Path]:
    """The files that reading `path` may read."""
    if path.is_dir():
        return [folder / name for folder, names in walk(path) for name in names]
    with suppress(*EXPECTED_FAILURES):
        return take_files(path)
    return [path]


class Stamps:
    """For one run, in which a path that many calls share is looked at once."""

    def __init__(self, ignored: Callable[[Path], bool] = lambda path: False) -> None:
        self._ignored = ignored
        self._version = importlib.metadata.version("motrellis")
        self._paths: dict[Path, str] = {}

    def of(self, work: "partial[Any]", others: Iterable[Path] = ()) -> str:
        """Changes with the function, its arguments, their files, the pose model and our version."""
        paths = [*others, *paths_in(work)]
        files = [self._of_path(path) for path in paths]
        if any(path.suffix.lower() in VIDEO_SUFFIXES or path.is_dir() for path in paths):
            files += self._pose_model
        name = work.func.__module__, work.func.__qualname__
        return digest((self._version, name, work.args, work.keywords, files))

    @cached_property
    def _pose_model(self) -> list[str]:
        files = model_in(model_folder())
        return [fingerprint(files.detector), fingerprint(files.landmarks)] if files else []

    def _of_path(self, path: Path) -> str:
        if path not in self._paths:
            files = [file for file in files_of(path) if file == path or not self._ignored(file)]
            self._paths[path] = digest(repr([(str(file), file_stamp(file)) for file in files]))
        return self._paths[path]


def digest(value: object) -> str:
    import joblib

    return str(joblib.hash(value, "sha1"))


def _absolute(value: object) -> object:
    return value.absolute() if isinstance(value, Path) else value
