"""DeepLabCut's CSV: header rows for the scorer, maybe individuals, body parts and coords, then frames."""

from pathlib import Path

import numpy as np

from ...errors import FileError, MotrellisError
from ...tables import column_key, read_table
from ...video.reader import Video
from .detections import MAX_FRAMES, MAX_POINTS, Detections, body_points, number_pictures
from .layouts import standard_names

_COORDS = ("x", "y", "likelihood")
_LEAST_LIKELIHOOD = 0.05
"""Every point has a place on every frame, however absent it is."""


def read_deeplabcut(path: Path, video: Video | None) -> Detections:
    table = read_table(path, ["coords"])
    lead = table.columns["coords"]
    above = {column_key(cells[lead]): cells for cells in table.above if len(cells) > lead}
    width = len(table.header)
    parts, individuals = ([*above.get(key, ()), *[""] * width] for key in ("bodyparts", "individuals"))
    columns = {
        (individuals[column], parts[column], _COORDS.index(key)): column
        for column, key in enumerate(map(column_key, table.header))
        # The individual called "single" holds points that belong to nobody.
        if key in _COORDS and individuals[column] != "single"
    }
    people = list(dict.fromkeys(person for person, _, _ in columns))
    names = list(dict.fromkeys(part for _, part, _ in columns))
    if len(names) > MAX_POINTS or len(people) * len(names) > len(columns):
        raise MotrellisError("its header rows do not give each body part an x and a y; export it again")
    standard_names(names)
    if not table.rows:
        raise FileError(path, "there are no frames under the header; export it again")

    values = table.numbers(list(columns.values()))
    points = np.full((len(values), len(people), len(names), 3), (np.nan, np.nan, 1.0))
    for (person, part, coord), column in zip(columns, values.T, strict=True):
        points[:, people.index(person), names.index(part), coord] = column
    points[points[..., 2] < _LEAST_LIKELIHOOD] = 0
    keypoints, standard = body_points(points.reshape(-1, 3 * len(names)), names)

    # Predictions number their rows. Labelled frames name their pictures, in the last cell before the points.
    label = min(columns.values()) - 1
    if table.rows[0].text(label)[-1:].isalpha():
        numbers, _ = number_pictures([row.text(label) for row in table], video)
        frames = [numbers[row.text(label)] for row in table]
    else:
        frames = [row.integer(label) for row in table]
    if max(frames) > MAX_FRAMES or len(set(frames)) < len(frames):
        raise MotrellisError(
            f"its frame numbers repeat, or exceed {MAX_FRAMES:,}; keep the rows of one video"
        )
    return Detections(
        np.repeat(frames, len(people)),
        np.tile(np.arange(1, len(people) + 1), len(frames)),
        np.full((len(keypoints), 4), np.nan),
        keypoints,
        standard,
        max(frames) + 1,
    )
