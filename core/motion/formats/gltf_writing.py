"""Writes binary glTF: for each person a skeleton and its animation.

There is no mesh, since the Blender of Debian 12 fails on every glTF file that has one.
"""

import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, unit
from ...geometry import quaternions
from ..conventions import TO_Z_UP, transformed
from ..performers import Performer
from ..take import Take

_FLOAT = 5126
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def write_glb(performers: Sequence[Performer], path: Path) -> None:
    document = _Document(performers[0].take)
    for performer in performers:
        document.add(performer)
    text = json.dumps(document.tree(), separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    with path.open("wb") as file:
        file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(document.data)))
        file.write(struct.pack("<I4s", len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", len(document.data), b"BIN"))
        file.write(document.data)


class _Document:
    def __init__(self, clock: Take) -> None:
        self.data = bytearray()
        self._lists: dict[str, list[Any]] = {}
        self._roots: list[int] = []
        self._channels: list[Any] = []
        self._samplers: list[Any] = []
        self._times = self._array((np.arange(clock.frame_count)[:, None] / clock.fps), bounded=True)

    def tree(self) -> dict[str, Any]:
        return {
            "asset": {"version": "2.0", "generator": "Motrellis"},
            "scene": 0,
            "scenes": [{"nodes": self._roots}],
            "buffers": [{"byteLength": len(self.data)}],
            "animations": [{"name": "Motion", "channels": self._channels, "samplers": self._samplers}],
            **self._lists,
        }

    def add(self, performer: Performer) -> None:
        take = transformed(performer.take, TO_Z_UP["Y"].T)
        skeleton, title = take.skeleton, performer.name or "Person"
        top = self._append("nodes", {"name": title})
        nodes = self._lists["nodes"]
        joints = list(range(top + 1, top + 1 + len(skeleton.names)))
        for name, parent, offset in zip(skeleton.names, skeleton.parents, skeleton.offsets, strict=True):
            nodes[top + 1 + parent].setdefault("children", []).append(len(nodes))
            nodes.append({"name": name, "translation": offset.tolist()})

        unturned = np.tile(quaternions.IDENTITY, (1, len(joints), 1))
        unbind = np.tile(np.eye(4), (len(joints), 1, 1))
        unbind[:, 3, :3] = -skeleton.positions(unturned, skeleton.offsets[None])[0]  # Stored by column.
        matrices = self._array(unbind.reshape(-1, 16))
        self._append("skins", {"name": title, "joints": joints, "inverseBindMatrices": matrices})
        self._roots.append(top)

        sliding = take.sliding_joints()
        for joint, node in enumerate(joints):
            if joint in sliding:
                self._animate(node, "translation", take.translations[:, joint])
            if joint not in skeleton.end_sites:
                self._animate(node, "rotation", _continuous(take.rotations[:, joint]))
        if performer.present is not None and not performer.present.all():
            # glTF has no visibility, so an absent person shrinks to nothing.
            self._animate(top, "scale", np.repeat(performer.present[:, None], 3, axis=1), "STEP")

    def _animate(self, node: int, what: str, values: NDArray[Any], interpolation: str = "LINEAR") -> None:
        self._channels.append({"sampler": len(self._samplers), "target": {"node": node, "path": what}})
        self._samplers.append(
            {"input": self._times, "output": self._array(values), "interpolation": interpolation}
        )

    def _array(self, values: NDArray[Any], bounded: bool = False) -> int:
        values = values.astype("<f4")
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes}
        self.data += values.tobytes()
        accessor = {
            "bufferView": self._append("bufferViews", view),
            "componentType": _FLOAT,
            "count": len(values),
            "type": _TYPES[values.shape[1]],
        }
        bounds = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()} if bounded else {}
        return self._append("accessors", accessor | bounds)

    def _append(self, kind: str, item: object) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1


def _continuous(rotations: Floats) -> Floats:
    """q and -q are one rotation, but tools that interpolate each component spin between them."""
    flips = np.cumsum((rotations[1:] * rotations[:-1]).sum(axis=-1) < 0) % 2
    return unit(rotations * np.r_[1, 1 - 2 * flips][:, None])
