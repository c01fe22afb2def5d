"""The features of every take in a library, in a memory-mapped file that is updated take by take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numba
import numpy as np

from .. import cache
from ..alignment.scoring import ReadFrames
from ..arrays import Floats, Ints
from ..errors import FileError
from ..features.choices import DEFAULT_FEATURE, load_feature
from ..features.feature import Feature
from ..features.joined import JoinedFeature
from ..progress import Progress, no_progress
from .library import Library, LibraryTake, cache_entry
from .store import Stored, open_store

_SAMPLES_AT_ONCE = 2048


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
) -> Index:
    """Describe the takes that the index lacks. Work that was interrupted goes on from where it stopped.

    With `only`, just those takes are sure to be there; what is stored of the others is kept.
    """
    if not library.takes:
        raise FileError(library.folder, "it holds no readable takes; choose a folder of BVH or ASF/AMC files")
    feature = feature or load_feature(DEFAULT_FEATURE)
    parts = feature.parts if isinstance(feature, JoinedFeature) else ()
    stored_parts = [open_index(library, progress, part, only).stored for part in parts]
    entry = cache_entry(library.folder)
    bodies = {take.motion: library.body(take) for take in only or library.takes}
    with open_store(
        entry / f"index-{feature.name}", feature.version, feature.shape, np.int8, progress
    ) as store:
        lacking = {motion: body for motion, body in bodies.items() if motion not in store}
        done, total = 0, sum(map(len, lacking.values()))
        for motion, body in lacking.items():
            known = [part[motion] for part in stored_parts]
            store.add(motion, _packed(body, feature, known, lambda sample: progress(done + sample, total)))  # noqa: B023
            done += len(body)
        stored = store.keep(take.motion for take in library.takes if take.motion in store)
    if store.grew:
        cache.trim(keep=entry)
    return Index(library, feature, stored)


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
