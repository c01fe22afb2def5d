"""Query expansion: move an estimate from video towards the real motion that it matches best."""

from collections.abc import Sequence

import numpy as np

from ..alignment.methods import Warping
from ..alignment.paths import warp
from ..arrays import Floats, unit
from ..features.encoder import EncoderFeature
from .index import Index
from .library import LibraryTake

_MOST_EXAMPLES = 10
# In a small library, the runners-up are other actions.
_MOTIONS_AN_EXAMPLE = 100
_EXAMPLES_SHARE = 0.5
# A path that lingers would give many of the query's samples one example.
_STEADY = Warping(local_mean=True, bend_weight=1.15)


def expanded(
    index: Index, feature: EncoderFeature, sides: Floats, takes: Sequence[LibraryTake], scores: Floats
) -> Floats:
    """`sides`, blended with what they align with in the takes of the best (takes, sides) `scores`."""
    examples = _best_recordings(takes, scores.min(axis=1))
    matched = np.zeros_like(sides[0])
    for place, number in enumerate(examples):
        side, rows = int(scores[number].argmin()), index.features(takes[number], 0)
        example = aligned(sides[side], rows)
        matched += (len(examples) - place) * (feature.mirror_image(example) if side else example)
    targets = (matched, feature.mirror_image(matched))
    return np.stack([feature.blend(*pair, _EXAMPLES_SHARE) for pair in zip(sides, targets, strict=False)])


def aligned(query: Floats, rows: Floats) -> Floats:
    """For each of a query's samples, the mean direction of the rows that it aligns with."""
    own, theirs = warp(1 - query @ rows.T, _STEADY).cells.T
    return unit(np.add.reduceat(rows[theirs], np.flatnonzero(np.diff(own, prepend=-1))))


def _best_recordings(takes: Sequence[LibraryTake], scores: Floats) -> list[int]:
    """The places in `takes` of those that score best, with one for each recording."""
    count = min(len(takes) // _MOTIONS_AN_EXAMPLE, _MOST_EXAMPLES)
    chosen: dict[str, int] = {}
    for number in map(int, np.argsort(scores)):
        if len(chosen) == count:
            break
        chosen.setdefault(takes[number].copy_of or takes[number].file, number)
    return list(chosen.values())
