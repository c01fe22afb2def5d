"""Train the encoder on unlabelled CMU `train` motion, and write resources/encoder.npz.

    python training/encoder_train.py CHECKPOINT

Needs PyTorch and MOTRELLIS_TEST_DATA. Run again with the same checkpoint to go on from where it stopped.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from cmu_splits import Cmu
from descent import descend
from encoder_clips import Clips, training_bodies
from encoder_export import export
from encoder_filming import film

from motrellis.core.features.encoder_inputs import INPUT_COUNT, network_inputs
from motrellis.core.features.encoder_model import WEIGHTS_FILE
from motrellis.core.features.encoder_network import STRIDE, layer, layer_shapes, trunk

SEED = 0
STEPS = 4600
COOLING_STEPS = 2100
SAMPLES_A_STEP = 7500
CLIP_LENGTHS = (13, 22, 28, 34, 40, 40, 52, 76)

# Made-up joints come mostly in these; later clips are like the tracker's, which leaves such joints out.
_EARLY_STEPS = 1600
_HEADS = ("pose", "up", "traits")
# The heads' outputs are scaled by these, so that all of them learn at one rate.
_HEAD_SCALES = {"pose": 0.25, "up": 1.0, "traits": 0.1}


def first_weights(trait_count):
    generator, weights = torch.Generator().manual_seed(SEED), {}
    shapes = layer_shapes(INPUT_COUNT, dict(zip(_HEADS, (45, 3, trait_count), strict=True)))
    for name, (inputs, outputs) in shapes.items():
        gain = 0.05 if name in _HEADS else 0.3 if name.startswith("update") else 1.1
        weights[name] = torch.randn(inputs, outputs, generator=generator) * gain / inputs**0.5
        weights[f"{name}.bias"] = torch.zeros(outputs)
    return weights


def losses(weights, clips, step):
    """The joints' error in metres, and the squared errors of the vertical and of the traits' direction."""
    rng = np.random.default_rng([SEED, step])
    samples = int(rng.choice(CLIP_LENGTHS))
    directions, path, traits = clips.draw(rng, samples, SAMPLES_A_STEP // samples)
    footage = film(directions, path, rng, guessing_share=0.75 if step < _EARLY_STEPS else 0.3)
    halved = {name: weight.bfloat16() for name, weight in weights.items()}
    state = trunk(halved, torch.from_numpy(network_inputs(footage.keypoints, STRIDE)).bfloat16(), torch)
    pose, up, described = (layer(halved, head, state).float() * _HEAD_SCALES[head] for head in _HEADS)
    misses = pose.unflatten(-1, (-1, 3)) - torch.tensor(footage.pose[::STRIDE])
    direction = torch.nn.functional.normalize(torch.tensor(traits[::STRIDE]), dim=-1)
    return torch.stack(
        [
            (misses.square().sum(-1) + 1e-5).sqrt().mean(),
            (up - torch.tensor(footage.up)).square().sum(-1).mean(),
            (described - direction).square().sum(-1).mean(),
        ]
    )


def train(clips, checkpoint):
    def objective(weights, step):
        errors = losses(weights, clips, step)
        return errors @ torch.tensor([5, 0.5, 1.0]), errors

    first = first_weights(len(clips.mean))
    return descend(first, _HEAD_SCALES, objective, checkpoint, STEPS, COOLING_STEPS)


if __name__ == "__main__":
    torch.set_num_threads(1)
    clips = Clips(training_bodies(Cmu()))
    export(train(clips, Path(sys.argv[1])), clips, WEIGHTS_FILE)
