"""Trajectory words: a codebook of trajectory shapes, and a clip's histogram of them (Gupta 2016, 3.5.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..errors import MotrellisError
from ..features.trajectories import LENGTH, STEPS, Trajectories
from ..progress import Progress, no_progress
from .clips import Clip

WORD_COUNT = 2000

_CLUSTERED, _ROUNDS = 60_000, 8
_FEWEST_PER_WORD = 5
# A piece's scores then stay in the processor's cache.
_PIECE = 256


@dataclass(frozen=True, eq=False)
class Codebook:
    centres: Floats
    """(words, the size of a descriptor)."""

    @classmethod
    def fit(cls, clips: Sequence[Trajectories], progress: Progress = no_progress) -> "Codebook":
        """By k-means, with each clip giving as many trajectories as another where it can."""
        share = -(-_CLUSTERED // len(clips))
        shapes = np.concatenate([clip.thinned(share).descriptors() for clip in clips])
        count = min(WORD_COUNT, len(shapes) // _FEWEST_PER_WORD)
        if count < 2:
            raise MotrellisError(
                f"nothing moves for {LENGTH} frames on end in these clips, so they have no trajectories; "
                "give longer clips, or use the default method"
            )
        book = cls(np.random.default_rng(0).choice(shapes, count, replace=False))
        for done in range(_ROUNDS):
            progress(done, _ROUNDS)
            members = tally(book.words(shapes), np.arange(len(shapes)), (count, len(shapes)))
            sizes = members.sum(axis=1)[:, None]
            book = cls(np.where(sizes > 0, members @ shapes / sizes.clip(1), book.centres))
        return book

    @property
    def size(self) -> int:
        return len(self.centres)

    def words(self, descriptors: Floats) -> Ints:
        """The nearest centre to each."""
        planes = np.vstack([self.centres.T, -0.5 * (self.centres**2).sum(axis=1)], dtype=np.float32)
        points = np.insert(descriptors.astype(np.float32), descriptors.shape[1], 1, axis=1)
        words = np.empty(len(points), np.intp)
        for start in range(0, len(points), _PIECE):
            words[start : start + _PIECE] = (points[start : start + _PIECE] @ planes).argmax(axis=1)
        return words

    def describe(self, clip: Clip, starts: Ints, length: int) -> Floats:
        """(starts, words): the histogram of the `length` samples from each of the ascending `starts`."""
        assert clip.trajectories is not None
        found = clip.trajectories.within(starts[0], starts[-1] + length)
        words, ends = self.words(found.descriptors()), found.ends + starts[0]
        edges = np.searchsorted(ends, [starts + STEPS, starts + length])
        return np.array([self.histogram(words[first:last]) for first, last in edges.T])

    def histogram(self, words: Ints) -> Floats:
        """It sums to 1, unless there are no words."""
        return (np.bincount(words, minlength=len(self.centres)) / max(len(words), 1)).astype(np.float32)


def tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """How often each pair occurs."""
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
