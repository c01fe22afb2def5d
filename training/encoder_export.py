"""Fit the reduction of traits to short descriptions, and write it with the network as one file."""

import numpy as np

from motrellis.core.arrays import unit
from motrellis.core.files import replacing

DIMENSIONS = 47
WHITENING = 0.4
"""0 leaves the principal components at their own sizes, and 1 makes them equal."""
CROWD_SIZE = 512


def export(weights, clips, path):
    variances, axes = np.linalg.eigh(np.cov((clips.balanced * clips.gains).T))
    reduction = axes[:, -DIMENSIONS:] * variances[-DIMENSIONS:] ** (-WHITENING / 2)
    basis = clips.gains[:, None] * reduction
    crowd = np.random.default_rng(0).choice(clips.common, CROWD_SIZE, replace=False)
    plain, images = (unit((rows - clips.mean) @ basis) for rows in clips.mirror_pairs)
    arrays = {name: weight for name, weight in weights.items() if not name.startswith("traits")} | {
        "description": weights["traits"] @ reduction,
        "description.bias": weights["traits.bias"] @ reduction,
        "mean": clips.mean,
        "basis": basis,
        "mirror": np.linalg.lstsq(plain, images)[0],
        "crowd": unit((crowd - clips.mean) @ basis),
    }
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez(file, **{name: array.astype(np.float16) for name, array in arrays.items()})
