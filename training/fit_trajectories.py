"""Fit the trajectory feature's two PCAs and its mixture of Gaussians on CMU's train split."""

import argparse
from pathlib import Path

import numpy as np
from cmu_splits import Cmu
from fit_relational_pose import principal_axes
from sklearn.mixture import GaussianMixture

from motrellis.core.features.fisher import Mixture
from motrellis.core.features.surface import Surface
from motrellis.core.features.trajectories import LENGTH, STEPS
from motrellis.core.features.trajectories_mocap import surface_trajectories
from motrellis.core.features.trajectory_feature import WEIGHTS_FILE
from motrellis.core.files import replacing
from motrellis.core.geometry.view import View

CLIPS_PER_TAKE = 10
GAUSSIANS = 64
MIXTURE_SAMPLES = 40_000
DIMENSIONS = 128
# Mocap is smoother than any optical flow. Narrower Gaussians would describe the flow's noise, not the motion.
LEAST_DEVIATION = 0.015


def pools(cmu, rng):
    """The descriptors that end on one random sample, from a random view. Every take weighs the same."""
    for take in cmu.takes("train"):
        body = cmu.library.body(take)
        for start in rng.integers(len(body) - STEPS, size=CLIPS_PER_TAKE) if len(body) > LENGTH else ():
            view = View(rng.uniform(0, 360), rng.uniform(45, 95))
            found, _ = surface_trajectories(Surface.of(body[start : start + LENGTH]), view)
            if len(found.ends):
                yield (found.mirrored() if rng.random() < 0.5 else found).descriptors()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()

    rng = np.random.default_rng(0)
    pooled = list(pools(Cmu(), rng))
    # Drawing a pool first keeps walks, in which every point moves, from crowding out what one limb does.
    drawn = np.array([rng.choice(pooled[pool]) for pool in rng.integers(len(pooled), size=MIXTURE_SAMPLES)])
    shape_basis = principal_axes((drawn - drawn.mean(axis=0)).T, STEPS)[1].T.astype(np.float32)
    fitted = GaussianMixture(
        GAUSSIANS, covariance_type="diag", reg_covar=LEAST_DEVIATION**2, tol=5e-3, random_state=0
    ).fit(drawn @ shape_basis)
    mixture = Mixture(fitted.weights_, fitted.means_.T, np.sqrt(fitted.covariances_).T)

    groups = np.repeat(np.arange(len(pooled)), list(map(len, pooled)))
    vectors = mixture.fisher_vectors(np.concatenate(pooled) @ shape_basis, groups, len(pooled))
    mean = vectors.mean(axis=0)
    vectors -= mean
    variances, axes = principal_axes(vectors.T, DIMENSIONS)
    kept = variances.sum() / vectors.var(axis=0).sum()
    print(f"{len(groups)} trajectories in {len(pooled)} pools; the PCA keeps {kept:.0%} of the variance")
    with replacing(arguments.output) as partial:
        np.savez(
            partial, shape_basis=shape_basis, mean=mean, basis=axes.T.astype(np.float16), **vars(mixture)
        )


if __name__ == "__main__":
    main()
