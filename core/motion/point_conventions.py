"""Works out what files of loose points leave unsaid, and gives their body a skeleton."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..arrays import Floats, unit
from ..geometry.body import (
    LEFT_ANKLE,
    LEFT_ELBOW,
    LEFT_HIP,
    LEFT_WRIST,
    MIRROR,
    NECK,
    PELVIS,
    RIGHT_ANKLE,
    RIGHT_ELBOW,
    RIGHT_HIP,
    RIGHT_WRIST,
)
from .conventions import (
    TO_Z_UP,
    leads_with_t_shape,
    leg_length,
    standing_axis,
    stands_on_floor,
    touches_floor,
    unit_of,
    usable_rate,
)
from .identifying import examined_frames
from .points import OWN_TITLE, Points, find_body
from .posing import take_from_body
from .proportions import bend_about
from .take import Overrides, Reading, Take

# Sines: further than any knee is overstretched, and how far back forearms seldom point for a whole take.
_OVERSTRETCHED, _BEHIND = -0.4, -0.35
_ANKLE_HEIGHT_M, _UNDER_THE_FLOOR_M = 0.08, -0.2


def interpret_points(points: Points, overrides: Overrides, path: Path) -> Take:
    """The points' body in metres, Z up, with its `reading`."""
    found = find_body(points, path)
    file_fps = found.usual_fps if points.fps is None else points.fps
    fps = usable_rate(overrides.fps or file_fps)
    sample = found.body[examined_frames(len(found.body))]
    leg = leg_length(sample)
    stated = (overrides.leading_t_pose, points.leading_t_pose, leads_with_t_shape(sample, leg))
    t_pose = next(each for each in stated if each is not None) and len(sample) > 1
    unit_m, notes = unit_of(sample, overrides, points.unit_m)
    notes = points.notes + found.notes + notes
    if points.fps is None and not overrides.fps:
        notes += ("the file gives no rate, so the usual one is assumed",)

    own = found.title == OWN_TITLE and bool(points.names)
    up_axis = overrides.up_axis or _up_axis(sample[int(t_pose) :], leg, points.up_axis, own)
    body = found.body @ (TO_Z_UP[up_axis].T * np.float32(unit_m))
    if not own:
        notes += _make_right_handed(body, found.assumes_facing) + _put_on_floor(body)
    reading = Reading(
        found.title, unit_m, up_axis, t_pose, fps, file_fps or fps, notes, *points.chosen(), found.bridged
    )
    return replace(take_from_body(body, fps), first_frame=int(t_pose), reading=reading)


def _up_axis(body: Floats, leg: float, expected: str, own: bool) -> str:
    """There is no rest pose to go by. Files state this wrongly so often that the body has the last word."""
    axis, uprightness = standing_axis(body)
    if uprightness < 0.5:
        return expected
    lying_along = [level for level in (expected, "Z", "Y") if touches_floor(body, level, leg)]
    if stands_on_floor(body, axis, leg) and not (own and expected in lying_along):
        return axis
    return expected if own else next(iter(lying_along), axis)


def _make_right_handed(body: Floats, assumes_facing: bool) -> tuple[str, ...]:
    """Knees bend the wrong way in a game engine's mirror image, and where a tracker confused the sides."""
    leftward = body[:, LEFT_HIP] - body[:, RIGHT_HIP]
    knees = bend_about(body[:, LEFT_HIP:].reshape(-1, 2, 3, 3), leftward)
    forward = unit(np.cross(leftward, body[:, NECK] - body[:, PELVIS]))
    forearms = unit(body[:, [LEFT_WRIST, RIGHT_WRIST]] - body[:, [LEFT_ELBOW, RIGHT_ELBOW]])
    reach = (forearms * forward[:, None]).sum(axis=-1).mean()
    if knees.mean() > 0 or (np.quantile(knees, 0.1) > _OVERSTRETCHED and reach > _BEHIND):
        return ()
    if assumes_facing:
        body[:] = body[:, MIRROR]
        return ("the person seems to face away from the sensor, so left and right were swapped",)
    body[..., 0] *= -1
    return ("its axes are left-handed, so X was reversed",)


def _put_on_floor(body: Floats) -> tuple[str, ...]:
    """For points that are measured from a camera or from the pelvis."""
    lowest = float(np.median(body[:, [LEFT_ANKLE, RIGHT_ANKLE], 2].min(axis=1)))
    if lowest > _UNDER_THE_FLOOR_M:
        return ()
    body[..., 2] += _ANKLE_HEIGHT_M - lowest
    return (f"it was raised {_ANKLE_HEIGHT_M - lowest:.2f} m onto the floor",)
