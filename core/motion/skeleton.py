"""A tree of joints, and forward kinematics from it to the canonical body."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry import quaternions
from ..geometry.body import HEAD, JOINTS, LEFT_HIP, LEFT_SHOULDER, NECK, PELVIS, RIGHT_HIP, RIGHT_SHOULDER
from .rigs import Rig, find_rig

# Rigs turn the head at the top of the neck. The ears are this many leg lengths above that.
EAR_RISE = 0.08
_JOINT_FRAMES_AT_ONCE = 1 << 15


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Joint 0 is the root, with parent -1, and every parent comes before its children."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: Floats
    """(J, 3): each joint's rest position in its parent's frame."""
    end_sites: frozenset[int] = frozenset()
    """Tips of fingers, toes and head, which have a position but never turn."""
    found_rig: Rig | None = None
    """Set where more than the names was used to find the body."""

    @property
    def rig(self) -> Rig:
        return self.found_rig or find_rig(self.names, self.parents)

    def positions(self, rotations: Floats, translations: Floats) -> Floats:
        """(T, J, 3) world positions of every joint, from local (T, J, 4) and (T, J, 3)."""
        positions = np.empty(translations.shape, np.float32)
        for frames, world in self._solve(rotations, translations, range(len(self.names))):
            positions[frames] = world[..., :3, 3].swapaxes(0, 1)
        return positions

    def body(self, rotations: Floats, translations: Floats) -> Floats:
        """(T, 15, 3) world positions of the canonical body."""
        rig = self.rig
        body = np.empty((len(rotations), len(JOINTS), 3), np.float32)
        head_up = np.empty((len(body), 3), np.float32)
        head_axis = self._head_axis()
        for frames, world in self._solve(rotations, translations, (rig.head, *rig.limbs)):
            body[frames, HEAD] = world[0, :, :3, 3]
            body[frames, LEFT_SHOULDER:] = world[1:, :, :3, 3].swapaxes(0, 1)
            head_up[frames] = world[0, :, :3, :3] @ head_axis
        leg_bones = np.diff(body[:, LEFT_HIP:].reshape(-1, 2, 3, 3), axis=2)
        leg_lengths = np.linalg.norm(leg_bones, axis=-1).sum(axis=(1, 2)) / 2
        body[:, HEAD] += head_up * (EAR_RISE * leg_lengths[:, None])
        body[:, NECK] = (body[:, LEFT_SHOULDER] + body[:, RIGHT_SHOULDER]) / 2
        body[:, PELVIS] = (body[:, LEFT_HIP] + body[:, RIGHT_HIP]) / 2
        return body

    def _head_axis(self) -> Floats:
        """Up, in the head's own frame. End sites are often zero or absent, so the neck bone says it."""
        joint = self.rig.head
        while joint > 0 and not self.offsets[joint].any():
            joint = self.parents[joint]
        return np.asarray(self.offsets[joint] / max(np.linalg.norm(self.offsets[joint]), 1e-12), np.float32)

    def _solve(
        self, rotations: Floats, translations: Floats, wanted: Sequence[int]
    ) -> Iterator[tuple[slice, Floats]]:
        """(len(wanted), frames, 4, 4) world transforms, in blocks of frames that stay in the CPU's cache."""
        needed = set(wanted)
        for joint in range(len(self.names) - 1, 0, -1):
            if joint in needed:
                needed.add(self.parents[joint])
        joints = sorted(needed)
        row = {joint: index for index, joint in enumerate(joints)}
        block = max(_JOINT_FRAMES_AT_ONCE // len(joints), 256)
        for start in range(0, len(rotations), block):
            frames = slice(start, start + block)
            turns = rotations[frames].swapaxes(0, 1)[joints]
            world = np.zeros((*turns.shape[:2], 4, 4), np.float32)
            world[..., :3, :3] = quaternions.to_matrices(turns)
            world[..., :3, 3] = translations[frames].swapaxes(0, 1)[joints]
            world[..., 3, 3] = 1
            for joint in joints[1:]:
                world[row[joint]] = world[row[self.parents[joint]]] @ world[row[joint]]
            yield frames, world[[row[joint] for joint in wanted]]
