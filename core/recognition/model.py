"""A trained recognizer: it names the action of a clip, and finds actions in a long recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import EXPECTED_FAILURES, FileError, describe
from ..features.trajectories import LENGTH
from ..labels.actions import folded_name
from ..labels.intervals import Interval
from ..progress import Progress, no_progress, part_of
from ..threads import one_library_thread
from .clips import Clip, read_clip
from .confusion import Confusion, Outcome
from .examples import NO_ACTION, Example, Source
from .kernels import Machine
from .lessons import Describer, describe_whole
from .methods import Method
from .scanning import best_windows, window_lengths, window_starts
from .suggestions import Suggestion

# Windows are described about this many samples at a time, so that memory does not grow with the recording.
_PIECE_SAMPLES = 8000


@dataclass(frozen=True)
class Prediction:
    action: str
    scores: dict[str, float]
    """From 0 to 1 for each action, the best first. They rank; they are not probabilities."""

    @property
    def score(self) -> float:
        return self.scores[self.action]


@dataclass(frozen=True, eq=False)
class Recognizer:
    method: Method
    actions: tuple[str, ...]
    lengths: Ints
    """(actions, 2): how many samples a short and a long example of each lasted."""
    describer: Describer
    machine: Machine
    threshold: float
    """The least score at which an interval is proposed, unless another is given."""

    def predict(self, source: Source, progress: Progress = no_progress) -> Prediction:
        """The action that the whole of `source` is most like."""
        clip = self._read(source, progress)
        if clip.trajectories and not len(clip.trajectories.ends):
            raise FileError(
                source.path, f"nothing in it moves for {LENGTH} frames on end; give a longer clip"
            )
        (scores,) = self.machine.scores(describe_whole(self.describer, [clip]))
        ranked = {self.actions[each]: float(scores[each].clip(0, 1)) for each in np.argsort(-scores)}
        return Prediction(next(iter(ranked)), ranked)

    def predict_all(self, sources: Sequence[Source], progress: Progress = no_progress) -> Confusion:
        """Outcomes whose true action is unknown. One that fails has its problem."""
        outcomes = []
        for done, source in enumerate(sources):
            try:
                found = self.predict(source, part_of(progress, done, done + 1, len(sources)))
                outcomes.append(Outcome(source, NO_ACTION, found.action, found.score))
            except EXPECTED_FAILURES as error:
                outcomes.append(Outcome(source, NO_ACTION, problem=describe(error)))
        return Confusion.of(outcomes, self.actions)

    def test(self, examples: Sequence[Example], progress: Progress = no_progress) -> Confusion:
        """Predict each example that shows an action. One that fails counts as wrong."""
        spellings = {folded_name(action): action for action in self.actions}
        shown = [example for example in examples if example.action != NO_ACTION]
        outcomes = self.predict_all([example.source for example in shown], progress).outcomes
        truths = (spellings.get(folded_name(example.action), example.action) for example in shown)
        return Confusion.of(
            (replace(each, action=truth) for each, truth in zip(outcomes, truths, strict=True)), self.actions
        )

    def propose(
        self, source: Source, threshold: float | None = None, progress: Progress = no_progress
    ) -> list[Suggestion]:
        """Intervals in the source's own frames, in order of time. They do not overlap."""
        clip = self._read(source, part_of(progress, 0, 80))
        with one_library_thread():
            spans, scores = self._scan(clip, part_of(progress, 80, 100))
        name, least = str(source.path.absolute()), self.threshold if threshold is None else threshold
        return [
            Suggestion(Interval(name, self.actions[action], *clip.frames(*span)), min(score, 1))
            for span, action, score in best_windows(spans, scores, self.lengths, len(clip), least)
        ]

    def _read(self, source: Source, progress: Progress) -> Clip:
        progress(0, 0)
        clip = read_clip(source, not self.method.words, self.method.words, progress)
        clip.check_seen()
        return clip

    def _scan(self, clip: Clip, progress: Progress) -> tuple[Ints, Floats]:
        """(windows, 2) ranges of samples, and their (windows, actions) scores."""
        lengths, spans, scores = window_lengths(self.lengths, len(clip)), [], []
        for done, length in enumerate(lengths):
            starts = window_starts(length, len(clip))
            for piece in np.array_split(starts, min(len(starts) * length // _PIECE_SAMPLES + 1, len(starts))):
                progress(done * len(clip) + int(piece[0]), len(lengths) * len(clip))
                rows = self.describer.describe(clip, piece, length)
                spans.append(piece[:, None] + [0, length])
                scores.append(self.machine.scores(rows) * rows.any(axis=1, keepdims=True))
        return np.concatenate(spans), np.concatenate(scores)
