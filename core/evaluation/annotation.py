"""How much viewing the suggestions save, and how well they score frames, against a set of true labels."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score

from ..labels.intervals import Interval, by_take, lanes, to_mask, union
from ..labels.labelset import LabelSet, Status, TakeRecord
from ..recognition.suggester import Suggester
from ..retrieval.library import Library, LibraryTake

STARTING_TAKES = 2
RECALL = 0.9
_VIEWS_BETWEEN_LESSONS = 5
_DONE = TakeRecord(Status.DONE)


@dataclass(frozen=True)
class Replay:
    """Takes viewed, beyond the starting ones, to find 90% of the other takes that hold an action."""

    viewed: int
    shuffled: float
    """The expected number in a random order."""
    perfect: int


class AnnotationTrial:
    """The finished takes of `truth`, with copies counted once and holding the labels of all of them."""

    def __init__(self, library: Library, truth: LabelSet) -> None:
        done = truth.done()
        first: dict[str, LibraryTake] = {}
        self._original = {
            take.file: first.setdefault(take.copy_of or take.file, take)
            for take in library.takes
            if take.file in done
        }
        self.takes: list[LibraryTake] = list(first.values())
        self._lanes = lanes(
            item._replace(take=self._original[item.take].file)
            for item in truth.intervals
            if item.take in self._original
        )
        self.suggester = Suggester(library, takes=self.takes)

    def intervals(self, action: str) -> list[Interval]:
        return [
            Interval(*lane, *span)
            for lane, spans in self._lanes.items()
            if lane[1] == action
            for span in union(spans)
        ]

    def replay(self, action: str, seed: int) -> Replay:
        """An annotator views the suggested takes in order, labels the action in each and marks it done.

        The model learns again after each find, and after five misses. The seed chooses the starting takes.
        """
        random, truth = np.random.default_rng(seed), by_take(self.intervals(action))
        seen = random.choice(sorted(truth), STARTING_TAKES, replace=False).tolist()
        hidden = len(truth) - STARTING_TAKES
        wanted = math.ceil(round(RECALL * hidden, 6))
        while sum(file in truth for file in seen) - STARTING_TAKES < wanted:
            labels = _finished([item for file in seen for item in truth.get(file, [])], seen)
            suggestions = self.suggester.suggest(labels, top=_VIEWS_BETWEEN_LESSONS)
            queue = list(dict.fromkeys(suggestion.interval.take for suggestion in suggestions))
            for file in (
                queue
                or random.permutation(
                    [take.file for take in self.takes if take.file not in labels.takes]
                ).tolist()
            ):
                seen.append(file)
                if file in truth:
                    break
        shuffled = wanted * (len(self.takes) - STARTING_TAKES + 1) / (hidden + 1)
        return Replay(len(seen) - STARTING_TAKES, shuffled, wanted)

    def frame_precision(
        self, action: str, folds: Mapping[str, int], tested: Iterable[int]
    ) -> tuple[float, float]:
        """Average precision over frames, and that of chance. `folds` gives each take's fold.

        Each `tested` fold is scored from the other folds' labels alone, and the scores are pooled.
        """
        intervals, scores, truth = self.intervals(action), [], []
        for fold in tested:
            training = [take.file for take in self.takes if folds[take.file] != fold]
            labels = _finished([item for item in intervals if folds[item.take] != fold], training)
            scored = self.suggester.frame_scores(labels, action)
            for take in self.takes:
                if folds[take.file] == fold:
                    scores.append(scored[take.file][take.first_frame :])
                    truth.append(
                        to_mask(self._lanes.get((take.file, action), []), take.frame_count)[
                            take.first_frame :
                        ]
                    )
        labelled = np.concatenate(truth)
        return float(average_precision_score(labelled, np.concatenate(scores))), float(labelled.mean())


def _finished(intervals: list[Interval], files: Sequence[str]) -> LabelSet:
    return LabelSet([], intervals, dict.fromkeys(files, _DONE))
