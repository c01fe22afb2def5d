"""A folder of takes, parsed once into canonical bodies at 24 fps and kept up to date file by file."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import pydantic

from .. import cache
from ..arrays import Floats, Ints
from ..errors import EXPECTED_FAILURES, FileError, MotrellisError
from ..files import fingerprint
from ..geometry.body import JOINTS
from ..geometry.timing import sample_frames
from ..motion.loading import find_takes, load_take, take_files
from ..motion.take import Overrides, Take
from ..progress import Progress, no_progress
from .copies import find_retargeted
from .descriptions import Descriptions, find_descriptions
from .store import Store, Stored, open_store

# Raise this when reading a file would give another body than before.
_VERSION = "2"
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
        self._bodies, self._overrides = bodies, dict(overrides)
        self._by_file = {take.file: take for take in takes}
        self._same: dict[str, list[str]] = {}
        for take in takes:
            self._same.setdefault(take.copy_of or take.file, []).append(take.file)

    @classmethod
    def open(
        cls, folder: Path, overrides: Mapping[str, Overrides] | None = None, progress: Progress = no_progress
    ) -> "Library":
        """Read the files that are new or changed. Those that fail are listed, and tried again next time."""
        if not folder.is_dir():
            raise FileError(folder, "this is not a folder; give the folder that holds the takes")
        folder, overrides = folder.resolve(), overrides or {}
        entry = cache_entry(folder)
        with open_store(entry / "bodies", _VERSION, (len(JOINTS), 3), np.float32, progress) as store:
            parsed, failures = _update(store, folder, overrides, progress)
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
                Path(file).stem,
                descriptions.of(file),
                copy_of=copy_of.get(file),
                **facts.model_dump(exclude={"stamp"}),
            )
            for file, facts in parsed.items()
        ]
        return cls(folder, takes, failures, bodies, overrides)

    def __contains__(self, file: str) -> bool:
        return file in self._by_file

    def take(self, file: str) -> LibraryTake:
        if file not in self._by_file:
            raise MotrellisError(f"the library {self.folder} has no readable take {file}")
        return self._by_file[file]

    def body(self, take: LibraryTake) -> Floats:
        """Read-only (samples, 15, 3) positions at 24 fps, whose rows are `take.sample_frames()`."""
        return self._bodies[take.motion]

    def copies(self, take: LibraryTake) -> tuple[str, ...]:
        """The other files that hold the same motion."""
        return tuple(file for file in self._same[take.copy_of or take.file] if file != take.file)

    def path(self, take: LibraryTake) -> Path:
        return self.folder / take.file

    def load(self, take: LibraryTake) -> Take:
        """The whole take, with every joint and frame, read as the library read it."""
        return load_take(self.path(take), self._overrides.get(take.file, Overrides()))


def cache_entry(folder: Path) -> Path:
    """One entry holds a library's bodies and its indexes, so that trimming the cache never parts them."""
    return cache.entry("library", hashlib.sha256(os.fsencode(folder)).hexdigest()[:24])


class _Parsed(pydantic.BaseModel):
    stamp: str
    frame_count: int
    fps: float
    file_fps: float
    first_frame: int
    fingerprint: str
    motion: str


def _update(
    store: Store, folder: Path, overrides: Mapping[str, Overrides], progress: Progress
) -> tuple[dict[str, _Parsed], list[FileError]]:
    found = {path.relative_to(folder).as_posix(): path for path in find_takes(folder)}
    paths = {file: found[file] for file in sorted(found, key=_numbers_in_order)}
    for name in store.notes.keys() - {_COPIES_NOTE, *map(ascii, paths)}:
        store.drop_note(name)
    parsed, failures = {}, []
    for done, (file, path) in enumerate(paths.items()):
        chosen = overrides.get(file, Overrides())
        stamp = _stamp(path, chosen)
        # Escaped, because a file's name need not be valid Unicode.
        note = store.notes.get(ascii(file))
        facts = _Parsed.model_validate_json(note) if note else None
        if facts is None or facts.stamp != stamp or facts.motion not in store:
            progress(done, len(paths))
            try:
                facts, body = _read(path, chosen, stamp)
            except FileError as error:
                failures.append(error)
                continue
            if facts.motion not in store:
                store.add(facts.motion, [body])
            store.set_note(ascii(file), facts.model_dump_json())
        parsed[file] = facts
    return parsed, failures


def _numbers_in_order(file: str) -> str:
    """Sorts subject 91 before subject 105."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), file.casefold())


def _copies(store: Store, motions: Mapping[str, str], bodies: Stored) -> dict[str, str]:
    """For each file that repeats an earlier one, the first such file."""
    distinct = list(dict.fromkeys(motions.values()))
    compared, originals = json.loads(store.notes.get(_COPIES_NOTE, "[[], {}]"))
    if compared != distinct:
        originals = find_retargeted({motion: bodies[motion] for motion in distinct})
        store.set_note(_COPIES_NOTE, json.dumps([distinct, originals]))
    first_files: dict[str, str] = {}
    firsts = {file: first_files.setdefault(originals.get(key, key), file) for file, key in motions.items()}
    return {file: first for file, first in firsts.items() if first != file}


def _stamp(path: Path, overrides: Overrides) -> str:
    """Changes whenever reading the take again could give something else. Empty if a file is missing."""
    try:
        stats = [file.stat() for file in take_files(path)]
    except EXPECTED_FAILURES:
        return ""
    return f"{[(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]} {astuple(overrides)}"


def _read(path: Path, overrides: Overrides, stamp: str) -> tuple[_Parsed, Floats]:
    take = load_take(path, overrides)
    body = np.asarray(take.body(sample_frames(take.frame_count, take.fps, take.first_frame)), np.float32)
    if not len(body):
        raise FileError(path, "it holds a pose but no motion; remove it from the library")
    assert take.reading
    facts = _Parsed(
        stamp=stamp,
        frame_count=take.frame_count,
        fps=take.fps,
        file_fps=take.reading.file_fps,
        first_frame=take.first_frame,
        fingerprint=fingerprint(path),
        motion=hashlib.sha256(body.tobytes()).hexdigest()[:24],
    )
    return facts, body
