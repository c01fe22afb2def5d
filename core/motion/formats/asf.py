"""Reads Acclaim skeleton files. A joint is named after the bone that starts at it."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import FileError
from ...geometry import quaternions
from ..skeleton import Skeleton
from ..take import UNITS, check_length
from .text import numbers, quoted, read_lines

_FREEDOMS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")

_Line = tuple[int, list[str]]
_Fields = dict[str, _Line]


@dataclass(frozen=True)
class Bone:
    joint: int
    freedoms: tuple[str, ...]
    """What each number on the bone's line of an AMC file means."""
    axes: Floats
    """(3, 3): the axes that those numbers refer to, in the rest pose's frame."""


@dataclass(frozen=True)
class AcclaimSkeleton:
    skeleton: Skeleton
    bones: dict[str, Bone]
    """By lower-case name."""
    unit_m: float
    to_radians: float


def read_asf(path: Path) -> AcclaimSkeleton:
    sections = _sections(read_lines(path))
    for required in ("root", "bonedata", "hierarchy"):
        if not sections[required]:
            raise FileError(path, f"the :{required} section is missing; this is not a whole ASF file")
    units = _fields(sections["units"])
    in_radians = "angle" in units and "".join(units["angle"][1]).lower().startswith("rad")
    to_radians = 1.0 if in_radians else math.pi / 180
    per_inch = _numbers(units, "length", 1, path, default=1)[0]
    if per_inch <= 0:
        raise FileError(path, "the unit of length must be above 0; correct it", units["length"][0])

    root = _fields(sections["root"])
    described = _bone_fields(sections["bonedata"], path)
    order = "".join(root["axis"][1]) if "axis" in root else "XYZ"
    orientation = _numbers(root, "orientation", 3, path, default=0) * to_radians
    bones = {"root": Bone(0, _freedoms(root, "order", path), _axes(orientation, order, root, path))}
    names, parents = ["root"], [-1]
    offsets, vectors = [_numbers(root, "position", 3, path, default=0)], [np.zeros(3)]
    for key, parent in _tree(sections["hierarchy"], described, path):
        fields = described[key]
        line, words = fields.get("axis", (fields["name"][0], ["0", "0", "0"]))
        angles = np.array(numbers(words[:3], 3, "axis", path, line)) * to_radians
        axes = _axes(angles, "".join(words[3:]) or "XYZ", fields, path)
        bones[key] = Bone(len(names), _freedoms(fields, "dof", path), axes)
        names.append(fields["name"][1][0])
        parents.append(bones[parent].joint)
        offsets.append(vectors[parents[-1]])
        vectors.append(_numbers(fields, "direction", 3, path) * _numbers(fields, "length", 1, path))

    leaves = sorted(set(range(len(names))) - set(parents))
    skeleton = Skeleton(
        (*names, *(f"{names[leaf]}_end" for leaf in leaves)),
        (*parents, *leaves),
        np.array(offsets + [vectors[leaf] for leaf in leaves], np.float32),
        frozenset(range(len(names), len(names) + len(leaves))),
    )
    return AcclaimSkeleton(skeleton, bones, UNITS["inches"] / float(per_inch), to_radians)


def _sections(lines: list[str]) -> dict[str, list[_Line]]:
    sections: dict[str, list[_Line]] = defaultdict(list)
    current = ""
    for number, line in enumerate(lines, start=1):
        words = line.partition("#")[0].split()
        if words and words[0].startswith(":"):
            current = words[0][1:].lower()
        elif words:
            sections[current].append((number, words))
    return sections


def _fields(lines: list[_Line]) -> _Fields:
    return {words[0].lower(): (number, words[1:]) for number, words in lines}


def _bone_fields(lines: list[_Line], path: Path) -> dict[str, _Fields]:
    starts = [index for index, (_, words) in enumerate(lines) if words[0].lower() == "begin"]
    check_length(0, len(starts))
    bones = {}
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        fields = _fields(lines[start:stop])
        for required in ("name", "direction", "length"):
            if required not in fields or not fields[required][1]:
                raise FileError(path, f"this bone has no {required}; add it", lines[start][0])
        line, (name, *_) = fields["name"]
        if name.lower() in bones:
            raise FileError(path, f"a second bone is named {quoted(name)}; rename or remove it", line)
        bones[name.lower()] = fields
    return bones


def _tree(lines: list[_Line], bones: dict[str, _Fields], path: Path) -> list[tuple[str, str]]:
    """(bone, its parent), parents first."""
    children: dict[str, list[str]] = defaultdict(list)
    placed = {"root"}
    for number, words in lines:
        parent, *own = (word.lower() for word in words)
        if parent in ("begin", "end"):
            continue
        for name in (parent, *own):
            if name != "root" and name not in bones:
                raise FileError(path, f"{quoted(name)} is not a bone in :bonedata; correct the name", number)
        for name in own:
            if name in placed:
                raise FileError(path, f"{quoted(name)} already has a place in the tree; remove one", number)
            placed.add(name)
        children[parent] += own
    tree = [(child, "root") for child in children["root"]]
    for bone, _ in tree:
        tree += [(child, bone) for child in children[bone]]
    if loose := sorted(bones.keys() - dict(tree).keys()):
        line = bones[loose[0]]["name"][0]
        raise FileError(path, f"{quoted(loose[0])} is not joined to the root; add it to :hierarchy", line)
    return tree


def _numbers(fields: _Fields, key: str, count: int, path: Path, default: float = 0) -> Floats:
    if key not in fields:
        return np.full(count, float(default))
    line, words = fields[key]
    return np.array(numbers(words, count, key, path, line))


def _freedoms(fields: _Fields, key: str, path: Path) -> tuple[str, ...]:
    line, words = fields.get(key, (0, []))
    for word in words:
        if word.lower() not in _FREEDOMS:
            raise FileError(path, f"{quoted(word)} is not one of {', '.join(_FREEDOMS)}; correct it", line)
    return tuple(word.lower() for word in words)


def _axes(radians: Floats, order: str, fields: _Fields, path: Path) -> Floats:
    """Acclaim lists turns in the order that they happen, which is the reverse of their product."""
    if sorted(order.upper()) != ["X", "Y", "Z"]:
        raise FileError(path, f"{quoted(order)} is not an order such as XYZ; correct it", fields["axis"][0])
    return quaternions.to_matrices(quaternions.from_euler(order.upper()[::-1], radians[::-1]))
