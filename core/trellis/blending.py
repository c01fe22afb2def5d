"""One motion from the snippets on a path (Gupta 2016, section 5.2.3)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.body import PELVIS
from ..geometry.quaternions import slerp
from ..geometry.timing import MATCH_FPS
from ..motion.posing import common_skeleton, posed, rotations_of
from .trellis import Window

_SKELETON = common_skeleton()


def blended(windows: Sequence[Window], path: Ints) -> Floats:
    """(samples, 15, 3). Each snippet is moved so that its overlap coincides on average with the one before.

    It is moved along the floor only, since otherwise the errors in height would add up.
    """
    pieces = []
    for window, chosen in zip(windows, path.tolist(), strict=True):
        poses = window.snippets.poses(np.array([chosen]))[0]
        poses[..., 2] -= window.snippets.floor(chosen)
        if window.joined:
            shared = windows[len(pieces) - 1].samples.stop - window.samples.start
            poses[..., :2] += (pieces[-1][-shared:] - poses[:shared]).mean(axis=(0, 1))[:2]
        pieces.append(poses)
    every = np.concatenate(pieces)
    turns = rotations_of(every)

    samples = np.concatenate([np.arange(window.samples.start, window.samples.stop) for window in windows])
    # A sample lies in one window or in two, and its share passes evenly from the first to the second.
    earlier = np.unique(samples, return_index=True)[1]
    later = len(samples) - 1 - np.unique(samples[::-1], return_index=True)[1]
    share = np.zeros((len(earlier), 1), np.float32)
    for before, after in pairwise(windows):
        shared = before.samples.stop - after.samples.start
        share[after.samples.start : before.samples.stop, 0] = np.arange(1, shared + 1) / (shared + 1)
    pelvis = every[earlier, PELVIS] * (1 - share) + every[later, PELVIS] * share
    return posed(_SKELETON, slerp(turns[earlier], turns[later], share[:, None]), pelvis, MATCH_FPS).body()
