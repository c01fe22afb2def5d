"""One walking person on the rigs of many tools, and as markers, with the true joints known."""

# ruff: noqa: E501

import numpy as np
from scipy.spatial.transform import Rotation

from motrellis.core.geometry.body import JOINTS

# Where things rest on the left of a person in a T-pose: centimetres, Y up, facing +Z.
PLACES = {
    "floor": (0, 0, 0), "pelvis": (0, 95, 0), "waist": (0, 106, 0), "ribs": (0, 120, 0), "chest": (0, 136, 0),
    "neck": (0, 150, 0), "throat": (0, 155, 0), "head": (0, 160, 0), "crown": (0, 179, 0), "eye": (3, 168, 8),
    "clavicle": (3, 145, 0), "shoulder": (18, 145, 0), "biceps": (32, 145, 0), "elbow": (47, 145, 0),
    "forearm": (60, 145, 0), "wrist": (72, 145, 0), "knuckle": (81, 145, 0), "finger": (89, 145, 0),
    "thumb": (77, 145, 5), "hip": (9, 92, 0), "thigh": (9, 71, 0), "knee": (9, 50, 0), "ankle": (9, 8, 0),
    "toe": (9, 1, 14), "breast": (9, 132, 12), "tail": (0, 90, -30), "tip": (0, 80, -70), "sword": (75, 145, 90),
}  # fmt: skip
LIMBS = ["shoulder", "elbow", "wrist"], ["hip", "knee", "ankle"]

