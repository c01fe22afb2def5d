"""A description of the motion round every eighth sample of a take, cached with its library."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from .. import cache
from ..arrays import Floats, Ints
from ..features.signals import signals
from ..geometry.body import JOINTS
from ..progress import Progress
from .library import Library, LibraryTake, cache_entry
from .store import Stored, open_store

# Raise this when `describe` or `signals` would give other numbers than before.
_VERSION = "2"
# In samples at 24 fps.
_STEP, _SHORT, _EFFORT, _LONG = 8, 25, 49, 61


def centres(sample_count: int) -> Ints:
    """The sample at the middle of each window."""
    return np.arange(min(_STEP // 2, (sample_count - 1) // 2), sample_count, _STEP)


def describe(body: Floats) -> Floats:
    """(windows, n). The busier arm and leg come first, so a left kick is described like a right one."""
    whole, limbs = signals(body)
    at = centres(len(body))
    parts = [_statistics(whole, at)]
    for limb in limbs:
        effort = _mean(limb.speed**2, _EFFORT, at)
        both = _statistics(limb.measures, at)
        parts.append(np.where((effort[:, 0] >= effort[:, 1])[:, None, None, None], both, both[:, ::-1]))
    described = np.concatenate([part.reshape(len(at), -1) for part in parts], axis=1)
    # A glitch in a file can give any speed, and the cache holds half precision.
    return np.asarray(np.clip(described, -1e3, 1e3))


def _statistics(series: Floats, at: Ints) -> Floats:
    """On a new last axis: the value now and overall, its change, and its range and spread at two scales."""
    statistics = [
        _mean(series, 9, at),
        _mean(series, _LONG, at),
        _mean(series, 17, at + 14) - _mean(series, 17, at - 14),
    ]
    for size in (_SHORT, _LONG):
        statistics += [
            maximum_filter1d(series, size, axis=0, mode="nearest")[at],
            minimum_filter1d(series, size, axis=0, mode="nearest")[at],
            np.sqrt(np.maximum(_mean(series**2, size, at) - _mean(series, size, at) ** 2, 0)),
        ]
    return np.stack(statistics, axis=-1)


def _mean(series: Floats, size: int, at: Ints) -> Floats:
    return np.asarray(uniform_filter1d(series, size, axis=0, mode="nearest").take(at, axis=0, mode="clip"))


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
