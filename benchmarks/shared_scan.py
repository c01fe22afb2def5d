"""Rank for many queries and several alignments from one pass over an index.

The similarities are nearly all of a scan's cost, so a table of alignments costs little more than one cell.
The scores are checked against the search's own, and kept in the cache.
"""

import hashlib

import numba
import numpy as np

from motrellis.core import cache
from motrellis.core.alignment.methods import METHODS, Warping
from motrellis.core.alignment.warping import advance
from motrellis.core.arrays import unit
from motrellis.core.evaluation.v3dr_statistics import bootstrap_interval, mean_average_precision
from motrellis.core.files import replacing
from motrellis.core.retrieval.query import NobodySeen
from motrellis.core.retrieval.ranking import Candidate, describe_query, rank

ALIGNMENTS = ("cc", "ss-dtw", "sln-dtw", "sln-dtw-smooth")
TAKES_AT_ONCE, COLUMNS_AT_ONCE = 8, 16


def rankings(index, queries, takes):
    """For each query, {alignment: what `rank` gives}; None for a query that is None or shows too little."""
    described = {number: sides for number, query in enumerate(queries) if (sides := describe(index, query))}
    motions = sorted({take.motion for take in takes}, key=lambda motion: (len(index.stored[motion]), motion))
    scores = kept_scan(index, [side for sides in described.values() for side in sides], motions)
    places = {motion: place for place, motion in enumerate(motions)}

    def ranked(by_side):
        by_lane = by_side.swapaxes(0, 1).reshape(len(motions), -1)
        side, view = np.divmod(by_lane.argmin(axis=1), index.feature.shape[0])
        best = list(zip(by_lane.min(axis=1).tolist(), (side > 0).tolist(), view.tolist(), strict=True))
        return sorted((Candidate(take, *best[places[take.motion]]) for take in takes), key=lambda c: c.score)

    found = {
        number: {name: ranked(scores[2 * place : 2 * place + 2, k]) for k, name in enumerate(ALIGNMENTS)}
        for place, number in enumerate(described)
    }
    first = next(iter(found))
    for name, candidates in found[first].items():
        shared = {candidate.take: candidate.score for candidate in candidates}
        for own in rank(index, queries[first], takes[::100], METHODS[name]):
            assert abs(own.score - shared[own.take]) < 2e-3, (name, own, shared[own.take])
    return [found.get(number) for number in range(len(queries))]


def with_interval(precisions, baseline=None):
    """The mAP, or its ratio to the baseline's, as text."""
    value = mean_average_precision(precisions) / (mean_average_precision(baseline) if baseline else 1)
    digits = 2 if baseline else 3
    low, high = bootstrap_interval(precisions, baseline)
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def describe(index, query):
    try:
        return query and [describe_query(index, query, side) for side in (False, True)]
    except NobodySeen:
        return None


def kept_scan(index, descriptions, motions):
    about = index.feature.version, motions, [METHODS[name].rule for name in ALIGNMENTS]
    folder = cache.entry("shared-scan", hashlib.sha256(repr(about).encode()).hexdigest()[:24])
    rows = np.concatenate(descriptions)
    path = folder / f"{len(descriptions)}-{len(rows)}.npz"
    if path.exists():
        with np.load(path) as kept:
            if np.allclose(kept["rows"], rows, atol=1e-4):
                return kept["scores"]
    groups = [motions[first : first + TAKES_AT_ONCE] for first in range(0, len(motions), TAKES_AT_ONCE)]
    scores = np.concatenate([scan_group(index, descriptions, group) for group in groups], axis=2)
    with replacing(path) as partial:
        np.savez(partial, rows=rows, scores=scores)
    return scores


def scan_group(index, descriptions, motions):
    """(descriptions, alignments, motions, views) scores."""
    views, dimensions = index.feature.shape
    lengths = np.repeat([len(index.stored[motion]) for motion in motions], views)
    packed = np.zeros((lengths.max(), len(motions), views, dimensions), np.int8)
    for place, motion in enumerate(motions):
        packed[: len(index.stored[motion]), place] = index.stored[motion]
    runs = [
        [
            Warp(rows, lengths, rule) if isinstance(rule, Warping) else Shift(rows, lengths)
            for rule in (METHODS[name].rule for name in ALIGNMENTS)
        ]
        for rows in descriptions
    ]
    for start in range(0, len(packed), COLUMNS_AT_ONCE):
        features = unit(packed[start : start + COLUMNS_AT_ONCE].reshape(-1, dimensions).astype(np.float32))
        features = np.ascontiguousarray(features.T)
        for rows, own_runs in zip(descriptions, runs, strict=True):
            similarities = (rows @ features).reshape(len(rows), -1, len(lengths))
            for run in own_runs:
                run.add(similarities, start)
    return np.array([[run.scores().reshape(len(motions), views) for run in own] for own in runs], np.float32)


class Warp:
    def __init__(self, rows, lengths, rule):
        self.count, self.lengths, self.rule = len(rows), lengths, rule
        self.bases = np.ones(len(lengths), np.float32)
        self.column = np.ones((2, len(rows) + 1, len(lengths)), np.float32)
        self.column[0], self.column[:, 0] = np.inf, 0
        self.best = np.full(len(lengths), np.inf, np.float32)

    def add(self, similarities, start):
        last, rule = np.empty((2, *similarities.shape[1:]), np.float32), self.rule
        advance(similarities, self.bases, self.column, last, True, rule.bend_weight, rule.local_mean)
        keep_least(self.best, last[0] / (last[1] if rule.local_mean else self.count), self.lengths - start)

    def scores(self):
        return self.best


class Shift:
    def __init__(self, rows, lengths):
        self.own_response, self.shift_counts = float(np.vdot(rows, rows)), lengths + len(rows) - 1
        self.responses = np.zeros((self.shift_counts.max(), len(lengths)), np.float32)

    def add(self, similarities, start):
        add_diagonals(self.responses[start:], similarities)

    def scores(self):
        best = np.full(len(self.shift_counts), np.inf, np.float32)
        keep_least(best, 1 - self.responses / self.own_response, self.shift_counts)
        return best


@numba.njit
def keep_least(best, costs, lengths):
    for column in range(len(costs)):
        for lane in range(len(best)):
            if column < lengths[lane]:
                best[lane] = min(best[lane], costs[column, lane])


@numba.njit
def add_diagonals(responses, similarities):
    flat, rows, lanes = responses.reshape(-1), len(similarities), responses.shape[1]
    for row in range(rows):
        source, target = similarities[row].reshape(-1), flat[(rows - 1 - row) * lanes :]
        for cell in range(len(source)):
            target[cell] += source[cell]
