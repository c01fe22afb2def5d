"""Finds the canonical body in a skeleton, by the joint-name tables in resources/joints."""

import functools
import itertools
import re
import tomllib
from dataclasses import dataclass

from ..errors import MotrellisError
from ..files import RESOURCES, read_text

_BODY_NAMES = 13


@dataclass(frozen=True)
class Rig:
    """Where a skeleton keeps the canonical body."""

    name: str
    head: int
    limbs: tuple[int, ...]
    """The joints at `body.JOINTS[3:]`: left arm, right arm, left leg, right leg, three each."""


@functools.lru_cache(maxsize=64)
def find_rig(names: tuple[str, ...], parents: tuple[int, ...]) -> Rig:
    """The first table that fits, or an error that says what the nearest one lacks."""
    joints = _by_spelling(names)
    lacking = {}
    for title, wanted in _tables().items():
        lacking[title] = [name for name in wanted if _plain(name) not in joints]
        if not lacking[title]:
            head, *limbs = (joints[_plain(name)] for name in wanted[:_BODY_NAMES])
            chains = (limbs[start : start + 3] for start in range(0, len(limbs), 3))
            if all(_descends(b, a, parents) for chain in chains for a, b in itertools.pairwise(chain)):
                return Rig(title, head, tuple(limbs))
    nearest = min(lacking, key=lambda title: len(lacking[title]))
    fault = f"lacks {', '.join(lacking[nearest])}" if lacking[nearest] else "has limbs that are not chained"
    raise MotrellisError(
        f"no joint-name table fits this skeleton: as a {nearest} rig it {fault}; "
        "rename its joints, or export it with MotionBuilder's names"
    )


@functools.cache
def _tables() -> dict[str, list[str]]:
    """Each table's head, limb joints and marks."""
    tables = tomllib.loads(read_text(RESOURCES / "joints" / "rigs.toml"))
    return {
        title: [table["head"]]
        + [name.format(side) for limb in ("arm", "leg") for side in table["sides"] for name in table[limb]]
        + table.get("marks", [])
        for title, table in tables.items()
    }


def _by_spelling(names: tuple[str, ...]) -> dict[str, int]:
    """Each joint under its whole name and, where that is free, under what follows each of its prefixes."""
    joints: dict[str, int] = {}
    words = [re.split(r"[\W_]+", name) for name in names]
    for dropped in range(4):
        for joint, parts in enumerate(words):
            joints.setdefault(_plain("".join(parts[dropped:])), joint)
    return joints


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def _descends(joint: int, ancestor: int, parents: tuple[int, ...]) -> bool:
    while joint > ancestor:
        joint = parents[joint]
    return joint == ancestor
