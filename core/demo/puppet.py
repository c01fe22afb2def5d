"""Turns controls into a take: a skeleton, and joint rotations by two-bone inverse kinematics."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d
from scipy.spatial.transform import Rotation

from ..arrays import Floats
from ..geometry import quaternions
from ..motion.conventions import transformed
from ..motion.skeleton import Skeleton
from ..motion.take import Take
from .controls import FPS, Controls, turned

_THIGH, _SHIN, _UPPER_ARM, _FOREARM, _HALF_HIPS = 0.43, 0.42, 0.29, 0.255, 0.095
_SIDES = (("Left", 1), ("Right", -1))
# The puppet faces +X. Other tools expect a rest pose with its left along +X.
_QUARTER_TURN = np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]])


@dataclass(frozen=True)
class Build:
    stature_m: float = 1.75
    trunk: float = 1.0
    """Like `shoulders` and `arms`, a share of the usual length for that stature."""
    shoulders: float = 1.0
    arms: float = 1.0


def animate(controls: Controls, build: Build) -> Take:
    """The take's world is the controls' stage, scaled to the build."""
    skeleton = _skeleton(build)
    facing = _turn(controls["facing"])
    hips = facing @ _turn(controls["hips"])
    half_chest = _turn(controls["chest"] / 2)
    chest = hips @ half_chest @ half_chest
    half_head = _turn(controls["head"] / 2)
    world = {"Hips": hips, "Spine": hips @ half_chest, "Spine1": chest}
    world |= {"Neck": chest @ half_head, "Head": chest @ half_head @ half_head}
    pelvis = _within_reach(controls, hips[..., 1])
    for side, sign in _SIDES:
        key = side.lower()
        to_ankle = controls[f"{key}_foot"] - pelvis - sign * _HALF_HIPS * hips[..., 1]
        knee_way = np.cross(to_ankle, hips[..., 1] - 0.12 * sign * hips[..., 0])
        thigh, shin, hinge = _bend(to_ankle, knee_way, _THIGH, _SHIN)
        for name, bone in (("UpLeg", thigh), ("Leg", shin)):
            world[side + name] = np.stack([np.cross(bone, hinge), hinge, -bone], axis=-1)
        # The foot lies flat on the floor, and points its toes once it is lifted.
        lifted = np.interp(controls[f"{key}_foot"][:, 2], (0.08, 0.2, 0.4, 0.8), (0, 45, 50, -40))
        world[side + "Foot"] = facing @ _turn(np.outer(lifted, (0, 1, 0)))

        yaw = controls["facing"][:, 2]
        to_wrist, elbow_way = turned(controls[f"{key}_hand"], yaw), turned(controls[f"{key}_elbow"], yaw)
        upper_arm, forearm, hinge = _bend(to_wrist, elbow_way, _UPPER_ARM, _FOREARM)
        for name, bone in (("Arm", upper_arm), ("ForeArm", forearm)):
            world[side + name] = np.stack([np.cross(hinge, bone), sign * bone, -sign * hinge], axis=-1)

    local = np.tile(np.eye(3), (len(pelvis), len(skeleton.names), 1, 1))
    for joint, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
        if name in world:
            local[:, joint] = world[skeleton.names[parent]].mT @ world[name] if joint else world[name]
    local[:, 0] = _QUARTER_TURN.T @ local[:, 0]
    rotations = Rotation.from_matrix(local, assume_valid=True).as_quat().astype(np.float32)
    translations = np.tile(skeleton.offsets, (len(pelvis), 1, 1))
    translations[:, 0] = pelvis @ _QUARTER_TURN
    return transformed(Take(skeleton, rotations, translations, FPS), _QUARTER_TURN, build.stature_m / 1.75)


def _skeleton(build: Build) -> Skeleton:
    joints: dict[str, tuple[str, tuple[float, float, float]]] = {
        "Hips": ("", (0, 0, 0)),
        "Spine": ("Hips", (0, 0, 0.1 * build.trunk)),
        "Spine1": ("Spine", (0, 0, 0.17 * build.trunk)),
        "Neck": ("Spine1", (0, 0, 0.26 * build.trunk)),
        "Head": ("Neck", (0.012, 0, 0.1)),
        "Head_end": ("Head", (0, 0, 0.19)),
    }
    for side, sign in _SIDES:
        joints |= {
            f"{side}Arm": ("Spine1", (0, sign * 0.185 * build.shoulders, 0.225 * build.trunk)),
            f"{side}ForeArm": (f"{side}Arm", (0, sign * _UPPER_ARM * build.arms, 0)),
            f"{side}Hand": (f"{side}ForeArm", (0, sign * _FOREARM * build.arms, 0)),
            f"{side}Hand_end": (f"{side}Hand", (0, sign * 0.16, 0)),
            f"{side}UpLeg": ("Hips", (0, sign * _HALF_HIPS, 0)),
            f"{side}Leg": (f"{side}UpLeg", (0, 0, -_THIGH)),
            f"{side}Foot": (f"{side}Leg", (0, 0, -_SHIN)),
            f"{side}Foot_end": (f"{side}Foot", (0.17, 0, -0.06)),
        }
    names = tuple(joints)
    return Skeleton(
        names,
        tuple(names.index(parent) if parent else -1 for parent, _ in joints.values()),
        np.array([offset for _, offset in joints.values()], np.float32),
        frozenset(joint for joint, name in enumerate(names) if name.endswith("_end")),
    )


def _within_reach(controls: Controls, leftward: Floats) -> Floats:
    """The pelvis, lowered wherever a leg could not otherwise reach a foot that is on the floor."""
    pelvis = controls["pelvis"].copy()
    drop = np.zeros(len(pelvis))
    for side, sign in _SIDES:
        foot = controls[f"{side.lower()}_foot"]
        leg = pelvis + sign * _HALF_HIPS * leftward - foot
        height = np.sqrt(np.maximum((0.997 * (_THIGH + _SHIN)) ** 2 - (leg[:, :2] ** 2).sum(axis=1), 0.5))
        drop = np.minimum(drop, np.where(foot[:, 2] < 0.12, height - leg[:, 2], 0))
    pelvis[:, 2] += gaussian_filter1d(minimum_filter1d(drop, 3), 1.0)
    return pelvis


def _bend(target: Floats, way: Floats, first: float, second: float) -> tuple[Floats, Floats, Floats]:
    """The directions of two bones that reach for `target`, bent out towards `way`, and their hinge's axis."""
    distance = np.linalg.norm(target, axis=1, keepdims=True)
    along, reach = target / distance, np.minimum(distance, 0.999 * (first + second))
    hinge = np.cross(way, along)
    hinge /= np.linalg.norm(hinge, axis=1, keepdims=True)
    cosine = (first**2 + reach**2 - second**2) / (2 * first * reach)
    upper = cosine * along + np.sqrt(1 - cosine**2) * np.cross(along, hinge)
    return upper, (reach * along - first * upper) / second, hinge


def _turn(degrees: Floats) -> Floats:
    """(T, 3, 3) from roll, lean and turn."""
    return quaternions.to_matrices(quaternions.from_euler("ZYX", np.radians(degrees[:, ::-1])))
