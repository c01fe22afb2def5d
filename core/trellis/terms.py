"""The errors that the trellis weighs (Gupta 2016, equations 5.2 to 5.4).

Each is a mean squared distance, on the common skeleton. The thesis gives no units. The pose error is in dm²,
and the others in m², since its weights are then near the best ones.
"""

import numba
import numpy as np

from ..arrays import Floats
from ..geometry.body import JOINTS, LEFT_HIP, LEFT_SHOULDER, PELVIS, RIGHT_HIP, RIGHT_SHOULDER
from .trellis import Window

_DM2_PER_M2 = 100.0
# The thesis's bodies have no pelvis.
_COUNTED_JOINTS = len(JOINTS) - 1
_TORSO = np.isin(np.arange(len(JOINTS)), [LEFT_SHOULDER, RIGHT_SHOULDER, LEFT_HIP, RIGHT_HIP])
_DEPTH_SHARE = 0.5
_TURNS = np.radians(np.arange(0, 360, 2.0))


def joint_weights(**by_part: float) -> Floats:
    """(15,), the same on both sides. A joint that is not named has none."""
    return np.array([by_part.get(name.split("_")[-1], 0) for name in JOINTS], np.float32)


THESIS_POSE_WEIGHTS = joint_weights(elbow=1, wrist=0.5, knee=1, ankle=1)
TRANSITION_WEIGHTS = joint_weights(neck=1, shoulder=1, elbow=0.5, wrist=0.25, hip=1, knee=1, ankle=1)


def pose_errors(
    poses: Floats,
    picture: Floats,
    axes: Floats,
    weights: Floats,
    turns: Floats | None = None,
    depths: Floats | None = None,
) -> tuple[Floats, Floats]:
    """The errors and turns of (N, L, 15, 3) poses, seen along (L, 3, 3) axes, against a picture.

    On each sample the two meet at the middle of hips and shoulders. Each snippet gets its best size and,
    without (N,) `turns` about the vertical, its best turn. (L, 15) `depths` count too, though less.
    """
    trust = np.nan_to_num(picture[..., 2]).clip(0, 1)
    # Where none of the torso is seen, whatever is seen stands in for it.
    anchors = (trust > 0) * (_TORSO + 1e-6)
    anchors /= anchors.sum(axis=1, keepdims=True).clip(1e-12)
    points = np.dstack([np.nan_to_num(picture[..., :2]), np.zeros_like(trust) if depths is None else depths])
    points = points - (anchors[..., None] * points).sum(axis=1, keepdims=True)
    counts = trust * weights
    depth_share = 0.0 if depths is None else _DEPTH_SHARE
    weighted = counts[..., None] * points * (1, 1, depth_share)
    pulls, unseen = weighted @ axes, axes[:, 2] * np.sqrt(1 - depth_share)
    linear, square = _moments(poses, *(np.asarray(a, np.float32) for a in (anchors, counts, pulls, unseen)))

    tried = _TURNS[None] if turns is None else turns[:, None]
    basis = np.stack([np.cos(tried), np.sin(tried), np.ones_like(tried)], axis=-1)
    agreement = (basis @ linear[..., None])[..., 0].clip(0)
    explained = agreement**2 / ((basis @ square) * basis).sum(axis=-1).clip(1e-12)
    errors = ((weighted * points).sum() - explained.max(axis=1)).clip(0)
    best = _TURNS[explained.argmax(axis=1)] if turns is None else turns
    return errors * _DM2_PER_M2 / (_COUNTED_JOINTS * len(picture)), best


@numba.njit(cache=True, nogil=True, fastmath=True)
def _moments(
    poses: Floats, anchors: Floats, counts: Floats, pulls: Floats, sight_lines: Floats
) -> tuple[Floats, Floats]:
    """For a turn's b = (cos, sin, 1): picture · projection = b · linear; projection² = b · square b."""
    linear, square = np.zeros((len(poses), 3)), np.zeros((len(poses), 3, 3))
    for n in range(len(poses)):
        cos = sin = one = whole = uu = uv = vv = uw = vw = ww = 0.0
        for t in range(poses.shape[1]):
            pose, dx, dy, dz = poses[n, t], sight_lines[t, 0], sight_lines[t, 1], sight_lines[t, 2]
            x0 = y0 = z0 = 0.0
            for j in range(len(pose)):
                x0 += anchors[t, j] * pose[j, 0]
                y0 += anchors[t, j] * pose[j, 1]
                z0 += anchors[t, j] * pose[j, 2]
            for j in range(len(pose)):
                x, y, z, count = pose[j, 0] - x0, pose[j, 1] - y0, pose[j, 2] - z0, counts[t, j]
                cos += pulls[t, j, 0] * x + pulls[t, j, 1] * y
                sin += pulls[t, j, 1] * x - pulls[t, j, 0] * y
                one += pulls[t, j, 2] * z
                # The projection is the whole, less its depth: (u, v, w) · b.
                u, v, w = dx * x + dy * y, dy * x - dx * y, dz * z
                whole += count * (x * x + y * y + z * z)
                uu, uv, vv = uu + count * u * u, uv + count * u * v, vv + count * v * v
                uw, vw, ww = uw + count * u * w, vw + count * v * w, ww + count * w * w
        linear[n, 0], linear[n, 1], linear[n, 2] = cos, sin, one
        square[n, 0, 0], square[n, 1, 1], square[n, 2, 2] = -uu, -vv, whole - ww
        square[n, 0, 1], square[n, 0, 2], square[n, 1, 2] = -2 * uv, -2 * uw, -2 * vw
    return linear, square


def path_errors(poses: Floats, turns: Floats, ground: Floats) -> Floats:
    """(N,): how far each snippet's way over the floor, once turned, is from an (L, 2) one. Centroids meet."""
    ways = (poses[:, :, PELVIS, 0] + 1j * poses[:, :, PELVIS, 1]) * np.exp(1j * turns)[:, None]
    return np.asarray((ways - (ground[:, 0] + 1j * ground[:, 1])).var(axis=1))


def transition_errors(before: Window, after: Window) -> Floats:
    """(before's N, after's N): how far two snippets are apart on their overlap, after the best shift."""
    shared = before.samples.stop - after.samples.start
    ends = _centred(before.snippets.poses(part=slice(-shared, None)))
    starts = _centred(after.snippets.poses(part=slice(shared)))
    errors = ends @ (-2 * starts.T)
    errors += (ends**2).sum(axis=1)[:, None]
    errors += (starts**2).sum(axis=1)
    return np.asarray(np.maximum(errors, 0, out=errors))


def _centred(poses: Floats) -> Floats:
    """Rows whose squared distances are the weighted errors."""
    count, samples = poses.shape[:2]
    weights = np.tile(TRANSITION_WEIGHTS, samples)
    counted = np.flatnonzero(weights)
    points, weights = poses.reshape(count, -1, 3).mT[..., counted], weights[counted]
    points -= (points @ (weights / weights.sum()))[..., None]
    points *= np.sqrt(weights / (_COUNTED_JOINTS * samples))
    return points.reshape(count, -1)
