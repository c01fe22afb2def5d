"""The outcome of an evaluation, summed up as a table and as JSON."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..alignment.methods import METHODS
from ..arrays import Floats, Ints
from ..features.choices import FEATURES
from ..labels.labelset import some_of
from .v3dr import ListedQuery, V3dr
from .v3dr_protocols import PROTOCOLS, Scores, depth
from .v3dr_statistics import Precisions, bootstrap_interval, mean_average_precision

_CURVE_POINTS = 60


@dataclass(frozen=True, eq=False)
class Outcome:
    query: ListedQuery
    scores: dict[str, Scores]
    """By protocol, like `chance`."""
    chance: dict[str, Scores]
    best: str = ""
    """The file of the take that came first."""
    problem: str = ""
    """Why the query counts at chance."""


@dataclass(frozen=True, eq=False)
class ActionSummary:
    """The means over one action's queries, under one protocol."""

    action: str
    takes: int
    queries: int
    scores: Scores
    chance: Scores


@dataclass(frozen=True, eq=False)
class Report:
    source: Path
    v3dr: V3dr
    library_size: int
    feature: str
    method: str
    mirror: bool
    outcomes: list[Outcome]
    outside: list[ListedQuery]

    @property
    def title(self) -> str:
        mirror = "" if self.mirror else ", no mirror images"
        return f"{FEATURES[self.feature]}, {METHODS[self.method].title}{mirror}"

    def precisions(self, protocol: str) -> Precisions:
        return [(each.query.action, each.scores[protocol].average_precision) for each in self.outcomes]

    def by_action(self, protocol: str) -> list[ActionSummary]:
        """The actions that have queries, in the labels' order."""
        return [
            ActionSummary(
                action,
                int(self.v3dr.holding(action, self.v3dr.takes).sum()),
                len(own),
                _mean([each.scores[protocol] for each in own]),
                _mean([each.chance[protocol] for each in own]),
            )
            for action in self.v3dr.actions
            if (own := [each for each in self.outcomes if each.query.action == action])
        ]

    def means(self, protocol: str) -> tuple[Scores, Scores]:
        """The scores and their chance level, with each action weighing the same."""
        actions = self.by_action(protocol)
        return _mean([each.scores for each in actions]), _mean([each.chance for each in actions])

    def remarks(self) -> list[str]:
        """What was scored, and what was not."""
        failed = sum(bool(each.problem) for each in self.outcomes)
        asked = {each.query.action for each in self.outcomes}
        lines = [
            f"{self.title}. Queries: {len(self.outcomes)}. "
            f"Takes: {len(self.v3dr.takes):,} of the library's {self.library_size:,}."
        ]
        if failed:
            lines.append(f"Counted at chance, as they could not be searched with: {failed} of the queries.")
        if self.outside:
            actions = some_of(query.action for query in self.outside)
            lines.append(
                f"Outside the benchmark's actions ({actions}): {len(self.outside)} more in the list."
            )
        if unasked := [action for action in self.v3dr.actions if action not in asked]:
            lines.append(f"No query, so not in the mean: {some_of(unasked)}.")
        return lines

    def table(self, protocol: str) -> list[list[str]]:
        """A header, a row for each action, and their mean."""
        actions, first = self.by_action(protocol), depth(self.v3dr)

        def figures(scores: Scores, chance: Scores, precisions: Precisions) -> list[str]:
            interval = bootstrap_interval(precisions)
            return [
                f"{scores.average_precision:.3f}",
                f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else "too few queries",
                f"{chance.average_precision:.3f}",
                f"{scores.recall[first - 1]:.3f}",
            ]

        precisions = self.precisions(protocol)
        rows = [["Action", "Takes", "Queries", "AP", "95% interval", "Chance", f"Recall@{first}"]]
        for each in actions:
            own = [pair for pair in precisions if pair[0] == each.action]
            rows.append(
                [each.action, str(each.takes), str(each.queries), *figures(each.scores, each.chance, own)]
            )
        return [*rows, ["Mean (mAP)", "", str(len(precisions)), *figures(*self.means(protocol), precisions)]]

    def confusion_table(self, protocol: str) -> list[list[str]]:
        """A row for each query action, and a column for each action that could have been wanted."""
        rows = [[f"Recall@{depth(self.v3dr)} of", *self.v3dr.actions]]
        for each in self.by_action(protocol):
            cells = ("-" if value is None else f"{value:.3f}" for value in _numbers(each.scores.confusion))
            rows.append([f"{each.action} queries", *cells])
        return rows

    def record(self) -> dict[str, Any]:
        """Everything, for JSON."""
        count = len(self.v3dr.takes)
        ranks = np.unique([*np.geomspace(1, count, _CURVE_POINTS).round(), depth(self.v3dr)]).astype(int)
        return {
            "features": self.feature,
            "method": self.method,
            "mirror": self.mirror,
            "takes": count,
            "actions": self.v3dr.actions,
            "recall_n": ranks.tolist(),
            "confusion_n": depth(self.v3dr),
            **{protocol: self._protocol_record(protocol, ranks - 1) for protocol in PROTOCOLS},
            "queries": [
                _query_record(each.query)
                | {"ap": {protocol: each.scores[protocol].average_precision for protocol in PROTOCOLS}}
                | ({"error": each.problem} if each.problem else {"best": each.best})
                for each in self.outcomes
            ],
            "outside": [_query_record(query) for query in self.outside],
        }

    def _protocol_record(self, protocol: str, places: Ints) -> dict[str, Any]:
        actions, precisions = self.by_action(protocol), self.precisions(protocol)
        scores, chance = self.means(protocol)
        return {
            "map": mean_average_precision(precisions),
            "map_interval": bootstrap_interval(precisions),
            "chance": chance.average_precision,
            "recall": _numbers(scores.recall[places]),
            "by_action": {
                each.action: {
                    "takes": each.takes,
                    "queries": each.queries,
                    "ap": each.scores.average_precision,
                    "chance": each.chance.average_precision,
                    "recall": _numbers(each.scores.recall[places]),
                    "confusion": dict(zip(self.v3dr.actions, _numbers(each.scores.confusion), strict=True)),
                }
                for each in actions
            },
        }


def _mean(scores: list[Scores]) -> Scores:
    confusion = np.ma.masked_invalid([each.confusion for each in scores])
    return Scores(
        float(np.mean([each.average_precision for each in scores])),
        np.mean([each.recall for each in scores], axis=0),
        confusion.mean(axis=0).filled(np.nan),
    )


def _query_record(query: ListedQuery) -> dict[str, Any]:
    return {"file": str(query.source), "action": query.action, "frames": query.frames}


def _numbers(values: Floats) -> list[float | None]:
    return [None if math.isnan(value) else round(value, 6) for value in values.tolist()]
