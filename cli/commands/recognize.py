import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.batch.inputs import find_inputs
from ...core.errors import EXPECTED_FAILURES, FileError, MotrellisError, describe
from ...core.files import check_output
from ...core.progress import part_of
from ...core.project.examples import ProjectSources
from ...core.project.project import is_project, reading_project
from ...core.recognition.examples import CLIPS, Example, Source, examples_in
from ...core.recognition.methods import DEFAULT_METHOD, METHODS, find_method
from ...core.recognition.suggestions import COLUMNS, check_table_name, write_suggestions
from ...core.tables import write_table
from ..columns import aligned
from ..console import printable, progress_bar, warn
from ..libraries import open_library
from ..ranges import FramesOption, parse_range

if TYPE_CHECKING:
    from ...core.recognition.confusion import Confusion
    from ...core.recognition.model import Recognizer

command = typer.Typer(
    help="Learn actions from examples, and find them from any viewpoint.", no_args_is_help=True
)

ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="What 'recognize train' wrote.")]
ExamplesArgument = Annotated[
    Path | None,
    typer.Argument(metavar="[EXAMPLES]", help="A folder with a folder for each action, or a project."),
]
ClipsArgument = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Videos, keypoint files, takes, or folders of them.")
]
ProjectOption = Annotated[Path | None, typer.Option(help="Use this project's labels, boxes and overrides.")]
AnnotatorOption = Annotated[
    str | None, typer.Option(help="Whose labels; by default the current annotator's.")
]
PersonOption = Annotated[int | None, typer.Option(help="Who is meant, where there are several people.")]
TableOption = Annotated[Path | None, typer.Option("--output", "-o", help="Write a CSV table.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@command.command()
def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write: NAME.recognizer.")],
    examples: ExamplesArgument = None,
    method: Annotated[str, typer.Option(help=f"One of: {', '.join(METHODS)}.")] = DEFAULT_METHOD,
    library: Annotated[
        Path | None, typer.Option(help="Unlabelled takes, for synthesis and retrieval.")
    ] = None,
    project: ProjectOption = None,
    annotator: AnnotatorOption = None,
    person: PersonOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a model, and print its confusion matrix on examples that were held out."""
    from ...core.recognition import training  # SciPy and numba are slow to import.
    from ...core.recognition.model_file import check_model_name, save_model

    needs_library = find_method(method).needs_library
    check_model_name(output)
    check_output(output)
    found = _examples(examples, project, annotator, person)
    with reading_project(examples if examples and is_project(examples) else project) as opened:
        takes = open_library(library, opened) if needs_library and (library or opened) else None
    with progress_bar("Training") as progress:
        trained = training.train(found, method, takes, progress)
    for error in trained.skipped:
        warn(f"Skipped {error}")
    save_model(trained.model, output)
    _print_confusion(trained.held_out, "Held out", as_json)


@command.command()
def test(
    model: ModelArgument,
    examples: ExamplesArgument = None,
    project: ProjectOption = None,
    annotator: AnnotatorOption = None,
    person: PersonOption = None,
    output: TableOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a model's confusion matrix on other labelled clips, such as another camera's."""
    recognizer, found = _load(model, output), _examples(examples, project, annotator, person)
    with progress_bar("Testing") as progress:
        confusion = recognizer.test(found, progress)
    for outcome in confusion.outcomes:
        if outcome.problem:
            warn(f"Counted as wrong: {outcome.problem}")
    if output:
        confusion.save(output)
    _print_confusion(confusion, "Tested", as_json)


@command.command()
def predict(
    model: ModelArgument,
    clips: ClipsArgument,
    frames: FramesOption = None,
    person: PersonOption = None,
    project: ProjectOption = None,
    output: TableOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line for each clip.")] = False,
) -> None:
    """Name the action of each clip. The exit status is 1 if any clip fails."""
    recognizer, sources = _load(model, output), _sources(clips, frames, person, project)
    rows, failed = [], False
    for source in sources:
        record: dict[str, object] = {"file": str(source.path)}
        try:
            with progress_bar(printable([source.path.name])) as progress:
                found = recognizer.predict(source, progress)
        except EXPECTED_FAILURES as error:
            warn(describe(error))
            record, failed = record | {"error": describe(error)}, True
        else:
            record |= {"action": found.action, "score": found.score, "scores": found.scores}
            rows.append((str(source.path), found.action, round(found.score, 4)))
            if not as_json and not output:
                print(printable([f"{source.path}\t{found.action}\t{found.score:.2f}"]), flush=True)
        if as_json:
            print(json.dumps(record), flush=True)
    if output and rows:
        write_table(output, ("file", "action", "score"), rows, [source.path for source in sources])
    raise typer.Exit(int(failed))


@command.command()
def propose(
    model: ModelArgument,
    recordings: ClipsArgument,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least score; by default the model's own.")
    ] = None,
    frames: FramesOption = None,
    person: PersonOption = None,
    project: ProjectOption = None,
    output: TableOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the actions in long recordings. The Label workspace opens the table as suggestions."""
    recognizer, sources = _load(model, output), _sources(recordings, frames, person, project)
    rows, failures = [], 0
    with progress_bar("Looking") as progress:
        for done, source in enumerate(sources):
            try:
                found = recognizer.propose(source, threshold, part_of(progress, done, done + 1, len(sources)))
                rows += [each.row(source.path.stem) for each in found]
            except EXPECTED_FAILURES as error:
                warn(describe(error))
                failures += 1
    if failures == len(sources):
        raise typer.Exit(1)
    if output:
        write_suggestions(output, rows, [source.path for source in sources])
    if as_json:
        print(json.dumps({"suggestions": [dict(zip(COLUMNS, row, strict=True)) for row in rows]}))
    elif not output:
        print(printable("\t".join(map(str, row[:-1])) for row in [COLUMNS, *rows]))
    if not rows:
        warn(f"Nothing scores {threshold or recognizer.threshold:g} or more; try a lower --threshold.")
    raise typer.Exit(int(failures > 0))


def _load(model: Path, output: Path | None) -> "Recognizer":
    from ...core.recognition.model_file import load_model

    if output:
        check_table_name(output)
        check_output(output)
    return load_model(model)


def _examples(
    given: Path | None, project: Path | None, annotator: str | None, person: int | None
) -> list[Example]:
    if given and not is_project(given):
        if annotator:
            raise FileError(given, "only a project has annotators; leave out --annotator")
        found = examples_in(given)
        sources = _sources_of([example.source.path for example in found], None, person, project)
        return [Example(source, example.action) for source, example in zip(sources, found, strict=True)]
    with reading_project(given or project) as opened:
        if opened is None:
            raise MotrellisError(
                "give a folder with a folder of clips for each action, or a project with labels"
            )
        whose = opened.labels.annotators.named(annotator) if annotator else None
        return ProjectSources(opened).examples(whose, person)


def _sources(paths: list[Path], frames: str | None, person: int | None, project: Path | None) -> list[Source]:
    return _sources_of(find_inputs(paths, CLIPS), frames, person, project)


def _sources_of(
    paths: list[Path], frames: str | None, person: int | None, project: Path | None
) -> list[Source]:
    span = parse_range(frames)
    with reading_project(project) as opened:
        make = ProjectSources(opened).source if opened else Source
        return [make(path, span, person) for path in paths]


def _print_confusion(confusion: "Confusion", title: str, as_json: bool) -> None:
    lines = [*aligned(confusion.table()), "", f"{title}: {confusion.summary()}."]
    print(json.dumps(confusion.record()) if as_json else printable(lines))
