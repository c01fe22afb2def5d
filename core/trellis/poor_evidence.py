"""The stretches of a reconstruction that the video hardly supports."""

import numpy as np
from scipy.ndimage import median_filter

from ..arrays import Bools, Floats
from ..geometry.body import LEFT_SHOULDER, PELVIS
from .samples import Samples

_LEAST_CONFIDENCE, _LEAST_FOR_A_PAIR = 0.4, 0.15
_MOST_MISFIT_M = 0.13
_SMOOTHING = 5


def poor_evidence(seen: Samples, positions: Floats) -> Bools:
    """Of (T, 15, 3) poses, those whose limbs are unseen or doubtful, or far from their picture."""
    limbs = seen.picture[:, LEFT_SHOULDER:]
    trust = np.nan_to_num(limbs[..., 2]).clip(0, 1)
    shares = (trust / trust.sum(axis=1, keepdims=True).clip(1e-12))[..., None]
    poses = positions[seen.frames]
    shown = (poses - poses[:, PELVIS, None])[:, LEFT_SHOULDER:] @ seen.axes[:, :2].mT
    shown, points = (
        each - (shares * each).sum(axis=1, keepdims=True) for each in (shown, np.nan_to_num(limbs[..., :2]))
    )
    size = np.nansum(shares * shown * points) / max(np.nansum(shares * shown**2), 1e-12)
    misfit = np.sqrt((shares * (size * shown - points) ** 2).sum(axis=(1, 2)))
    # The detector's own confidence, since `picture` has only each joint's beside the others'.
    sure = np.nan_to_num(seen.keypoints[:, LEFT_SHOULDER:, 2])
    pairs = sure.reshape(-1, 2, 2, 3)[..., 1:].mean(axis=(2, 3))
    doubtful = (sure.mean(axis=1) < _LEAST_CONFIDENCE) | (pairs.min(axis=1) < _LEAST_FOR_A_PAIR)
    doubtful |= ~(misfit <= _MOST_MISFIT_M)
    poor = np.zeros(len(positions), bool)
    for stretch in seen.stretches:
        steady = median_filter(doubtful[stretch.samples], _SMOOTHING, mode="nearest")
        poor[stretch.frames] = steady[np.rint(seen.places(stretch)).astype(int) - stretch.samples.start]
    return np.asarray((poor | ~seen.found) & np.isfinite(positions[:, PELVIS, 0]))
