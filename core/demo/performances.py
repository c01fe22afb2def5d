"""Whole takes: one generated person doing several actions in a row, with the frames of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats
from ..motion.take import Take
from .controls import FPS, STANDING, Controls, chained, held, other_side
from .moves import MOVES, SEATED, Manner
from .puppet import Build, animate

# How far each control drifts by itself, in metres or degrees, so that nobody stands like a statue.
_DRIFT = {
    "pelvis": (0.008, 0.008, 0.0),
    "left_hand": (0.02, 0.015, 0.006),
    "right_hand": (0.02, 0.015, 0.006),
    "hips": (1.0, 1.0, 2.0),
    "chest": (1.2, 2.0, 2.5),
    "head": (2.0, 3.0, 4.0),
}
_TWO_SIDED = ("walk", "run", "turn")


@dataclass(frozen=True)
class Performance:
    take: Take
    spans: list[tuple[str, int, int]]
    """Each action with its half-open frames."""
    description: str


def perform(
    actions: Sequence[str],
    random: np.random.Generator,
    pace: float = 1.0,
    left_handed: bool = False,
    facing_deg: float = 0.0,
) -> Performance:
    build = Build(random.uniform(1.55, 1.95), *random.uniform(0.94, 1.06, 3))
    clips = [held(0.3, SEATED if actions[0] == "get up" else STANDING)]
    spans = []
    for action in actions:
        manner = Manner(pace * random.uniform(0.93, 1.07), random.uniform(0.85, 1.12), random)
        clip = MOVES[action](manner)
        flipped = random.random() < 0.5 if action in _TWO_SIDED else left_handed
        start = sum(len(earlier["pelvis"]) for earlier in clips)
        spans.append((action, start, start + len(clip["pelvis"])))
        rest = (
            held(random.uniform(0.5, 0.9), SEATED) if action == "sit down" else held(random.uniform(0.1, 0.3))
        )
        clips += [other_side(clip) if flipped else clip, rest]
    take = animate(_drifting(chained(clips, facing_deg), random), build)
    speed = "slow, " if pace < 0.9 else "quick, " if pace > 1.1 else ""
    return Performance(take, spans, f"{', '.join(actions)} (generated; {speed}{build.stature_m:.2f} m)")


def _drifting(controls: Controls, random: np.random.Generator) -> Controls:
    def wander() -> Floats:
        noise = gaussian_filter1d(random.normal(size=controls["pelvis"].shape), 0.4 * FPS, axis=0)
        return np.asarray(noise / np.sqrt((noise**2).mean(axis=0)))

    return controls | {name: controls[name] + wander() * reach for name, reach in _DRIFT.items()}
