"""A folder of takes, parsed once into canonical bodies at 24 fps and kept up to date file by file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from .. import cache
from ..arrays import Floats, Ints
from ..batch.executor import Executor, given_or_local
from ..errors import FileError, MotrellisError
from ..geometry.body import JOINTS
from ..geometry.timing import sample_frames
from ..motion.loading import load_take
from ..motion.take import Overrides, Take
from ..progress import Progress, no_progress
from . import reading
from .copies import find_retargeted
from .descriptions import Descriptions, find_descriptions
from .homes import adopt_moved, cache_entry, note_origin
from .store import Store, Stored, open_store

__all__ = ["Library", "LibraryTake", "cache_entry"]

_COPIES_NOTE = "copies"


@dataclass(frozen=True)
class LibraryTake:
    file: str
    """The path within the library, with forward slashes. It identifies the take."""
    name: str
    description: str
    frame_count: int
    fps: float
    file_fps: float
    """The rate before any override."""
    first_frame: int
    fingerprint: str
    motion: str
    """A digest of the body, under which everything computed from it is stored."""
    copy_of: str | None = None
    """The `file` of the first take that holds the same motion."""

    def sample_frames(self) -> Ints:
        """The row of the file for each sample of `Library.body`."""
        return sample_frames(self.frame_count, self.fps, self.first_frame)


class Library:
    def __init__(
        self,
        folder: Path,
        takes: list[LibraryTake],
        failures: list[FileError],
        bodies: Stored,
        overrides: Mapping[str, Overrides],
    ) -> None:
        self.folder, self.takes, self.failures = folder, takes, failures
        self.bodies, self.overrides = bodies, dict(overrides)
        self._by_file = {take.file: take for take in takes}
        self._same: dict[str, list[str]] = {}
        for take in takes:
            self._same.setdefault(take.copy_of or take.file, []).append(take.file)

    @classmethod
    def open(
        cls,
        folder: Path,
        overrides: Mapping[str, Overrides] | None = None,
        progress: Progress = no_progress,
        executor: Executor | None = None,
    ) -> "Library":
        """Read the files that are new or changed. Those that fail are listed, and tried again next time.

        Many files are read by `executor`, or else by local workers.
        """
        if not folder.is_dir():
            raise FileError(folder, "this is not a folder; give the folder that holds the takes")
        folder, overrides = folder.resolve(), overrides or {}
        entry = cache_entry(folder)
        adopt_moved(folder, entry)
        with (
            open_store(entry / "bodies", reading.VERSION, (len(JOINTS), 3), np.float32, progress) as store,
            given_or_local(executor) as executor,
        ):
            parsed, failures = reading.update(store, folder, overrides, executor, progress)
            note_origin(folder, entry, list(parsed))
            bodies = store.keep(facts.motion for facts in parsed.values())
            copy_of = _copies(store, {file: facts.motion for file, facts in parsed.items()}, bodies)
        if store.grew:
            cache.trim(keep=entry)
        try:
            descriptions = Descriptions(find_descriptions(folder))
        except FileError as error:
            descriptions = Descriptions()
            failures.append(error)
        takes = [
            LibraryTake(
                file,
                file.rpartition("/")[2].rpartition(".")[0],
                descriptions.of(file),
                facts.frame_count,
                facts.fps,
                facts.file_fps,
                facts.first_frame,
                facts.fingerprint,
                facts.motion,
                copy_of.get(file),
            )
            for file, facts in parsed.items()
        ]
        return cls(folder, takes, failures, bodies, overrides)

    @cached_property
    def state(self) -> str:
        """Equal for two openings that found the same takes, on any machine."""
        takes = [(take.file, take.fingerprint, take.fps, take.description) for take in self.takes]
        return hashlib.sha256(ascii((takes, sorted(self.overrides.items()))).encode()).hexdigest()[:24]

    def __contains__(self, file: str) -> bool:
        return file in self._by_file

    def take(self, file: str) -> LibraryTake:
        if file not in self._by_file:
            raise MotrellisError(f"the library {self.folder} has no readable take {file}")
        return self._by_file[file]

    def body(self, take: LibraryTake) -> Floats:
        """Read-only (samples, 15, 3) positions at 24 fps, whose rows are `take.sample_frames()`."""
        return self.bodies[take.motion]

    def copies(self, take: LibraryTake) -> tuple[str, ...]:
        """The other files that hold the same motion."""
        return tuple(file for file in self._same[take.copy_of or take.file] if file != take.file)

    def path(self, take: LibraryTake) -> Path:
        return self.folder / take.file

    def load(self, take: LibraryTake) -> Take:
        """The whole take, with every joint and frame, read as the library read it."""
        return load_take(self.path(take), self.overrides.get(take.file, Overrides()))


def _copies(store: Store, motions: Mapping[str, str], bodies: Stored) -> dict[str, str]:
    """For each file that repeats an earlier one, the first such file. Results are kept by length."""
    by_length: dict[int, list[str]] = {}
    for motion in dict.fromkeys(motions.values()):
        start, stop = bodies.spans[motion]
        by_length.setdefault(stop - start, []).append(motion)
    before, now = json.loads(store.notes.get(_COPIES_NOTE, "{}")), {}
    for alike in by_length.values():
        key = hashlib.sha256("".join(alike).encode()).hexdigest()[:16]
        if key not in before:
            before[key] = find_retargeted({motion: bodies[motion] for motion in alike})
            bodies.release()
        now[key] = before[key]
    if (text := json.dumps(now)) != store.notes.get(_COPIES_NOTE):
        store.set_note(_COPIES_NOTE, text)
    originals = {motion: first for found in now.values() for motion, first in found.items()}
    first_files: dict[str, str] = {}
    firsts = {file: first_files.setdefault(originals.get(key, key), file) for file, key in motions.items()}
    return {file: first for file, first in firsts.items() if first != file}
