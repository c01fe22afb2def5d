"""Rows of numbers under keys, kept in a cache folder. Each run adds a file, so none waits for another."""

import time
import uuid
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np

from ..arrays import Floats
from ..files import replacing

_MOST_BYTES = 400 * 10**6
"""Older files than fit in this are dropped, since all are read into memory."""


class Answers:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[bytes, Floats] = {}
        self._new: list[bytes] = []
        room = _MOST_BYTES
        for path in sorted(folder.glob("answers-*.npz"), reverse=True):
            with suppress(OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile):
                room -= path.stat().st_size
                if room < 0 and self._known:
                    path.unlink()
                    continue
                with np.load(path) as saved:
                    rows = np.split(saved["numbers"], saved["ends"][:-1])
                    self._known.update(zip(map(bytes, saved["keys"]), rows, strict=True))

    def __contains__(self, key: bytes) -> bool:
        return key in self._known

    def __getitem__(self, key: bytes) -> Floats:
        return self._known[key]

    def __setitem__(self, key: bytes, numbers: Floats) -> None:
        self._known[key] = np.asarray(numbers, np.float32).ravel()
        self._new.append(key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._new:
            return
        rows = [self._known[key] for key in self._new]
        keys = np.frombuffer(b"".join(self._new), np.uint8).reshape(len(rows), -1)
        with replacing(self._folder / f"answers-{time.time_ns()}-{uuid.uuid4().hex[:8]}.npz") as partial:
            np.savez(partial, keys=keys, numbers=np.concatenate(rows), ends=np.cumsum(list(map(len, rows))))
