"""Writes BVH in metres with Y up, which Blender's importer takes at its defaults."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ..conventions import TO_Z_UP, transformed
from ..performers import Performer
from ..skeleton import Skeleton


def write_bvh(performers: Sequence[Performer], path: Path) -> None:
    (performer,) = performers
    take = transformed(performer.take, TO_Z_UP["Y"].T)
    skeleton = take.skeleton
    sliding = take.sliding_joints()
    angles = _angles(take.rotations)

    text, columns, formats = ["HIERARCHY"], [], []
    for joint, depth, opening in _depth_first(skeleton):
        indent = "\t" * depth
        if not opening:
            text.append(f"{indent}}}")
            continue
        kind = "JOINT" if joint else "ROOT"
        title = "End Site" if joint in skeleton.end_sites else f"{kind} {skeleton.names[joint]}"
        offset = " ".join(f"{value:.6f}" for value in skeleton.offsets[joint])
        text += [indent + title, indent + "{", f"{indent}\tOFFSET {offset}"]
        if joint in skeleton.end_sites:
            continue
        positions = "6 Xposition Yposition Zposition" if joint in sliding else "3"
        text.append(f"{indent}\tCHANNELS {positions} Zrotation Xrotation Yrotation")
        if joint in sliding:
            columns.append(take.translations[:, joint])
            formats += ["%.6f"] * 3
        columns.append(angles[:, joint])
        formats += ["%.4f"] * 3
    text += ["MOTION", f"Frames: {take.frame_count}", f"Frame Time: {1 / take.fps:.10f}"]
    np.savetxt(path, np.hstack(columns), fmt=formats, header="\n".join(text), comments="", encoding="utf-8")


def _angles(rotations: Floats) -> Floats:
    """(T, J, 3) in degrees, without jumps of a whole turn, which an interpolating tool spins through."""
    from scipy.spatial.transform import Rotation  # Slow to import, and reading never needs it.

    angles = Rotation.from_quat(rotations.reshape(-1, 4)).as_euler(
        "ZXY", degrees=True, suppress_warnings=True
    )
    angles = angles.reshape(*rotations.shape[:2], 3)
    # Each rotation has a second set of angles. Change sets wherever that makes the smaller step.
    other = angles * [1, -1, 1] + 180
    crosses = _step(angles[:-1], other[1:]) < _step(angles[:-1], angles[1:])
    on_other = np.cumsum(crosses, axis=0) % 2 == 1
    angles[1:][on_other] = other[1:][on_other]
    return np.unwrap(angles, period=360, axis=0)


def _step(before: Floats, after: Floats) -> Floats:
    return np.asarray(np.abs((after - before + 180) % 360 - 180).sum(axis=-1))


def _depth_first(skeleton: Skeleton) -> Iterator[tuple[int, int, bool]]:
    """(joint, depth, opening) as each joint's block opens and closes."""
    children: dict[int, list[int]] = {}
    for joint, parent in enumerate(skeleton.parents):
        children.setdefault(parent, []).append(joint)
    pending = [(0, 0, True)]
    while pending:
        joint, depth, opening = pending.pop()
        yield joint, depth, opening
        if opening:
            pending.append((joint, depth, False))
            pending += [(child, depth + 1, True) for child in reversed(children.get(joint, []))]
