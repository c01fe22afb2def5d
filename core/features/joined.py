"""P+T: the pose and the trajectory feature side by side, with equal weight."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress
from .feature import Clip, Feature


@dataclass(frozen=True, eq=False)
class JoinedFeature:
    """The parts have the same views. An index of this is made from theirs."""

    parts: tuple[Feature, ...]

    @property
    def name(self) -> str:
        return "+".join(part.name for part in self.parts)

    @property
    def version(self) -> str:
        return " + ".join(part.version for part in self.parts)

    @property
    def shape(self) -> tuple[int, int]:
        return self.parts[0].shape[0], sum(part.shape[1] for part in self.parts) + 1

    @property
    def context(self) -> int:
        return max(part.context for part in self.parts)

    @property
    def close_distance(self) -> float:
        return sum(part.close_distance for part in self.parts) / len(self.parts)

    def describe_body(self, body: Floats) -> Floats:
        return self.join([part.describe_body(body) for part in self.parts])

    def describe_clip(self, clip: Clip, progress: Progress) -> Floats:
        rows = self.join([part.describe_clip(clip, progress) for part in self.parts])
        rows[:, -1] = 0
        return rows

    def join(self, descriptions: Sequence[Floats | Ints]) -> Floats:
        """The last number makes up for an empty part, whose weight would otherwise pass to the others."""
        rows = np.zeros((*descriptions[0].shape[:-1], self.shape[1]), np.float32)
        start = 0
        for description in descriptions:
            part = rows[..., start : start + description.shape[-1]]
            part[:] = description
            lengths = np.sqrt(np.vecdot(part, part))
            part /= lengths[..., None].clip(1e-20)
            rows[..., -1] += lengths == 0
            start += description.shape[-1]
        rows[..., -1] **= 0.5
        return rows
