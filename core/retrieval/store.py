"""Arrays by key in one memory-mapped file, safe against being killed and against other processes.

Rows are only ever appended, and count once the manifest, which is replaced atomically, names them. So a
reader's mapping never changes under it, and a killed writer loses only the rows since its last commit.
"""

import math
import mmap
import os
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import pydantic
from numpy.typing import DTypeLike, NDArray

from ..files import replacing
from ..progress import Progress

_COMMIT_SECONDS = 2.0
_RESIDENT_BYTES = 400e6
_MANIFEST, _LOCK = "manifest.json", "lock"


class _Manifest(pydantic.BaseModel):
    layout: str
    file: str = pydantic.Field(default_factory=lambda: f"{uuid.uuid4().hex}.rows", pattern=r"^\w+\.rows$")
    spans: dict[str, tuple[int, int]] = {}
    notes: dict[str, str] = {}

    @property
    def row_count(self) -> int:
        return max((stop for _, stop in self.spans.values()), default=0)


@dataclass(frozen=True, eq=False)
class Stored:
    """Read-only rows, and the (start, stop) of each key in them."""

    rows: NDArray[Any]
    spans: dict[str, tuple[int, int]]
    mapping: mmap.mmap | None = None

    def __getitem__(self, key: str) -> NDArray[Any]:
        return self.rows[slice(*self.spans[key])]

    def release(self) -> None:
        """Let go of the pages that were read, so that a pass over a large file never holds all of it.

        The system's file cache keeps them while it has room, so reading them again costs little.
        """
        if self.mapping and len(self.mapping) > _RESIDENT_BYTES and hasattr(mmap, "MADV_DONTNEED"):
            self.mapping.madvise(mmap.MADV_DONTNEED)


class Store:
    """Use through `open_store`. `notes` are texts that are committed together with the rows."""

    def __init__(self, folder: Path, version: str, row_shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._folder, self._row_shape, self._dtype = folder, row_shape, np.dtype(dtype)
        self._row_bytes = math.prod(row_shape) * self._dtype.itemsize
        self._manifest = self._read_manifest(f"{version} {row_shape} {self._dtype.str}")
        self._row_count = self._manifest.row_count
        self._committed_at = time.monotonic()
        self._unsaved = False
        self.grew = False
        self._remove_leftovers()

    def __contains__(self, key: str) -> bool:
        return key in self._manifest.spans

    @property
    def notes(self) -> Mapping[str, str]:
        return self._manifest.notes

    def set_note(self, name: str, text: str) -> None:
        self._manifest.notes[name] = text
        self._changed()

    def drop_note(self, name: str) -> None:
        del self._manifest.notes[name]
        self._changed()

    def add(self, key: str, pieces: Iterable[NDArray[Any]]) -> None:
        """Append one array, given in pieces so that it never has to be in memory whole."""
        stop = self._row_count
        self._path.touch()
        with self._path.open("rb+") as file:
            file.seek(stop * self._row_bytes)
            for piece in pieces:
                file.write(np.ascontiguousarray(piece, self._dtype).data)
                stop += len(piece)
        self._manifest.spans[key] = (self._row_count, stop)
        self._row_count, self.grew = stop, True
        self._changed()

    def keep(self, keys: Iterable[str]) -> Stored:
        """Map the rows of `keys`. Other keys are dropped once they take up most of the file."""
        spans = {key: self._manifest.spans[key] for key in keys}
        if 2 * sum(stop - start for start, stop in spans.values()) < self._row_count:
            self._compact(spans)
        return self._mapped()

    def commit(self) -> None:
        if not self._unsaved:
            return
        with self._path.open("ab") as file:
            os.fsync(file.fileno())
        with replacing(self._folder / _MANIFEST) as partial:
            partial.write_text(self._manifest.model_dump_json(), encoding="utf-8")
        self._unsaved, self._committed_at = False, time.monotonic()

    @property
    def _path(self) -> Path:
        return self._folder / self._manifest.file

    def _changed(self) -> None:
        self._unsaved = True
        if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self.commit()

    def _read_manifest(self, layout: str) -> _Manifest:
        """A store that is absent, damaged or of another version starts again, since it is only a cache."""
        with suppress(FileNotFoundError, pydantic.ValidationError):
            manifest = _Manifest.model_validate_json((self._folder / _MANIFEST).read_bytes())
            size = (self._folder / manifest.file).stat().st_size
            if manifest.layout == layout and size >= manifest.row_count * self._row_bytes:
                return manifest
        return _Manifest(layout=layout)

    def _mapped(self) -> Stored:
        shape, spans = (self._row_count, *self._row_shape), dict(self._manifest.spans)
        if not self._row_count:
            return Stored(np.empty(shape, self._dtype), spans)
        with self._path.open("rb") as file:
            mapping = mmap.mmap(file.fileno(), self._row_count * self._row_bytes, access=mmap.ACCESS_READ)
        return Stored(np.frombuffer(mapping, self._dtype).reshape(shape), spans, mapping)

    def _compact(self, spans: dict[str, tuple[int, int]]) -> None:
        stored = self._mapped()
        compacted = _Manifest(layout=self._manifest.layout, notes=self._manifest.notes)
        row_count = 0
        with (self._folder / compacted.file).open("wb") as file:
            for key, (start, stop) in spans.items():
                file.write(stored[key].data)
                stored.release()
                compacted.spans[key] = (row_count, row_count + stop - start)
                row_count += stop - start
        del stored
        self._manifest, self._row_count, self._unsaved = compacted, row_count, True
        self.commit()
        self._remove_leftovers()

    def _remove_leftovers(self) -> None:
        for path in self._folder.iterdir():
            if path.name not in (_MANIFEST, _LOCK, self._manifest.file):
                # Windows refuses while another process maps the file; a later opening removes it.
                with suppress(OSError):
                    path.unlink()


@contextmanager
def open_store(
    folder: Path, version: str, row_shape: tuple[int, ...], dtype: DTypeLike, progress: Progress
) -> Iterator[Store]:
    """Hold the store, waiting for any other holder. What was added is kept even if the work is cancelled."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / _LOCK)
    while True:
        with suppress(filelock.Timeout):
            lock.acquire(timeout=0.1)
            break
        progress(0, 0)
    try:
        store = Store(folder, version, row_shape, dtype)
        try:
            yield store
        finally:
            store.commit()
    finally:
        lock.release()
