"""The joints that a person chose for a rig or marker set, kept in their data folder for every later file."""

import functools
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..cache import data_folder
from ..errors import FileError, MotrellisError
from ..files import replacing
from ..geometry.body import JOINTS, LEFT_SHOULDER

ROLES = ("head", *JOINTS[LEFT_SHOULDER:])
"""What a mapping gives a joint for. The neck and the pelvis follow from these."""
Chosen = tuple[int, ...]
"""The file's joint for each of `ROLES`, or -1."""


class UnknownRig(FileError):
    """The file is sound, but a person has to say which joint is which."""


def unknown_rig(path: Path, why: str) -> UnknownRig:
    remedy = "open it in the window to choose its joints, or name them once with `convert --joint`"
    return UnknownRig(path, f"{why}; {remedy}")


@dataclass(frozen=True, eq=False)
class Question:
    """What a person needs to see to choose a file's joints."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    """Empty for markers and arrays."""
    pose: Floats = field(repr=False)
    """(J, 3) in the file's axes."""
    guess: Chosen

    def fault(self, chosen: Chosen) -> str:
        """What is wrong with an answer, or nothing. Markers need no head."""
        for role, joint in zip(ROLES, chosen, strict=True):
            spoken = role.replace("_", " ")
            if joint < 0 and (self.parents or role != "head"):
                return f"no joint is chosen for the {spoken}"
            if joint >= 0 and chosen.count(joint) > 1:
                return f"{self.names[joint]} is chosen for the {spoken} and for another joint"
        bones = np.diff(self.pose[list(chosen[1:])].reshape(4, 3, 3), axis=1)
        return "" if bones.any(axis=-1).all() else "two joints of one limb are in the same place"

    def answer_by_name(self, names: dict[str, str]) -> Chosen:
        """The guess, with the file's joints that `names` gives for some roles."""
        for role, name in names.items():
            if role not in ROLES:
                raise MotrellisError(f"{role!r} is not a joint of the body; choose from {', '.join(ROLES)}")
            if name not in self.names:
                raise MotrellisError(f"the file has no joint {name!r}; it has {', '.join(self.names[:200])}")
        pairs = zip(ROLES, self.guess, strict=True)
        return tuple(self.names.index(names[role]) if role in names else joint for role, joint in pairs)


@functools.lru_cache(maxsize=64)
def rig_key(names: tuple[str, ...], parents: tuple[int, ...] = ()) -> str:
    """The same for all files with these joints, whatever the person's size."""
    return hashlib.sha256(json.dumps([names, parents]).encode()).hexdigest()[:24]


def remember(question: Question, chosen: Chosen) -> None:
    if fault := question.fault(chosen):
        raise MotrellisError(fault)
    joints = dict(zip(ROLES, chosen, strict=True))
    # The names are only for someone who reads the file.
    names = {role: question.names[joint] for role, joint in joints.items() if joint >= 0}
    _folder().mkdir(exist_ok=True)
    with replacing(_file(rig_key(question.names, question.parents))) as partial:
        partial.write_text(json.dumps({"joints": joints, "names": names}, indent=1), encoding="utf-8")


def forget(question: Question) -> None:
    _file(rig_key(question.names, question.parents)).unlink(missing_ok=True)


def recall(key: str, joint_count: int | None = None) -> Chosen | None:
    """A damaged entry counts as none, so the question is asked again."""
    try:
        joints = json.loads(_file(key).read_bytes())["joints"]
        chosen = tuple(int(joints[role]) for role in ROLES)
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None
    return chosen if min(chosen[1:]) >= 0 and (joint_count is None or max(chosen) < joint_count) else None


def remembered() -> dict[str, Chosen]:
    """Every mapping, by its `rig_key`."""
    return {file.stem: chosen for file in _folder().glob("*.json") if (chosen := recall(file.stem))}


def _folder() -> Path:
    return data_folder() / "joint-mappings"


def _file(key: str) -> Path:
    return _folder() / f"{key}.json"
