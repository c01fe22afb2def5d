"""Joint centres from markers on the skin, by the landmark names in resources/joints/markers.toml."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, unit
from .gaps import filled, segment_frames
from .rigs import joint_table, plain

SIDES = ("left", "right")
# Bell, Pedersen and Brand's hip centre from between the front markers, in their distance apart.
_HIP_OUTWARD, _HIP_BACK, _HIP_DOWN = 0.36, 0.19, 0.30
# From a lone marker in to the joint's centre, in lengths of the trunk.
_DEPTHS = {"shoulder": 0.10, "elbow": 0.07, "hip": 0.16, "knee": 0.11, "ankle": 0.08}


class MissingLandmarkError(Exception):
    """Its argument names the landmark in words."""


class Landmarks:
    """The (T, N, 3) points of a file, by what they mark. Gaps are filled as each is asked for."""

    def __init__(self, names: Sequence[str], points: Floats) -> None:
        self._points = points
        seen = np.isfinite(points[..., 0]).sum(axis=0)
        self._columns = {
            name: column for column, name in reversed(list(enumerate(_bare(names)))) if seen[column]
        }
        self.used: set[int] = set()

    def at(self, columns: Sequence[int]) -> Floats:
        self.used.update(columns)
        return filled(self._points, list(columns))

    def column(self, landmark: str, side: str = "") -> int | None:
        names = joint_table("markers")["sided" if side else "central"].get(landmark, [])
        spellings = (spelling for name in names for spelling in _spellings(name, side))
        return next((self._columns[each] for each in spellings if each in self._columns), None)

    def find(self, landmark: str, side: str = "") -> Floats | None:
        column = self.column(landmark, side)
        return None if column is None else self.at([column])[:, 0]

    def need(self, landmark: str, side: str) -> Floats:
        found = self.find(landmark, side)
        if found is None:
            raise MissingLandmarkError(f"{side} {landmark.replace('_', ' ')}")
        return found

    def middle(self, landmark: str) -> Floats | None:
        left, right = (self.find(landmark, side) for side in SIDES)
        return None if left is None or right is None else (left + right) / 2

    def cluster(self, segment: str, side: str) -> Floats | None:
        """(T, 3, 3): three markers on a thigh or a shank."""
        words = joint_table("markers")["clusters"][segment]
        starts = tuple(each + plain(word) for word in words for each in (side, side[0]))
        columns = sorted(column for name, column in self._columns.items() if name.startswith(starts))
        return self.at(columns[:3]) if len(columns) >= 3 else None


def limbs_from_markers(marks: Landmarks) -> Floats:
    """(T, 12, 3) in the canonical order, in the markers' own unit and axes."""
    tops = [_first(marks, side, "shoulder_centre", "shoulder") for side in SIDES]
    hips = _hips(marks, (tops[0] + tops[1]) / 2)
    trunk = (tops[0] + tops[1] - hips[0] - hips[1]) / 2
    size, up = float(np.median(np.linalg.norm(trunk, axis=-1))), unit(trunk)
    arms, legs = [], []
    for side, top, hip, other_hip in zip(SIDES, tops, hips, hips[::-1], strict=True):
        shoulder = (
            top
            if marks.column("shoulder_centre", side) is not None
            else top - up * size * _DEPTHS["shoulder"]
        )
        wrist, _ = _centre(marks, "wrist", side)
        elbow, on_skin = _centre(marks, "elbow", side)
        if on_skin:
            # The outer marker lies on the hinge, which a straight arm does not show.
            hinge = np.cross(unit(elbow - shoulder), unit(wrist - elbow)) * (1 if side == "left" else -1)
            elbow = (
                elbow
                + hinge / np.linalg.norm(hinge, axis=-1, keepdims=True).clip(0.3) * size * _DEPTHS["elbow"]
            )
        arms += [shoulder, elbow, wrist]
        legs += [hip, *_knee_and_ankle(marks, side, hip, unit(other_hip - hip), size)]
    return np.stack(arms + legs, axis=1)


def head_from_markers(marks: Landmarks) -> tuple[Floats | None, str]:
    """A point of the head, and whether it lies at the "ears", the "crown" or the "nose"."""
    front, back = marks.middle("front_head"), marks.middle("back_head")
    if (ears := marks.middle("ear")) is not None:
        return ears, "ears"
    if front is not None and back is not None:
        return (front + back) / 2, "crown"
    for point, place in ((marks.find("head"), "crown"), (front, "nose"), (marks.find("nose"), "nose")):
        if point is not None:
            return point, place
    return None, ""


def _first(marks: Landmarks, side: str, preferred: str, landmark: str) -> Floats:
    return marks.need(landmark if marks.column(preferred, side) is None else preferred, side)


