import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.alignment.methods import DEFAULT_METHOD, METHODS, find_method
from ...core.errors import EXPECTED_FAILURES, MotrellisError, describe
from ...core.features.choices import DEFAULT_FEATURE
from ...core.motion.loading import AUTOMATIC
from ...core.people.boxes import read_boxes
from ...core.people.tracks import Box
from ...core.project.judgement_store import Asked
from ...core.project.project import Project
from ...core.project.search_options import SearchOptions
from ...core.retrieval.guidance import Guidance
from ...core.retrieval.query import FrameRange, Query
from ...core.retrieval.results import Match, Results
from ...core.retrieval.search import load_kernels, search
from ...core.retrieval.snippet import export_match
from ...core.retrieval.sources import open_query
from ..console import printable, progress_bar, warn
from ..libraries import FeaturesOption, index_library, reading_project
from ..ranges import FramesOption, parse_range


def command(
    queries: Annotated[
        list[str] | None, typer.Argument(metavar="QUERY...", help="Videos, keypoint files (.npz) or takes.")
    ] = None,
    library: Annotated[Path | None, typer.Option(help="A folder of BVH or ASF/AMC takes.")] = None,
    frames: FramesOption = None,
    person: Annotated[int | None, typer.Option(help="Who to search for; by default the first.")] = None,
    boxes: Annotated[
        Path | None, typer.Option(help="A CSV of frame,person,x,y,width,height to track from.")
    ] = None,
    method: Annotated[str, typer.Option(help=f"One of: {', '.join(METHODS)}.")] = DEFAULT_METHOD,
    features: FeaturesOption = DEFAULT_FEATURE,
    top: Annotated[int, typer.Option(min=0, help="How many matches; 0 ranks every take, copies too.")] = 20,
    mirror: Annotated[bool, typer.Option(help="Also match mirror images of the takes.")] = True,
    paths: Annotated[bool, typer.Option(help="Give each match's path in the JSON.")] = True,
    words: Annotated[
        str, typer.Option(help="Search only takes with these in their path, description or labels.")
    ] = "",
    use_labels: Annotated[
        bool, typer.Option("--use-labels", help="Rank by labels and descriptions too.")
    ] = False,
    perceptual: Annotated[
        bool | None,
        typer.Option(
            help="Use the metric that the project's marks and labels teach; by default as in the window."
        ),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="OUT.bvh", help="Write the best match of one query.")
    ] = None,
    warp: Annotated[
        bool, typer.Option("--warp", help="Export in the query's timing, not the take's own.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each query.")] = False,
    project: Annotated[
        Path | None,
        typer.Option(
            help="Use this project's video, library, ranges, boxes, pins, overrides, marks and labels."
        ),
    ] = None,
) -> None:
    """Find the stretches of mocap that move like each query. A lower score is closer."""
    find_method(method)
    frame_range = parse_range(frames)
    given_boxes = read_boxes(boxes) if boxes else []
    failed = False
    with reading_project(project) as opened:
        if not queries and opened and (stored := opened.query_take or opened.video_of("Search")):
            queries = [str(stored)]
        if not queries:
            raise MotrellisError("no query was given; name a video, a keypoint file or a take")
        if export and len(queries) > 1:
            raise MotrellisError("--export writes one match; give one query")
        index = index_library(library, opened, features)
        with progress_bar("Preparing the search"):
            load_kernels(index, method)
        # Pins, marks and labels name takes by their place in the project's own library.
        own = opened if opened and opened.library == index.library.folder else None
        if perceptual is None:
            perceptual = own is None or SearchOptions.of(own.state).perceptual
        intervals = own.labels.label_set().intervals if own else []
        for name in queries:
            source = Path(name)
            try:
                query = _open(source, frame_range, person, given_boxes, opened)
                pins = own.search.all_pins(source) if own else {}
                marks, earlier = own.judgements.about(Asked.of(query)) if own else ([], [])
                guidance = Guidance(marks, earlier, intervals, words, perceptual, use_labels)
                with progress_bar(f"Searching for {source.name}") as progress:
                    results = search(index, query, method, top, mirror, progress, pins, guidance)
                if not results.matches:
                    raise MotrellisError(f"no take has all of the words {words!r}; give fewer")
                if export:
                    export_match(index.library, query, results.matches[0], export, warp)
            except EXPECTED_FAILURES as error:
                failed = True
                warn(describe(error))
                if as_json:
                    print(json.dumps({"query": name, "error": describe(error)}), flush=True)
                continue
            text = (
                json.dumps(_record(name, query, results, paths)) if as_json else _table(name, query, results)
            )
            print(text, flush=True)
    if failed:
        raise typer.Exit(1)


def _open(
    source: Path, frames: FrameRange | None, person: int | None, boxes: Sequence[Box], project: Project | None
) -> Query:
    overrides = AUTOMATIC
    if project:
        frames = frames or project.search.range(source)
        shown = project.video_of("Search")
        if person is None and shown and shown.resolve() == source.resolve():
            person = project.state.get("person")
        boxes = boxes or project.search.boxes(source)
        overrides = project.overrides.all(source.parent).get(source.name, AUTOMATIC)
    with progress_bar(f"Reading {source.name}") as progress:
        return open_query(source, frames, person, boxes, overrides, progress)


def _record(name: str, query: Query, results: Results, paths: bool) -> dict[str, Any]:
    return {
        "query": name,
        "frames": [query.start, query.stop],
        "seconds": round(results.seconds, 4),
        "nothing_close": results.nothing_close,
        "matches": [
            _fields(match) | ({"path": match.path.tolist()} if paths else {}) for match in results.matches
        ],
    }


def _fields(match: Match) -> dict[str, Any]:
    return {
        "take": match.take,
        "file": match.file,
        "score": round(match.score, 6),
        "start": match.start,
        "stop": match.stop,
        "mirrored": match.mirrored,
        "azimuth_deg": match.view.azimuth_deg,
        "polar_deg": match.view.polar_deg,
        "description": match.description,
        "copies": match.copies,
    }


def _table(name: str, query: Query, results: Results) -> str:
    lines = [f"{name}, frames {query.start}:{query.stop}"]
    if results.nothing_close:
        lines.append("Nothing in the library is close. These are the least distant takes.")
    width = max(len(match.file) for match in results.matches)
    lines.append(f"rank  score  {'take':<{width}}  {'frames':<11}  azimuth")
    for place, match in enumerate(results.matches, 1):
        remarks = [match.description, "(mirrored)" * match.mirrored]
        remarks += [f"(also {', '.join(match.copies)})"] if match.copies else []
        lines.append(
            f"{place:>4}  {match.score:5.3f}  {match.file:<{width}}  {f'{match.start}:{match.stop}':<11}  "
            f"{match.azimuth_deg:>7.0f}  {' '.join(filter(None, remarks))}".rstrip()
        )
    return printable(lines)
