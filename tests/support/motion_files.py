"""Small BVH and ASF/AMC files, written without the product's writer, whose right answers are known."""

import numpy as np
from scipy.spatial.transform import Rotation

# A person of about 1.72 m in a T-pose, in centimetres, Y up, facing +Z: name, parent, offset.
RIG = [
    ("Hips", None, (0, 0, 0)),
    ("Spine", "Hips", (0, 25, 0)),
    ("Head", "Spine", (0, 38, 0)),
    *(
        joint
        for side, x in (("Left", 1), ("Right", -1))
        for joint in [
            (f"{side}Arm", "Spine", (18 * x, 25, 0)),
            (f"{side}ForeArm", f"{side}Arm", (29 * x, 0, 0)),
            (f"{side}Hand", f"{side}ForeArm", (25 * x, 0, 0)),
        ]
    ),
    *(
        joint
        for side, x in (("Left", 1), ("Right", -1))
        for joint in [
            (f"{side}UpLeg", "Hips", (9 * x, 0, 0)),
            (f"{side}Leg", f"{side}UpLeg", (0, -42, 0)),
            (f"{side}Foot", f"{side}Leg", (0, -41, 0)),
        ]
    ),
]
NAMES = [name for name, _, _ in RIG]


def wobbling(frames=6, seed=0):
    """(T, J, 3) degrees: every joint a little bent, and moving smoothly."""
    random = np.random.default_rng(seed)
    return random.uniform(-15, 15, (len(RIG), 3)) + np.arange(frames)[:, None, None] * random.uniform(
        -1, 1, (len(RIG), 3)
    )


def bvh_text(angles=None, order="ZXY", scale=1.0, basis=None, rename=str, root=(0, 91, 0), frame_time=1 / 30):
    """`basis` turns the whole file; `scale` is its units in a centimetre."""
    angles = wobbling() if angles is None else angles
    basis = np.eye(3) if basis is None else np.array(basis)
    turns = " ".join(f"{axis}rotation" for axis in order)

    def placed(vector):
        return " ".join(f"{value:.6f}" for value in basis @ vector * scale)

    def block(name, offset, depth):
        tab = "\t" * depth
        channels = f"3 {turns}" if depth else f"6 Xposition Yposition Zposition {turns}"
        lines = [f"{tab}{'JOINT' if depth else 'ROOT'} {rename(name)}", tab + "{"]
        lines += [f"{tab}\tOFFSET {placed(offset)}", f"{tab}\tCHANNELS {channels}"]
        below = [
            line for child, parent, own in RIG if parent == name for line in block(child, own, depth + 1)
        ]
        end = [f"{tab}\tEnd Site", tab + "\t{", f"{tab}\t\tOFFSET 0 0 0", tab + "\t}"]
        return [*lines, *(below or end), tab + "}"]

    rows = [" ".join([placed(root), *(f"{value:.4f}" for value in row.ravel())]) for row in angles]
    motion = ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {frame_time:.6f}"]
    return "\n".join(["HIERARCHY", *block("Hips", (0, 0, 0), 0), *motion, *rows, ""])


def true_positions(angles, order="ZXY"):
    """What `bvh_text(angles, order)` means: each joint's (T, 3) in metres, Z up."""
    turns, places = {None: Rotation.identity()}, {None: np.array([0, 91, 0])}
    for joint, (name, parent, offset) in enumerate(RIG):
        places[name] = places[parent] + turns[parent].apply(offset) + np.zeros((len(angles), 3))
        turns[name] = turns[parent] * Rotation.from_euler(order, angles[:, joint], degrees=True)
    return {name: places[name][:, [0, 2, 1]] * [1, -1, 1] / 100 for name in NAMES}


# name, parent, direction, length in inches, axis, degrees of freedom
_BONES = [
    ("back", "root", "0 1 0", 20, "0 0 0", "rx ry rz"),
    ("neck", "back", "0 1 0", 5, "0 0 0", ""),
    ("head", "neck", "0 1 0", 6, "0 0 0", "rx"),
    *(
        bone
        for side, x in (("l", 1), ("r", -1))
        for bone in [
            (f"{side}clavicle", "back", f"{x} 0 0", 7, "0 0 0", ""),
            (f"{side}humerus", f"{side}clavicle", f"{x} 0 0", 11, f"0 0 {-90 * x}", "rx ry rz"),
            (f"{side}radius", f"{side}humerus", f"{x} 0 0", 10, f"0 0 {-90 * x}", "rx"),
            (f"{side}hand", f"{side}radius", f"{x} 0 0", 3, "0 0 0", ""),
            (f"{side}hip", "root", f"{x} 0 0", 4, "0 0 0", ""),
            (f"{side}femur", f"{side}hip", "0 -1 0", 17, "0 0 0", "rx ry rz"),
            (f"{side}tibia", f"{side}femur", "0 -1 0", 16, "0 0 0", "rx"),
            (f"{side}foot", f"{side}tibia", "0 0 1", 6, "0 0 0", ""),
        ]
    ),
]


def asf_text():
    lines = [":version 1.10", ":units", " length 1", " angle deg", ":root", " order TX TY TZ RX RY RZ"]
    lines += [" axis XYZ", " position 0 0 0", " orientation 0 0 0", ":bonedata"]
    for name, _, direction, length, axis, freedoms in _BONES:
        lines += [" begin", f"  name {name}", f"  direction {direction}", f"  length {length}"]
        lines += [f"  axis {axis} XYZ", *([f"  dof {freedoms}"] if freedoms else []), " end"]
    return "\n".join([*lines, ":hierarchy", " begin", *(f"  {b[1]} {b[0]}" for b in _BONES), " end", ""])


def amc_text(frames=3, **values):
    """The figure moves 1 inch along X a frame. `values` are bones' numbers, such as ltibia="90"."""
    lines = ["# a comment", ":FULLY-SPECIFIED", ":DEGREES"]
    for frame in range(frames):
        lines += [str(frame + 1), f"root {frame} 36 0 0 0 0"]
        for name, *_, freedoms in _BONES:
            if freedoms:
                lines.append(f"{name} {values.get(name, ' '.join('0' for _ in freedoms.split()))}")
    return "\n".join([*lines, ""])


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def standing_pose():
    """(15, 3): the rig's T-pose as a canonical body, facing -Y."""
    at = {name: places[0] for name, places in true_positions(np.zeros((1, len(RIG), 3))).items()}
    return np.array(
        [at["Head"] + (0, 0, 0.07), (at["LeftArm"] + at["RightArm"]) / 2, at["Hips"], *map(at.get, NAMES[3:])]
    )
