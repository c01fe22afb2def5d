"""From examples to a recognizer, with an estimate of how well it does on clips that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Ints
from ..errors import FileError, MotrellisError
from ..geometry.timing import MATCH_FPS
from ..labels.labelset import some_of
from ..progress import Progress, no_progress, part_of
from ..retrieval.library import Library
from .augmenting import Pool
from .clips import Clip, read_clip
from .confusion import Confusion, Outcome
from .examples import NO_ACTION, Example
from .lessons import MOST_CLIPS, Lesson, check_library, lessons
from .methods import DEFAULT_METHOD, Method, find_method
from .model import Recognizer

_FOLDS = 5
_LONGEST_S = 300
# With no examples of no action, any motion is somewhat like some action, so more is asked of a proposal.
_THRESHOLD, _STRICT_THRESHOLD = 0.5, 0.7


@dataclass(frozen=True, eq=False)
class Training:
    model: Recognizer
    held_out: Confusion
    """Each example as it was predicted by a model that had not seen it: five-fold cross-validation."""
    skipped: list[FileError]


def train(
    examples: Sequence[Example],
    method: str = DEFAULT_METHOD,
    library: Library | None = None,
    progress: Progress = no_progress,
) -> Training:
    """`library` is the unlabelled mocap of the methods that need it. Examples that fail are skipped."""
    chosen, pool = find_method(method), Pool(library) if library else None
    check_library([chosen], pool)
    _check_examples(examples)
    read, clips, skipped = _read(examples, chosen, part_of(progress, 0, 60))
    actions = tuple(dict.fromkeys(each.action for each in examples if each.action != NO_ACTION))
    if lost := set(actions) - {each.action for each in read}:
        raise MotrellisError(f"no example of {some_of(sorted(lost))} can be used: {skipped[0]}")
    read, clips = _idle_in_pieces(read, clips)
    labels = np.array([actions.index(each.action) if each.action else -1 for each in read])
    (lesson,) = lessons([chosen], clips, pool, part_of(progress, 60, 85))
    machine = lesson.fit(labels, len(actions), np.ones(len(clips), bool), part_of(progress, 85, 88))
    counts = np.array([len(clip) for clip in clips])
    lengths = [np.quantile(counts[labels == label], [0.1, 0.9]) for label in range(len(actions))]
    threshold = _THRESHOLD if chosen.words or labels.min() < 0 else _STRICT_THRESHOLD
    model = Recognizer(chosen, actions, np.rint(lengths).astype(int), lesson.describer, machine, threshold)
    return Training(model, _held_out(lesson, read, labels, actions, part_of(progress, 88, 100)), skipped)


def _check_examples(examples: Sequence[Example]) -> None:
    if len({example.action for example in examples}) < 2:
        raise MotrellisError(
            "there is nothing to tell apart; give examples of two actions, or of one and of what it is not"
        )
    if len(examples) > MOST_CLIPS:
        raise MotrellisError(f"{len(examples):,} examples are too many; give at most {MOST_CLIPS:,}")


def _read(
    examples: Sequence[Example], method: Method, progress: Progress
) -> tuple[list[Example], list[Clip], list[FileError]]:
    read, clips, skipped = [], [], []
    for done, example in enumerate(examples):
        report = part_of(progress, done, done + 1, len(examples))
        report(0, 0)
        try:
            clip = read_clip(example.source, method.trains_on_keypoints, method.words, report)
            if example.action != NO_ACTION and len(clip) > _LONGEST_S * MATCH_FPS:
                raise FileError(
                    example.source.path, f"an example can last {_LONGEST_S} s; cut it to one action"
                )
            if not method.words:
                clip.check_seen()
        except FileError as error:
            skipped.append(error)
        else:
            read.append(example)
            clips.append(clip)
    return read, clips, skipped


def _idle_in_pieces(examples: list[Example], clips: list[Clip]) -> tuple[list[Example], list[Clip]]:
    """A long recording of no action becomes examples as long as the others, and at most as many."""
    pairs = list(zip(examples, clips, strict=True))
    acted = [(example, clip) for example, clip in pairs if example.action != NO_ACTION]
    usual = np.median([len(clip) for _, clip in acted])
    pieces = [
        (example, clip.part(first, last))
        for example, clip in pairs
        if example.action == NO_ACTION
        for first, last in pairwise(
            np.linspace(0, len(clip), max(round(len(clip) / usual), 1) + 1, dtype=int)
        )
    ]
    most = max(len(acted), len(pairs) - len(acted))
    kept = acted + [
        pieces[place] for place in np.linspace(0, len(pieces) - 1, min(most, len(pieces)), dtype=int)
    ]
    return [example for example, _ in kept], [clip for _, clip in kept]


def _held_out(
    lesson: Lesson, examples: Sequence[Example], labels: Ints, actions: tuple[str, ...], progress: Progress
) -> Confusion:
    folds, scores = _folds(examples, labels), np.zeros((len(examples), len(actions)))
    for fold in np.unique(folds):
        held = folds == fold
        if not held.all():
            machine = lesson.fit(labels, len(actions), ~held, part_of(progress, fold, fold + 1, _FOLDS))
            scores[held] = machine.scores(lesson.rows[: len(examples)][held])
    outcomes = (
        Outcome(example.source, example.action, actions[row.argmax()], float(row.max().clip(0, 1)))
        for example, row in zip(examples, scores, strict=True)
        if example.action != NO_ACTION
    )
    return Confusion.of(outcomes, actions)


def _folds(examples: Sequence[Example], labels: Ints) -> Ints:
    """The examples of one file are much alike, so they share a fold, unless they are all of an action."""
    files = np.unique([str(example.source.path) for example in examples], return_inverse=True)[1]
    folds = np.zeros(len(examples), int)
    firsts = np.unique(files, return_index=True)[1]
    folds[:] = (np.argsort(np.argsort(labels[firsts], kind="stable")) % _FOLDS)[files]
    for label in np.unique(labels):
        if not np.ptp(folds[own := labels == label]):
            folds[own] = (folds[own] + np.arange(own.sum())) % _FOLDS
    return folds
