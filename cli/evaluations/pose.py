import json
import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...core.comparison.metric import learn_from_folder
from ...core.comparison.motion_files import parse_person, read_motion
from ...core.errors import FileError, MotrellisError
from ...core.evaluation.pose_methods import DEFAULT_METHODS, find_methods
from ...core.evaluation.pose_report import heading, record, table, write_report
from ...core.evaluation.pose_run import Report, evaluate, evaluate_estimates, own_clip
from ...core.evaluation.pose_sets import find_sets
from ...core.files import make_folder
from ...core.project.project import reading_project
from ..columns import aligned
from ..console import printable, progress_bar, warn
from ..libraries import open_library
from ..repetitions import ActorsOption, RepetitionsOption, actor_list


class Split(StrEnum):
    TRAIN = "train"
    VALIDATE = "validate"


def command(
    truth: Annotated[
        Path, typer.Argument(help="A folder of HumanEva, OpenCap or Pose2Sim data, or a take of your own.")
    ],
    estimate: Annotated[
        list[Path] | None,
        typer.Option(help="Score this take or scene's .npz against TRUTH. May be repeated."),
    ] = None,
    video: Annotated[Path | None, typer.Option(help="Run the methods on this video of TRUTH.")] = None,
    method: Annotated[
        list[str] | None, typer.Option(help=f"May be repeated. By default: {', '.join(DEFAULT_METHODS)}.")
    ] = None,
    library: Annotated[Path | None, typer.Option(help="A folder of takes, for the trellis and KDE.")] = None,
    split: Annotated[Split, typer.Option(case_sensitive=False, help="HumanEva's.")] = Split.VALIDATE,
    repetitions: RepetitionsOption = None,
    actors: ActorsOption = None,
    person: Annotated[
        str | None, typer.Option(help="Who in an estimate, by number or name; by default the first.")
    ] = None,
    true_person: Annotated[str | None, typer.Option(help="Who in TRUTH.")] = None,
    offset: Annotated[
        float, typer.Option(help="How many seconds into TRUTH the estimate or the video starts.")
    ] = 0.0,
    turn: Annotated[
        bool, typer.Option(help="Turn each estimate about the vertical to face as TRUTH does.")
    ] = True,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write JSON, a table and plots into this folder."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each set.")] = False,
    project: Annotated[Path | None, typer.Option(help="Use this project's library and overrides.")] = None,
) -> None:
    """Score 3D poses against the truth: MPJPE, PA-MPJPE, PCP curves, acceleration error and foot slide."""
    names = [name for each in method or () for name in each.replace(",", " ").split()]
    performers = actor_list(actors, repetitions)
    find_methods(names, bool(library or project))
    if not truth.exists():
        raise FileError(truth, "there is no such file or folder")
    if [truth.is_dir(), bool(estimate), bool(video)].count(True) != 1:
        raise MotrellisError(
            "give a data set's folder by itself, or a take with either --estimate or --video"
        )
    if not math.isfinite(offset):
        raise MotrellisError(f"--offset {offset} is no time; give seconds, such as 1.5")
    if estimate and names:
        raise MotrellisError("--method runs on a data set or a --video; leave it out to score an --estimate")
    if output:
        make_folder(output)
    with progress_bar("Learning the metric") as progress:
        metric = learn_from_folder(repetitions, performers, progress) if repetitions else None

    def show(report: Report) -> None:
        lines = [heading(report), *report.remarks, "", *aligned(table(report)), ""]
        print(json.dumps(record(report)) if as_json else printable(lines), flush=True)
        if output:
            with progress_bar("Plotting") as progress:
                write_report(report, output, [truth, *(estimate or ())], progress)

    if estimate:
        estimates = [read_motion(path, parse_person(person)) for path in estimate]
        show(
            evaluate_estimates(read_motion(truth, parse_person(true_person)), estimates, offset, turn, metric)
        )
        return
    if video:
        sets = {video.stem: [own_clip(video, read_motion(truth, parse_person(true_person)), offset)]}
    else:
        sets = find_sets(truth, split.title())
    with reading_project(project) as opened:
        takes = open_library(library, opened) if library or (opened and opened.library) else None
    if takes is None and not names:
        warn("With no --library, the trellis and KDE are left out.")
    for name, clips in sets.items():
        name = f"{name}-{split}" if name == "humaneva" and not video else name
        with progress_bar(f"Evaluating on {name}") as progress:
            report = evaluate(clips, names, takes, metric, name, progress)
        show(report)
