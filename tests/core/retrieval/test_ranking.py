"""A library too large for the exact scan, which is ranked roughly first."""

import numpy as np
import pytest

from motrellis.core.alignment.methods import DEFAULT_METHOD, METHODS
from motrellis.core.demo.performances import perform
from motrellis.core.motion.loading import save_take
from motrellis.core.retrieval import expansion, ranking
from motrellis.core.retrieval.expansion import expanded
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import Query
from motrellis.core.retrieval.ranking import describe_sides, rank
from motrellis.core.retrieval.scan import scan
from motrellis.core.retrieval.search import search
from support.libraries import filmed, performance, query_of, span

ACTIONS = ("kick", "punch", "pick up", "walk", "throw overhead")
EACH = 8
METHOD = METHODS[DEFAULT_METHOD]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("takes"), np.random.default_rng(0)
    for action in ACTIONS:
        for number in range(EACH):
            save_take(perform([action], rng).take, folder / f"{action} {number}.bvh")
    return open_index(Library.open(folder))


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    monkeypatch.setattr(ranking, "_SHORTLIST", 12)
    monkeypatch.setattr(expansion, "_MOTIONS_AN_EXAMPLE", 10)


def take_query(index, file, frames):
    take = index.library.take(file)
    return Query.from_take(index.library.path(take), index.library.load(take), frames)


@pytest.mark.parametrize("frames", [(20, 21), (11, 19), (9, 40)])
def test_a_range_of_a_take_still_finds_itself(index, frames):
    best = search(index, take_query(index, "punch 3.bvh", frames)).matches[0]
    assert (best.file, best.start, best.mirrored) == ("punch 3.bvh", pytest.approx(frames[0], abs=1), False)
    assert best.score < 1e-3


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_best_takes_are_those_of_the_exact_scan(index, monkeypatch, method):
    query = take_query(index, "kick 0.bvh", None)
    quick = rank(index, query, index.library.takes, method)
    monkeypatch.setattr(ranking, "_SHORTLIST", 1000)
    exact = rank(index, query, index.library.takes, method)
    assert len(quick) == len(exact)
    assert [found.take for found in quick[:5]] == [found.take for found in exact[:5]]
    assert [found.score for found in quick[:5]] == pytest.approx(
        [found.score for found in exact[:5]], abs=1e-4
    )


@pytest.mark.parametrize("mirror", [False, True])
def test_a_video_finds_every_take_of_its_action_first(index, mirror):
    other = performance("pick", seed=1)
    query = query_of(filmed(other.take), span(other, "pick up"))
    matches = search(index, query, top=EACH, mirror=mirror).matches
    assert all(match.take.startswith("pick up") for match in matches)


def test_expansion_moves_a_query_towards_its_best_takes_and_leaves_gaps_empty(index):
    other = performance("kick", seed=1)
    start, stop = span(other, "kick")
    tracks = filmed(other.take)
    tracks.keypoints[0, start + 10 : start + 14] = np.nan
    sides, takes = describe_sides(index, query_of(tracks, (start, stop)), mirror=True), index.library.takes
    before = scan(index, sides, index.spans(takes), METHOD)[..., 0]
    moved = expanded(index, index.feature, sides, takes, before)
    after = scan(index, moved, index.spans(takes), METHOD)[..., 0]
    kicks = [take.name.startswith("kick") for take in takes]
    assert (after.min(axis=1) < before.min(axis=1))[kicks].all()
    assert not sides.any(axis=-1).all()
    np.testing.assert_array_equal(moved.any(axis=-1), sides.any(axis=-1))
