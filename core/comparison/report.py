"""A comparison as words, tables and files."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import FileError
from ..files import replacing
from ..tables import write_table
from .comparison import MEASURES, Comparison
from .distances import LIMB_JOINTS
from .performance import Performance
from .posture import ANGLED_JOINTS

SUFFIXES = (".csv", ".json")
TABLES = ("joints", "frames", "moments")

_NOTICED_S = 0.25

Table = tuple[list[str], list[list[Any]]]


def record(comparison: Comparison, worst: int = 5, by_frame: bool = False) -> dict[str, Any]:
    """For JSON. Frame ranges are half-open."""
    attempt_range = comparison.attempt_frames[[0, -1]].round()
    fields = {
        "reference": _side(comparison.reference, *comparison.frames[[0, -1]]),
        "attempt": _side(comparison.attempt, *attempt_range),
        **{measure: round(comparison.mean(measure), 3) for measure in MEASURES},
        "scored_frames": len(comparison.scored),
        "speed_ratio": round(comparison.speed_ratio, 3),
        "size_ratio": round(comparison.size_ratio, 3),
        "turn_deg": round(comparison.turn_deg, 1),
        "options": asdict(comparison.options),
        "perceptual_metric": comparison.metric.origin,
        "remarks": remarks(comparison),
    }
    for name in TABLES if by_frame else ("joints", "moments"):
        header, rows = table(comparison, name, worst)
        fields[name] = [dict(zip(header, row, strict=True)) for row in rows]
    return fields


def table(comparison: Comparison, name: str, worst: int = 5) -> Table:
    """One of `TABLES`. None is an empty cell."""
    if name == "frames":
        return _frames(comparison)
    if name == "moments":
        header = ["frame", "attempt_frame", "seconds", "mpjpe_mm", "joint", "joint_error_mm"]
        rows: list[list[Any]] = [
            [m.frame, m.attempt_frame, comparison.times[m.row], m.mpjpe_mm, m.joint, m.joint_error_mm]
            for m in comparison.worst_moments(worst)
        ]
    else:
        header, means = ["joint", *MEASURES], [comparison.by_joint(measure) for measure in MEASURES]
        rows = [[joint, *(each.get(joint) for each in means)] for joint in LIMB_JOINTS]
        rows.append(["all", *map(comparison.mean, MEASURES)])
    return header, [[round(float(x), 3) if isinstance(x, float) else x for x in row] for row in rows]


def summary(comparison: Comparison) -> str:
    return (
        f"The attempt is {comparison.speed_ratio:.2f}× as fast and {comparison.size_ratio:.2f}× as tall"
        + (f", and was turned by {round(comparison.turn_deg)}°." if round(comparison.turn_deg) else ".")
    )


def remarks(comparison: Comparison) -> list[str]:
    """What the figures leave out, and what may explain them."""
    found = []
    sides = (
        ("reference", comparison.reference, comparison.frames, comparison.times),
        ("attempt", comparison.attempt, comparison.attempt_frames, comparison.attempt_times),
    )
    for name, whole, frames, times in sides:
        if whole.duration - np.ptp(times) > _NOTICED_S:
            matched = f"{round(frames[0])}:{round(frames[-1]) + 1}"
            found.append(f"Only frames {matched} of the {name}'s {whole.start}:{whole.stop} are matched.")
    if absent := len(comparison.frames) - len(comparison.scored):
        found.append(f"One of the two is not seen on {absent} frames, which are not scored.")
    if comparison.fits_mirrored:
        found.append(
            f"The attempt fits much better {'unmirrored' if comparison.options.mirror else 'mirrored'}."
        )
    return [*found, *comparison.reference.remarks(), *comparison.attempt.remarks()]


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(path, f"a comparison is written as {' or '.join(SUFFIXES)}; change the suffix")


def save_comparison(
    comparison: Comparison, path: Path, name: str = "joints", worst: int = 5, inputs: Iterable[Path] = ()
) -> None:
    """A CSV file holds the table of that name, and a JSON file holds everything."""
    check_report_name(path)
    inputs = [comparison.reference.source, comparison.attempt.source, *inputs]
    if path.suffix.lower() == ".csv":
        write_table(path, *table(comparison, name, worst), inputs)
    else:
        with replacing(path, inputs) as partial:
            partial.write_text(json.dumps(record(comparison, worst, by_frame=True)), encoding="utf-8")


def _side(performance: Performance, first: float, last: float) -> dict[str, Any]:
    return {"file": str(performance.source), "start": int(first), "stop": int(last) + 1}


def _frames(comparison: Comparison) -> Table:
    columns = {
        "seconds": comparison.times,
        "attempt_frame": comparison.attempt_frames,
        "delay_s": comparison.delays,
        **{measure: comparison.over_time(measure) for measure in MEASURES},
    }
    angles = comparison.angles(np.arange(len(comparison.frames)))
    for pattern, joints, values in (
        ("{}_error_mm", LIMB_JOINTS, comparison.errors["mpjpe_mm"]),
        ("{}_error_deg", ANGLED_JOINTS, comparison.errors["angle_error_deg"]),
        ("{}_reference_deg", ANGLED_JOINTS, angles[0]),
        ("{}_attempt_deg", ANGLED_JOINTS, angles[1]),
    ):
        columns.update(zip(map(pattern.format, joints), values.T, strict=True))
    numbers = np.column_stack(list(columns.values())).round(3)
    cells = np.where(np.isnan(numbers), np.array(None), numbers).tolist()
    rows = [[frame, *row] for frame, row in zip(comparison.frames.tolist(), cells, strict=True)]
    return ["frame", *columns], rows