# A line is a chain of NAME@place, whose first name is where it hangs from. With {} it stands on both sides.
RIGS = {
    "Mixamo": ("Left Right", """mixamorig:Hips@pelvis mixamorig:Spine@waist mixamorig:Spine2@chest mixamorig:Neck@neck mixamorig:Head@head mixamorig:HeadTop_End@crown
        mixamorig:Spine2 mixamorig:{}Shoulder@clavicle mixamorig:{}Arm@shoulder mixamorig:{}ForeArm@elbow mixamorig:{}Hand@wrist mixamorig:{}HandIndex1@knuckle mixamorig:{}HandIndex2@finger
        mixamorig:{}Hand mixamorig:{}HandThumb1@thumb
        mixamorig:Hips mixamorig:{}UpLeg@hip mixamorig:{}Leg@knee mixamorig:{}Foot@ankle mixamorig:{}ToeBase@toe"""),
    "Kinect v2": ("Left Right", """SpineBase@pelvis SpineMid@ribs SpineShoulder@chest Neck@neck Head@head
        SpineShoulder Shoulder{}@shoulder Elbow{}@elbow Wrist{}@wrist Hand{}@knuckle HandTip{}@finger
        SpineBase Hip{}@hip Knee{}@knee Ankle{}@ankle Foot{}@toe"""),
    "Kinect, named by the bone's end": ("Left Right", """HipCenter@pelvis Spine@pelvis ShoulderCenter@waist Head@neck Top@head
        ShoulderCenter Collar{}@neck Shoulder{}@neck Elbow{}@shoulder Wrist{}@elbow Hand{}@wrist
        HipCenter Hip{}@pelvis Knee{}@hip Ankle{}@knee Foot{}@ankle"""),
    "Unreal": ("l r", """root@floor pelvis@pelvis spine_01@waist spine_03@chest neck_01@neck head@head
        spine_03 clavicle_{}@clavicle upperarm_{}@shoulder lowerarm_{}@elbow hand_{}@wrist index_01_{}@knuckle
        upperarm_{} upperarm_twist_01_{}@biceps
        pelvis thigh_{}@hip calf_{}@knee foot_{}@ankle ball_{}@toe
        root ik_foot_root@floor
        ik_foot_root ik_foot_{}@ankle
        hand_r weapon@sword"""),
    "Rigify": ("L R", """DEF-spine@pelvis DEF-spine.001@waist DEF-spine.003@chest DEF-spine.004@neck DEF-spine.005@throat DEF-spine.006@head
        DEF-spine.003 DEF-shoulder.{}@clavicle DEF-upper_arm.{}@shoulder DEF-upper_arm.{}.001@biceps DEF-forearm.{}@elbow DEF-forearm.{}.001@forearm DEF-hand.{}@wrist DEF-palm.01.{}@knuckle
        DEF-spine.003 DEF-breast.{}@breast
        DEF-spine DEF-thigh.{}@hip DEF-thigh.{}.001@thigh DEF-shin.{}@knee DEF-foot.{}@ankle DEF-toe.{}@toe"""),
    "SMPL": ("L R", """m_avg_Pelvis@pelvis m_avg_Spine1@waist m_avg_Spine3@chest m_avg_Neck@neck m_avg_Head@head
        m_avg_Spine3 m_avg_{}_Collar@clavicle m_avg_{}_Shoulder@shoulder m_avg_{}_Elbow@elbow m_avg_{}_Wrist@wrist m_avg_{}_Hand@knuckle
        m_avg_Pelvis m_avg_{}_Hip@hip m_avg_{}_Knee@knee m_avg_{}_Ankle@ankle m_avg_{}_Foot@toe"""),
    "Xsens": ("Left Right", """Hips@pelvis Chest@waist Chest2@ribs Chest4@chest Neck@neck Head@head
        Chest4 {}Collar@clavicle {}Shoulder@shoulder {}Elbow@elbow {}Wrist@wrist
        Hips {}Hip@hip {}Knee@knee {}Ankle@ankle {}Toe@toe"""),
    "Rokoko Newton": ("Left Right", """Root@floor Hips@pelvis Spine1@waist Spine4@chest Neck@neck Head@head HeadTip@crown
        Spine4 {}Shoulder@clavicle {}Arm@shoulder {}ForeArm@elbow {}Hand@wrist {}Finger2Proximal@knuckle
        Hips {}Thigh@hip {}Shin@knee {}Foot@ankle {}Toe@toe"""),
    "Perception Neuron": ("Left Right", """Hips@pelvis Spine@waist Spine3@chest Neck@neck Neck1@throat Head@head
        Spine3 {}Shoulder@clavicle {}Arm@shoulder {}ForeArm@elbow {}Hand@wrist {}InHandIndex@knuckle
        Hips {}UpLeg@hip {}Leg@knee {}Foot@ankle"""),
    "Biped": ("L R", """Bip01@pelvis Bip01_Pelvis@pelvis Bip01_Spine@waist Bip01_Spine1@chest Bip01_Neck@neck Bip01_Head@head
        Bip01_Neck Bip01_{}_Clavicle@clavicle Bip01_{}_UpperArm@shoulder Bip01_{}_Forearm@elbow Bip01_{}_Hand@wrist
        Bip01_Spine Bip01_{}_Thigh@hip Bip01_{}_Calf@knee Bip01_{}_Foot@ankle Bip01_{}_Toe0@toe"""),
    "MikuMikuDance, with a tail": ("左 右", """センター@pelvis 上半身@waist 上半身2@chest 首@neck 頭@head
        頭 {}目@eye
        上半身2 {}肩@clavicle {}腕@shoulder {}腕捩@biceps {}ひじ@elbow {}手捩@forearm {}手首@wrist {}中指@knuckle
        センター {}足@hip {}ひざ@knee {}足首@ankle {}つま先@toe
        センター 尻尾@tail 尻尾2@tip"""),
}  # fmt: skip


def _turn(place, side, phase):
    """Degrees about Z, X and Y in a walk."""
    swing, zero = np.sin(phase) * side, 0 * phase
    return np.stack(
        {
            "shoulder": [zero - 72 * side, zero, 20 * swing * side],
            "elbow": [zero, zero, -(30 - 15 * swing) * side],
            "hip": [zero, -8 - 25 * swing, zero],
            "knee": [zero, 30 + 27 * np.cos(phase) * side, zero],
            "head": [zero, 5 * np.sin(phase), zero],
        }.get(place, [zero] * 3),
        axis=-1,
    )


def rig_joints(title):
    """name -> (parent, place, side), each parent before its children. The right side comes first."""
    sides, text = RIGS[title]
    joints = {}
    for line in text.splitlines():
        both = zip(sides.split()[::-1], (-1, 1), strict=True)
        for word, side in both if "{}" in line else [("", 1)]:
            parent = None
            for name, _, place in (link.format(word).partition("@") for link in line.split()):
                joints.setdefault(name, (parent, place, side))
                parent = name
    return joints


