"""Kernel dependency estimation from 2D keypoints to 3D pose (Marinoiu 2018, section 3.3.3).

Kernel ridge regression maps a 2D feature to a point in the output kernel's feature space, as weights on the
training poses. The estimate is that point's pre-image: the pose that is most like them under those weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation
from sklearn.kernel_approximation import Nystroem

from ..arrays import Floats, Ints
from ..comparison.distances import LIMBS
from ..comparison.metric import PoseMetric
from ..comparison.posture import with_bones
from ..errors import MotrellisError
from ..geometry.body import JOINTS, MIRROR, mirrored
from ..motion.posing import USUAL_LENGTHS
from ..progress import Progress, no_progress

_CONTEXT = np.array([0, -4, 4])
_CONTEXT_WEIGHTS = np.array([1, 0.5, 0.5])[:, None, None]
_ELEVATIONS_DEG = (-5, 30)
_DISTANCES_M = (3, 10)
_NOISE_M = 0.01
_BOTH_SIDES = np.minimum(np.arange(len(JOINTS)), MIRROR)
_STEPS = 5
_AT_ONCE = 256


@dataclass(frozen=True)
class Settings:
    """Each width is the kernel's 2σ², as a share of the mean squared distance between training examples."""

    examples: int = 20_000
    landmarks: int = 1500
    input_width: float = 0.5
    ridge: float = 0.1
    gaussian_width: float = 1.0
    perceptual_width: float = 1.0


class Kde:
    """Trained on (T, 15, 3) motions at 24 fps, each pose seen by a random camera."""

    def __init__(
        self, motions: Sequence[Floats], settings: Settings | None = None, progress: Progress = no_progress
    ) -> None:
        self.settings = settings = settings or Settings()
        inputs, self._poses, self._turns = _examples(motions, settings.examples, progress)
        gamma = 1 / (settings.input_width * _mean_square_distance(inputs))
        landmarks = min(settings.landmarks, len(inputs))
        self._features = Nystroem(gamma=gamma, n_components=landmarks, random_state=0).fit(inputs)
        features = self._features.transform(inputs)
        inverse = np.linalg.inv(features.T @ features + settings.ridge * np.eye(landmarks))
        self._duals = inverse.astype(np.float32) @ features.T.astype(np.float32)

    def estimate(self, keypoints: Floats, metric: PoseMetric | None = None) -> Floats:
        """(samples, 15, 3) in the lifter's axes from (samples, 15, 2 or 3) at 24 fps, NaN where unseen.

        The output kernel is Gaussian in the perceptual distance of `metric`, or else in the Euclidean one.
        """
        estimates = np.full((len(keypoints), len(JOINTS), 3), np.nan)
        points, seen = _bridged(keypoints[:, LIMBS, :2])
        if not seen.size:
            return estimates
        matrix = metric.averaged_over(self._turns).matrix if metric else np.eye(36)
        width = self.settings.perceptual_width if metric else self.settings.gaussian_width
        outputs = self._poses[:, LIMBS].reshape(len(self._poses), -1) @ matrix
        outputs = (outputs / np.sqrt(width * _mean_square_distance(outputs))).astype(np.float32)
        for start in range(0, len(seen), _AT_ONCE):
            samples = seen[start : start + _AT_ONCE]
            inputs = _described(points[(samples[:, None] + _CONTEXT).clip(0, len(points) - 1)])
            weights = _pre_image(self._features.transform(inputs).astype(np.float32) @ self._duals, outputs)
            estimates[samples] = np.tensordot(weights, self._poses, 1)
        return estimates


def _pre_image(weights: Floats, outputs: Floats) -> Floats:
    """The mix of training poses that maximises Σ weight × kernel, by fixed-point steps from the regression.

    Weights may be negative, so a step can go astray. It is kept only where it raises the sum.
    """
    squares = (outputs**2).sum(axis=1)

    def pulls(mix: Floats) -> Floats:
        at = mix @ outputs
        return np.asarray(weights * np.exp(2 * at @ outputs.T - squares - (at**2).sum(axis=1)[:, None]))

    best, pull = weights.copy(), pulls(weights)
    for _ in range(_STEPS):
        total = pull.sum(axis=1)
        mix = pull / np.maximum(total, 1e-6)[:, None]
        further = pulls(mix)
        better = further.sum(axis=1) > np.maximum(total, 0)
        best[better], pull[better] = mix[better], further[better]
    return best


def _examples(motions: Sequence[Floats], count: int, progress: Progress) -> tuple[Floats, Floats, Floats]:
    """Inputs, poses in the camera's axes, and the cameras' rotations."""
    if not motions:
        raise MotrellisError("the library has no readable take to train on; choose another folder")
    random, parts = np.random.default_rng(0), []
    # By the root of its length, so that long takes do not crowd out the rest.
    shares = np.sqrt([len(motion) for motion in motions])
    counts = np.minimum(random.multinomial(count, shares / shares.sum()), 8 * shares**2).astype(int)
    for done, (motion, wanted) in enumerate(zip(motions, counts, strict=True)):
        progress(done, len(motions))
        if wanted:
            samples = (random.integers(len(motion), size=(wanted, 1)) + _CONTEXT).clip(0, len(motion) - 1)
            build = USUAL_LENGTHS * random.uniform(0.9, 1.1, len(JOINTS))[_BOTH_SIDES]
            parts.append(with_bones(motion[samples.ravel()], build).reshape(wanted, len(_CONTEXT), -1, 3))
    windows = np.concatenate(parts)
    windows[::2] = mirrored(windows[::2])
    angles = np.column_stack(
        [random.uniform(0, 360, len(windows)), 90 + random.uniform(*_ELEVATIONS_DEG, len(windows))]
    )
    turns = Rotation.from_euler("zx", angles, degrees=True).as_matrix()
    seen = windows @ turns[:, None].mT
    depths = 1 + seen[..., 2:] / random.uniform(*_DISTANCES_M, (len(seen), 1, 1, 1))
    pictures = seen[..., :2] / depths + random.normal(0, _NOISE_M, (*seen.shape[:-1], 2))
    return _described(pictures[:, :, LIMBS]), seen[:, 0].astype(np.float32), turns[:500]


def _described(windows: Floats) -> Floats:
    """(N, 72) from (N, 3, 12, 2): a pose with one before and one after, without place and size."""
    centred = windows - windows.mean(axis=2, keepdims=True)
    sizes = np.linalg.norm(centred[:, 0], axis=(1, 2)).clip(1e-9)
    return np.asarray((centred * _CONTEXT_WEIGHTS).reshape(len(windows), -1) / sizes[:, None])


def _bridged(points: Floats) -> tuple[Floats, Ints]:
    """With each joint's gaps filled in over time, and the samples on which most joints were seen."""
    known, samples = np.asarray(np.isfinite(points).all(axis=-1)), np.arange(len(points))
    filled = np.array(points, float)
    for joint, axis in np.ndindex(points.shape[1:]):
        if (own := known[:, joint]).any():
            filled[:, joint, axis] = np.interp(samples, samples[own], points[own, joint, axis])
    if not known.any():
        return filled, samples[:0]
    filled = np.where(np.isnan(filled), np.nanmean(filled, axis=1, keepdims=True), filled)
    return filled, np.flatnonzero(known.mean(axis=1) > 0.5)


def _mean_square_distance(rows: Floats) -> float:
    return max(2 * float(rows.var(axis=0).sum()), 1e-9)
