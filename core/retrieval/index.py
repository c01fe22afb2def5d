"""The features of every take in a library, in a memory-mapped file that is updated take by take."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numba
import numpy as np

from .. import cache
from ..alignment.scoring import ReadFrames
from ..arrays import Floats, Ints
from ..batch.executor import IN_PROCESS, Executor, bundles, given_or_local
from ..errors import FileError
from ..features.choices import DEFAULT_FEATURE, load_feature
from ..features.feature import Feature
from ..features.joined import JoinedFeature
from ..motion.take import Overrides
from ..progress import Progress, no_progress
from .library import Library, LibraryTake, cache_entry
from .store import Stored, open_store

_SAMPLES_AT_ONCE = 2048
# Roughly, on one core. A joined feature is only copied from its parts.
_SECONDS_A_SAMPLE = {"encoder": 1e-5, "pose": 5e-5, "trajectories": 3e-4}
# A take with more is described here, piece by piece.
_SENT_BYTES = 64e6

_shared: "Index | None" = None


@dataclass(frozen=True, eq=False)
class Index:
    library: Library
    feature: Feature
    stored: Stored
    """A byte for each number. Only directions count, so each description is scaled to fill a byte."""

    @property
    def size_bytes(self) -> int:
        return self.stored.rows.nbytes

    def features(self, take: LibraryTake, view: int) -> Floats:
        """(samples, dimensions) of unit length."""
        rows = self.stored[take.motion][:, view : view + 1].copy()
        rows.flags.writeable = False  # As the mapped rows are, so that one compilation serves both.
        return _unpack(rows, np.array([[0, len(rows)]]), 0, len(rows), 1)[:, 0]

    def spans(self, takes: Sequence[LibraryTake]) -> Ints:
        """(takes, 2): where each take's rows start and stop."""
        return np.array([self.stored.spans[take.motion] for take in takes])

    def side_by_side(self, spans: Ints, step: int) -> tuple[ReadFrames, Ints]:
        """A reader of every `step`th sample, with a lane for each view of each span; and their lengths."""
        lengths = np.repeat(-((spans[:, 0] - spans[:, 1]) // step), self.feature.shape[0])
        return lambda start, stop: _unpack(self.stored.rows, spans, start, stop, step), lengths


def open_index(
    library: Library,
    progress: Progress = no_progress,
    feature: Feature | None = None,
    only: Sequence[LibraryTake] | None = None,
    executor: Executor | None = None,
) -> Index:
    """Describe the takes that the index lacks. Work that was interrupted goes on from where it stopped.

    With `only`, just those takes are sure to be there; what is stored of the others is kept.
    Many takes are described by `executor`, or else by local workers.
    """
    if not library.takes:
        raise FileError(library.folder, "it holds no readable takes; choose a folder of motion files")
    feature = feature or load_feature(DEFAULT_FEATURE)
    parts = feature.parts if isinstance(feature, JoinedFeature) else ()
    stored_parts = [open_index(library, progress, part, only, executor).stored for part in parts]
    entry = cache_entry(library.folder)
    with (
        open_store(
            entry / f"index-{feature.name}", feature.version, feature.shape, np.int8, progress
        ) as store,
        given_or_local(executor) as executor,
    ):
        lacking = {
            take.motion: library.body(take) for take in only or library.takes if take.motion not in store
        }
        done, total = 0, sum(map(len, lacking.values()))
        for motion, rows in _described_elsewhere(lacking, feature, executor, lambda: progress(done, total)):  # noqa: B023
            store.add(motion, [rows])
            library.bodies.release()
            done += len(rows)
        for motion, body in lacking.items():
            if motion not in store:
                known = [part[motion] for part in stored_parts]
                store.add(
                    motion,
                    _packed(body, feature, known, lambda sample: progress(done + sample, total)),  # noqa: B023
                )
                for stored in (library.bodies, *stored_parts):
                    stored.release()
                done += len(body)
        stored = store.keep(take.motion for take in library.takes if take.motion in store)
    if store.grew:
        cache.trim(keep=entry)
    return Index(library, feature, stored)


def shared_index(
    folder: Path, overrides: Mapping[str, Overrides], features: str, state: str | None = None
) -> Index:
    """For work in a worker. Given the `Library.state` that it must have, the index is opened only once."""
    feature, index = load_feature(features), _shared
    if not (
        index and (index.library.folder, index.library.state) == (folder, state) and index.feature is feature
    ):
        library = Library.open(folder, overrides, executor=IN_PROCESS)
        if state and library.state != state:
            raise FileError(folder, "its takes have changed since this run began; run it again")
        index = open_index(library, feature=feature, executor=IN_PROCESS)
        share_index(index)
    return index


def share_index(index: Index) -> None:
    """Spares work that stays in this process from opening it again."""
    global _shared
    _shared = index


def _described_elsewhere(
    bodies: Mapping[str, Floats], feature: Feature, executor: Executor, waiting: Callable[[], None]
) -> Iterator[tuple[str, Ints]]:
    """Those that are worth sending to workers. Any that fail there are left for the caller."""
    if feature.name not in _SECONDS_A_SAMPLE or feature is not load_feature(feature.name):
        return
    most_samples = _SENT_BYTES / math.prod(feature.shape)
    motions = [motion for motion, body in bodies.items() if len(body) <= most_samples]
    seconds = [len(bodies[motion]) * _SECONDS_A_SAMPLE[feature.name] for motion in motions]
    executor = executor.for_seconds(sum(seconds))
    if executor is IN_PROCESS:
        return
    groups = bundles(motions, seconds)
    calls = [partial(_describe_all, [bodies[motion] for motion in group], feature.name) for group in groups]
    for outcome in executor.run(calls, waiting):
        yield from zip(groups[outcome.place], outcome.value or (), strict=False)


def _describe_all(bodies: list[Floats], features: str) -> list[Ints]:
    return [
        np.concatenate([*_packed(body, load_feature(features), (), lambda sample: None)]) for body in bodies
    ]


def _packed(
    body: Floats, feature: Feature, parts: Sequence[Ints], reached: Callable[[int], None]
) -> Iterator[Ints]:
    """`parts` are the stored rows of a joined feature's parts."""
    for start in range(0, len(body), _SAMPLES_AT_ONCE):
        reached(start)
        if isinstance(feature, JoinedFeature):
            rows = feature.join([part[start : start + _SAMPLES_AT_ONCE] for part in parts])
        else:
            lead = min(start, feature.context)
            described = feature.describe_body(body[start - lead : start + _SAMPLES_AT_ONCE + feature.context])
            rows = described[lead : lead + _SAMPLES_AT_ONCE]
        peaks = np.abs(rows).max(axis=-1, keepdims=True)
        yield np.rint(rows * (127 / np.maximum(peaks, 1e-20))).astype(np.int8)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _unpack(rows: Ints, spans: Ints, start: int, stop: int, step: int) -> Floats:
    _, views, dimensions = rows.shape
    features = np.empty((stop - start, len(spans) * views, dimensions), np.float32)
    for take in range(len(spans)):
        for sample in range(start, stop):
            row = spans[take, 0] + sample * step
            if row >= spans[take, 1]:
                features[sample - start, take * views : (take + 1) * views] = 0
                continue
            for view in range(views):
                packed, unpacked = rows[row, view], features[sample - start, take * views + view]
                squares = np.float32(1e-12)
                for k in range(dimensions):
                    squares += np.float32(packed[k]) * np.float32(packed[k])
                scale = np.float32(1) / np.sqrt(squares)
                for k in range(dimensions):
                    unpacked[k] = np.float32(packed[k]) * scale
    return features
