import librosa
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motrellis.core.alignment.methods import METHODS, find_method
from motrellis.core.alignment.paths import align, warp
from motrellis.core.alignment.scoring import score_lanes
from motrellis.core.alignment.warping import advance, fill
from motrellis.core.errors import MotrellisError

FIGURE_4_3 = np.array([[8, 7, 8, 9, 7, 8], [4, 3, 2, 1, 5, 6], [4, 5, 3, 4, 1, 3]], np.float32)

seeds = st.integers(0, 2**32 - 1)


def unit_rows(rng, *shape):
    rows = rng.normal(size=shape).astype(np.float32)
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def random_distances(seed, rows, columns):
    return np.random.default_rng(seed).uniform(0, 2, (rows, columns)).astype(np.float32)


def every_path(rows, columns, free_ends):
    def extend(path):
        row, column = path[-1]
        if row == rows - 1 and (free_ends or column == columns - 1):
            yield path
        for cell in (row + 1, column + 1), (row + 1, column), (row, column + 1):
            # A free start is the path's only cell in the first row.
            if cell[0] < rows and cell[1] < columns and not (free_ends and cell[0] == 0):
                yield from extend([*path, cell])

    for start in range(columns if free_ends else 1):
        yield from extend([(0, start)])


def published_sln_dtw(distances, weight):
    """The last row of C, by the recurrence as the thesis prints it."""
    costs, lengths = distances.astype(float), np.ones(distances.shape)
    for i, j in np.ndindex(distances.shape):
        if i:
            costs[i, j], lengths[i, j] = min(
                ((distances[i, j] + w * costs[p] * lengths[p]) / (1 + lengths[p]), 1 + lengths[p])
                for p, w in [((i - 1, j - 1), 1), ((i - 1, j), weight), ((i, j - 1), weight)]
                if p[1] >= 0
            )
    return costs[-1]


@pytest.mark.parametrize(
    ("free_start", "expected"), [(False, [16, 16, 14, 17, 15, 18]), (True, [16, 15, 12, 13, 10, 13])]
)
def test_both_kernels_give_the_last_rows_of_figure_4_3(free_start, expected):
    _, totals, _ = fill(FIGURE_4_3, np.array([(0, 0), (2, 5)]), 0.0, free_start, 1.0, False)
    assert totals.tolist() == expected

    column, last_row = np.full((2, 4, 1), np.inf, np.float32), np.empty((2, 6, 1), np.float32)
    column[1], column[:, 0] = 1, 0
    advance(-FIGURE_4_3[..., None], np.zeros(1, np.float32), column, last_row, free_start, 1.0, False)
    assert last_row[0, :, 0].tolist() == expected


def test_the_subsequence_path_of_figure_4_3():
    found = warp(FIGURE_4_3, METHODS["ss-dtw"].rule)
    assert found.cells.tolist() == [[0, 2], [1, 3], [2, 4]]
    assert found.score == pytest.approx(10 / 3)


@pytest.mark.parametrize("name", ["dtw", "ss-dtw", "exact"])
@given(seed=seeds, rows=st.integers(1, 4), columns=st.integers(1, 6), pin_count=st.integers(0, 2))
def test_the_path_is_the_best_of_all_that_pass_through_the_pins(name, seed, rows, columns, pin_count):
    distances, rule = random_distances(seed, rows, columns), METHODS[name].rule
    paths = list(every_path(rows, columns, rule.free_ends))
    rng = np.random.default_rng(seed)
    some_path = paths[rng.integers(len(paths))]
    pins = [some_path[place] for place in rng.integers(len(some_path), size=pin_count)]

    def cost(path):
        return sum(distances[cell] for cell in path) / (len(path) if rule.exact_mean else rows)

    best = min((path for path in paths if set(pins) <= set(path)), key=cost)
    found = warp(distances, rule, pins)
    assert found.score == pytest.approx(cost(best), abs=1e-5)
    assert list(map(tuple, found.cells.tolist())) == best


@pytest.mark.parametrize(("name", "weight"), [("sln-dtw", 1.0), ("sln-dtw-smooth", 1.15)])
@given(seed=seeds, rows=st.integers(1, 8), columns=st.integers(1, 12))
def test_sln_dtw_follows_the_published_recurrence_and_never_beats_the_exact_mean(
    name, weight, seed, rows, columns
):
    distances = random_distances(seed, rows, columns)
    found = warp(distances, METHODS[name].rule)
    assert found.score == pytest.approx(published_sln_dtw(distances, weight).min(), abs=1e-5)
    assert found.score >= warp(distances, METHODS["exact"].rule).score - 1e-5


@given(seed=seeds, rows=st.integers(1, 30), extra=st.integers(0, 60))
def test_ss_dtw_agrees_with_librosa(seed, rows, extra):
    distances = random_distances(seed, rows, rows + extra)
    totals, path = librosa.sequence.dtw(C=distances.astype(float), subseq=True)
    found = warp(distances, METHODS["ss-dtw"].rule)
    assert found.score * rows == pytest.approx(totals[-1].min(), rel=1e-5)
    assert found.cells.tolist() == path[::-1].tolist()


