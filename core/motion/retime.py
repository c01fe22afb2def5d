"""Cutting, mirroring and resampling a take, with its rotations, for export."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..errors import MotrellisError
from ..geometry import quaternions
from ..geometry.body import LEFT_SHOULDER, MIRROR
from ..geometry.timing import interpolate
from .conventions import transformed
from .mappings import ROLES
from .rigs import opposite_names
from .skeleton import Skeleton
from .take import Take, check_length, check_rate


def cut(take: Take, start: int, stop: int) -> Take:
    """Frames `start` to `stop`, half-open."""
    if not 0 <= start < stop <= take.frame_count:
        raise MotrellisError(f"frames {start}:{stop} are not a range within this take's 0:{take.frame_count}")
    return replace(
        take,
        rotations=take.rotations[start:stop],
        translations=take.translations[start:stop],
        first_frame=take.first_frame if start == 0 and stop > 1 else 0,
    )


def resample(take: Take, frames: Floats, fps: float) -> Take:
    """A take at `fps` whose frame i is this one's at the fractional `frames[i]`. No T-pose is blended in."""
    frames = np.clip(np.asarray(frames, float), take.first_frame, take.frame_count - 1)
    before, after = np.floor(frames).astype(int), np.ceil(frames).astype(int)
    share = (frames - before).astype(np.float32)[:, None, None]
    return replace(
        take,
        rotations=quaternions.slerp(take.rotations[before], take.rotations[after], share),
        translations=interpolate(take.translations, frames),
        fps=fps,
        first_frame=0,
    )


def at_rate(take: Take, fps: float) -> Take:
    """The same motion, at the same speed, sampled at another rate."""
    check_rate(fps)
    step = take.fps / fps
    check_length(int(take.frame_count / step), len(take.skeleton.names))
    return resample(take, np.arange(take.first_frame, take.frame_count - 1 + 1e-6, step), fps)


def mirror(take: Take) -> Take:
    """The mirror image in the plane x = 0, so that its body is `geometry.body.mirrored` of this one's."""
    image = transformed(take, np.diag([-1.0, 1.0, 1.0]))
    return replace(image, skeleton=_with_sides_swapped(image.skeleton))


def _with_sides_swapped(skeleton: Skeleton) -> Skeleton:
    """Each joint takes its partner's name. "LowerBack" has none, since no joint is named "RowerBack"."""
    present = set(skeleton.names)
    names = [next(filter(present.__contains__, opposite_names(name)), name) for name in skeleton.names]
    rig = skeleton.rig
    limbs = tuple(rig.limbs[role - LEFT_SHOULDER] for role in MIRROR[LEFT_SHOULDER:])
    if any(names[new] != skeleton.names[old] for old, new in zip(rig.limbs, limbs, strict=True)):
        # These names have no sides. Left as they are, a file would be read back with the old mapping.
        for role, joint in zip(ROLES, (rig.head, *limbs), strict=True):
            names[joint] = role
    return replace(skeleton, names=tuple(names), found_rig=replace(rig, limbs=limbs))
