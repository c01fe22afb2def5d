"""Proposes intervals in a library's unfinished takes, from the labels so far and the motion alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import MotrellisError
from ..labels.actions import folded_name
from ..labels.intervals import Interval, Span, lanes
from ..labels.labelset import LabelSet
from ..progress import Progress, no_progress
from ..retrieval.library import Library, LibraryTake
from ..retrieval.windows import centres, described_takes
from .learning import Examples, score_windows
from .proposals import confidence, propose
from .space import embed
from .suggestions import Order, Suggestion

_Lanes = dict[str, list[Span]]
"""One action's spans, by take."""


class Suggester:
    """Make one for a library, and call `suggest` after each answer. It keeps nothing between calls."""

    def __init__(
        self, library: Library, progress: Progress = no_progress, takes: Sequence[LibraryTake] | None = None
    ) -> None:
        """`takes` limits it to part of the library."""
        self._takes = {take.file: take for take in (library.takes if takes is None else takes)}
        if not self._takes:
            raise MotrellisError(f"{library.folder} has no readable takes to make suggestions for")
        stored = described_takes(library, list(self._takes.values()), progress)
        # Copies of a take share their windows, so what is said about one is learned for all.
        spans = {take.motion: stored.spans[take.motion] for take in self._takes.values()}
        self._space = embed(
            stored.rows, np.concatenate([np.arange(*span) for span in spans.values()]), progress
        )
        counts = [stop - start for start, stop in spans.values()]
        self._starts = np.cumsum([0, *counts[:-1]])
        self._motion_of_window = np.repeat(np.arange(len(spans)), counts)
        numbers = {motion: number for number, motion in enumerate(spans)}
        self._motion = {file: numbers[take.motion] for file, take in self._takes.items()}
        self._rows = {}
        for file, take in self._takes.items():
            samples = take.sample_frames()
            self._rows[file] = samples[centres(len(samples))]

    def learnable(self, labels: LabelSet, actions: Iterable[str] | None = None) -> list[str]:
        """The named actions, or else all that have a label in the library. Raises if there is none."""
        labelled = {
            folded_name(item.action): item.action for item in labels.intervals if item.take in self._takes
        }
        if not labelled:
            raise MotrellisError("no label is on a take of this library; label an action in two takes first")
        for action in actions or ():
            if folded_name(action) not in labelled:
                raise MotrellisError(
                    f"no take has a label “{action}”; choose from {', '.join(labelled.values())}"
                )
        return [labelled[name] for name in dict.fromkeys(map(folded_name, actions or labelled))]

    def suggest(
        self,
        labels: LabelSet,
        rejected: Iterable[Interval] = (),
        actions: Sequence[str] | None = None,
        order: Order = Order.CONFIDENT,
        top: int = 50,
        progress: Progress = no_progress,
    ) -> list[Suggestion]:
        """Suggestions in the `top` takes for each action that has a label, with those of a take together.

        None lies in a take that is done, or meets a label or rejection of its action.
        """
        labelled, refused, done = self._by_action(labels.intervals), self._by_action(rejected), labels.done()
        names = [action for action in (labels.actions if actions is None else actions) if action in labelled]
        examples = [self._examples(labelled[action], refused[action], done) for action in names]
        files = [file for file in self._takes if file not in done]
        ranked = []
        for action, scores in zip(names, self._scores(examples, progress), strict=True):
            answered = {
                file: labelled[action].get(file, []) + refused[action].get(file, [])
                for file in labelled[action] | refused[action]
            }
            ranked += self._best(action, scores, files, answered, order, top)
        together: dict[str, list[Suggestion]] = defaultdict(list)
        for _, suggestions in sorted(ranked, key=lambda item: item[0]):
            together[suggestions[0].interval.take] += suggestions
        return [suggestion for suggestions in together.values() for suggestion in suggestions]

    def frame_scores(self, labels: LabelSet, action: str) -> dict[str, Floats]:
        """The score behind the suggestions, on every row of every take."""
        (action,) = self.learnable(labels, [action])
        (scores,) = self._scores(
            [self._examples(self._by_action(labels.intervals)[action], {}, labels.done())], no_progress
        )
        return {
            file: np.interp(np.arange(take.frame_count), self._rows[file], scores[self._windows(file)])
            for file, take in self._takes.items()
        }

    def _by_action(self, intervals: Iterable[Interval]) -> dict[str, _Lanes]:
        grouped: dict[str, _Lanes] = defaultdict(dict)
        for (take, action), spans in lanes(item for item in intervals if item.take in self._takes).items():
            grouped[action][take] = spans
        return grouped

    def _windows(self, file: str) -> slice:
        start = self._starts[self._motion[file]]
        return slice(start, start + len(self._rows[file]))

    def _mask(self, spans_by_take: _Lanes) -> Bools:
        mask = np.zeros(len(self._motion_of_window), dtype=bool)
        for file, spans in spans_by_take.items():
            rows, own = self._rows[file], mask[self._windows(file)]
            for start, stop in spans:
                first, last = rows.searchsorted((start, stop))
                # A label shorter than the step between windows goes to the nearest one.
                own[slice(first, last) if first < last else np.abs(rows - (start + stop) / 2).argmin()] = True
        return mask

    def _examples(self, labelled: _Lanes, refused: _Lanes, done: set[str]) -> Examples:
        positive = self._mask(labelled)
        rejected = self._mask(refused) & ~positive
        finished = np.zeros(len(self._starts), dtype=bool)
        finished[[self._motion[file] for file in done if file in self._motion]] = True
        known, other = finished[self._motion_of_window], ~positive & ~rejected
        motions = self._motion_of_window[positive]
        shares = 1 / np.bincount(motions)[motions]
        negative, unknown = np.flatnonzero(other & known), np.flatnonzero(other & ~known)
        return Examples(
            np.flatnonzero(positive), shares / shares.sum(), negative, np.flatnonzero(rejected), unknown
        )

    def _scores(self, actions: list[Examples], progress: Progress) -> Iterator[Floats]:
        """Smoothed within each take, and scaled so that the labels' mean is 1."""
        if not actions:
            return
        index = np.arange(len(self._motion_of_window))
        before, after = index - 1, index + 1
        before[self._starts] += 1
        after[self._starts - 1] -= 1
        for examples, scores in zip(actions, score_windows(self._space, actions, progress), strict=True):
            smooth = (scores[before] + scores + scores[after]) / 3
            yield smooth / max(float(examples.shares @ smooth[examples.positive]), 1e-3)

    def _best(
        self, action: str, scores: Floats, files: list[str], answered: _Lanes, order: Order, top: int
    ) -> list[tuple[float, list[Suggestion]]]:
        """The first `top` takes, each with the key that sorts it."""

        def proposed(file: str) -> list[tuple[Span, float]]:
            return propose(
                self._takes[file], self._rows[file], scores[self._windows(file)], answered.get(file, [])
            )

        motions: Ints = np.array([self._motion[file] for file in files], dtype=int)
        peaks = np.maximum.reduceat(scores, self._starts)[motions]
        for position, file in enumerate(files):
            if file in answered:
                peaks[position] = next((peak for _, peak in proposed(file)), 0)
        keys = -peaks if order is Order.CONFIDENT else np.abs(confidence(peaks) - 0.5)
        ordered = np.argsort(keys, kind="stable")
        return [
            (
                float(keys[position]),
                [
                    Suggestion(Interval(files[position], action, *span), float(confidence(peak)))
                    for span, peak in sorted(proposed(files[position]))
                ],
            )
            for position in ordered[peaks[ordered] > 0][:top]
        ]
