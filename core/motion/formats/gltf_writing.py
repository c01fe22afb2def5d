"""Writes binary glTF: for each person a skeleton, its animation, and a plain figure skinned to it."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, unit
from ...geometry import quaternions
from ...geometry.body import SIDE_COLOURS
from ..conventions import TO_Z_UP, transformed
from ..performers import Performer
from ..skeleton import Skeleton
from ..take import Take

_COMPONENTS = {"float32": 5126, "uint16": 5123}
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTEX_DATA = 34962
# A bone is an octahedron: its start, four corners around it, and its end.
_FACES = np.array([[0, 2, 1], [0, 3, 2], [0, 4, 3], [0, 1, 4], [5, 1, 2], [5, 2, 3], [5, 3, 4], [5, 4, 1]])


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
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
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

        rest = skeleton.positions(np.tile(quaternions.IDENTITY, (1, len(joints), 1)), skeleton.offsets[None])[
            0
        ]
        unbind = np.tile(np.eye(4), (len(joints), 1, 1))
        unbind[:, 3, :3] = -rest  # glTF's matrices are stored by column.
        skin = {"name": title, "joints": joints, "inverseBindMatrices": self._array(unbind.reshape(-1, 16))}
        attributes = {
            name: self._array(values, bounded=name == "POSITION", target=_VERTEX_DATA)
            for name, values in _figure(skeleton, rest).items()
        }
        mesh = self._append("meshes", {"primitives": [{"attributes": attributes, "material": 0}]})
        figure = {"name": f"{title} figure", "mesh": mesh, "skin": self._append("skins", skin)}
        self._roots += [top, self._append("nodes", figure)]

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

    def _array(self, values: NDArray[Any], bounded: bool = False, **view: int) -> int:
        values = values if values.dtype == np.uint16 else values.astype(np.float32)
        view |= {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes}
        self.data += values.tobytes()
        accessor = {
            "bufferView": self._append("bufferViews", view),
            "componentType": _COMPONENTS[values.dtype.name],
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


def _figure(skeleton: Skeleton, rest: Floats) -> dict[str, NDArray[Any]]:
    """Vertex attributes of unindexed triangles. Left limbs are blue and right limbs red."""
    limbs = skeleton.rig.limbs
    sides = {limbs[0]: "left", limbs[3]: "right", limbs[6]: "left", limbs[9]: "right"}
    colours = [SIDE_COLOURS["centre"]]
    for joint, parent in enumerate(skeleton.parents[1:], 1):
        colours.append(SIDE_COLOURS[sides[joint]] if joint in sides else colours[parent])  # type: ignore[index]
    ends = np.flatnonzero(skeleton.offsets[1:].any(axis=1)) + 1
    starts = np.array(skeleton.parents)[ends]
    along = rest[ends] - rest[starts]
    across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)]))
    ring = np.stack([across, unit(np.cross(along, across))], axis=1)
    ring = ring * np.minimum(0.15 * np.linalg.norm(along, axis=1), 0.05)[:, None, None]
    corners = np.concatenate([ring, -ring], axis=1) + (rest[starts] + 0.25 * along)[:, None]
    points = np.concatenate([rest[starts, None], corners, rest[ends, None]], axis=1)
    # The far point follows the child, so that a bone stretches with a joint that slides.
    owners = np.where(_FACES.ravel() == 5, ends[:, None], starts[:, None]).reshape(-1, 1)
    linear = (np.array(colours) / 255) ** 2.2
    return {
        "POSITION": points[:, _FACES].reshape(-1, 3),
        "COLOR_0": np.repeat(linear[starts], _FACES.size, axis=0),
        "JOINTS_0": np.pad(owners, ((0, 0), (0, 3))).astype(np.uint16),
        "WEIGHTS_0": np.tile([1.0, 0, 0, 0], (len(owners), 1)),
    }
