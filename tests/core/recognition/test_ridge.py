import numpy as np

from motrellis.core.progress import no_progress
from motrellis.core.recognition.kernels import _RIDGE, fit_ridge


def test_ridge_over_several_blocks_equals_the_direct_solution():
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(600, 5)), random.integers(3, size=600)
    kernel = np.exp(-((points[:, None] - points) ** 2).sum(axis=-1) / 4)
    expected = np.linalg.solve(kernel + _RIDGE * np.eye(600), np.eye(3)[labels])
    weights, _ = fit_ridge(kernel.astype(np.float32), labels, 3, np.ones(600), no_progress)
    assert np.abs(weights - expected).max() < 1e-3 * np.abs(expected).max()
