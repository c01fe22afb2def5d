"""Motion as a puppeteer's controls over time, for a person of 1.75 m who starts at the origin facing +X.

Every control is three numbers a frame. Y is to the left and Z up.

| control | meaning |
|---|---|
| pelvis, left_foot, right_foot | positions on the stage, in metres; a foot's is its ankle's |
| left_hand, right_hand | the wrist from its shoulder, turned with `facing` |
| left_elbow, right_elbow | the direction that the elbow bends out in, turned with `facing` |
| facing, hips, chest, head | roll, forward lean and left turn in degrees, each on top of the one before |
"""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.interpolate import PchipInterpolator

from ..arrays import Floats

FPS = 30

Triple = tuple[float, float, float]
Controls = dict[str, Floats]
Keys = Mapping[str, Mapping[float, Triple]]

STANDING: dict[str, Triple] = {
    "pelvis": (0, 0, 0.922),
    "left_foot": (0, 0.11, 0.08),
    "right_foot": (0, -0.11, 0.08),
    "left_hand": (0.06, 0.04, -0.525),
    "right_hand": (0.06, -0.04, -0.525),
    "left_elbow": (-1, 0.3, -0.4),
    "right_elbow": (-1, -0.3, -0.4),
    "facing": (0, 0, 0),
    "hips": (0, 0, 0),
    "chest": (0, 0, 0),
    "head": (0, 0, 0),
}
_PLACES = ("pelvis", "left_foot", "right_foot")
_ANGLES = ("facing", "hips", "chest", "head")


def held(seconds: float, pose: Mapping[str, Triple] = STANDING) -> Controls:
    return {name: np.tile(np.array(value, float), (round(seconds * FPS), 1)) for name, value in pose.items()}


def keyed(
    seconds: float,
    keys: Keys,
    vigour: float,
    start: Mapping[str, Triple] = STANDING,
    end: Mapping[str, Triple] = STANDING,
) -> Controls:
    """Smooth curves through keys at shares of the duration. `vigour` scales how far the keys reach."""
    shares = np.linspace(0, 1, round(seconds * FPS))
    controls: Controls = {}
    for name in STANDING:
        first, last = np.array(start[name], float), np.array(end[name], float)
        own = keys.get(name, {})
        # Feet and pelvis keep their keys as they are, since balance and the floor depend on them.
        reach = 1.0 if name in _PLACES else vigour
        usual = [first + (last - first) * share for share in own]
        values = [base + (value - base) * reach for base, value in zip(usual, own.values(), strict=True)]
        # Doubled ends make each curve start and stop at rest.
        curve = PchipInterpolator([-1, 0, *own, 1, 2], [first, first, *values, last, last])
        controls[name] = curve(shares)
    return controls


def other_side(controls: Controls) -> Controls:
    """The same motion done with the other arm and leg."""
    swapped = {"left": "right", "right": "left"}
    flipped = {}
    for name, values in controls.items():
        side, _, part = name.partition("_")
        flipped[f"{swapped[side]}_{part}" if part else name] = values * (
            (-1, 1, -1) if name in _ANGLES else (1, -1, 1)
        )
    return flipped


def turned(vectors: Floats, degrees: Floats | float) -> Floats:
    """(T, 3) vectors turned about Z."""
    flat = (vectors[:, 0] + 1j * vectors[:, 1]) * np.exp(1j * np.radians(degrees))
    return np.column_stack([flat.real, flat.imag, vectors[:, 2]])


def chained(clips: Iterable[Controls], facing_deg: float) -> Controls:
    """Clips one after another, each starting where the one before left its feet."""
    place, placed = np.zeros(3), []
    for clip in clips:
        moved = clip | {name: turned(clip[name], facing_deg) + place for name in _PLACES}
        moved["facing"] = clip["facing"] + (0, 0, facing_deg)
        placed.append(moved)
        place = (moved["left_foot"][-1] + moved["right_foot"][-1]) * (0.5, 0.5, 0)
        facing_deg = float(moved["facing"][-1, 2])
    return {name: np.concatenate([clip[name] for clip in placed]) for name in STANDING}
