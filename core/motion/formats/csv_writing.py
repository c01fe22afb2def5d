"""Writes the canonical joints as a table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...geometry.body import JOINTS
from ...tables import write_table
from ..performers import Performer


def write_csv(performers: Sequence[Performer], path: Path) -> None:
    """A row for each frame on which a person is present, in metres with Z up."""
    named = ["person"] if performers[0].name else []
    header = ["frame", "time_s", *named, *(f"{joint}_{axis}" for joint in JOINTS for axis in "xyz")]
    bodies = np.stack([each.body() for each in performers], axis=1).astype(float).round(6)
    rows = (
        [frame, round(frame / each.take.fps, 6), *([each.name] if named else []), *body.ravel().tolist()]
        for frame, people in enumerate(bodies)
        for each, body in zip(performers, people, strict=True)
        if not np.isnan(body[0, 0])
    )
    write_table(path, header, rows)
