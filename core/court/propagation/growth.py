"""Growing a rig outwards from the clicked frames, and choosing between a fixed and a moving one."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ..camera import FrameCalibration
from ..camera_recovery import Recovery
from . import factors, state
from .graph import Group
from .quality import floor_agreement, lens_is_evident, looks_sound, paint_agreement
from .rig import Rig
from .scene import Scene

_WIDE_REACH_PX = 10.0
_NARROW_REACH_PX = 6.0
_SURPRISE_PX = 3.0
# A rig with more freedom always agrees a little better.
_MOVING_MUST_GAIN = 1.25
_LOOSE_MUST_GAIN = 1.05


class Seed(NamedTuple):
    """A clicked frame's own calibration, and the camera that comes closest to it."""

    fit: FrameCalibration
    recovery: Recovery


def solve_group(group: Group, scene: Scene, seeds: Mapping[int, Seed]) -> Rig:
    """`seeds` are by node, the most trusted first."""
    rig = _best_model(
        group, scene, {node: state.state_of(seed.recovery.nearest) for node, seed in seeds.items()}
    )
    # Through a lens, or in a stretched picture, clicks fit no plain camera either, but the paint agrees.
    if not (next(iter(seeds.values())).recovery.fits or (rig.usual_support > 0.3 and looks_sound(rig))):
        starts = {node: state.stretched_state(seed.fit, scene.size) for node, seed in seeds.items()}
        stretched = _best_model(group, scene, starts)
        if rig.usual_support <= 0.3 or floor_agreement(stretched) > _LOOSE_MUST_GAIN * floor_agreement(rig):
            rig = stretched
    if not lens_is_evident(rig):
        rig.states[:, state.LENS], rig.has_lens = 0, False
        rig.adjust(10, leniency=2)
    return rig


def _best_model(group: Group, scene: Scene, starts: Mapping[int, Floats]) -> Rig:
    fixed = _solved(group, scene, starts, False)
    if looks_sound(fixed):
        return fixed
    moving = _solved(group, scene, starts, True)
    if floor_agreement(moving) > _MOVING_MUST_GAIN * floor_agreement(fixed):
        return moving
    loose = fixed.loosened()
    for leniency in (4, 1):
        loose.adjust(6, leniency)
        _finish(loose)
    return loose if floor_agreement(loose) > _LOOSE_MUST_GAIN * floor_agreement(fixed) else fixed


def _solved(group: Group, scene: Scene, starts: Mapping[int, Floats], moving: bool) -> Rig:
    rig = Rig(group, scene, starts, moving)
    repairs = _grow(rig, starts)
    if repairs:
        # Frames on the way to a correcting click may have settled on the wrong paint: grow from it too.
        first = next(iter(starts))
        seeds = {node: rig.states[node] for node in (first, *starts, *repairs)}
        rig = Rig(group, scene, starts, moving)
        _grow(rig, seeds)
    _finish(rig)
    return rig


def _finish(rig: Rig) -> None:
    for node in range(len(rig.states)):
        rig.look(node, _NARROW_REACH_PX)
    rig.adjust(10)


def _grow(rig: Rig, seeds: Mapping[int, Floats]) -> list[int]:
    """Pose every node, and return the clicked ones that were not where their neighbours put them."""
    for node, start in seeds.items():
        rig.place(node, start)
        if not rig.prior:
            rig.prior = [factors.camera_prior(node, rig.scene.size, start)]
        else:
            rig.settle(node, leniency=100)
    for reach, leniency in ((_WIDE_REACH_PX, 3.0), (_WIDE_REACH_PX, 1.5), (_NARROW_REACH_PX, 1.0)):
        for node in seeds:
            rig.look(node, reach)
        rig.adjust(15, leniency)

    rig.usual_support = float(np.median(paint_agreement(rig)[1][list(seeds)]))

    repairs, adjusted = [], len(seeds)
    for count, (node, link) in enumerate(rig.group.outwards(list(seeds), rig.moving), len(seeds) + 1):
        rig.follow(node, link)
        if node in rig.group.clicks and rig.click_miss(node) > _SURPRISE_PX * rig.scene.unit:
            repairs.append(node)
        if node in rig.group.clicks:
            rig.settle(node, leniency=10)
        rig.look(node, _WIDE_REACH_PX)
        rig.settle(node, leniency=2)
        # The position and lens are learnt as the view widens. Spacing these out keeps the total linear.
        if count >= 1.6 * adjusted and count < len(rig.states) / 1.3:
            rig.adjust(3, leniency=2)
            adjusted = count
    rig.adjust(5, leniency=6 if len(seeds) > 1 else 2)
    return repairs
