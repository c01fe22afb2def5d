"""Rocchio's feedback: scan again with the query moved towards the right results and away from the wrong."""

from collections.abc import Sequence

import numpy as np

from ..alignment.methods import Method
from ..arrays import Floats
from ..features.encoder import EncoderFeature
from ..geometry.timing import nearest_samples
from ..progress import Progress
from .expansion import aligned
from .guidance import Judgement
from .index import Index
from .library import LibraryTake
from .ranking import ROUGH_STEP
from .scan import scan

# The query itself weighs 1.
_TOWARDS_RIGHT, _AWAY_FROM_WRONG, _AWAY_WITH_NO_RIGHT = 4.0, 1.5, 0.6
_MARGIN_SAMPLES = 4


def corrected_scores(
    index: Index,
    feature: EncoderFeature,
    sides: Floats,
    takes: Sequence[LibraryTake],
    marks: Sequence[Judgement],
    method: Method,
    progress: Progress,
) -> Floats:
    """A rough score for each take. It also undoes an expansion of the query by results that were wrong."""
    right, wrong = (
        [_example(index, feature, sides[0], mark) for mark in marks if mark.right == verdict]
        for verdict in (True, False)
    )
    shift = np.zeros_like(sides[0])
    if right:
        shift += _TOWARDS_RIGHT * np.mean(right, axis=0)
    if wrong:
        shift -= (_AWAY_FROM_WRONG if right else _AWAY_WITH_NO_RIGHT) * np.mean(wrong, axis=0)
    length = float(np.linalg.norm(shift[:, :-1], axis=1).mean())
    moved = feature.blend(sides[0], shift, length / (1 + length))
    queries = np.stack([moved, feature.mirror_image(moved)][: len(sides)])
    return np.asarray(scan(index, queries, index.spans(takes), method, ROUGH_STEP, progress).min(axis=(1, 2)))


def _example(index: Index, feature: EncoderFeature, query: Floats, mark: Judgement) -> Floats:
    """The marked stretch, on the query's side and clock."""
    take = index.library.take(mark.file)
    first, last = nearest_samples(take.sample_frames(), np.array([mark.start, mark.stop]))
    rows = index.features(take, 0)[max(first - _MARGIN_SAMPLES, 0) : last + _MARGIN_SAMPLES]
    return aligned(query, feature.mirror_image(rows) if mark.mirrored else rows)
