"""The demo's actions: V3DR's eight, and running. Those with a side are keyed for the right."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .controls import STANDING, Controls, Keys, Triple, keyed
from .gait import RUN, TURN, WALK, stepping

SEATED: dict[str, Triple] = STANDING | {
    "pelvis": (-0.4, 0, 0.52),
    "left_hand": (0.24, -0.04, -0.4),
    "right_hand": (0.24, 0.04, -0.4),
    "chest": (0, 7, 0),
}

_SIT: Keys = {
    "pelvis": {0.3: (-0.12, 0, 0.83), 0.68: (-0.37, 0, 0.54)},
    "hips": {0.55: (0, 30, 0)},
    "chest": {0.55: (0, 14, 0)},
    "head": {0.55: (0, -20, 0)},
    "left_hand": {0.55: (0.08, 0.02, -0.42)},
    "right_hand": {0.55: (0.08, -0.02, -0.42)},
}
_RISE: Keys = {
    "pelvis": {0.25: (-0.38, 0, 0.525), 0.5: (-0.2, 0, 0.64), 0.82: (-0.02, 0, 0.9)},
    "hips": {0.38: (0, 36, 0), 0.8: (0, 7, 0)},
    "chest": {0.38: (0, 15, 0)},
    "head": {0.38: (0, -26, 0)},
    "left_hand": {0.35: (0.02, 0, -0.33), 0.65: (0.1, 0.03, -0.49)},
    "right_hand": {0.35: (0.02, 0, -0.33), 0.65: (0.1, -0.03, -0.49)},
}
_PUNCH: Keys = {
    "pelvis": {0.3: (0.06, 0, 0.86), 0.48: (0.2, 0.02, 0.85), 0.72: (0.09, 0, 0.87)},
    "left_foot": {
        0.12: (0.16, 0.13, 0.14),
        0.25: (0.34, 0.15, 0.08),
        0.75: (0.34, 0.15, 0.08),
        0.87: (0.16, 0.13, 0.13),
    },
    "hips": {0.32: (0, 3, -22), 0.48: (0, 9, 12), 0.72: (0, 3, -12)},
    "chest": {0.34: (0, 3, -16), 0.49: (0, 5, 24), 0.72: (0, 4, -6)},
    "head": {0.33: (0, 0, 32), 0.49: (0, -6, -30), 0.72: (0, 0, 15)},
    "right_hand": {
        0.22: (0.2, 0.06, -0.03),
        0.36: (0.16, 0.04, -0.02),
        0.48: (0.53, 0.12, 0.04),
        0.53: (0.52, 0.12, 0.04),
        0.7: (0.2, 0.07, 0),
    },
    "left_hand": {
        0.22: (0.26, -0.08, 0),
        0.36: (0.3, -0.08, 0.02),
        0.5: (0.2, -0.06, 0.03),
        0.74: (0.25, -0.08, -0.02),
    },
    "right_elbow": {0.2: (-0.3, -0.3, -1), 0.48: (-0.2, -0.8, -0.7), 0.75: (-0.3, -0.3, -1)},
    "left_elbow": {0.2: (-0.3, 0.3, -1), 0.75: (-0.3, 0.3, -1)},
}
_KICK: Keys = {
    "pelvis": {0.22: (0, 0.07, 0.89), 0.5: (0.06, 0.08, 0.905), 0.82: (0, 0.05, 0.895)},
    "right_foot": {
        0.1: (0, -0.11, 0.08),
        0.25: (-0.22, -0.1, 0.22),
        0.38: (0.2, -0.07, 0.52),
        0.49: (0.9, -0.03, 0.84),
        0.62: (0.32, -0.07, 0.52),
        0.84: (0, -0.11, 0.08),
    },
    "hips": {0.25: (0, 7, -8), 0.5: (-4, -20, 14), 0.8: (0, 2, 0)},
    "chest": {0.25: (0, 3, 10), 0.5: (3, 10, -22)},
    "head": {0.5: (0, 14, 8)},
    "left_hand": {0.25: (-0.02, 0.22, -0.4), 0.5: (0.3, 0.02, -0.08), 0.75: (0.2, 0.1, -0.33)},
    "right_hand": {0.25: (0.24, -0.08, -0.28), 0.5: (-0.16, -0.26, -0.38), 0.75: (0.08, -0.15, -0.42)},
}
_PICK_UP: Keys = {
    "pelvis": {0.44: (-0.2, 0, 0.57), 0.54: (-0.2, 0, 0.57), 0.9: (-0.01, 0, 0.91)},
    "hips": {0.42: (0, 54, 4), 0.54: (0, 54, 4), 0.92: (0, 3, 0)},
    "chest": {0.44: (6, 26, 12), 0.54: (6, 26, 12), 0.9: (0, 4, 0)},
    "head": {0.2: (0, 16, 0), 0.48: (0, -24, -10), 0.85: (0, 12, 0)},
    "right_hand": {
        0.25: (0.14, 0, -0.5),
        0.45: (0.1, 0.08, -0.5),
        0.54: (0.08, 0.08, -0.5),
        0.82: (0.24, 0.06, -0.32),
    },
    "left_hand": {0.45: (-0.12, 0.05, -0.22), 0.56: (-0.12, 0.05, -0.22)},
    "left_elbow": {0.45: (-0.8, 0.8, 0.3), 0.56: (-0.8, 0.8, 0.3)},
}
_THROW: Keys = {
    "pelvis": {
        0.25: (-0.03, -0.04, 0.895),
        0.5: (0.22, 0, 0.84),
        0.66: (0.32, 0.03, 0.84),
        0.86: (0.06, 0, 0.89),
    },
    "left_foot": {
        0.12: (0, 0.11, 0.08),
        0.28: (0.2, 0.11, 0.22),
        0.43: (0.52, 0.13, 0.08),
        0.76: (0.52, 0.13, 0.08),
        0.88: (0.22, 0.12, 0.15),
    },
    "right_foot": {0.5: (0, -0.11, 0.08), 0.65: (0.02, -0.11, 0.15), 0.78: (0, -0.11, 0.08)},
    "hips": {0.34: (0, -5, -38), 0.54: (0, 9, 8), 0.68: (0, 20, 16)},
    "chest": {0.4: (5, -9, -30), 0.55: (-10, 6, 14), 0.68: (0, 18, 24)},
    "head": {0.38: (0, 0, 55), 0.55: (6, -8, -18), 0.68: (0, -22, -30)},
    "right_hand": {
        0.16: (0.1, -0.2, -0.2),
        0.3: (-0.22, -0.24, 0.16),
        0.44: (-0.24, -0.15, 0.28),
        0.54: (0.2, -0.12, 0.46),
        0.61: (0.48, 0.06, 0.02),
        0.71: (0.2, 0.2, -0.42),
    },
    "right_elbow": {
        0.16: (-0.5, -0.5, -0.9),
        0.32: (-0.2, -0.8, -0.8),
        0.5: (0.2, -1, -0.4),
        0.64: (-0.3, -1, -0.3),
    },
    "left_hand": {0.36: (0.47, 0, 0.08), 0.58: (0.06, 0.1, -0.28), 0.74: (-0.06, 0.1, -0.36)},
}


@dataclass(frozen=True)
class Manner:
    """How one performance differs from the next. 1 is usual."""

    pace: float
    vigour: float
    random: np.random.Generator


def _keyed_move(seconds: float, keys: Keys) -> Callable[[Manner], Controls]:
    return lambda manner: keyed(seconds / manner.pace, keys, manner.vigour)


def _walk(manner: Manner) -> Controls:
    steps, bend = int(manner.random.integers(4, 7)), manner.random.uniform(-20, 20)
    return stepping(WALK, steps, bend, manner.pace, manner.vigour)


def _run(manner: Manner) -> Controls:
    steps, bend = int(manner.random.integers(7, 10)), manner.random.uniform(-20, 20)
    return stepping(RUN, steps, bend, manner.pace**0.5, manner.vigour)


def _turn(manner: Manner) -> Controls:
    return stepping(TURN, 3, -manner.random.uniform(130, 185), manner.pace, manner.vigour)


MOVES: dict[str, Callable[[Manner], Controls]] = {
    "sit down": lambda manner: keyed(1.7 / manner.pace, _SIT, manner.vigour, end=SEATED),
    "get up": lambda manner: keyed(1.5 / manner.pace, _RISE, manner.vigour, start=SEATED),
    "turn": _turn,
    "walk": _walk,
    "punch": _keyed_move(1.5, _PUNCH),
    "kick": _keyed_move(1.6, _KICK),
    # The hand must reach the floor however gently it is done.
    "pick up": lambda manner: keyed(2.1 / manner.pace, _PICK_UP, max(manner.vigour, 1.04)),
    "throw overhead": _keyed_move(1.9, _THROW),
    "run": _run,
}
