import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import MotrellisError
from ...core.labels.actions import folded_name
from ...core.labels.agreement import DEFAULT_IOU, ActionAgreement, Agreement, compare
from ...core.labels.files import WRITABLE, write_labels
from ...core.labels.labelset import LabelSet
from ...core.project.project import Project, is_project
from ...core.recognition.suggestions import COLUMNS, Order, write_suggestions
from ..console import printable, progress_bar, warn
from ..label_sources import label_sources

command = typer.Typer(help="Convert, compare and extend action labels.", no_args_is_help=True)

LibraryOption = Annotated[Path | None, typer.Option(help="The folder of takes that the labels are for.")]
ProjectOption = Annotated[Path | None, typer.Option(help="Use this project's labels and library.")]
AnnotatorOption = Annotated[
    str | None, typer.Option(help="Whose labels in the project; by default the current annotator's.")
]
FpsOption = Annotated[
    float | None,
    typer.Option(help="The rate of takes that are not at hand, if the file has none."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@command.command()
def convert(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="IN OUT", help="Label files or projects. With --project, OUT alone."),
    ],
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help=f"One of: {', '.join(WRITABLE)}. By default, by OUT's suffix."),
    ] = None,
    library: LibraryOption = None,
    project: ProjectOption = None,
    annotator: AnnotatorOption = None,
    fps: FpsOption = None,
    take: Annotated[
        str | None, typer.Option(help="The take that an Audacity, ELAN or BORIS file is for.")
    ] = None,
) -> None:
    """Write labels in another format, or add them to a project."""
    if len(files) != 2 and not (project and len(files) == 1):
        raise MotrellisError("give a file to read and a file to write, or --project and a file to write")
    source, output = files[0] if len(files) == 2 else None, files[-1]
    if is_project(output) and to:
        raise MotrellisError(
            f"{output} is a project, so --to does not apply; leave it out or name a label file"
        )
    named = [path for path in files if is_project(path) and path.exists()]
    with label_sources(project or next(iter(named), None), library, fps, take) as sources:
        names_the_target = is_project(output) and source is not None and not is_project(source)
        labels = sources.read(source, None if names_the_target else annotator)
        takes = sources.takes
    if is_project(output):
        _add_to_project(labels, output, library, annotator if names_the_target else None)
    else:
        for notice in write_labels(labels, output, to, takes, inputs=filter(None, [source, project])):
            warn(notice)
    warn(f"Wrote {len(labels.intervals):,} intervals on {len(labels.looked_at()):,} takes.")


def _add_to_project(labels: LabelSet, path: Path, library: Path | None, annotator: str | None) -> None:
    with Project.open(path) if path.exists() else Project.create(path) as project:
        if library:
            project.library = library
        annotators = project.labels.annotators
        with project.edit("Import labels"):
            if annotator is None:
                project.labels.add(labels)
            elif folded_name(annotator) in map(folded_name, annotators.all().values()):
                project.labels.add(labels, annotators.named(annotator))
            else:
                project.labels.add(labels, annotators.add(annotator))


