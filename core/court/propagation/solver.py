"""Robust Levenberg–Marquardt over many camera states, in time linear in the number of observations.

SciPy's `least_squares` cannot weigh outliers differently by kind of observation, nor by a point's two
coordinates together, and its sparse solver is iterative and slow on chains of cameras.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse
import scipy.sparse.linalg

from ...arrays import Floats, Ints
from .state import SIZE

_STEP = 1e-6
_BLOCKS_AT_ONCE = 64
_DENSE_UP_TO = 200


@dataclass(frozen=True)
class Factor:
    """B blocks of M observations, each block depending on the same S states."""

    nodes: Ints
    """(B, S) rows of the states."""
    residuals: Callable[..., Floats]
    """Takes S states (P, B, SIZE) and then `data`, and gives (P, B, D, M)."""
    data: tuple[Floats, ...]
    weights: Floats
    """(B, M): one over the variance, or 0 for padding."""
    outlier: float = 1e6
    """The residual at which an observation's weight has halved (Cauchy's loss)."""

    def among(self, nodes: Ints) -> "Factor":
        """This factor for the states of `nodes` alone, which are in order."""
        return replace(self, nodes=np.searchsorted(nodes, self.nodes))

    def squared_errors(self, states: Floats) -> Floats:
        """(B, M)."""
        nodes = [states[None, column] for column in self.nodes.T]
        return np.asarray((self.residuals(*nodes, *self.data)[0] ** 2).sum(axis=1))


def unknowns(count: int, nodes: Sequence[int] | Ints, own: slice, shared: Sequence[slice] = ()) -> Ints:
    """(count, SIZE) numbers of the unknowns: the `own` slots of each of `nodes`, then those that all share.

    A slot that is held has -1.
    """
    columns = np.full((count, SIZE), -1)
    width = own.stop - own.start
    columns[nodes, own] = np.arange(len(nodes) * width).reshape(-1, width)
    for slots in shared:
        columns[:, slots] = columns.max() + 1 + np.arange(slots.stop - slots.start)
    return columns


def solve(
    states: Floats,
    columns: Ints,
    factors: Sequence[Factor],
    iterations: int,
    leniency: float = 1.0,
    step: Callable[[], None] = lambda: None,
) -> Floats:
    """The adjusted states. A `leniency` over 1 tolerates larger residuals, for a start that is far off."""
    damping, cost = 1e-7, _cost(states, factors, leniency)
    for _ in range(iterations):
        step()
        hessian, gradient = _normal_equations(states, columns, factors, leniency, None)
        while damping < 1e3:
            trial = states - np.r_[_solve_linear(hessian, gradient, damping)[:, 0], 0][columns]
            with np.errstate(all="ignore"):
                trial_cost = _cost(trial, factors, leniency) if np.abs(trial[:, 3]).max() < 20 else np.inf
            if trial_cost <= cost:
                break
            damping *= 100
        else:
            break
        settled = cost - trial_cost < 1e-3 * cost + 1e-3
        states, cost, damping = trial, trial_cost, max(damping / 30, 1e-10)
        if settled:
            break
    return states


def plausible_changes(states: Floats, columns: Ints, factors: Sequence[Factor], count: int) -> Floats:
    """(count, N, SIZE) random changes of the states, as large as the observations leave room for."""
    hessian, noise = _normal_equations(states, columns, factors, 1.0, count)
    draws = np.vstack([_solve_linear(hessian, noise, 1e-12), np.zeros(count)])
    return draws.T[:, columns]


def _cost(states: Floats, factors: Sequence[Factor], leniency: float) -> float:
    total = 0.0
    for factor in factors:
        scale = (factor.outlier * leniency) ** 2
        total += float((factor.weights * scale * np.log1p(factor.squared_errors(states) / scale)).sum())
    return total


def _linearised(
    states: Floats, columns: Ints, factor: Factor, leniency: float
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """The unknowns (B, U), weighted Jacobian (B, U, R) and residuals (B, R, 1), a few blocks at a time."""
    for start in range(0, len(factor.nodes), _BLOCKS_AT_ONCE):
        blocks = slice(start, start + _BLOCKS_AT_ONCE)
        nodes = factor.nodes[blocks]
        numbers = columns[nodes].reshape(len(nodes), -1)
        # An unknown that the states share is varied in all of them at once.
        shared = np.zeros(numbers.shape[1], bool)
        shared[SIZE:] = (numbers[:, SIZE:] == numbers[:, : numbers.shape[1] - SIZE]).all(axis=0)
        free = np.flatnonzero((numbers >= 0).any(axis=0) & ~shared)
        steps = np.vstack([np.zeros(len(shared)), np.eye(len(shared))[free] * _STEP])
        steps[:, shared] = steps[:, np.flatnonzero(shared) - SIZE]
        varied = []
        for side, step in zip(nodes.T, np.split(steps, nodes.shape[1], axis=1), strict=True):
            varied.append(states[side] + (step if step.any() else step[:1])[:, None])
        values = factor.residuals(*varied, *(each[blocks] for each in factor.data))
        squared = (values[0] ** 2).sum(axis=1)
        roots = np.sqrt(factor.weights[blocks] / (1 + squared / (factor.outlier * leniency) ** 2))[:, None]
        jacobian = (values[1:] - values[0]) * (roots / _STEP)
        residuals = (values[0] * roots).reshape(len(nodes), -1, 1)
        yield numbers[:, free], jacobian.reshape(len(free), *residuals.shape[:2]).swapaxes(0, 1), residuals


def _normal_equations(
    states: Floats, columns: Ints, factors: Sequence[Factor], leniency: float, noise_draws: int | None
) -> tuple[scipy.sparse.coo_array, Floats]:
    count = int(columns.max()) + 1
    random = np.random.default_rng(0)
    # Held slots, numbered -1, gather in a last row that is dropped.
    gradient = np.zeros((count + 1, noise_draws or 1))
    rows, others, values = [np.arange(count)], [np.arange(count)], [np.full(count, 1e-9)]
    for factor in factors:
        for numbers, jacobian, residuals in _linearised(states, columns, factor, leniency):
            if noise_draws:
                residuals = random.standard_normal((*residuals.shape[:2], noise_draws))
            np.add.at(gradient, numbers, jacobian @ residuals)
            row, other = np.broadcast_arrays(numbers[:, :, None], numbers[:, None, :])
            free = (row >= 0) & (other >= 0)
            rows.append(row[free])
            others.append(other[free])
            values.append((jacobian @ jacobian.swapaxes(1, 2))[free])
    places = np.concatenate(rows), np.concatenate(others)
    return scipy.sparse.coo_array((np.concatenate(values), places), shape=(count, count)), gradient[:-1]


def _solve_linear(hessian: scipy.sparse.coo_array, right: Floats, damping: float) -> Floats:
    if len(right) <= _DENSE_UP_TO:
        dense = hessian.toarray()
        return np.asarray(np.linalg.solve(dense + np.diag(damping * dense.diagonal()), right))
    damped = (hessian.tocsc() + scipy.sparse.diags_array(damping * hessian.diagonal())).tocsc()
    factored = scipy.sparse.linalg.splu(damped, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
    return np.asarray(factored.solve(right))
