"""The trained network, run on one person's keypoints."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats
from ..files import RESOURCES, fingerprint
from ..geometry.body import NECK, PELVIS
from .encoder_inputs import network_inputs, usable
from .encoder_motion import HIPS, SHOULDERS
from .encoder_network import STRIDE, layer, trunk

WEIGHTS_FILE = RESOURCES / "encoder.npz"

FEWEST_JOINTS = 4
# The network has seen no shorter clip, so a shorter one holds its first and last pose.
_SHORTEST = 13


@dataclass(frozen=True, eq=False)
class Model:
    weights: dict[str, Floats]
    fingerprint: str

    def run(self, keypoints: Floats, *heads: str, hints: Floats | None = None) -> tuple[list[Floats], Bools]:
        """For (samples, ..., 15, 3) keypoints: each head's (samples, ..., outputs), and who was seen when.

        `hints` are (samples, ..., n) further inputs, for a network that was trained with them.
        """
        keypoints, count = completed(keypoints), len(keypoints)
        lead = max(_SHORTEST - count, 0) // 2
        length = -(-max(count, _SHORTEST) // STRIDE) * STRIDE
        padded = (np.arange(length) - lead).clip(0, count - 1)
        inputs = network_inputs(keypoints[padded])
        if hints is not None:
            inputs = np.concatenate([inputs, hints[padded]], axis=-1, dtype=np.float32)
        state = trunk(self.weights, inputs.reshape(-1, STRIDE, *inputs.shape[1:]), np)
        state = state.reshape(length, *state.shape[2:])[lead : lead + count]
        seen = usable(keypoints).sum(axis=-1) >= FEWEST_JOINTS
        return [layer(self.weights, head, state) for head in heads], seen

    def states(self, keypoints: Floats) -> tuple[Floats, Bools]:
        """What the heads read, (steps, ..., WIDTH), on every `STRIDE`th sample, and who was seen on each."""
        keypoints, count = completed(keypoints), len(keypoints)
        held = keypoints[np.arange(max(count, _SHORTEST)).clip(max=count - 1)]
        seen = usable(keypoints[::STRIDE]).sum(axis=-1) >= FEWEST_JOINTS
        return trunk(self.weights, network_inputs(held, STRIDE), np)[: len(seen)], seen


@cache
def load_model(path: Path = WEIGHTS_FILE) -> Model:
    with np.load(path, allow_pickle=False) as arrays:
        return Model({name: arrays[name].astype(np.float32) for name in arrays.files}, fingerprint(path))


def completed(keypoints: Floats) -> Floats:
    """Neck and pelvis become the middles that the network knows, or else whatever is nearest to them."""
    keypoints = np.array(keypoints, np.float32)
    found = np.isfinite(keypoints).all(axis=-1) & (keypoints[..., 2] > 0)
    keypoints[~found] = np.nan
    # Detectors differ in how sure they ever get, so only a joint's confidence beside the others' counts.
    keypoints[..., 2] /= np.fmax.reduce(keypoints[..., 2], axis=-1, keepdims=True)
    for middle, (left, right) in ((NECK, SHOULDERS), (PELVIS, HIPS)):
        best = (keypoints[..., left, :] + keypoints[..., right, :]) / 2
        for joint in (middle, left, right):
            best = np.where(np.isnan(best), keypoints[..., joint, :], best)
        keypoints[..., middle, :] = best
    return keypoints
