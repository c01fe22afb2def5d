"""Renaming clicks by the court's symmetry, for those that were named from the wrong side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .clicks import Click
from .template import Court


def reflected(clicks: Sequence[Click], court: Court, axis: int) -> list[Click] | None:
    """The same pixels, naming the features whose X (axis 0) or Y is negated; None if one has no twin."""
    signs = np.where(np.arange(2) == axis, -1.0, 1.0)
    twins = []
    for click in clicks:
        if click.position is not None:
            x, y = (signs * click.position).tolist()
            twins.append(replace(click, position=(x, y)))
        elif click.line is not None:
            points = court.lines[court.line_named(click.line)].points * signs
            outline = points.min(axis=0), points.max(axis=0)
            twins += [
                replace(click, line=name)
                for name, line in court.lines.items()
                if np.allclose((line.points.min(axis=0), line.points.max(axis=0)), outline, atol=0.01)
            ][:1]
        elif name := court.landmark_at(signs * click.on_court(court)):
            twins.append(replace(click, landmark=name))
    return twins if len(twins) == len(clicks) else None
