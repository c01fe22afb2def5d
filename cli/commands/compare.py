import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...core.comparison.comparison import MEASURES, Comparison, compare
from ...core.comparison.metric import learn_from_folder
from ...core.comparison.motion_files import is_motion, parse_person
from ...core.comparison.options import CHOICES, Options
from ...core.comparison.report import (
    TABLES,
    check_report_name,
    record,
    remarks,
    save_comparison,
    summary,
    table,
)
from ...core.errors import MotrellisError
from ...core.files import check_output
from ...core.motion.take import check_rate
from ...core.project.performances import PerformanceInputs
from ...core.project.project import reading_project
from ..columns import aligned
from ..console import printable, progress_bar
from ..libraries import open_library
from ..ranges import parse_range
from ..repetitions import ActorsOption, RepetitionsOption, actor_list

_FILE = "a take, a scene's .npz, a video or a keypoint file."


def _choice(name: str) -> str:
    return "; ".join(f"{value}: {title.lower()}" for value, title in CHOICES[name].items()) + "."


def command(
    reference: Annotated[Path, typer.Argument(metavar="A", help=f"The reference: {_FILE}")],
    attempt: Annotated[Path, typer.Argument(metavar="B", help=f"The attempt: {_FILE}")],
    frames_a: Annotated[str | None, typer.Option(metavar="A:B", help="Only these frames of A.")] = None,
    frames_b: Annotated[str | None, typer.Option(metavar="A:B", help="Only these frames of B.")] = None,
    person_a: Annotated[
        str | None, typer.Option(help="Who in A, by number or name; by default the first.")
    ] = None,
    person_b: Annotated[
        str | None, typer.Option(help="Who in B, by number or name; by default the first.")
    ] = None,
    fps: Annotated[float | None, typer.Option(help="The rate of a keypoint file that has no video.")] = None,
    timing: Annotated[str, typer.Option(help=_choice("timing"))] = Options.timing,
    size: Annotated[str, typer.Option(help=_choice("size"))] = Options.size,
    heading: Annotated[str, typer.Option(help=_choice("heading"))] = Options.heading,
    mirror: Annotated[bool, typer.Option("--mirror", help="B is done as in a mirror.")] = False,
    worst: Annotated[int, typer.Option(min=0, help="How many of the worst moments to list.")] = 5,
    library: Annotated[
        Path | None, typer.Option(help="A folder of takes, to reconstruct video with.")
    ] = None,
    repetitions: RepetitionsOption = None,
    actors: ActorsOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a table as .csv, or everything as .json.")
    ] = None,
    by: Annotated[str, typer.Option(help=f"The rows of the .csv: {', '.join(TABLES)}.")] = TABLES[0],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    project: Annotated[
        Path | None, typer.Option(help="Use this project's library, boxes, court, pins and overrides.")
    ] = None,
) -> None:
    """Align an attempt with a reference, and measure how and where it differs."""
    options, names = Options(timing, size, heading, mirror), actor_list(actors, repetitions)
    if fps is not None:
        check_rate(fps)
    if by not in TABLES:
        raise MotrellisError(f"there is no table by {by!r}; choose from {', '.join(TABLES)}")
    if output:
        check_report_name(output)
        check_output(output, [reference, attempt])
    with reading_project(project) as opened:
        sides = [
            PerformanceInputs.of(
                opened, reference, parse_range(frames_a, "--frames-a"), parse_person(person_a)
            ),
            PerformanceInputs.of(
                opened, attempt, parse_range(frames_b, "--frames-b"), parse_person(person_b)
            ),
        ]
        needed = (library or (opened and opened.library)) and not (
            is_motion(reference) and is_motion(attempt)
        )
        takes = open_library(library, opened) if needed else None
    performances = []
    for side in sides:
        side = replace(side, reading=side.reading._replace(fps=fps or side.reading.fps))
        with progress_bar(
            f"{'Reading' if is_motion(side.path) else 'Reconstructing'} {side.path.name}"
        ) as progress:
            performances.append(side.open(takes, progress))
    with progress_bar("Comparing") as progress:
        metric = learn_from_folder(repetitions, names, progress) if repetitions else None
        comparison = compare(performances[0], performances[1], options, metric, progress)
    print(json.dumps(record(comparison, worst)) if as_json else _text(comparison, worst), flush=True)
    if output:
        save_comparison(comparison, output, by, worst)


def _text(comparison: Comparison, worst: int) -> str:
    rows = [["Joint", *MEASURES.values()]]
    for joint, *values in table(comparison, "joints")[1]:
        cells = (
            "" if x is None else f"{x:.{places}f}" for x, places in zip(values, (1, 1, 1, 2), strict=True)
        )
        rows.append([joint.replace("_", " "), *cells])
    lines = [summary(comparison), *remarks(comparison), "", *aligned(rows)]
    if moments := comparison.worst_moments(worst):
        rows = [["Worst moments", "Frame of A", "Frame of B", "MPJPE (mm)"]]
        for each in moments:
            fault = f"{each.joint.replace('_', ' ')}, {each.joint_error_mm:.0f} mm off"
            rows.append([fault, str(each.frame), str(each.attempt_frame), f"{each.mpjpe_mm:.1f}"])
        lines += ["", *aligned(rows)]
    return printable(line.rstrip() for line in lines)