@command.command()
def agree(
    sides: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="A B",
            help="Label files, projects or annotators. A project alone compares its two annotators.",
        ),
    ] = None,
    library: LibraryOption = None,
    project: ProjectOption = None,
    fps: FpsOption = None,
    iou: Annotated[
        float, typer.Option(min=0, max=1, help="The overlap at which two intervals match.")
    ] = DEFAULT_IOU,
    tolerance: Annotated[
        float, typer.Option(min=0, help="Seconds by which edges may differ and not be listed.")
    ] = 0,
    disagreements: Annotated[bool, typer.Option("--list", help="List the disagreements.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Cohen's kappa and segment F1 by action, on the takes that both annotators looked at."""
    sides = sides or []
    if len(sides) == 1 and project is None and is_project(Path(sides[0])):
        project, sides = Path(sides[0]), []
    if len(sides) != 2 and not (project and not sides):
        raise MotrellisError("give two label files, or a project and two of its annotators")
    own = next((Path(side) for side in sides if is_project(Path(side))), None)
    with label_sources(project or own, library, fps) as sources:
        first, second = (sources.side(side) for side in sides or sources.two_annotators())
        agreement = compare(first, second, sources.takes, iou, tolerance)
    if not agreement.takes:
        raise MotrellisError(
            "no take was looked at by both, so there is nothing to compare; check the takes' names"
        )
    for notice in agreement.notices:
        warn(notice)
    print(json.dumps(_record(agreement)) if as_json else _report(agreement, disagreements))


def _record(agreement: Agreement) -> dict[str, object]:
    return {
        "overall": asdict(agreement.overall),
        "actions": [asdict(row) for row in agreement.actions],
        "takes": len(agreement.takes),
        "only_first": agreement.only_first,
        "only_second": agreement.only_second,
        "disagreements": [asdict(item) | {"kind": item.kind} for item in agreement.disagreements],
    }


def _report(agreement: Agreement, listed: bool) -> str:
    rows = [*(row for row in agreement.actions if row.f1 is not None), agreement.overall]
    width = max(len(row.action) for row in rows)

    def line(row: ActionAgreement) -> str:
        scores = "".join(f"{'–' if score is None else f'{score:.3f}':>8}" for score in (row.kappa, row.f1))
        return f"{row.action:<{width}}{scores}{row.first_count:>8}{row.second_count:>8}{row.matched:>9}"

    lines = [f"{'action':<{width}}   kappa      F1       A       B  matched", *map(line, rows), ""]
    lines.append(
        f"Takes that both looked at: {len(agreement.takes):,} (A alone: {len(agreement.only_first):,}, "
        f"B alone: {len(agreement.only_second):,}). Disagreements: {len(agreement.disagreements):,}."
    )
    for item in agreement.disagreements if listed else ():
        a, b = (
            " ".join(f"{start}:{stop}" for start, stop in spans) or "none"
            for spans in (item.first, item.second)
        )
        lines.append(f"{item.take}\t{item.action}\tA {a}\tB {b}")
    return printable(lines)


@command.command()
def suggest(
    source: Annotated[
        Path | None, typer.Argument(metavar="[LABELS]", help="A label file or a project to learn from.")
    ] = None,
    library: LibraryOption = None,
    project: ProjectOption = None,
    annotator: AnnotatorOption = None,
    action: Annotated[list[str] | None, typer.Option(help="Only this action; may be repeated.")] = None,
    rejected: Annotated[
        Path | None, typer.Option(help="A label file of suggestions that were wrong.")
    ] = None,
    order: Annotated[Order, typer.Option(help="Which suggestions come first.")] = Order.CONFIDENT,
    top: Annotated[int, typer.Option(min=1, help="How many takes for each action.")] = 20,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write an interval CSV.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Propose intervals in the takes that are not done. The labels themselves are not changed."""
    from ...core.recognition.suggester import Suggester  # SciPy is slow to import, and only needed here.

    if source is None and project is None:
        raise MotrellisError("give a label file or a project to learn from")
    if source and is_project(source):
        project, source = source, None
    with label_sources(project, library) as sources:
        labels = sources.read(source, annotator)
        wrong = sources.read(rejected).intervals if rejected else []
        wrong += sources.rejected(annotator) if source is None else []
        opened = sources.required_library()
    with progress_bar("Learning") as progress:
        suggester = Suggester(opened, progress)
        actions = suggester.learnable(labels, action)
        suggestions = suggester.suggest(labels, wrong, actions, order, top, progress)
    names = sources.takes.short_names(sources.takes.clocks)
    rows = [item.row(names[item.interval.take]) for item in suggestions]
    if output:
        write_suggestions(output, rows, filter(None, [source, rejected]))
    if as_json:
        print(json.dumps({"suggestions": [dict(zip(COLUMNS, row, strict=True)) for row in rows]}))
    elif not output:
        print(printable("\t".join(map(str, row[:-1])) for row in [COLUMNS, *rows]))
    if not rows:
        warn("Nothing is left to suggest: every take is done, labelled or rejected.")
