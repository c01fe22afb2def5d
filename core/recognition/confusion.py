"""Which clips of each action were taken for which."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Ints
from ..tables import write_table
from .examples import Source

NOT_READ = "(no answer)"


@dataclass(frozen=True)
class Outcome:
    source: Source
    action: str
    predicted: str = NOT_READ
    score: float = 0.0
    problem: str = ""
    """Why there is no prediction."""


@dataclass(frozen=True)
class Confusion:
    actions: tuple[str, ...]
    """What the clips show: the rows."""
    answers: tuple[str, ...]
    """The columns, which start with the rows' actions in the same order."""
    outcomes: tuple[Outcome, ...]

    @classmethod
    def of(cls, outcomes: Iterable[Outcome], known: Iterable[str]) -> "Confusion":
        outcomes = tuple(outcomes)
        actions = tuple(dict.fromkeys([*known, *(outcome.action for outcome in outcomes)]))
        return cls(
            actions, tuple(dict.fromkeys([*actions, *(each.predicted for each in outcomes)])), outcomes
        )

    @property
    def accuracy(self) -> float:
        return sum(each.predicted == each.action for each in self.outcomes) / max(len(self.outcomes), 1)

    def counts(self) -> Ints:
        counts = np.zeros((len(self.actions), len(self.answers)), int)
        for outcome in self.outcomes:
            counts[self.actions.index(outcome.action), self.answers.index(outcome.predicted)] += 1
        return counts

    def behind(self, row: int, column: int) -> list[Outcome]:
        """The clips of one cell, the surest first."""
        cell = self.actions[row], self.answers[column]
        found = (each for each in self.outcomes if (each.action, each.predicted) == cell)
        return sorted(found, key=lambda each: -each.score)

    def summary(self) -> str:
        return f"{self.counts().trace():,} of {len(self.outcomes):,} right ({self.accuracy:.1%})"

    def table(self) -> list[list[str]]:
        """The columns are numbered as the rows are, to keep it narrow."""
        header = ["shows \\ taken for", *map(str, range(1, len(self.actions) + 1))]
        rows = zip(self.actions, self.counts().tolist(), strict=True)
        return [
            header + list(self.answers[len(self.actions) :]),
            *([f"{number} {action}", *map(str, row)] for number, (action, row) in enumerate(rows, 1)),
        ]

    def record(self) -> dict[str, object]:
        return {
            "accuracy": self.accuracy,
            "actions": self.actions,
            "answers": self.answers,
            "counts": self.counts().tolist(),
            "clips": [dict(zip(_COLUMNS, _cells(outcome), strict=True)) for outcome in self.outcomes],
        }

    def save(self, path: Path) -> None:
        """A table with a row for each clip."""
        inputs = {outcome.source.path for outcome in self.outcomes}
        write_table(path, _COLUMNS, map(_cells, self.outcomes), inputs=inputs)


_COLUMNS = ("file", "start", "stop", "action", "predicted", "score", "problem")


def _cells(outcome: Outcome) -> tuple[object, ...]:
    frames = outcome.source.frames or (None, None)
    rest = outcome.action, outcome.predicted, round(outcome.score, 4), outcome.problem
    return str(outcome.source.path), *frames, *rest
