"""Which joint is which in a detector's file, and whether its subject is a person at all."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ...arrays import Floats
from ...errors import MotrellisError


def _both(*parts: str) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for part in parts for side in ("left", "right"))


def _side(side: str, *parts: str) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for part in parts)


_ARM, _LEG, _FOOT = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle"), ("big_toe", "small_toe", "heel")
_ARMS = (*_side("right", *_ARM), *_side("left", *_ARM))
_LEGS = (*_side("right", *_LEG), *_side("left", *_LEG))
_FEET = (*_side("left", *_FOOT), *_side("right", *_FOOT))
_FACE = ("right_eye", "left_eye", "right_ear", "left_ear")

COCO = ("nose", *_both("eye", "ear", *_ARM, *_LEG))
COCO_18 = ("nose", "neck", *_ARMS, *_LEGS, *_FACE)
BODY_25 = ("nose", "neck", *_ARMS, "pelvis", *_LEGS, *_FACE, *_FEET)
BODY_25B = (*COCO, "upper_neck", "head_top", *_FEET)
HALPE_26 = (*COCO, "head_top", "upper_neck", "pelvis", *_both(*_FOOT))
MEDIAPIPE = (
    "nose",
    *_side("left", "eye_inner", "eye", "eye_outer"),
    *_side("right", "eye_inner", "eye", "eye_outer"),
    *_both("ear", "mouth", *_ARM, "pinky", "index", "thumb", *_LEG, "heel", "foot_index"),
)

LAYOUTS: dict[int, tuple[tuple[str, ...], ...]] = {
    17: (COCO,),
    18: (COCO_18,),
    25: (BODY_25, BODY_25B),
    26: (HALPE_26,),
    33: (MEDIAPIPE,),
    133: ((*COCO, *_FEET),),
    135: (BODY_25B,),
    136: (HALPE_26,),
}
"""The layouts of each number of points. Those of over 100 go on to the face and hands, which are not kept."""

_LARGEST_FACE = 0.5
"""As a share of the distance across a body whose hips are in view."""

_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
# DeepLabCut's own model of a person numbers the sides.
_NUMBERED_SIDES = {"1": "right", "2": "left"}
_PARTS = {part: part for part in (*_ARM, *_LEG, "eye", "ear", "heel")} | {"bigtoe": "big_toe"}
_PARTS |= {"sho": "shoulder", "elb": "elbow", "wri": "wrist", "kne": "knee", "ank": "ankle"}
_ANIMAL_PARTS = re.compile("tail|paw|snout|hoof|wing|beak|antenna|whisker|muzzle|fetlock|withers")
_PERSON = re.compile("person|people|human|\\bped|player|athlete|referee|keeper|\\b(wo)?m[ae]n\\b|child")
_THING = re.compile(
    r"\b(ball|puck|racket|hoop|net|goal|court|pitch|field|line|car|truck|bus|van|vehicle|bike|bicycle|sign"
    r"|light|animal|dog|cat|horse|cow|sheep|pig|mouse|rat|monkey|bird|fish|fly|insect|hand|face|head)s?\b"
)


def layout_of(keypoints: Floats) -> tuple[str, ...]:
    """The names of the leading points of (N, J, 3), told by their number and by which ones form a face."""
    count = keypoints.shape[1]
    if count not in LAYOUTS:
        raise MotrellisError(
            f"its {count} points are not those of a human body in any layout known here; "
            f"use a model with {', '.join(map(str, LAYOUTS))} points, or a format that names them"
        )
    sample = keypoints[:: max(1, len(keypoints) // 500), :, :2]
    shares = [_face_share(sample, names) for names in LAYOUTS[count]]
    best = int(np.argmin(np.nan_to_num(shares, nan=_LARGEST_FACE)))
    if shares[best] > _LARGEST_FACE:
        raise MotrellisError(
            f"its {count} points are not arranged like a human body; use a model of people, in COCO's order"
        )
    return LAYOUTS[count][best]


def _face_share(points: Floats, names: Sequence[str]) -> float:
    """NaN if no pose shows both a face and hips."""

    def across(group: Sequence[str]) -> Floats:
        chosen = points[:, [names.index(name) for name in group]]
        return np.asarray(np.linalg.norm(np.fmax.reduce(chosen, 1) - np.fmin.reduce(chosen, 1), axis=-1))

    face, body = across(("nose", *_FACE)), across(names)
    telling = (face > 0) & np.isfinite(across(_both("hip")))
    return float(np.median(face[telling] / body[telling])) if telling.any() else np.nan


def standard_names(names: Sequence[str]) -> tuple[str, ...]:
    """A file's own names, with `LShoulder`, `shoulder.L` and the like spelled as `left_shoulder`."""
    standard = tuple(map(_standard_name, names))
    limb_joints = len(set(standard) & {*_ARMS, *_LEGS})
    listed = ", ".join(name[:30] for name in names[:8]) + (", …" if len(names) > 8 else "")
    if limb_joints < 6 or _ANIMAL_PARTS.search(" ".join(standard)):
        raise MotrellisError(
            f"its points ({listed}) are not those of a human body; "
            "it needs shoulders, elbows, wrists, hips, knees or ankles, each with its side in its name"
        )
    if len(set(standard)) < len(standard):
        twice = next(name for name in standard if standard.count(name) > 1)
        raise MotrellisError(f"two of its points mean {twice}; rename one")
    return standard


def _standard_name(name: str) -> str:
    key = re.sub(r"[\W_]", "", name.casefold())
    for mark, side in (_SIDES | _NUMBERED_SIDES).items():
        for part in (key.removeprefix(mark), key.removesuffix(mark)):
            if part != key and part in _PARTS:
                return f"{side}_{_PARTS[part]}"
    return name.strip().casefold()


def labels_of_people(labels: Collection[str]) -> set[str]:
    """Those of a file's class labels that can mean a person, such as `pedestrian` or `team A`."""
    words = {label: label.casefold().replace("_", " ") for label in labels}
    if "person" in words.values() and len(labels) > 10:
        # A general detector's classes, too many to rule out one by one.
        return {label for label in labels if words[label] == "person"}
    kept = {label for label in labels if _PERSON.search(words[label]) or not _THING.search(words[label])}
    if labels and not kept:
        listed = ", ".join(sorted(label[:30] for label in labels)[:8])
        raise MotrellisError(f"it marks {listed}, and no human body; give a file of people")
    return kept
