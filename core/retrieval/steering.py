"""Reorder a ranking by what the user knows.

Every kind of evidence is a standardised merit for each take of the library, and the merits are added.
Their weights were chosen on projected validation takes.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ..alignment.methods import find_method
from ..arrays import Floats, standardised, unit
from ..features.encoder import EncoderFeature
from ..progress import Progress, no_progress
from .agreement import description_agreement, label_agreement
from .correction import corrected_scores
from .guidance import Guidance, Judgement
from .index import Index
from .inspection import align_take
from .library import Library
from .perceptual import Chunklet, action_chunklets, learn_metric
from .query import Query
from .ranking import Candidate
from .stretches import Stretch, StretchSpace, discriminants, stretch_space
from .words import word_filter

_RIGHT_WEIGHT, _WRONG_WEIGHT, _MARK_RIDGE = 0.9, 0.1, 1.5
_CORRECTED_SHARE = 0.7
_STAND_IN_WEIGHT, _STAND_IN_RIDGE, _MOST_STAND_INS, _TAKES_A_STAND_IN = 0.7, 3.0, 8, 100
_LABEL_WEIGHT, _DESCRIPTION_WEIGHT = 1.5, 0.7


def steered(
    index: Index,
    query: Query,
    sides: Floats,
    candidates: Sequence[Candidate],
    method: str,
    guidance: Guidance,
    progress: Progress = no_progress,
) -> list[Candidate]:
    """Those that pass the word filter: first the ones marked right, and last the ones marked wrong.

    `candidates` are closest first. The filter comes last, so that typing never shuffles the takes that stay.
    """
    library = index.library
    marks = _latest(library, guidance.judgements)
    takes = [found.take for found in candidates]
    recordings = [take.copy_of or take.file for take in takes]
    verdicts = np.array([_verdict(marks.get(recording)) for recording in recordings])
    numbers = {take.file: number for number, take in enumerate(library.takes)}
    rows = np.array([numbers[take.file] for take in takes])
    merits = standardised(-np.array([found.score for found in candidates]))
    if marks and isinstance(index.feature, EncoderFeature):
        scores = corrected_scores(
            index, index.feature, sides, takes, [*marks.values()], find_method(method), progress
        )
        merits += _CORRECTED_SHARE * (standardised(-scores) - merits)

    actions = action_chunklets(tuple(guidance.intervals))
    earlier = tuple(_stretches(_latest(library, each).values(), right=True) for each in guidance.earlier)
    lessons = (actions, earlier, (_stretches(marks.values(), right=True),)) if guidance.perceptual else ()
    teaches = any(
        sum(each.file in library for each in chunklet) > 1 for source in lessons for chunklet in source
    )
    if marks or teaches or (guidance.use_labels and actions):
        space = stretch_space(library, progress)
        metric, trust = learn_metric(space, *lessons)
        if marks:
            merits += _mark_merits(library, space, list(marks.values()), metric)[rows]
            merits = space.smoothed(rows, np.array([numbers[file] for file in recordings]), merits)
        elif trust:
            # A video has no vector, so its best matches stand in for it.
            examples = space.vectors(_best_stretches(index, query, sides, candidates, method))
            direction = discriminants(examples, metric, _STAND_IN_RIDGE).sum(axis=0)
            merits += _STAND_IN_WEIGHT * trust * space.likeness(direction, metric)[rows]
    if guidance.use_labels:
        places = np.full(len(library.takes), np.inf)
        places[rows] = _places(recordings, merits, verdicts)
        merits += _DESCRIPTION_WEIGHT * description_agreement(library, places)[rows]
        if actions:
            merits += _LABEL_WEIGHT * label_agreement(library, space, actions, metric, places)[rows]

    order = np.lexsort((-merits, -verdicts))
    if guidance.marked_only and marks:
        return [candidates[number] for number in order if verdicts[number]]
    passes = word_filter(guidance.words, guidance.intervals)
    ordered = [candidates[number] for number in order]
    return [found for found in ordered if passes(found.take.file, found.take.description)]


def _mark_merits(library: Library, space: StretchSpace, marks: list[Judgement], metric: Floats) -> Floats:
    """Towards what tells the right stretches from the wrong ones, and a little away from the wrong ones."""
    right, wrong = space.vectors(_stretches(marks, right=True)), _stretches(marks, right=False)
    # A wrong result was the best stretch of its take, so the rest of the take is no better.
    whole = [Stretch(file, 0, library.take(file).frame_count) for file, _, _ in wrong]
    against = np.vstack([space.vectors(wrong), space.vectors(whole)])
    merits = np.zeros(len(library.takes))
    if len(right):
        directions = discriminants(np.vstack([right, against]), metric, _MARK_RIDGE)
        merits += _RIGHT_WEIGHT * space.likeness(directions[: len(right)].sum(axis=0), metric)
    if wrong:
        merits += _WRONG_WEIGHT * space.likeness(-unit(against @ metric).sum(axis=0), metric)
    return merits


def _best_stretches(
    index: Index, query: Query, sides: Floats, candidates: Sequence[Candidate], method: str
) -> list[Stretch]:
    """Fewer in a small library, where the runners-up are other actions."""
    wanted = min(1 + len(candidates) // _TAKES_A_STAND_IN, _MOST_STAND_INS)
    stretches: dict[str, Stretch] = {}
    for take, _, mirrored, view in candidates:
        if (recording := take.copy_of or take.file) not in stretches:
            path = align_take(index, query, sides[int(mirrored)], take, view, method, ()).path
            stretches[recording] = Stretch(take.file, int(path[0, 1]), int(path[-1, 1]) + 1)
            if len(stretches) == wanted:
                break
    return list(stretches.values())


def _places(recordings: Sequence[str], merits: Floats, verdicts: Floats) -> Floats:
    """Each candidate's place among the unmarked recordings, or 0 if right. Wrong ones have none."""
    places = np.where(verdicts > 0, 0, np.inf)
    by_recording: dict[str, int] = {}
    for number in np.argsort(-merits, kind="stable"):
        if not verdicts[number]:
            places[number] = by_recording.setdefault(recordings[number], len(by_recording))
    return places


def _latest(library: Library, marks: Iterable[Judgement]) -> dict[str, Judgement]:
    """The last mark on each recording that the library still has."""
    return {library.take(mark.file).copy_of or mark.file: mark for mark in marks if mark.file in library}


def _verdict(mark: Judgement | None) -> float:
    return 0.0 if mark is None else 1.0 if mark.right else -1.0


def _stretches(marks: Iterable[Judgement], right: bool) -> Chunklet:
    return tuple(Stretch(mark.file, mark.start, mark.stop) for mark in marks if mark.right == right)
