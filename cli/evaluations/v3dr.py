import json
from pathlib import Path
from typing import Annotated

import typer

from ...core.alignment.methods import DEFAULT_METHOD, METHODS, find_method
from ...core.errors import FileError
from ...core.evaluation.v3dr import V3dr
from ...core.evaluation.v3dr_protocols import PROTOCOLS
from ...core.evaluation.v3dr_report import Report
from ...core.evaluation.v3dr_run import evaluate_list
from ...core.features.choices import DEFAULT_FEATURE, load_feature
from ...core.files import make_folder
from ...core.project.project import is_project
from ...core.project.scene_inputs import SceneInputs
from ..columns import aligned
from ..console import printable, progress_bar, warn
from ..label_sources import label_sources
from ..libraries import FeaturesOption


def command(
    queries: Annotated[
        Path,
        typer.Argument(metavar="QUERIES.csv", help="A table of file,action and maybe start,stop,person."),
    ],
    library: Annotated[Path | None, typer.Option(help="A folder of motion files.")] = None,
    labels: Annotated[
        Path | None,
        typer.Option(
            help="V3DR's folder, a label file or a project; by default --project's, or the V3DR download."
        ),
    ] = None,
    method: Annotated[str, typer.Option(help=f"One of: {', '.join(METHODS)}.")] = DEFAULT_METHOD,
    features: FeaturesOption = DEFAULT_FEATURE,
    mirror: Annotated[bool, typer.Option(help="Also match mirror images of the takes.")] = True,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write JSON, a table and plots into this folder."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    project: Annotated[
        Path | None, typer.Option(help="Use this project's library, labels, boxes and overrides.")
    ] = None,
) -> None:
    """Score the search on a list of queries, by V3DR's detection and localisation protocols."""
    find_method(method)
    load_feature(features)
    if not queries.is_file():
        raise FileError(queries, "there is no such file; give a table with the columns file and action")
    if output:
        make_folder(output)
    with label_sources(project, library) as sources:
        takes, opened = sources.required_library(), sources.project
        stored = sources.read(labels) if (is_project(labels) if labels else opened) else None
        truth = (
            V3dr.of(stored, takes) if stored and (labels or stored.intervals) else V3dr.open(labels, takes)
        )
        marked = SceneInputs.of_every_video(opened) if opened else []
    with progress_bar("Evaluating") as progress:
        report = evaluate_list(queries, takes, truth, features, method, mirror, marked, progress)
    for outcome in report.outcomes:
        if outcome.problem:
            warn(f"At chance: {outcome.problem}")
    print(json.dumps(report.record()) if as_json else _tables(report), flush=True)
    if output:
        # matplotlib takes a second to import.
        from ...core.evaluation.v3dr_files import write_report

        with progress_bar("Plotting") as progress:
            write_report(report, output, [labels] if labels else [], progress)


def _tables(report: Report) -> str:
    lines = report.remarks()
    for protocol in PROTOCOLS:
        lines += ["", protocol.capitalize(), *aligned(report.table(protocol))]
        lines += ["", *aligned(report.confusion_table(protocol))]
    return printable(lines)