@given(seed=seeds, rows=st.integers(1, 9), columns=st.integers(1, 20))
def test_cross_correlation_takes_the_best_diagonal(seed, rows, columns):
    rng = np.random.default_rng(seed)
    query, take = unit_rows(rng, rows, 5), unit_rows(rng, columns, 5)
    best = max(np.trace(query @ take.T, shift) for shift in range(1 - rows, columns))
    assert align(query, take, METHODS["cc"]).score == pytest.approx(1 - best / rows, abs=1e-5)


def test_cte_divides_the_spectrum_as_in_equation_4_4():
    rng = np.random.default_rng(0)
    query, take = unit_rows(rng, 20, 4), unit_rows(rng, 60, 4)
    take[25:45] = 0.8 * query + 0.2 * take[25:45]
    v, z = np.fft.rfft(query, 512, axis=0), np.fft.rfft(take, 512, axis=0)

    def response(spectrum):
        return np.fft.irfft((v.conj() * spectrum / (abs(v) ** 2 + 10)).sum(axis=1))

    found = align(query, take, METHODS["cte"])
    assert found.cells[0, 1] == response(z).argmax() == 25
    assert found.score == pytest.approx(1 - response(z).max() / response(v)[0], abs=2e-3)


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"dtw"}))
def test_an_excerpt_is_found_where_it_was_cut(name):
    take = unit_rows(np.random.default_rng(1), 80, 16)
    found = align(take[30:50], take, METHODS[name])
    assert found.cells.tolist() == [[row, 30 + row] for row in range(20)]
    assert found.score == pytest.approx(0, abs=0.05 if name == "cte" else 1e-5)


@pytest.mark.parametrize("name", METHODS)
@given(seed=seeds, rows=st.integers(1, 12), columns=st.integers(1, 20), pin_count=st.integers(0, 3))
def test_every_path_spans_the_query_in_single_steps_through_its_pins(name, seed, rows, columns, pin_count):
    rng = np.random.default_rng(seed)
    pins = np.sort(rng.integers((rows, columns), size=(pin_count, 2)), axis=0).tolist()
    cells = align(unit_rows(rng, rows, 4), unit_rows(rng, columns, 4), METHODS[name], pins[::-1]).cells
    assert (cells[0, 0], cells[-1, 0]) == (0, rows - 1)
    assert set(map(tuple, np.diff(cells, axis=0).tolist())) <= {(1, 1), (1, 0), (0, 1)}
    assert all(pin in cells.tolist() for pin in pins)


def test_refinement_keeps_the_steady_score_and_follows_a_slower_take():
    take = unit_rows(np.random.default_rng(2), 40, 16).repeat(2, axis=0)
    query = take[20:60:2]
    steady, refined = (align(query, take, METHODS[name]) for name in ("sln-dtw-smooth", "sln-dtw-refined"))
    assert refined.score == steady.score
    assert refined.distances[*refined.cells.T].max() < 1e-5


@pytest.mark.parametrize("name", METHODS)
def test_impossible_pins_are_refused(name):
    frames = unit_rows(np.random.default_rng(0), 9, 4)
    with pytest.raises(MotrellisError, match="2 ↔ 7 and 5 ↔ 3 cross"):
        align(frames, frames, METHODS[name], [(5, 3), (2, 7)])
    with pytest.raises(MotrellisError, match="outside"):
        align(frames, frames, METHODS[name], [(2, 9)])


def side_by_side(takes):
    lengths = np.array([len(take) for take in takes])
    lanes = np.stack([np.pad(take, ((0, lengths.max() - len(take)), (0, 0))) for take in takes], axis=1)
    return lambda start, stop: lanes[start:stop], lengths


@pytest.mark.parametrize("name", METHODS)
@given(seed=seeds, rows=st.integers(1, 40), lengths=st.lists(st.integers(1, 700), min_size=1, max_size=20))
def test_many_takes_at_once_score_as_each_does_alone(name, seed, rows, lengths):
    rng = np.random.default_rng(seed)
    queries, takes = unit_rows(rng, 2, rows, 6), [unit_rows(rng, length, 6) for length in lengths]
    expected = [[align(query, take, METHODS[name]).score for take in takes] for query in queries]
    scores = score_lanes(queries, *side_by_side(takes), METHODS[name])
    np.testing.assert_allclose(scores, expected, rtol=1e-4, atol=1e-4)


def test_a_long_query_against_a_short_take_has_a_finite_score():
    rng = np.random.default_rng(0)
    query, take, method = unit_rows(rng, 6000, 4), unit_rows(rng, 2, 4), METHODS["sln-dtw-smooth"]
    found = align(query, take, method)
    assert len(found.cells) >= 6000
    assert np.isfinite([found.score, score_lanes(query[None], *side_by_side([take]), method)[0, 0]]).all()


def test_methods_are_found_however_they_are_typed():
    assert find_method("SLN_DTW+smooth") is METHODS["sln-dtw-smooth"]
    with pytest.raises(MotrellisError, match="choose from sln-dtw-refined, "):
        find_method("fastdtw")
