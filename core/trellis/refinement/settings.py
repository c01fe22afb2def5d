"""How much each of the refinement's terms counts. Light to import."""

import math
from dataclasses import asdict, dataclass

from ...errors import MotrellisError

MAX_WEIGHT = 100


@dataclass(frozen=True)
class Settings:
    """Each is a factor on the weight that was chosen on validation data, and 0 leaves the term out."""

    image: float = 1.0
    """Joints lie on their keypoints."""
    lifter: float = 1.0
    """Poses are near the lifter's."""
    trellis: float = 1.0
    """Bones point as in the trellis's path."""
    bones: float = 1.0
    """A person's bones keep their lengths."""
    smoothness: float = 1.0
    """Joints accelerate little, and the body travels as its limbs suggest."""
    feet: float = 1.0
    """A planted foot stays where it is."""
    ground: float = 1.0
    """Everybody stands on one floor, which also tells their size."""
    volume: float = 1.0
    """No two bodies are in one place."""

    def __post_init__(self) -> None:
        for name, weight in asdict(self).items():
            if math.isnan(weight) or not 0 <= weight <= MAX_WEIGHT:
                raise MotrellisError(f"the {name} weight is {weight:g}; give 0 to {MAX_WEIGHT}")
