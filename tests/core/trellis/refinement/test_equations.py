import numpy as np
import pytest

from motrellis.core.trellis.refinement import equations
from motrellis.core.trellis.refinement.equations import Term, minimise, weighted
from motrellis.core.trellis.refinement.points import bend, change, now


def random_terms(rng, samples, points):
    for mix in (now(np.eye(points)), change(rng.normal(size=(2, points))), bend(np.eye(points))):
        shape = (max(samples - mix.shape[1] + 1, 0), len(mix), 3)
        root = rng.normal(size=(*shape, 3))
        yield Term(mix, root @ root.mT + np.eye(3), rng.normal(size=shape))


@pytest.mark.parametrize("samples", [1, 2, 3, 9])
def test_the_banded_solution_is_that_of_dense_least_squares(samples):
    terms, rows, sides = list(random_terms(np.random.default_rng(samples), samples, 4)), [], []
    for term in terms:
        for sample, row in np.ndindex(term.target.shape[:2]):
            mix = np.zeros((samples, 4))
            mix[sample : sample + term.mix.shape[1]] = term.mix[row]
            root = np.linalg.cholesky(term.information[sample, row]).T
            rows.append(np.kron(mix.ravel(), root))
            sides.append(root @ term.target[sample, row])
    expected = np.linalg.lstsq(np.vstack(rows), np.concatenate(sides))[0]
    np.testing.assert_allclose(minimise(terms, np.zeros((samples, 4, 3))).ravel(), expected, atol=3e-3)


def test_windows_leave_no_seam(monkeypatch):
    terms, start = list(random_terms(np.random.default_rng(0), 301, 2)), np.zeros((301, 2, 3))
    whole = minimise(terms, start)
    monkeypatch.setattr(equations, "_WINDOW", 100)
    np.testing.assert_allclose(minimise(terms, start), whole, atol=1e-9)


def test_a_point_that_no_term_holds_stays_where_it_was():
    solved = minimise([Term(now(np.array([1.0, 0])), weighted(1e6), 2.0)], np.ones((4, 2, 3)))
    np.testing.assert_allclose(solved, np.broadcast_to([[2], [1]], (4, 2, 3)), atol=1e-6)
