"""Works out what motion files leave unsaid: the unit, the up axis and a leading T-pose."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import MotrellisError
from ..geometry import quaternions
from ..geometry.body import (
    LEFT_ANKLE,
    LEFT_ELBOW,
    LEFT_HIP,
    LEFT_KNEE,
    LEFT_SHOULDER,
    LEFT_WRIST,
    NECK,
    PELVIS,
    RIGHT_ANKLE,
    RIGHT_WRIST,
    chain_length,
    stature,
)
from .identifying import chosen_for, examined_frames, identify
from .take import MAX_FPS, MIN_FPS, UNITS, Overrides, Reading, Take

TO_Z_UP = {
    "Y": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]], np.float32),
    "Z": np.eye(3, dtype=np.float32),
    "X": np.array([[0, 0, -1], [0, 1, 0], [1, 0, 0]], np.float32),
    "-Y": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], np.float32),
    "-Z": np.array([[1, 0, 0], [0, -1, 0], [0, 0, -1]], np.float32),
    "-X": np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]], np.float32),
}
"""The rotation that stands each up axis on Z. So its last row is that axis."""

_TYPICAL_STATURE_M = 1.72
# Metric units are far apart, so they can take in children and giants. The others must fit an adult.
_METRIC_STATURES_M = (0.7, 2.8)
_ADULT_STATURES_M = (1.3, 2.1)
_SHORTEST_LEG = 1e-9


@dataclass(frozen=True)
class Recording:
    """A take as its file has it, in the file's unit and axes."""

    take: Take
    unit_m: float | None = None
    """The unit that the file states, if it does."""
    notes: tuple[str, ...] = ()
    rate_note: str = ""
    """Where the frame rate came from, if not from the file."""


def interpret(recording: Recording, overrides: Overrides, path: Path) -> Take:
    """The recording in metres, Z up, with its `reading`."""
    raw = recording.take
    fps = usable_rate(overrides.fps or raw.fps)
    raw = replace(raw, skeleton=replace(raw.skeleton, found_rig=identify(raw, path)))
    body = raw.body(examined_frames(raw.frame_count))
    leg = leg_length(body)

    t_pose = overrides.leading_t_pose
    if t_pose is None:
        t_pose = _leads_with_rest_pose(raw) or leads_with_t_shape(body, leg)
    t_pose = t_pose and raw.frame_count > 1
    unit, notes = unit_of(body, overrides, recording.unit_m)
    up_axis = overrides.up_axis or _up_axis(raw, body[int(t_pose) :], leg)

    notes = recording.notes + notes
    if recording.rate_note and not overrides.fps:
        notes += (recording.rate_note,)
    title = raw.skeleton.rig.name
    reading = Reading(title, unit, up_axis, t_pose, fps, raw.fps or fps, notes, *chosen_for(raw))
    return replace(
        transformed(raw, TO_Z_UP[up_axis], unit), fps=fps, first_frame=int(t_pose), reading=reading
    )


def usable_rate(fps: float) -> float:
    if not MIN_FPS <= fps <= MAX_FPS:
        raise MotrellisError(
            f"its frame time gives {fps:g} fps, outside {MIN_FPS} to {MAX_FPS}; "
            "correct the frame time (it is in seconds), or override the frame rate"
        )
    return fps


def leg_length(body: Floats) -> float:
    leg = chain_length(body, LEFT_HIP, LEFT_KNEE, LEFT_ANKLE)
    if not leg > _SHORTEST_LEG:
        raise MotrellisError("its legs have no length; export it again with the joints' offsets")
    return leg


def unit_of(body: Floats, overrides: Overrides, stated: float | None) -> tuple[float, tuple[str, ...]]:
    """Metres in a unit, and a note if none that is known makes a person of the body."""
    if unit := overrides.unit_m or _known_unit(stature(body), stated):
        return unit, ()
    note = f"no known unit fits, so the figure was scaled to {_TYPICAL_STATURE_M} m"
    return _TYPICAL_STATURE_M / stature(body), (note,)


def transformed(take: Take, basis: Floats, scale: float = 1.0) -> Take:
    """The take with every position p moved to `scale * basis @ p`, the rest pose included."""
    change = (basis.T * scale).astype(np.float32)
    return replace(
        take,
        skeleton=replace(take.skeleton, offsets=take.skeleton.offsets @ change),
        rotations=quaternions.in_basis(take.rotations, basis),
        translations=(take.translations.reshape(-1, 3) @ change).reshape(take.translations.shape),
    )


