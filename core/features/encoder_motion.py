"""What a body does, apart from where it is, which way it faces and how it is built."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Floats
from ..geometry import body as joints
from ..geometry.body import BONES, JOINTS, PELVIS
from ..geometry.timing import MATCH_FPS
from ..geometry.view import heading

PARENTS, CHILDREN = np.array(BONES).T
BONE_LENGTHS = np.array([0.5, 0.2, *2 * [0.17, 0.28, 0.24], *2 * [0.1, 0.41, 0.41]], np.float32)
"""Metres, for each of `BONES`, of the figure that every body is put on."""

ARMS = [joints.LEFT_ELBOW, joints.LEFT_WRIST, joints.RIGHT_ELBOW, joints.RIGHT_WRIST]
LEGS = [joints.LEFT_KNEE, joints.LEFT_ANKLE, joints.RIGHT_KNEE, joints.RIGHT_ANKLE]
SHOULDERS = [joints.LEFT_SHOULDER, joints.RIGHT_SHOULDER]
HIPS = [joints.LEFT_HIP, joints.RIGHT_HIP]

TRAIT_REACH = 25
"""How many samples to either side a sample's traits depend on."""

_WRISTS, _ANKLES = ARMS[1::2], LEGS[1::2]
_UPPER_BODY = [joints.HEAD, joints.NECK, *SHOULDERS]
_LEG_BONES = np.isin(CHILDREN, LEGS)
_FORWARD, _UP = 0, 2


def _chains() -> Floats:
    """(joints, bones): 1 where the bone lies between the pelvis and the joint."""
    chains = np.zeros((len(JOINTS), len(BONES)), np.float32)
    for bone, (parent, child) in enumerate(BONES):
        chains[child] = chains[parent]
        chains[child, bone] = 1
    return chains


CHAINS = _chains()


def bone_directions(body: Floats) -> tuple[Floats, Floats]:
    """(samples, 14, 3) unit bones, and the (samples, 3) path of the pelvis at the standard figure's size."""
    bones = body[:, CHILDREN] - body[:, PARENTS]
    lengths = np.linalg.norm(bones, axis=-1, keepdims=True).clip(1e-6)
    size = lengths[:, _LEG_BONES].mean() / BONE_LENGTHS[_LEG_BONES].mean()
    return bones / lengths, body[:, PELVIS] / size


def traits(body: Floats) -> dict[str, Floats]:
    """Groups of (samples, numbers) that describe a (samples, 15, 3) body from its own point of view."""
    directions, path = bone_directions(body)
    pose = (CHAINS * BONE_LENGTHS) @ directions
    facing = np.exp(-1j * np.radians(heading(pose)))
    pose, travel = _turned(pose, facing[:, None]), smoothed(_turned(_rate(path), facing), 1.5)
    velocity = smoothed(_rate(pose), 1)
    sweep, effort = smoothed(velocity, 4), smoothed(np.linalg.norm(velocity, axis=-1), 4)
    heights = pose[..., _UP] - pose[..., _UP].min(axis=1, keepdims=True)
    limbs = pose[:, _WRISTS + _ANKLES] - pose[:, SHOULDERS + HIPS]
    extension = np.linalg.norm(limbs, axis=-1)
    spine = [joints.NECK, PELVIS]
    groups = {
        "trunk": pose[:, _UPPER_BODY],
        "arms": pose[:, ARMS] - pose[:, np.repeat(SHOULDERS, 2)],
        "legs": pose[:, LEGS],
        "posture": smoothed(pose[:, [joints.NECK, *_WRISTS, *LEGS]], 10),
        "extension": extension,
        "height": heights[:, spine],
        "hand height": heights[:, _WRISTS],
        "foot height": _eased(heights[:, _ANKLES], 0.3),
        "trunk velocity": _eased(velocity[:, _UPPER_BODY], 0.3),
        "arm velocity": _eased(velocity[:, ARMS], 1),
        "leg velocity": _eased(velocity[:, LEGS], 1),
        "arm sweep": _eased(sweep[:, ARMS], 0.4),
        "leg sweep": _eased(sweep[:, LEGS], 0.4),
        "arm effort": _eased(effort[:, ARMS], 0.5),
        "leg effort": _eased(effort[:, LEGS], 0.5),
        "extending": _eased(smoothed(_rate(extension), 1.5), 0.7),
        "foot lift": _excess(heights[:, _ANKLES], 0.1),
        "reach": _excess(limbs[..., _FORWARD], 0.25),
        "travel": _eased(travel[:, :_UP], 0.5),
        "rise": _eased(smoothed(velocity[:, spine, _UP] + travel[:, _UP:], 3), 0.2),
        "turning": _eased(smoothed((_rate(facing) / facing).imag, 3), 1),
    }
    return {name: group.reshape(len(body), -1) for name, group in groups.items()}


def smoothed(values: Floats, sigma: float) -> Floats:
    """Along the first axis, over `sigma` samples."""
    return np.asarray(gaussian_filter1d(values, sigma, axis=0, mode="nearest", truncate=2.5))


def _rate(values: Floats) -> Floats:
    return np.gradient(values, 1 / MATCH_FPS, axis=0) if len(values) > 1 else np.zeros_like(values)


def _eased(values: Floats, knee: float) -> Floats:
    """Logarithmic beyond the knee, so that a fast movement and a faster one are alike."""
    return np.asarray(np.arcsinh(values / knee))


def _excess(values: Floats, usual: float) -> Floats:
    """Spreads a brief extreme, such as the height of a kick, over the samples around it."""
    return np.asarray(np.sqrt(smoothed((values - usual).clip(0) ** 2, 4)))


def _turned(vectors: Floats, turn: Floats) -> Floats:
    x, y = vectors[..., 0], vectors[..., 1]
    return np.stack([x * turn.real - y * turn.imag, x * turn.imag + y * turn.real, vectors[..., 2]], axis=-1)
