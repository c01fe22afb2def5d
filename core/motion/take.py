"""One recording of one person, whatever file it came from."""

import math
from dataclasses import dataclass, field

from ..arrays import Bools, Floats, Ints
from ..errors import MotrellisError
from .skeleton import Skeleton

UP_AXES = ("Y", "Z", "X", "-Y", "-Z", "-X")
UNITS = {
    "metres": 1.0,
    "centimetres": 0.01,
    "millimetres": 0.001,
    "inches": 0.0254,
    "CMU units": 0.0254 / 0.45,
    "decimetres": 0.1,
    "feet": 0.3048,
}
"""Metres in each unit that motion files are known to use."""
UNIT_SYMBOLS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048} | UNITS

MIN_FPS, MAX_FPS = 1, 10_000
MAX_JOINTS = 5000
MAX_JOINT_FRAMES = 40_000_000


def check_rate(fps: float) -> None:
    if not MIN_FPS <= fps <= MAX_FPS:
        raise MotrellisError(f"{fps:g} fps is not usable; give {MIN_FPS} to {MAX_FPS}")


def check_length(frames: int, joints: int) -> None:
    if joints > MAX_JOINTS:
        raise MotrellisError(f"this has over {MAX_JOINTS:,} joints or markers; export one body's alone")
    if frames * joints > MAX_JOINT_FRAMES:
        raise MotrellisError(
            f"{frames:,} frames of {joints} joints is over the limit of {MAX_JOINT_FRAMES:,} positions; "
            "split the take, or lower its rate"
        )


@dataclass(frozen=True)
class Overrides:
    """What a person says about a file. None leaves it to be worked out."""

    unit_m: float | None = None
    up_axis: str | None = None
    leading_t_pose: bool | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        if self.unit_m is not None and not 1e-6 <= self.unit_m <= 1e3:
            raise MotrellisError(f"a unit of {self.unit_m:g} m is not usable; give 0.000001 to 1000")
        if self.up_axis is not None and self.up_axis not in UP_AXES:
            raise MotrellisError(f"{self.up_axis!r} is not an up axis; choose from {', '.join(UP_AXES)}")
        if self.fps is not None:
            check_rate(self.fps)


@dataclass(frozen=True)
class Reading:
    """How a file was read, overrides included."""

    rig: str
    unit_m: float
    up_axis: str
    leading_t_pose: bool
    fps: float
    file_fps: float
    """The rate before any override."""
    notes: tuple[str, ...] = ()
    """What was assumed or put up with."""
    rig_key: str = ""
    """Under which a person's choice of this file's joints is remembered."""
    mapped: tuple[int, ...] | None = None
    """That choice, if there was one."""
    bridged: Bools | None = field(default=None, compare=False, repr=False)
    """For markers and arrays: the file's rows on which a point that places a limb was not seen."""

    @property
    def unit_name(self) -> str:
        known = (name for name, unit in UNITS.items() if math.isclose(unit, self.unit_m, rel_tol=1e-4))
        return next(known, f"{self.unit_m:.4g} m a unit")

    def summary(self) -> str:
        facts = [f"{self.rig} rig", self.unit_name, f"{self.up_axis} up", f"{self.fps:.5g} fps"]
        if self.leading_t_pose:
            facts.append("row 0 is a T-pose")
        return "; ".join([", ".join(facts), *self.notes])


@dataclass(frozen=True, eq=False)
class Take:
    """In metres, Z up. Frame i is row i of the file."""

    skeleton: Skeleton
    rotations: Floats = field(repr=False)
    """(T, J, 4) quaternions (x, y, z, w), each in its parent's frame."""
    translations: Floats = field(repr=False)
    """(T, J, 3), each in its parent's frame: the joint's offset, unless the file moves it."""
    fps: float
    first_frame: int = 0
    """1 if row 0 is a T-pose that is no part of the motion."""
    reading: Reading | None = None
    """Set on every take that `load_take` returns."""

    @property
    def frame_count(self) -> int:
        return len(self.rotations)

    def sliding_joints(self) -> set[int]:
        """The root, and the joints that leave their offsets."""
        drift = abs(self.translations - self.skeleton.offsets).max(axis=(0, 2))
        return {0, *(drift > 1e-5).nonzero()[0].tolist()}

    def positions(self) -> Floats:
        """(T, J, 3) for all of `skeleton.names`."""
        return self.skeleton.positions(self.rotations, self.translations)

    def body(self, frames: Ints | slice = slice(None)) -> Floats:
        """(T, 15, 3) for the canonical body, on every frame or on the given ones."""
        return self.skeleton.body(self.rotations[frames], self.translations[frames])
