"""Finds the canonical body in a skeleton, by the joint-name tables in resources/joints."""

import functools
import itertools
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import MotrellisError
from ..files import RESOURCES

_SIDE = re.compile(r"left|right|(?<![a-z])[lr]|[lr]$|(?-i:[LR])|左|右", re.IGNORECASE)
_RIGHT_OF = {"Left": "Right", "left": "right", "LEFT": "RIGHT", "L": "R", "l": "r", "左": "右"}
_LEFT_OF = {right: left for left, right in _RIGHT_OF.items()}


@dataclass(frozen=True)
class Rig:
    """Where a skeleton keeps the canonical body."""

    name: str
    head: int
    limbs: tuple[int, ...]
    """The joints at `body.JOINTS[3:]`: left arm, right arm, left leg, right leg, three each."""


def find_rig(names: tuple[str, ...], parents: tuple[int, ...]) -> Rig:
    """The first table that fits."""
    if fitting := named_rigs(names, parents):
        return fitting[0]
    raise MotrellisError("no joint-name table fits this skeleton; give it MotionBuilder's names")


@functools.lru_cache(maxsize=64)
def named_rigs(names: tuple[str, ...], parents: tuple[int, ...] = ()) -> tuple[Rig, ...]:
    """The tables that fit. Without `parents` the names are loose points', and the head may be -1."""
    joints = _by_spelling(names)
    fitting = []
    for title, table in joint_table("rigs").items():
        wanted = [
            name.format(side) for limb in ("arm", "leg") for side in table["sides"] for name in table[limb]
        ]
        if all(plain(name) in joints for name in wanted + table.get("marks", [])):
            head, limbs = joints.get(plain(table["head"]), -1), tuple(joints[plain(name)] for name in wanted)
            links = (
                link for start in range(0, 12, 3) for link in itertools.pairwise(limbs[start : start + 3])
            )
            if not parents or (head >= 0 and all(_descends(b, a, parents) for a, b in links)):
                fitting.append(Rig(title, head, limbs))
    return tuple(fitting)


@functools.cache
def joint_table(name: str) -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "joints" / f"{name}.toml").read_text(encoding="utf-8"))


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def is_left_of(name: str, other: str) -> bool:
    """Whether the two differ only in that the first says left where the other says right."""
    return other in _respelt(name, _RIGHT_OF)


def opposite_names(name: str) -> Iterator[str]:
    """What a joint's partner on the other side might be called."""
    return _respelt(name, _RIGHT_OF | _LEFT_OF)


def _respelt(name: str, sides: dict[str, str]) -> Iterator[str]:
    for side in _SIDE.finditer(name):
        if side[0] in sides:
            yield name[: side.start()] + sides[side[0]] + name[side.end() :]


def _by_spelling(names: tuple[str, ...]) -> dict[str, int]:
    """Each joint under its whole name and, where that is free, under what follows each of its prefixes."""
    joints: dict[str, int] = {}
    words = [re.split(r"[\W_]+", name) for name in names]
    for dropped in range(4):
        for joint, parts in enumerate(words):
            joints.setdefault(plain("".join(parts[dropped:])), joint)
    return joints


def _descends(joint: int, ancestor: int, parents: tuple[int, ...]) -> bool:
    while joint > ancestor:
        joint = parents[joint]
    return joint == ancestor
