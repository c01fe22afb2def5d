"""Fit the whitening and PCA of the relational pose feature on CMU's train split, in about ten seconds."""

import argparse
from pathlib import Path

import numpy as np
import scipy.linalg
from cmu_splits import Cmu
from filming import film

from motrellis.core.features.pose import REACH, WEIGHTS_FILE, sized_relations
from motrellis.core.features.relations import ANGLES, DISTANCES, ORIENTATIONS, PAIRS
from motrellis.core.files import replacing
from motrellis.core.geometry.body import mirrored

CLIPS_PER_TAKE = 12
COMPONENTS_PER_TYPE = 32
# Between plain PCA (0) and full whitening (1), which would give noise the weight of signal.
WHITENING = 0.5


def pose_pairs(cmu, rng):
    """(2, n, 15, 2): filmed poses, and the same figures a moment later. Every take weighs the same."""
    span, pairs = 2 * REACH, []
    for take in cmu.takes("train"):
        body = cmu.library.body(take)
        for start in rng.integers(len(body) - span, size=CLIPS_PER_TAKE) if len(body) > 3 * span else ():
            clip = body[start : start + span + 1]
            pairs.append(film(mirrored(clip) if rng.random() < 0.5 else clip, rng)[[0, span], :, :2])
    return np.swapaxes(pairs, 0, 1)


def principal_axes(values, count):
    """Variances and (count, features) axes of centred (features, n) values, largest first."""
    largest = [len(values) - count, len(values) - 1]
    variances, axes = scipy.linalg.eigh(values @ values.T / values.shape[1], subset_by_index=largest)
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])
    return variances[::-1], axes.T[::-1]


def basis_by_type(values):
    """Whiten each relation, give the three types equal weight, and keep each type's main components."""
    blocks = []
    for kind in DISTANCES, ORIENTATIONS, ANGLES:
        spread = values[kind].std(axis=1)
        # Some relations hardly vary, such as the neck's angle between the shoulders.
        spread = np.maximum(spread, np.median(spread) / 2) * np.sqrt(len(spread))
        blocks.append(principal_axes(values[kind] / spread[:, None], COMPONENTS_PER_TYPE)[1] / spread)
    return scipy.linalg.block_diag(*blocks)


def joint_basis(by_type, values, dimensions):
    """The three types say much the same, so a second PCA across them loses little."""
    variances, axes = principal_axes(by_type @ values, dimensions)
    basis = (axes * variances[:, None] ** (-WHITENING / 2)) @ by_type
    return (basis / np.median(np.linalg.norm(basis @ values, axis=0))).astype(np.float32)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dimensions", type=int, default=32, help="half for the pose, half for its change")
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()

    poses, later_poses = pose_pairs(Cmu(), np.random.default_rng(0))
    usual_distances = sized_relations(poses, np.ones(len(PAIRS)))[DISTANCES].mean(axis=1)
    values = sized_relations(poses, usual_distances)
    changes = (sized_relations(later_poses, usual_distances) - values) / (2 * REACH)
    mean = values.mean(axis=1)
    values -= mean[:, None]
    by_type = basis_by_type(values)
    with replacing(arguments.output) as partial:
        np.savez(
            partial,
            mean=mean,
            pose_basis=joint_basis(by_type, values, arguments.dimensions // 2),
            motion_basis=joint_basis(by_type, changes, arguments.dimensions // 2),
        )


if __name__ == "__main__":
    main()
