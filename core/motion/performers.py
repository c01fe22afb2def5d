"""What the writers are given: one take, or several people on one clock."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.body import JOINTS
from .take import Take


@dataclass(frozen=True, eq=False)
class Performer:
    """The performers of one file have the same rate and number of frames."""

    take: Take
    name: str = ""
    """Empty for a take on its own."""
    present: Bools | None = None
    """(T,), or None for all frames. The take has some pose on the others too."""

    def body(self) -> Floats:
        """(T, 15, 3), NaN where absent."""
        body = self.take.body()
        if self.present is not None:
            body[~self.present] = np.nan
        return body


def as_markers(performers: Sequence[Performer]) -> tuple[list[str], Floats]:
    """Labels, as "subject:joint" where there are several people, and their (T, N, 3) positions."""
    prefixes = [f"{each.name}:" for each in performers] if len(performers) > 1 else [""]
    labels = [prefix + joint for prefix in prefixes for joint in JOINTS]
    return labels, np.concatenate([each.body() for each in performers], axis=1)
