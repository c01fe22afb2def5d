"""Training clips as rows, with the examples made up from each. No label is needed until `Lesson.fit`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import MotrellisError
from ..progress import Progress, no_progress, part_of
from .augmenting import Pool
from .clips import Clip
from .embedding import Embedding
from .kernels import Machine, fit_ridge, fit_svm, mutual_distances
from .methods import Method
from .words import Codebook

MOST_CLIPS = 5_000

# The kernel is held in memory. One camera of IXMAS, with its 51 synthetic examples a clip, just fits.
_MOST_WORD_ROWS, _MOST_ENCODER_ROWS = 18_000, 6_000
_SYNTHETIC_WEIGHT, _REPROJECTED_WEIGHT = 0.01, 0.3

Describer = Codebook | Embedding


@dataclass(frozen=True, eq=False)
class Lesson:
    describer: Describer
    rows: Floats
    """Each clip as it was filmed, then the encoder's mirror image of each, then the made-up examples."""
    owners: Ints
    """The clip that each row comes from."""
    importance: Floats
    width: float
    kernel: Floats

    def fit(self, labels: Ints, count: int, kept: Bools, progress: Progress = no_progress) -> Machine:
        """Learn from the `kept` clips alone. A label is one of `count` actions, or -1 for none of them."""
        wanted, histograms = kept[self.owners], isinstance(self.describer, Codebook)
        if not histograms:
            wanted[len(labels) : 2 * len(labels)] &= ~self._sided(labels, kept)
        rows = np.flatnonzero(wanted)
        weights, bias = (fit_svm if histograms else fit_ridge)(
            self.kernel[np.ix_(rows, rows)], labels[self.owners[rows]], count, self.importance[rows], progress
        )
        used = weights.any(axis=1)
        return Machine(self.rows[rows[used]], weights[used].astype(np.float32), bias, self.width, histograms)

    def _sided(self, labels: Ints, kept: Bools) -> Bools:
        """The clips of actions that a mirror turns into another, as it does a left turn into a right."""
        clips, own = np.flatnonzero(kept), labels[kept]
        images = self.kernel[np.ix_(len(labels) + clips, clips)]
        fellows = self.kernel[np.ix_(clips, clips)] * (own[:, None] == own) * (clips[:, None] != clips)
        # An image that is like nothing is nearest to something too. Squaring a likeness doubles the distance.
        changed = (own[images.argmax(axis=1)] != own) & (images.max(axis=1) > fellows.max(axis=1) ** 2)
        return np.isin(labels, [label for label in np.unique(own) if changed[own == label].mean() >= 0.5])


def describe_whole(describer: Describer, clips: Sequence[Clip], progress: Progress = no_progress) -> Floats:
    rows = []
    for done, clip in enumerate(clips):
        progress(done, len(clips))
        rows.append(describer.describe(clip, np.zeros(1, int), len(clip)))
    return np.concatenate(rows)


def check_library(methods: Sequence[Method], pool: Pool | None) -> None:
    for method in methods:
        if method.needs_library and not (pool and pool.library.takes):
            raise MotrellisError(
                f"the method {method.name} learns from unlabelled mocap; give a library of takes"
            )


def lessons(
    methods: Sequence[Method], clips: Sequence[Clip], pool: Pool | None, progress: Progress = no_progress
) -> Iterator[Lesson]:
    """One for each method. Those that use words share one codebook."""
    check_library(methods, pool)
    codebook = None
    for done, method in enumerate(methods):
        report = part_of(progress, done, done + 1, len(methods))
        if not method.words:
            embedding = Embedding()
            share = max(_MOST_ENCODER_ROWS // len(clips) - 2, 1)
            real = describe_whole(embedding, clips, part_of(report, 0, 10))
            made = embedding.reprojected(clips, share, part_of(report, 10, 90))
            images = np.concatenate([embedding.mirror_image(clip) for clip in clips])
            yield _lesson(embedding, [real, images], made, _REPROJECTED_WEIGHT, part_of(report, 90, 100))
            continue
        if codebook is None:
            trajectories = [clip.trajectories for clip in clips if clip.trajectories]
            codebook = Codebook.fit(trajectories, part_of(report, 0, 10))
            histograms = describe_whole(codebook, clips, part_of(report, 10, 20))
        made, making = [histograms[:0]] * len(clips), part_of(report, 20, 60)
        if pool and method.name == "synthesis":
            made = pool.synthesised(codebook, histograms, making)
        elif pool and method.name == "retrieval":
            made = pool.retrieved(codebook, clips, making)
        share, random = max(_MOST_WORD_ROWS // len(clips) - 1, 1), np.random.default_rng(0)
        made = [rows if len(rows) <= share else random.choice(rows, share, replace=False) for rows in made]
        yield _lesson(codebook, [histograms], made, _SYNTHETIC_WEIGHT, part_of(report, 60, 100))


def _lesson(
    describer: Describer, whole: list[Floats], made: list[Floats], weight: float, progress: Progress
) -> Lesson:
    """Each of `whole` has one row for each clip, and `made` has an array for each."""
    count, rows = len(made), np.concatenate([*whole, *made])
    owners = np.concatenate(
        [np.tile(np.arange(count), len(whole)), np.repeat(np.arange(count), list(map(len, made)))]
    )
    kernel = mutual_distances(rows, isinstance(describer, Codebook), progress)
    width = max(float(kernel[:count, :count].mean()), 1e-6)
    np.exp(np.multiply(kernel, -1 / width, out=kernel), out=kernel)
    return Lesson(describer, rows, owners, np.where(np.arange(len(rows)) < count, 1, weight), width, kernel)
