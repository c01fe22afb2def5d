"""The trellis's search, terms and blend, each against a plain reckoning."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motrellis.core.features.choices import load_feature
from motrellis.core.geometry.body import LEFT_ELBOW, LEFT_SHOULDER, PELVIS, mirrored
from motrellis.core.geometry.view import View
from motrellis.core.motion.posing import PARENTS, USUAL_LENGTHS
from motrellis.core.progress import no_progress
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.trellis import terms
from motrellis.core.trellis.blending import blended
from motrellis.core.trellis.cheapest import cheapest_path
from motrellis.core.trellis.correlation import best_snippets
from motrellis.core.trellis.snippets import Snippets
from motrellis.core.trellis.trellis import Window
from support.libraries import write_library


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library.open(write_library(tmp_path_factory.mktemp("takes")))


def window(library, first, takes, starts, turns=0.0, mirror=False):
    same = np.ones(len(takes))
    snippets = Snippets(library, 35, np.array(takes), np.array(starts), (same > 0) & mirror, same * turns)
    return Window(slice(first, first + 35), np.arange(first, first + 35), first > 0, snippets, None)


def turned(poses, radians):
    return poses @ Rotation.from_euler("z", radians).as_matrix().T


@pytest.mark.parametrize("seed", range(30))
def test_dynamic_programming_finds_what_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    nodes = [random.random(random.integers(1, 5)) for _ in range(random.integers(1, 7))]
    for costs in nodes:
        costs[1:][random.random(len(costs) - 1) < 0.2] = np.inf
    edges = [None] + [
        random.random((len(a), len(b))).astype(np.float32) if random.random() < 0.8 else None
        for a, b in itertools.pairwise(nodes)
    ]
    weight = random.choice([0, 1.2, 10])

    def cost(path):
        steps = [float(edges[n][path[n - 1], path[n]]) for n in range(len(path)) if edges[n] is not None]
        return sum(own[chosen] for own, chosen in zip(nodes, path, strict=True)) + weight * sum(steps)

    best = min(itertools.product(*map(range, map(len, nodes))), key=cost)
    path, total = cheapest_path(nodes, edges.__getitem__, weight)
    assert tuple(path) == best and total == pytest.approx(cost(best))


@pytest.mark.parametrize(("feature", "views"), [("pose", slice(6, 12)), ("encoder", slice(0, 1))])
def test_candidates_are_the_best_correlations_that_do_not_overlap(library, feature, views):
    index, takes = open_index(library, feature=load_feature(feature)), np.array([0, 2, 3, 4])
    described = {
        take: np.array([index.features(library.takes[take], view) for view in range(views.start, views.stop)])
        for take in takes
    }
    queries = [described[2][-1:, 20:55], described[4][:1, -12:], described[0][:1, :1]]
    for query, hits in zip(queries, best_snippets(index, takes, queries, views, 9, no_progress), strict=True):
        length = query.shape[1]
        scores = {
            (take, start): (rows[:, start : start + length] * query).sum(axis=(1, 2))
            for take, rows in described.items()
            for start in range(rows.shape[1] - length + 1)
        }
        found = list(zip(hits.takes, hits.starts, strict=True))
        assert hits.scores[0] == pytest.approx(length, abs=1e-3) and (np.diff(hits.scores) <= 0).all()
        assert hits.scores == pytest.approx([scores[each].max() for each in found], abs=1e-3)
        assert list(hits.views - views.start) == [scores[each].argmax() for each in found]
        assert all(a[0] != b[0] or abs(a[1] - b[1]) >= length for a, b in itertools.combinations(found, 2))
        assert len(set(hits.takes)) < len(found) <= 9


def test_snippets_keep_their_directions_on_one_skeleton_when_turned_and_mirrored(library):
    poses = window(library, 0, [1, 3], [4, 9], turns=0.7, mirror=True).snippets.poses()
    assert np.linalg.norm(poses - poses[:, :, PARENTS], axis=-1) == pytest.approx(
        np.tile(USUAL_LENGTHS, (2, 35, 1)), abs=1e-5
    )
    source = turned(mirrored(library.body(library.takes[3])[9:44]), 0.7)
    ours, theirs = (each - each[:, PARENTS] for each in (poses[1], source))
    assert np.abs(np.cross(ours, theirs)).max() < 1e-5 and (ours * theirs).sum(axis=-1).min() >= 0


def test_the_pose_error_is_the_thesis_s_and_finds_the_turn(library):
    poses, axes = window(library, 0, [0, 1, 4], [5, 20, 11]).snippets.poses(), View(40, 65).axes()
    picture = np.insert(1.3 * turned(poses[0], np.radians(70)) @ axes[:2].T + 5, 2, 1, axis=-1)
    every_axes, weights = np.tile(axes, (35, 1, 1)), terms.THESIS_POSE_WEIGHTS
    errors, turns = terms.pose_errors(poses, picture, every_axes, weights)
    assert errors[0] < 1e-3 < errors[1:].min() and np.degrees(turns[0]) == pytest.approx(70)

    given, _ = terms.pose_errors(poses, picture, every_axes, weights, np.array([0.0, 1.0, 2.0]))
    seen, shown = (
        each - each[:, [3, 6, 9, 12]].mean(axis=1, keepdims=True)
        for each in (picture[..., :2], turned(poses[1], 1.0) @ axes[:2].T)
    )
    sizes = np.arange(0, 3, 0.001)[:, None, None, None]
    plain = (weights[:, None] * (seen - sizes * shown) ** 2).sum(axis=(1, 2, 3)).min() / (14 * 35)
    assert given[1] == pytest.approx(100 * plain, rel=1e-3)

    picture[:, LEFT_ELBOW], picture[3], picture[9, LEFT_SHOULDER] = (9, 9, 0), np.nan, np.nan
    assert terms.pose_errors(poses, picture, every_axes, weights)[0][0] < 1e-3


def test_the_path_error_ignores_place_but_not_direction(library):
    poses = window(library, 0, [0, 0], [10, 10]).snippets.poses()
    way = turned(poses[0], 1.0)[:, PELVIS, :2]
    errors = terms.path_errors(poses, np.array([1.0, 1.0 + np.pi]), way + 7)
    assert errors == pytest.approx([0, 4 * way.var(axis=0).sum()], abs=1e-5)


def test_the_transition_error_is_the_least_over_all_shifts(library):
    before, after = window(library, 0, [0, 1], [3, 8], 0.4), window(library, 25, [0, 2, 4], [28, 5, 9], 0.4)
    errors, weights = terms.transition_errors(before, after), terms.TRANSITION_WEIGHTS[:, None]
    apart = before.snippets.poses()[1, 25:] - after.snippets.poses()[2, :10]
    apart -= (weights * apart).sum(axis=(0, 1)) / (10 * weights.sum())
    assert errors[0, 0] < 1e-6 and errors[1, 2] == pytest.approx((weights * apart**2).sum() / 140, rel=1e-3)


def test_a_take_cut_in_two_blends_back_into_itself(library):
    parts = [window(library, 0, [0], [3]), window(library, 25, [0], [28])]
    whole = replace(parts[0].snippets, length=60).poses()[0]
    assert np.abs(blended(parts, np.zeros(2, int)) - whole).max() < 0.01


def test_a_blend_turns_bones_without_shrinking_them_or_jumping(library):
    parts = [window(library, 0, [0], [10]), window(library, 25, [4], [15], turns=2.5)]
    body = blended(parts, np.zeros(2, int))
    assert np.linalg.norm(body - body[:, PARENTS], axis=-1) == pytest.approx(
        np.tile(USUAL_LENGTHS, (60, 1)), abs=1e-4
    )
    assert np.linalg.norm(np.diff(body[23:36], axis=0), axis=-1).max() < 0.3
    assert body[..., 2].min(axis=1) == pytest.approx(0.08, abs=0.08)
