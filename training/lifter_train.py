"""Train the lifter on CMU `train` motion, starting from the encoder, and write resources/lifter.npz.

    python training/lifter_train.py CHECKPOINT

Needs PyTorch and MOTRELLIS_TEST_DATA. Run again with the same checkpoint to go on from where it stopped.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from cmu_splits import Cmu
from descent import descend
from encoder_clips import Clips, training_bodies
from encoder_filming import film
from torch.nn.functional import binary_cross_entropy_with_logits

from motrellis.core.arrays import unit
from motrellis.core.features.encoder_inputs import network_inputs
from motrellis.core.features.encoder_model import load_model
from motrellis.core.features.encoder_motion import BONE_LENGTHS, CHAINS, LEGS, bone_directions
from motrellis.core.features.encoder_network import STRIDE, WIDTH, layer, trunk
from motrellis.core.features.lifting import WEIGHTS_FILE, rise_hints
from motrellis.core.files import replacing
from motrellis.core.geometry.timing import MATCH_FPS

SEED = 1
STEPS = 4000
COOLING_STEPS = 3200
SAMPLES_A_STEP = 7500
CLIP_LENGTHS = (13, 22, 34, 40, 52, 52, 76, 76)

_OUTPUTS = {"pose": 45, "up": 3, "velocity": 3, "clearance": 1, "contact": 2, "doubt": 47}
_HEAD_SCALES = {"pose": 0.25, "up": 1.0, "velocity": 1.0, "clearance": 0.1, "contact": 2.0, "doubt": 1.0}
_LOSS_WEIGHTS = torch.tensor([8, 8, 0.5, 0.25, 1.5, 0.15, 0.1])
_PLANTED_SPEED = 0.35
# Marker sets and detectors put the head anywhere from the nose to the crown, and differ about the trunk.
_MORE_BUILD = np.float32([0.04, 0.2, *2 * [0.05, 0, 0], *2 * [0.12, 0, 0]])


def on_the_floor(body):
    """The motion on the standard figure, whose lowest joint is at height 0 when it stands."""
    directions, path = bone_directions(body)
    pose = (CHAINS * BONE_LENGTHS) @ directions
    lowest = body[..., 2].min(axis=1)
    path[:, 2] = lowest - np.percentile(lowest, 20) - pose[..., 2].min(axis=1)
    return pose + path[:, None]


def first_weights():
    encoder = {name: torch.tensor(weight) for name, weight in load_model().weights.items()}
    weights = {name: encoder[name] for name in encoder if name.startswith(("entry", "gather", "update"))}
    weights["entry"] = torch.cat([weights["entry"], torch.zeros(2, WIDTH)])
    for head, outputs in _OUTPUTS.items():
        weights[head] = encoder.get(head, torch.zeros(WIDTH, outputs)) / _HEAD_SCALES[head]
        weights[f"{head}.bias"] = encoder.get(f"{head}.bias", torch.zeros(outputs)) / _HEAD_SCALES[head]
    weights["doubt.bias"] += torch.tensor([*45 * [-3.5], -1.5, -3.5])
    return weights


def examples(clips, rng):
    """The network's inputs, and the truth for each head."""
    samples = int(rng.choice(CLIP_LENGTHS))
    count = SAMPLES_A_STEP // samples
    directions, path, _ = clips.draw(rng, samples, count)
    body = (CHAINS * BONE_LENGTHS) @ directions + path[:, :, None]
    speeds = np.linalg.norm(np.gradient(body[:, :, LEGS[1::2]], axis=0), axis=-1) * MATCH_FPS
    # Everybody holds their limbs a little differently.
    habits = rng.uniform(0, 0.07, (count, 1, 1)) * rng.standard_normal((count, 14, 3))
    lengths = (BONE_LENGTHS * np.exp(_MORE_BUILD * rng.standard_normal((count, 1)))).astype(np.float32)
    footage = film(unit(directions + habits.astype(np.float32)), path, rng, 0.2, 0.4, lengths=lengths)
    inputs = network_inputs(footage.keypoints, STRIDE)
    told = rng.random(count) < 0.35
    hints = (told[:, None] * rise_hints(footage.up[:, 2])).astype(np.float32)
    velocity = np.einsum("scj,cij->sci", np.gradient(path, axis=0) * MATCH_FPS, footage.axes)
    truth = {
        "pose": footage.pose,
        "up": np.broadcast_to(footage.up, velocity.shape),
        "velocity": velocity,
        "clearance": body[..., 2].min(axis=-1, keepdims=True).clip(0, 0.8),
        "contact": 1 / (1 + (speeds / _PLANTED_SPEED) ** 4),
        "misses": footage.misses,
    }
    inputs = np.concatenate([inputs, np.broadcast_to(hints, (len(inputs), count, 2))], axis=-1)
    return torch.from_numpy(inputs), {name: torch.tensor(each[::STRIDE]) for name, each in truth.items()}


def _length(vectors):
    return (vectors.square().sum(-1) + 1e-5).sqrt()


def losses(weights, clips, step):
    inputs, truth = examples(clips, np.random.default_rng([SEED, step]))
    halved = {name: weight.bfloat16() for name, weight in weights.items()}
    state = trunk(halved, inputs.bfloat16(), torch)
    said = {head: layer(halved, head, state).float() * scale for head, scale in _HEAD_SCALES.items()}
    misses = said["pose"].unflatten(-1, (-1, 3)) - truth["pose"]
    centred = misses - misses.mean(dim=-2, keepdim=True)
    velocity, clearance = (_length(said[head] - truth[head]) for head in ("velocity", "clearance"))
    # The network also learns the mean size of its own errors and the detector's, by Laplace's likelihood.
    parts = [_length(centred[..., :2]), _length(centred[..., 2:]), truth["misses"]]
    sizes = torch.cat([*parts, velocity[..., None], clearance[..., None]], dim=-1).detach()
    surprise = (sizes.nan_to_num().clamp(2e-3) * torch.exp(-said["doubt"]) + said["doubt"]) * sizes.isfinite()
    errors = torch.stack(
        [
            _length(centred).mean(),
            _length(misses.mean(dim=-2)).mean() / 20,
            (said["up"] - truth["up"]).square().sum(-1).mean(),
            velocity.mean(),
            clearance.mean(),
            binary_cross_entropy_with_logits(said["contact"], truth["contact"]),
            surprise.mean(),
        ]
    )
    return errors @ _LOSS_WEIGHTS, errors


def main(checkpoint):
    torch.set_num_threads(1)
    clips = Clips([on_the_floor(body) for body in training_bodies(Cmu())])

    def objective(weights, step):
        return losses(weights, clips, step)

    weights = descend(first_weights(), _HEAD_SCALES, objective, checkpoint, STEPS, COOLING_STEPS, 2e-3)
    with replacing(WEIGHTS_FILE) as partial, partial.open("wb") as file:
        np.savez(file, **{name: weight.astype(np.float16) for name, weight in weights.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
