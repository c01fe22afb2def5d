"""Brings a library's stored bodies up to date with its files, reading only those that changed."""

import hashlib
import json
import math
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..batch.executor import IN_PROCESS, Executor, attempt, bundles
from ..errors import EXPECTED_FAILURES, FileError
from ..files import fingerprint, walk
from ..geometry.timing import sample_frames
from ..motion import mappings
from ..motion.loading import TAKE_SUFFIXES, is_take, load_take, take_files, takes_among
from ..motion.take import Overrides
from ..progress import Progress
from .store import Store

# Raise this when reading a file would give another body than before.
VERSION = "3"
_BYTES_A_SECOND, _SECONDS_A_FILE = 100e6, 0.002
_NUMBER = re.compile(r"\d+")
# A file's notes are under its quoted name. This one marks a file that killed its reader.
_FILE_NOTES, _FATAL = ("'", '"'), "null"


class Parsed(NamedTuple):
    frame_count: int
    fps: float
    file_fps: float
    first_frame: int
    fingerprint: str
    motion: str
    stamp: str
    companions: list[str]
    """The other files that were read, from the take's folder."""
    folder_stamp: int
    """While this stays, no other file can have become a companion."""
    rig: str
    mapping: list[int]
    """The joints that a person chose for the rig, if they did."""


Reading = tuple[Parsed, Floats] | FileError


def update(
    store: Store, folder: Path, overrides: Mapping[str, Overrides], executor: Executor, progress: Progress
) -> tuple[dict[str, Parsed], list[FileError]]:
    """What is known of each take, in natural order, and why the other files could not be read."""
    files = sorted(_candidates(folder), key=_numbers_in_order)
    # Escaped, because a file's name need not be valid Unicode.
    names = list(map(ascii, files))
    for name in store.notes.keys() - set(names):
        if name.startswith(_FILE_NOTES):
            store.drop_note(name)
    notes = json.loads(f"[{','.join(store.notes.get(name, '[]') for name in names)}]")
    remembered, base = mappings.remembered(), f"{folder}{os.sep}"
    parsed, stale = {}, []
    for file, note in zip(files, notes, strict=True):
        facts = Parsed(*note) if note else None
        if (
            facts
            and facts.motion in store
            and facts.mapping == list(remembered.get(facts.rig, ()))
            and _unchanged(base + file, facts, overrides.get(file))
        ):
            parsed[file] = facts
        elif is_take(folder / file):
            stale.append(file)
    failures = {}
    for file, reading in _readings(store, folder, stale, overrides, executor, progress):
        if isinstance(reading, FileError):
            failures[file] = reading
            continue
        parsed[file], body = reading
        if parsed[file].motion not in store:
            store.add(parsed[file].motion, [body])
        store.set_note(ascii(file), json.dumps(parsed[file]))
    return (
        {file: parsed[file] for file in files if file in parsed},
        [failures[file] for file in stale if file in failures],
    )


def _readings(
    store: Store,
    folder: Path,
    files: list[str],
    overrides: Mapping[str, Overrides],
    executor: Executor,
    progress: Progress,
) -> Iterator[tuple[str, Reading]]:
    seconds = [_SECONDS_A_FILE + _size(folder / file) / _BYTES_A_SECOND for file in files]
    fatal = {file for file in files if store.notes.get(ascii(file)) == _FATAL}
    executor = executor.for_seconds(math.inf if fatal else sum(seconds))
    if executor is IN_PROCESS:
        yield from ((file, FileError(folder / file, "reading it crashed; remove it")) for file in fatal)
        groups = [[file] for file in files if file not in fatal]
    else:
        groups = bundles(files, seconds)
    done = 0
    while groups:
        calls = [
            partial(_read_all, [(folder / file, overrides.get(file)) for file in group]) for group in groups
        ]
        suspects = []
        for outcome in executor.run(calls, lambda: progress(done, len(files))):  # noqa: B023
            group = groups[outcome.place]
            if outcome.value is not None:
                yield from zip(group, outcome.value, strict=True)
            elif len(group) > 1:
                suspects += group
                continue
            else:
                store.set_note(ascii(group[0]), _FATAL)
                yield group[0], FileError(folder / group[0], str(outcome.error))
            done += len(group)
        groups = [[file] for file in suspects]


def _read_all(takes: list[tuple[Path, Overrides | None]]) -> list[Reading]:
    outcomes = [attempt(0, partial(_read, path, overrides)) for path, overrides in takes]
    return [
        each.value or FileError(path, str(each.error))
        for each, (path, _) in zip(outcomes, takes, strict=True)
    ]


def _read(path: Path, overrides: Overrides | None) -> Reading:
    # Stamped first, so that a file which changes meanwhile is read again next time.
    folder_stamp, companions = path.parent.stat().st_mtime_ns, _companions(path)
    stamp = _stamp(str(path), companions, overrides)
    try:
        take = load_take(path, overrides or Overrides())
    except FileError as error:
        return error
    body = np.asarray(take.body(sample_frames(take.frame_count, take.fps, take.first_frame)), np.float32)
    if not len(body):
        return FileError(path, "it holds a pose but no motion; remove it from the library")
    assert take.reading
    facts = Parsed(
        frame_count=int(take.frame_count),
        fps=float(take.fps),
        file_fps=float(take.reading.file_fps),
        first_frame=int(take.first_frame),
        fingerprint=fingerprint(path),
        motion=hashlib.sha256(body.tobytes()).hexdigest()[:24],
        stamp=stamp,
        companions=companions,
        folder_stamp=folder_stamp,
        rig=take.reading.rig_key,
        mapping=list(map(int, take.reading.mapped or ())),
    )
    return facts, body


def _unchanged(path: str, facts: Parsed, overrides: Overrides | None) -> bool:
    if facts.stamp != _stamp(path, facts.companions, overrides):
        return False
    if not facts.companions or Path(path).parent.stat().st_mtime_ns == facts.folder_stamp:
        return True
    return _companions(Path(path)) == facts.companions


def _stamp(path: str, companions: list[str], overrides: Overrides | None) -> str:
    """Changes whenever reading the take again could give something else. Empty if a file is missing."""
    stamp = str(astuple(overrides)) if overrides and overrides != Overrides() else ""
    try:
        for file in (path, *(str(Path(path).parent / name) for name in companions)):
            stat = os.stat(file)  # noqa: PTH116 - making a Path takes longer than the call.
            stamp += f" {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    except OSError:
        return ""
    return stamp


def _companions(path: Path) -> list[str]:
    try:
        return [os.path.relpath(file, path.parent) for file in take_files(path)[1:]]
    except EXPECTED_FAILURES:
        return []


def _candidates(folder: Path) -> Iterator[str]:
    """As text, since at 25,000 files making paths would be most of the time that opening takes."""
    for parent, names in walk(folder):
        within = "" if parent == folder else f"{parent.relative_to(folder).as_posix()}/"
        if any(name.lower().endswith(".fbx") for name in names):
            yield from (within + file.name for file in takes_among([parent / name for name in names]))
        else:
            yield from (within + name for name in names if name.lower().endswith(TAKE_SUFFIXES))


def _numbers_in_order(file: str) -> str:
    """Sorts subject 91 before subject 105."""
    return _NUMBER.sub(lambda number: number[0].zfill(20), file.casefold())


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