def _known_unit(height: float, stated: float | None) -> float | None:
    metric = [UNITS["metres"], UNITS["centimetres"], UNITS["millimetres"]]
    for units, (least, most) in (
        ([stated] if stated else [], _METRIC_STATURES_M),
        (metric, _ADULT_STATURES_M),
        (list(UNITS.values()), _ADULT_STATURES_M),
        (metric, _METRIC_STATURES_M),
    ):
        if fitting := [unit for unit in units if least <= height * unit <= most]:
            return min(fitting, key=lambda unit: abs(math.log(height * unit / _TYPICAL_STATURE_M)))
    return None


def _leads_with_rest_pose(raw: Take) -> bool:
    """Whether row 0 was put there by the exporter, rather than performed."""
    if raw.frame_count < 2:
        return False
    turns = np.linalg.norm(raw.rotations[:2, :, :3], axis=-1)
    at_rest = turns < math.sin(math.radians(0.5) / 2)
    turned_next = turns[1] > math.sin(math.radians(2) / 2)
    return bool((at_rest[0] & turned_next).sum() >= max(turned_next.sum() / 2, 4))


def leads_with_t_shape(body: Floats, leg: float) -> bool:
    """For rigs that need rotations to stand in a T, and for points. `body` starts with rows 0 to 3."""
    if len(body) < 2:
        return False
    arm = chain_length(body[:1], NECK, LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST)
    arms_out = chain_length(body[:1], LEFT_WRIST, RIGHT_WRIST) > 0.95 * 2 * arm
    legs_straight = chain_length(body[:1], LEFT_HIP, LEFT_ANKLE) > 0.98 * leg
    steps = np.linalg.norm(np.diff(body[:4] - body[:4, [PELVIS]], axis=0), axis=-1).mean(axis=-1)
    return bool(arms_out and legs_straight and steps[0] > max(3 * steps[1:].max(initial=0), 0.05 * leg))


def _up_axis(raw: Take, body: Floats, leg: float) -> str:
    """The axis that the rest pose stands along, unless the motion plainly stands along another."""
    rest = raw.skeleton.body(
        np.tile(quaternions.IDENTITY, (1, len(raw.skeleton.names), 1)), raw.translations[:1]
    )
    rest_axis, rest_uprightness = standing_axis(rest)
    # In many rigs all bones rest along one axis, in a heap that says nothing.
    rest_stands = rest_uprightness > 0.9
    expected = rest_axis if rest_stands else "Y"
    axis, uprightness = standing_axis(body)
    if axis == expected or uprightness < (0.85 if rest_stands else 0.6):
        return expected
    # Someone lying down also "stands" along a level axis. The floor, at height 0, tells the two apart.
    plain_shape = not rest_stands and uprightness > 0.9
    stands = plain_shape or stands_on_floor(body, axis, leg)
    return axis if stands and not touches_floor(body, expected, leg) else expected


def stands_on_floor(body: Floats, axis: str, leg: float) -> bool:
    ankles = (body[:, [LEFT_ANKLE, RIGHT_ANKLE]] @ TO_Z_UP[axis][2]).min(axis=1) / leg
    return bool(np.mean((ankles > -0.05) & (ankles < 0.2)) > 0.5)


def touches_floor(body: Floats, axis: str, leg: float) -> bool:
    """With any part, on nearly every frame."""
    lowest = (body @ TO_Z_UP[axis][2]).min(axis=1) / leg
    return bool(np.mean((lowest > -0.03) & (lowest < 0.2)) >= 0.9)


def standing_axis(body: Floats) -> tuple[str, float]:
    """The axis that legs and trunk point along, and how well, from -1 to 1."""
    ankles = (body[:, LEFT_ANKLE] + body[:, RIGHT_ANKLE]) / 2
    parts = np.stack([body[:, PELVIS] - ankles, body[:, NECK] - body[:, PELVIS]])
    direction = (parts / np.maximum(np.linalg.norm(parts, axis=-1, keepdims=True), 1e-12)).mean(axis=(0, 1))
    along = {axis: float(direction @ basis[2]) for axis, basis in TO_Z_UP.items()}
    return max(along.items(), key=lambda item: item[1])
