"""One motion from the snippets on a path (Gupta 2016, section 5.2.3)."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.body import JOINTS, PELVIS
from ..geometry.quaternions import slerp
from ..geometry.timing import MATCH_FPS
from ..motion.posing import common_skeleton, posed, rotations_of
from .trellis import Window

_SKELETON = common_skeleton()


def blended(windows: Sequence[Window], path: Ints) -> Floats:
    """(samples, 15, 3). Each snippet is moved so that its overlap coincides on average with the one before.

    It is moved along the floor only, since otherwise the errors in height would add up. Over the
    overlap, the joints' rotations pass evenly from one snippet's to the other's.
    """
    body = np.empty((windows[-1].samples.stop, len(JOINTS), 3), np.float32)
    overlaps, leaving, coming, stop = [], [], [], 0
    for window, chosen in zip(windows, path.tolist(), strict=True):
        poses, start = window.snippets.poses(np.array([chosen]))[0], window.samples.start
        poses[..., 2] -= window.snippets.floor(chosen)
        if window.joined:
            poses[..., :2] += (body[start:stop] - poses[: stop - start]).mean(axis=(0, 1))[:2]
            overlaps.append(np.arange(start, stop))
            leaving.append(body[start:stop].copy())
            coming.append(poses[: stop - start])
        body[window.samples], stop = poses, window.samples.stop
    if overlaps:
        share = np.concatenate([np.linspace(0, 1, len(each) + 2)[1:-1, None] for each in overlaps])
        both = np.concatenate(leaving + coming)
        earlier, later = np.split(rotations_of(both), 2)
        pelvis = both[: len(share), PELVIS] * (1 - share) + both[len(share) :, PELVIS] * share
        take = posed(_SKELETON, slerp(earlier, later, share[:, None]), pelvis, MATCH_FPS)
        body[np.concatenate(overlaps)] = take.body()
    return body
