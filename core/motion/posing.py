"""The one skeleton on which snippets are blended and people exported, and its rotations from 15 joints.

At rest it stands in a T, facing -Y with its left along +X.
"""

import numpy as np

from ..arrays import Floats
from ..geometry import body as joint
from ..geometry.body import BONES, MIRROR
from .skeleton import EAR_RISE, Skeleton
from .take import Take

USUAL_LENGTHS = np.array(
    [0.2, 0.5, 0.0, *(0.175, 0.29, 0.25) * 2, *(0.095, 0.41, 0.42) * 2], dtype=np.float32
)
"""(15,) metres from each joint to its parent. The pelvis has none."""
PARENTS = np.array([next((a for a, b in BONES if b == child), child) for child in range(len(MIRROR))])

# A limb that is bent by less than about this many radians hardly shows its hinge.
_SLIGHT_BEND = 0.25
_X, _Y, _Z = np.eye(3)


def bone_lengths(body: Floats) -> Floats:
    """(15,): the median distance from each joint to its parent, over (T, 15, 3) poses."""
    return np.asarray(np.median(np.linalg.norm(body - body[:, PARENTS], axis=-1), axis=0))


def common_skeleton(lengths: Floats = USUAL_LENGTHS) -> Skeleton:
    leg = lengths[[joint.LEFT_KNEE, joint.LEFT_ANKLE, joint.RIGHT_KNEE, joint.RIGHT_ANKLE]].sum() / 2
    across = (lengths + lengths[MIRROR]) / 2
    joints = {
        "Hips": ("", 0 * _Z),
        "Spine": ("Hips", 0 * _Z),
        "Spine1": ("Spine", lengths[joint.NECK] / 2 * _Z),
        "Spine2": ("Spine1", lengths[joint.NECK] / 2 * _Z),
        "Neck": ("Spine2", 0 * _Z),
        "Head": ("Neck", max(lengths[joint.HEAD] - EAR_RISE * leg, 0.01) * _Z),
        "Head_end": ("Head", 0.22 * leg * _Z),
    }
    for side, sign, shoulder, hip in _SIDES:
        joints |= {
            f"{side}Arm": ("Spine2", sign * across[shoulder] * _X),
            f"{side}ForeArm": (f"{side}Arm", sign * lengths[shoulder + 1] * _X),
            f"{side}Hand": (f"{side}ForeArm", sign * lengths[shoulder + 2] * _X),
            f"{side}Hand_end": (f"{side}Hand", sign * 0.19 * leg * _X),
            f"{side}UpLeg": ("Hips", sign * across[hip] * _X),
            f"{side}Leg": (f"{side}UpLeg", -lengths[hip + 1] * _Z),
            f"{side}Foot": (f"{side}Leg", -lengths[hip + 2] * _Z),
            f"{side}Foot_end": (f"{side}Foot", -leg * (0.19 * _Y + 0.07 * _Z)),
        }
    names = tuple(joints)
    return Skeleton(
        names,
        tuple(names.index(parent) if parent else -1 for parent, _ in joints.values()),
        np.array([offset for _, offset in joints.values()], np.float32),
        frozenset(number for number, name in enumerate(names) if name.endswith("_end")),
    )


_SIDES = (
    ("Left", 1, joint.LEFT_SHOULDER, joint.LEFT_HIP),
    ("Right", -1, joint.RIGHT_SHOULDER, joint.RIGHT_HIP),
)
_USUAL = common_skeleton()


def take_of(body: Floats, fps: float, lengths_from: Floats | None = None) -> Take:
    """The take whose bones point as those of (T, 15, 3) poses do, at their median lengths."""
    skeleton = common_skeleton(bone_lengths(body if lengths_from is None else lengths_from))
    return posed(skeleton, rotations_of(body), body[:, joint.PELVIS], fps)


def take_from_body(body: Floats, fps: float) -> Take:
    """Like `take_of`, but where a bone's length varies its joint slides, so `body()` gives the poses back."""
    take = take_of(body, fps)
    lengths = np.linalg.norm(body - body[:, PARENTS], axis=-1)
    leg = lengths[:, [joint.LEFT_KNEE, joint.LEFT_ANKLE, joint.RIGHT_KNEE, joint.RIGHT_ANKLE]].sum(axis=1) / 2
    slides = dict(zip(_USUAL.rig.limbs, lengths.T[joint.LEFT_SHOULDER :], strict=True))
    slides[_USUAL.rig.head] = lengths[:, joint.HEAD] - EAR_RISE * leg
    slides |= {_USUAL.names.index(name): lengths[:, joint.NECK] / 2 for name in ("Spine1", "Spine2")}
    for number, length in slides.items():
        take.translations[:, number] = length[:, None] * _unit(_USUAL.offsets[number], _Z)
    return take