def _centre(marks: Landmarks, joint: str, side: str) -> tuple[Floats, bool]:
    """The joint, and whether that is only its outer marker."""
    if (centre := marks.find(f"{joint}_centre", side)) is not None:
        return centre, False
    inner = marks.find(f"{joint}_inner", side)
    if inner is not None and marks.column(joint, side) is None:
        return inner, False
    outer = marks.need(joint, side)
    return (outer, True) if inner is None else ((outer + inner) / 2, False)


def _hips(marks: Landmarks, neck: Floats) -> list[Floats]:
    def both(landmark: str) -> list[Floats]:
        return [marks.need(landmark, side) for side in SIDES]

    if marks.middle("hip_centre") is not None:
        return both("hip_centre")
    if marks.middle("front_pelvis") is None and (middle := marks.middle("trochanter")) is not None:
        depth = _DEPTHS["hip"] * np.median(np.linalg.norm(neck - middle, axis=-1))
        return [outer + unit(middle - outer) * depth for outer in both("trochanter")]
    left, right = both("front_pelvis")
    front, leftward = (left + right) / 2, unit(left - right)
    width = np.median(np.linalg.norm(left - right, axis=-1))
    back = next(
        (each for each in (marks.middle("back_pelvis"), marks.find("sacrum")) if each is not None), None
    )
    up = neck - front if back is None else np.cross(front - back, leftward)
    up = unit(up - leftward * (up * leftward).sum(axis=-1, keepdims=True))
    # In left-handed axes the cross product points down.
    handedness = np.sign((up * (neck - front)).sum())
    forward = np.cross(leftward, up) if back is None else unit(front - back)
    centre = front - width * (_HIP_BACK * forward + _HIP_DOWN * handedness * up)
    return [centre + sign * width * _HIP_OUTWARD * leftward for sign in (1, -1)]


def _knee_and_ankle(marks: Landmarks, side: str, hip: Floats, inward: Floats, size: float) -> list[Floats]:
    try:
        ankle, ankle_on_skin = _centre(marks, "ankle", side)
    except MissingLandmarkError:
        # Gait laboratories take the knee and ankle markers off after the standing trial.
        heel, toe, shank = marks.find("heel", side), marks.find("toe", side), marks.cluster("shank", side)
        if heel is None or toe is None or shank is None:
            raise
        sole = heel + 0.22 * (toe - heel)
        ankle, ankle_on_skin = sole + unit(shank.mean(axis=1) - sole) * 0.06 * size, False
    try:
        knee, knee_on_skin = _centre(marks, "knee", side)
    except MissingLandmarkError:
        clusters = [each for part in ("thigh", "shank") if (each := marks.cluster(part, side)) is not None]
        if not clusters:
            raise
        knee, knee_on_skin = _knee_between(hip, ankle, clusters), False
    shin = unit(ankle - knee)
    inward = unit(inward - shin * (inward * shin).sum(axis=-1, keepdims=True)) * size
    return [knee + inward * _DEPTHS["knee"] * knee_on_skin, ankle + inward * _DEPTHS["ankle"] * ankle_on_skin]


def _knee_between(hip: Floats, ankle: Floats, clusters: list[Floats]) -> Floats:
    """Midway along the leg where that is straightest, and carried from there by the clusters."""
    straightest = np.argsort(np.linalg.norm(hip - ankle, axis=-1))[-max(len(hip) // 20, 1) :]
    carried = []
    for three in clusters:
        axes = segment_frames(three)
        local = np.einsum("tij,tj->ti", axes, (hip + ankle) / 2 - three[:, 0])[straightest].mean(axis=0)
        carried.append(three[:, 0] + local @ axes)
    return np.asarray(np.mean(carried, axis=0))


def _bare(names: Sequence[str], depth: int = 3) -> list[str]:
    """Without the subject's name, which some programs join on with an underscore."""
    names = [name.rpartition(":")[2] for name in names]
    prefix, count = Counter(name.partition("_")[0] for name in names).most_common(1)[0]
    if count > 0.6 * len(names) and any(name.startswith(f"{prefix}_") for name in names) and depth:
        return _bare([name.removeprefix(f"{prefix}_") for name in names], depth - 1)
    return [plain(name.removesuffix("_study")) for name in names]


def _spellings(name: str, side: str) -> list[str]:
    word = plain(name)
    if not side:
        return [word]
    # Motive puts the side inside the name, as in "WaistLFront".
    inside = (
        [plain(re.sub(r"(?<=[a-z])(?=[A-Z])", side[0], name, count=1))]
        if re.search("[a-z][A-Z]", name)
        else []
    )
    return [side[0] + word, side + word, word + side[0], word + side, *inside]
