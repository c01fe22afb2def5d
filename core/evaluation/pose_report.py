"""The scores of pose methods as a table, JSON and files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..comparison.distances import LIMB_JOINTS
from ..files import replacing
from ..progress import Progress, no_progress
from ..tables import write_table
from .pose_run import Report
from .pose_scores import PCP_THRESHOLDS, Score

COLUMNS = {
    "mpjpe_mm": ("MPJPE (mm)", ".1f"),
    "pa_mpjpe_mm": ("PA-MPJPE (mm)", ".1f"),
    "perceptual_distance": ("Perceptual", ".3f"),
    "acceleration_error_m_s2": ("Accel. (m/s²)", ".2f"),
    "foot_slide_mm_s": ("Slide (mm/s)", ".0f"),
    "lost_frames": ("Lost", ".0f"),
}
"""The title and the format of each figure."""

_UNITS = {"picture": "px", "space": "mm"}
_DPI = 150


def table(report: Report) -> list[list[str]]:
    rows = [["Method", *(title for title, _ in COLUMNS.values())]]
    for name, score in report.scores.items():
        figures = score.figures()
        cells = (
            "-" if figures[key] is None else format(figures[key], form) for key, (_, form) in COLUMNS.items()
        )
        rows.append([name, *cells])
    return rows


def heading(report: Report) -> str:
    score = next(iter(report.scores.values()))
    views = f" in {len(score.views)} views" if len(score.views) > 1 else ""
    return f"{report.name}: {score.figures()['frames']} frames{views}, over the 12 limb joints"


def record(report: Report) -> dict[str, Any]:
    return {
        "set": report.name,
        "perceptual_metric": report.metric.origin,
        "remarks": report.remarks,
        "methods": {name: _method(report, name, score) for name, score in report.scores.items()},
    }


def write_report(
    report: Report, folder: Path, inputs: Sequence[Path] = (), progress: Progress = no_progress
) -> None:
    """JSON, a table by method and view, and the plots, under names that start with the report's."""
    from .pose_plots import joints_plot, pcp_plot  # matplotlib takes a second to import.

    folder.mkdir(parents=True, exist_ok=True)
    stem, fields = f"pose-{report.name}", record(report)
    with replacing(folder / f"{stem}.json", inputs) as partial:
        partial.write_text(json.dumps(fields, indent=1), encoding="utf-8")
    columns = [*COLUMNS, "frames"]
    rows = [
        [name, view, *(None if figures[key] is None else round(figures[key], 3) for key in columns)]
        for name, method in fields["methods"].items()
        for view, figures in [("all", method), *method["views"].items()]
    ]
    write_table(folder / f"{stem}.csv", ["method", "view", *columns], rows, inputs)
    for done, kind in enumerate([*report.curves, None]):
        progress(done, len(report.curves) + 1)
        with replacing(folder / f"{stem}-{f'pcp-{kind}' if kind else 'joints'}.png", inputs) as partial:
            (pcp_plot(report, kind) if kind else joints_plot(report)).savefig(partial, dpi=_DPI)


def _method(report: Report, name: str, score: Score) -> dict[str, Any]:
    curves = {}
    for kind in report.curves:
        shares = score.pcp(kind)
        curves[kind] = {
            f"thresholds_{_UNITS[kind]}": PCP_THRESHOLDS[kind].tolist(),
            "all": shares.mean(axis=0).round(4).tolist(),
            **dict(zip(LIMB_JOINTS, shares.round(4).tolist(), strict=True)),
        }
    return {
        "title": report.titles[name],
        **score.figures(),
        "views": {view: Score({view: errors}).figures() for view, errors in score.views.items()},
        "joints": {
            joint: {"mpjpe_mm": plain, "pa_mpjpe_mm": aligned}
            for joint, (plain, aligned) in zip(LIMB_JOINTS, score.by_joint().T.round(3).tolist(), strict=True)
        },
        "pcp": curves,
    }