def posed(skeleton: Skeleton, rotations: Floats, pelvis: Floats, fps: float) -> Take:
    translations = np.tile(skeleton.offsets, (len(pelvis), 1, 1))
    translations[:, 0] = pelvis
    return Take(skeleton, rotations, translations, fps)


def rotations_of(body: Floats) -> Floats:
    """(T, J, 4) local rotations for (T, 15, 3) poses of any proportions.

    Elbows and knees are hinges, which settles the twist of every limb. Hands and feet stay at rest.
    """
    from scipy.spatial.transform import Rotation

    bones = _unit(np.asarray(body - body[:, PARENTS], float), _Z)
    up = bones[:, joint.NECK]
    hips_left = _unit(body[:, joint.LEFT_HIP] - body[:, joint.RIGHT_HIP], _X)
    chest_left = _unit(body[:, joint.LEFT_SHOULDER] - body[:, joint.RIGHT_SHOULDER], _X)
    hips, chest = _frame(_X, hips_left, _Z, up), _frame(_X, chest_left, _Z, up)
    world = {
        "Hips": hips,
        "Spine": _frame(_Z, up, _X, 2 * hips_left + chest_left),
        "Spine1": _frame(_Z, up, _X, hips_left + 2 * chest_left),
        "Spine2": chest,
        "Neck": _frame(_Z, bones[:, joint.HEAD], _X, chest_left),
    }
    for side, sign, shoulder, hip in _SIDES:
        # The arm's twist is usual when it hangs forwards and down, which is far from where it seldom points.
        usual_arm = _unit(np.array([sign * 0.7, -0.5, -0.5]), _Z), np.array([-1.0, 0, -sign * 1.4])
        for names, first, trunk, rest, hinge, usual in (
            (("Arm", "ForeArm"), shoulder + 1, chest, sign * _X, -sign * _Z, usual_arm),
            (("UpLeg", "Leg"), hip + 1, hips, -_Z, _X, (-_Z, _X)),
        ):
            upper, lower = bones[:, first], bones[:, first + 1]
            axis = _hinge(upper, lower, trunk @ usual[0], trunk @ _unit(usual[1], _X))
            world[side + names[0]] = _frame(rest, upper, hinge, axis)
            world[side + names[1]] = _frame(rest, lower, hinge, axis)
    rotations = np.tile(np.array([0, 0, 0, 1], np.float32), (len(body), len(_USUAL.names), 1))
    for number, (name, parent) in enumerate(zip(_USUAL.names, _USUAL.parents, strict=True)):
        if name in world:
            local = world[_USUAL.names[parent]].mT @ world[name] if number else world[name]
            rotations[:, number] = Rotation.from_matrix(local, assume_valid=True).as_quat()
    return rotations


def _hinge(upper: Floats, lower: Floats, usual_upper: Floats, usual_axis: Floats) -> Floats:
    """The axis that a limb bends about. A nearly straight limb has that of an untwisted swing."""
    halfway = _unit(upper + usual_upper, _Y)
    swung = usual_axis - 2 * (usual_axis * halfway).sum(axis=-1, keepdims=True) * halfway
    bend = np.cross(upper, lower)
    # Weighed by the bend cubed, so that a joint that is a little overstretched does not spin its limb round.
    angle = np.arccos(np.clip((upper * lower).sum(axis=-1, keepdims=True), -1, 1))
    return np.asarray(_unit(bend, _X) * (angle / _SLIGHT_BEND) ** 3 + swung)


def _frame(rest: Floats, along: Floats, rest_across: Floats, across: Floats) -> Floats:
    """(T, 3, 3): the turn that takes `rest` to `along`, and `rest_across` as near as it can to `across`."""
    third = _unit(np.cross(along, across + np.array([1e-6, 2e-6, 3e-6])), _Y)
    turned = np.stack([along, np.cross(third, along), third], axis=-1)
    return np.asarray(turned @ np.array([rest, rest_across, np.cross(rest, rest_across)]))


def _unit(vectors: Floats, otherwise: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(lengths > 1e-12, vectors / np.maximum(lengths, 1e-12), otherwise)
