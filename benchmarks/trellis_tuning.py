"""Choose the trellis's weights on validation data: HumanEva's `Train`, and a game of CMU's validation takes.

Give `published` or `trellis`. Each takes about a minute.
"""

import sys
from dataclasses import asdict, replace
from functools import cache

import numpy as np
from refinement_scenes import Cmu, game

from motrellis.core.evaluation.pose_scores import Motion, Score, measure
from motrellis.core.evaluation.pose_sets import humaneva
from motrellis.core.trellis.choices import ABLATIONS, Choices, Weights
from motrellis.core.trellis.pipeline import reconstruct, resolve
from support import real_data, report

FACTORS = (4, 2)
LEAST_GAIN_MM = 0.1


class Validation:
    def __init__(self, choices, cmu, staged):
        # Each sequence comes from three cameras in turn, and one of them is enough.
        every = sorted(humaneva(real_data() / "video/truth3d/humaneva", "Train"), key=lambda clip: clip.name)
        long_enough = [clip for clip in every if len(clip.times) >= 90]
        self.clips = [long_enough[first + first // 3 % 3] for first in range(0, len(long_enough), 3)]
        self.staged = staged
        self.alone = [
            reconstruct(clip.tracks(), cmu.library, choices=choices, size=clip.size) for clip in self.clips
        ]
        self.game = reconstruct(
            staged.tracks, cmu.library, staged.calibration, choices=choices, takes=cmu.training
        )

    def figures(self, choices):
        """MPJPE and PA-MPJPE on HumanEva, and on the game."""
        return self.figures_of([resolve(scene, choices) for scene in self.alone], resolve(self.game, choices))

    def figures_of(self, alone, scene):
        staged = self.staged
        seen = np.isfinite(staged.tracks.keypoints[..., 0]).any(axis=-1)
        marked = [
            clip.errors(Motion.seen_by(each.positions[0], each.cameras))
            for clip, each in zip(self.clips, alone, strict=True)
        ]
        played = [
            measure(
                Motion.seen_by(found, scene.cameras), Motion.seen_by(true, staged.cameras), scene.times, own
            )
            for found, true, own in zip(scene.positions, staged.truth, seen, strict=True)
        ]
        scores = [Score.of(("", each) for each in errors).figures() for errors in (marked, played)]
        return np.array([[score["mpjpe_mm"], score["pa_mpjpe_mm"]] for score in scores])


def tuned(error, weights):
    """One weight at a time, by ever smaller factors. The pose weight stays 1, since only ratios count."""
    for factor in FACTORS:
        before = None
        while weights != before:
            before = weights
            for name in ("matching", "path", "transition"):
                values = [float(f"{asdict(weights)[name] * step:.3g}") for step in (factor, 1 / factor)]
                best = min((replace(weights, **{name: value}) for value in values), key=error)
                weights = best if error(best) < error(weights) - LEAST_GAIN_MM else weights
    return weights


def described(figures):
    return "HumanEva {:.1f} / {:.1f} mm, game {:.1f} / {:.1f} mm".format(*figures.ravel())


def main(method):
    cmu = Cmu("validation")
    validation = Validation(Choices(method), cmu, game(cmu))
    figures = cache(lambda weights: validation.figures(Choices(method, weights=weights)))
    report("MPJPE / PA-MPJPE with the thesis's weights", described(figures(Weights())))
    best = tuned(lambda weights: figures(weights).mean(), Weights())
    report(f"best: {best}", described(figures(best)))
    report(f"shipped: {Choices(method).shown_weights}", described(figures(Choices(method).shown_weights)))
    for ablation in ("top", "path", "unary"):
        report(ABLATIONS[ablation], described(validation.figures(Choices(method, ablation))))


if __name__ == "__main__":
    main(sys.argv[1])
