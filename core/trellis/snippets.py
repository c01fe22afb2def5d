"""Pieces of library takes, put on the common skeleton's proportions."""

from dataclasses import dataclass, field

import numba
import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.body import BONES, LEFT_ANKLE, LEFT_HIP, LEFT_KNEE, MIRROR, PELVIS, chain_length
from ..geometry.figure import floor_height
from ..motion.posing import USUAL_LENGTHS
from ..retrieval.library import Library

_BONES = np.array(BONES)
_USUAL_LEG = float(USUAL_LENGTHS[LEFT_KNEE] + USUAL_LENGTHS[LEFT_ANKLE])


@dataclass(frozen=True, eq=False)
class Snippets:
    """N snippets of one length. Each array is (N,)."""

    library: Library
    length: int
    takes: Ints
    """Indices into `library.takes`."""
    starts: Ints
    """In the take's 24 fps samples."""
    mirrored: Bools
    turns: Floats
    """Radians about the vertical, from the take's world (once mirrored) to the scene's."""
    _floors: dict[int, float] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.takes)

    def source(self, snippet: int) -> tuple[str, Ints, bool]:
        """The take's file, its row for each sample, and whether it is mirrored."""
        take, start = self.library.takes[self.takes[snippet]], self.starts[snippet]
        return take.file, take.sample_frames()[start : start + self.length], bool(self.mirrored[snippet])

    def poses(self, which: Ints | slice = slice(None), part: slice = slice(None)) -> Floats:
        """(snippets, samples, 15, 3), turned, each wherever its take has it."""
        first, stop, _ = part.indices(self.length)
        library = self.library
        poses = np.array(
            [
                library.body(library.takes[take])[start + first : start + stop]
                for take, start in zip(self.takes[which].tolist(), self.starts[which].tolist(), strict=True)
            ]
        )
        library.bodies.release()
        return _standardised(poses, self.mirrored[which], self.turns[which], _BONES, USUAL_LENGTHS, MIRROR)

    def floor(self, snippet: int) -> float:
        """The height of the floor under `poses`. It is kept, since a pin leaves most of a path as it was."""
        if snippet not in self._floors:
            body = self.library.body(self.library.takes[self.takes[snippet]])
            leg = chain_length(body[self.starts[snippet]], LEFT_HIP, LEFT_KNEE, LEFT_ANKLE)
            self._floors[snippet] = floor_height(body[:: len(body) // 200 + 1]) * _USUAL_LEG / max(leg, 1e-6)
        return self._floors[snippet]


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _standardised(
    poses: Floats, mirrored: Bools, turns: Floats, bones: Ints, lengths: Floats, mirror: Ints
) -> Floats:
    """Every bone keeps its direction and gets the usual length. Travel is scaled as the legs are."""
    result = np.empty_like(poses)
    for n in range(len(poses)):
        cos, sin = np.float32(np.cos(turns[n])), np.float32(np.sin(turns[n]))
        flip = np.float32(-1 if mirrored[n] else 1)
        legs = np.float32(1e-6)
        for bone in range(len(bones)):
            if bones[bone, 0] >= LEFT_HIP:
                top, end = poses[n, 0, bones[bone, 0]], poses[n, 0, bones[bone, 1]]
                legs += np.sqrt((end[0] - top[0]) ** 2 + (end[1] - top[1]) ** 2 + (end[2] - top[2]) ** 2)
        travel = np.float32(2 * _USUAL_LEG) / legs
        for t in range(poses.shape[1]):
            pose, out = poses[n, t], result[n, t]
            x, y = flip * travel * pose[PELVIS, 0], travel * pose[PELVIS, 1]
            out[PELVIS, 0], out[PELVIS, 1] = cos * x - sin * y, sin * x + cos * y
            out[PELVIS, 2] = travel * pose[PELVIS, 2]
            for bone in range(len(bones)):
                parent, child = bones[bone, 0], bones[bone, 1]
                a, b = (mirror[parent], mirror[child]) if mirrored[n] else (parent, child)
                x, y, z = flip * (pose[b, 0] - pose[a, 0]), pose[b, 1] - pose[a, 1], pose[b, 2] - pose[a, 2]
                scale = lengths[child] / np.sqrt(x * x + y * y + z * z + np.float32(1e-12))
                out[child, 0] = out[parent, 0] + scale * (cos * x - sin * y)
                out[child, 1] = out[parent, 1] + scale * (sin * x + cos * y)
                out[child, 2] = out[parent, 2] + scale * z
    return result