def walk(title="Mixamo", frames=30, named=True, moving=True):
    """The text of a BVH file at 30 fps, and the (T, 12, 3) limb joints that it means, in metres, Z up."""
    joints, phase = rig_joints(title), np.arange(frames) * 0.3
    header, columns, truth = ["HIERARCHY"], [], {}

    def visit(name, rest_above, place_above, turn_above):
        parent, place, side = joints[name]
        rest = np.array(PLACES[place]) * [side, 1, 1]
        angles = _turn(place, side, phase) * moving * (not name.startswith("ik_"))
        offset = rest - rest_above
        here = place_above + turn_above.apply(offset)
        truth.setdefault((place, side), here)
        title = f"{'JOINT' if parent else 'ROOT'} {name if named else f'Bone{len(columns)}'}"
        channels = "3" if parent else "6 Xposition Yposition Zposition"
        header.extend([title, "{", "OFFSET {} {} {}".format(*offset * bool(parent))])
        header.append(f"CHANNELS {channels} Zrotation Xrotation Yrotation")
        columns.append(angles if parent else np.c_[here, angles])
        for child in (child for child in joints if joints[child][0] == name):
            visit(child, rest, here, turn_above * Rotation.from_euler("ZXY", angles, degrees=True))
        header.append("}")

    visit(next(iter(joints)), np.zeros(3), np.outer(phase, [0, 0, 13]), Rotation.identity(frames))
    rows = [" ".join(f"{value:.4f}" for value in row) for row in np.hstack(columns)]
    text = "\n".join([*header, "MOTION", f"Frames: {frames}", "Frame Time: 0.0333333", *rows, ""])
    limbs = np.stack([truth[place, side] for limb in LIMBS for side in (1, -1) for place in limb], axis=1)
    return text, limbs[..., [0, 2, 1]] * [1, -1, 1] / 100


def walking_joints(frames=30):
    """name -> (T, 3) in metres, Z up, facing -Y, for the limb joints and the head."""
    joints = dict(zip(JOINTS[3:], walk(frames=frames)[1].swapaxes(0, 1), strict=True))
    return joints | {"head": (joints["left_shoulder"] + joints["right_shoulder"]) / 2 + [0, 0, 0.2]}


def walking_markers(frames=30):
    """Plug-in Gait's markers on that person, in metres, Z up."""
    joints, markers = walking_joints(frames), {}
    pelvis = (joints["left_hip"] + joints["right_hip"]) / 2
    for side, out in (("left", np.array([1, 0, 0])), ("right", np.array([-1, 0, 0]))):
        on_skin = {
            "FHD": joints["head"] + 0.06 * out + [0, -0.08, 0.02],
            "BHD": joints["head"] + 0.06 * out + [0, 0.08, 0.02],
            "SHO": joints[f"{side}_shoulder"] + [0, 0, 0.055],
            "ELB": joints[f"{side}_elbow"] + 0.035 * out,
            "WRA": joints[f"{side}_wrist"] + [0, -0.03, 0],
            "WRB": joints[f"{side}_wrist"] + [0, 0.03, 0],
            "ASI": pelvis + 0.125 * out + [0, -0.05, 0.075],
            "PSI": pelvis + 0.045 * out + [0, 0.12, 0.075],
            "KNE": joints[f"{side}_knee"] + 0.06 * out,
            "ANK": joints[f"{side}_ankle"] + 0.04 * out,
        }
        markers |= {side[0].upper() + name: place for name, place in on_skin.items()}
    return markers


def trc_text(markers, fps=30):
    """In millimetres with Y up. NaN becomes empty cells."""
    values = np.stack(list(markers.values()), axis=1)[..., [0, 2, 1]] * [1000, 1000, -1000]
    lines = [
        "PathFileType\t4\t(X/Y/Z)\twalk.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"{fps}\t{fps}\t{len(values)}\t{len(markers)}\tmm",
        "Frame#\tTime\t" + "\t\t\t".join(markers),
        "\t\t" + "\t".join(f"{axis}{n + 1}" for n in range(len(markers)) for axis in "XYZ"),
        "",
    ]
    for frame, row in enumerate(values):
        cells = ("" if np.isnan(value) else f"{value:.3f}" for value in row.ravel())
        lines.append("\t".join([str(frame + 1), f"{frame / fps:.5f}", *cells]))
    return "\n".join(lines) + "\n"
