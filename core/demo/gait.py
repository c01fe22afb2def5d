"""Walking, running and turning on the spot, with each foot planted while it bears weight."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .controls import FPS, STANDING, Controls, held, turned


@dataclass(frozen=True)
class Gait:
    cycle_s: float
    """Two steps."""
    speed: float
    swing: float
    """The share of a cycle that a foot is in the air."""
    lift: float
    crouch: float
    bounce: float
    """Positive where the body is highest over the standing foot, as in a walk."""
    lean_deg: float
    hand: tuple[float, float]
    """How far ahead of and below the shoulder the hand is carried."""
    arm_swing: float


WALK = Gait(1.08, 1.2, 0.40, 0.13, 0.018, 0.012, 3, (0.07, -0.51), 0.55)
RUN = Gait(0.72, 2.9, 0.66, 0.36, 0.035, -0.032, 9, (0.13, -0.27), 0.36)
TURN = Gait(0.95, 0.0, 0.42, 0.06, 0.012, 0.004, 1, (0.08, -0.51), 0.3)


def stepping(gait: Gait, steps: int, turn_deg: float, pace: float, vigour: float) -> Controls:
    """From standing to standing, along an arc of `turn_deg`."""
    cycle = gait.cycle_s / pace
    controls = held((steps / 2 + gait.swing) * cycle)
    phase = np.arange(len(controls["pelvis"])) / FPS / cycle
    moving = _plateau(phase, 0.0, steps / 2, ramp=min(0.55 + gait.speed / 8, steps / 4))
    effort = _plateau(phase, 0.0, phase[-1], ramp=0.45)
    facing = turn_deg * np.cumsum(moving) / moving.sum()
    ahead = turned(np.tile([1.0, 0, 0], (len(phase), 1)), facing)
    path = np.cumsum(ahead * (moving * gait.speed * pace * vigour**0.5 / FPS)[:, None], axis=0)

    leads = {}
    for side, delay in (("right", 0.0), ("left", 0.5)):
        footprints = path + turned(controls[f"{side}_foot"], facing)
        foot = controls[f"{side}_foot"] = _foot(gait, footprints, phase - delay, effort * vigour)
        leads[side] = ((foot - path) * ahead).sum(axis=1)
    stride = (leads["left"] - leads["right"]) / 2
    for side, sign in (("left", -1), ("right", 1)):
        hand, forward = controls[f"{side}_hand"], sign * stride * gait.arm_swing * vigour
        hand[:, [0, 2]] += effort[:, None] * (gait.hand - hand[:, [0, 2]])
        hand[:, 0] += forward
        hand[:, 1] += sign * 0.3 * forward.clip(0)
        hand[:, 2] += 1.3 * forward**2 + 0.2 * forward

    over_left_foot = 2 * np.pi * (phase - gait.swing / 2)
    controls["pelvis"] += path + turned(np.outer(0.022 * effort * np.cos(over_left_foot), (0, 1, 0)), facing)
    controls["pelvis"][:, 2] += effort * (gait.bounce * np.cos(2 * over_left_foot) - gait.crouch)
    controls["facing"][:, 2] = facing
    controls["hips"][:, 1:] = np.column_stack([gait.lean_deg * moving, -16 * stride])
    controls["chest"][:, 2] = 34 * stride
    # The eyes stay level, and lead a turn.
    controls["head"][:, 1:] = np.column_stack([-0.5 * gait.lean_deg * moving, -18 * stride])
    controls["head"][:, 2] += 0.15 * FPS * np.gradient(facing)
    return controls


def _foot(gait: Gait, footprints: Floats, phase: Floats, effort: Floats) -> Floats:
    """The foot swings at the start of each cycle, and lands where the body will be in mid-stance."""
    cycle, within = np.divmod(phase, 1)

    def footprint(cycle: Floats) -> Floats:
        when = np.where(cycle < 0, phase[0], cycle + (1 + gait.swing) / 2)
        return np.column_stack([np.interp(when, phase, axis) for axis in footprints.T])

    before, after, following = footprint(cycle - 1), footprint(cycle), footprint(cycle + 1)
    foot = before + (after - before) * _ease(within / gait.swing)[:, None]
    # The heel peels off before the swing, and is highest early in it. A foot with nowhere to go stays down.
    peel = min(0.2, (1 - gait.swing) / 2)
    since_peel = (within + peel) % 1
    top = peel + 0.28 * gait.swing
    height = _ease(since_peel / top) * (1 - _ease((since_peel - top) / (0.72 * gait.swing)))
    step = np.where((within > 1 - peel)[:, None], following - after, after - before)
    going = np.minimum(np.linalg.norm(step, axis=1) / 0.05, 1) * (phase > -peel)
    foot[:, 2] = STANDING["left_foot"][2] + gait.lift * height * going * effort
    return foot


def _plateau(phase: Floats, start: float, stop: float, ramp: float) -> Floats:
    return _ease((phase - start) / ramp) * _ease((stop - phase) / ramp)


def _ease(share: Floats) -> Floats:
    share = share.clip(0, 1)
    return share * share * (3 - 2 * share)
