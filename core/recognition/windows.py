"""A description of the motion round every eighth sample of a take, cached with its library."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from .. import cache
from ..arrays import Floats, Ints
from ..geometry.body import JOINTS
from ..progress import Progress
from ..retrieval.library import Library, LibraryTake, cache_entry
from ..retrieval.store import Stored, open_store
from .signals import signals

# Raise this when `describe` or `signals` would give other numbers than before.
_VERSION = "1"
_STEP = 8
_SHORT, _LONG = 25, 61


def centres(sample_count: int) -> Ints:
    """The sample at the middle of each window."""
    return np.arange(min(_STEP // 2, (sample_count - 1) // 2), sample_count, _STEP)


def describe(body: Floats) -> Floats:
    """(windows, n): each signal now, its range and spread over 1 s and 2.5 s, and its change.

    The two sides enter as their larger and smaller value, so a left kick is described like a right one.
    """
    whole, sides = signals(body)
    series = np.concatenate([whole, sides[:, 0], sides[:, 1]], axis=1)
    at = centres(len(body))

    def mean(values: Floats, size: int, shift: int = 0) -> Floats:
        return np.asarray(
            uniform_filter1d(values, size, axis=0, mode="nearest").take(at + shift, 0, mode="clip")
        )

    statistics = [mean(series, 9), mean(series, _LONG), mean(series, 17, 14) - mean(series, 17, -14)]
    for size in (_SHORT, _LONG):
        statistics += [
            maximum_filter1d(series, size, axis=0, mode="nearest")[at],
            minimum_filter1d(series, size, axis=0, mode="nearest")[at],
            np.sqrt(np.maximum(mean(series**2, size) - mean(series, size) ** 2, 0)),
        ]
    middle, left, right = np.split(np.stack(statistics, axis=1), [whole.shape[1], -sides.shape[2]], axis=2)
    described = np.concatenate([middle, np.maximum(left, right), np.minimum(left, right)], axis=2)
    # A glitch in a file can give any speed, and the cache holds half precision.
    return np.clip(described.reshape(len(at), -1), -1e3, 1e3)


def described_takes(library: Library, takes: Sequence[LibraryTake], progress: Progress) -> Stored:
    """The windows of each take, under its `motion`."""
    entry = cache_entry(library.folder)
    width = describe(np.zeros((1, len(JOINTS), 3), np.float32)).shape[1]
    with open_store(entry / "windows", _VERSION, (width,), np.float16, progress) as store:
        for done, take in enumerate(takes):
            if take.motion not in store:
                progress(done, len(takes))
                store.add(take.motion, [describe(library.body(take))])
        stored = store.keep(take.motion for take in library.takes if take.motion in store)
    if store.grew:
        cache.trim(keep=entry)
    return stored
