import json
import math
import re
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...core.alignment.methods import DEFAULT_METHOD, METHODS, find_method
from ...core.batch.answers import answers
from ...core.batch.companions import BOX_ENDINGS, Companions
from ...core.batch.executor import open_executor
from ...core.batch.inputs import inputs_in
from ...core.batch.stamps import anywhere
from ...core.errors import EXPECTED_FAILURES, FileError, MotrellisError, describe
from ...core.features.choices import DEFAULT_FEATURE
from ...core.project.project import reading_project
from ...core.project.search_request import QUERIES, SearchRequest
from ...core.retrieval.index import share_index
from ...core.retrieval.search import load_kernels
from ...core.video.reader import VIDEO_SUFFIXES, find_images
from ..batch import AgainOption, ClusterOption, WorkersOption, tally
from ..console import print_result, progress_bar
from ..libraries import FeaturesOption, index_library
from ..ranges import FramesOption, parse_range
from ..searching import IndexName, Output, answer

_SECONDS_A_QUERY = 0.1


def command(
    queries: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY...", help="Videos, keypoint files, takes, or folders of them."),
    ] = None,
    library: Annotated[Path | None, typer.Option(help="A folder of takes.")] = None,
    frames: FramesOption = None,
    person: Annotated[int | None, typer.Option(help="Who to search for; by default the first.")] = None,
    boxes: Annotated[
        Path | None,
        typer.Option(
            help="A CSV of frame,person,x,y,width,height to track from, or a folder with one a video."
        ),
    ] = None,
    video: Annotated[Path | None, typer.Option(help="The video that a keypoint file was made from.")] = None,
    fps: Annotated[
        float | None, typer.Option(help="A keypoint file's frame rate, if it has no video.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="A keypoint file's picture size, if it has no video.")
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
        Path | None,
        typer.Option(metavar="OUT.glb", help="Write the best match of one query, in any motion format."),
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
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    again: AgainOption = False,
) -> None:
    """Find the stretches of mocap that move like each query. A lower score is closer."""
    find_method(method)
    request = SearchRequest(
        parse_range(frames), person, (), method, top, mirror, words, use_labels, perceptual, fps, _size(size)
    )
    with reading_project(project) as opened:
        if not queries and opened and (stored := opened.query_take or opened.video_of("Search")):
            queries = [str(stored)]
        if not queries:
            raise MotrellisError("no query was given; name a video, a keypoint file or a take")
        names = [name for query in queries for name in _names_in(query)]
        if len(names) > 1 and (export or video):
            raise MotrellisError(
                f"--{'export' if export else 'video'} is for one query, and {len(names):,} were given"
            )
        if boxes and not boxes.exists():
            raise FileError(boxes, "there is no such file or folder")
        index = index_library(library, opened, features, workers, cluster)
    with progress_bar("Compiling the search (only once after installing)"):
        load_kernels(index, method)
    share_index(index)
    companions = Companions([Path(name) for name in names], [Path(query) for query in queries])
    calls = [
        partial(
            answer,
            name,
            Path(name),
            request,
            IndexName.of(index),
            Output(as_json, paths, warp),
            boxes=_own_boxes(Path(name), boxes, companions) if boxes and boxes.is_dir() else boxes,
            video=video,
            project=project,
            export=export,
        )
        for name in names
    ]
    if len(calls) > 1 or cluster:
        _answer_all(names, calls, as_json, workers, cluster, again)
        return
    try:
        with progress_bar(f"Searching for {Path(names[0]).name}") as progress:
            text = calls[0](progress=progress)
    except EXPECTED_FAILURES as error:
        _print_failure(names[0], describe(error), as_json)
        raise
    print(text, flush=True)


def _answer_all(
    names: list[str],
    calls: list[partial[str]],
    as_json: bool,
    workers: int | None,
    cluster: str | None,
    again: bool,
) -> None:
    # A video takes seconds to track, and a damaged one can crash the decoder.
    videos = any(Path(name).suffix.lower() in VIDEO_SUFFIXES or Path(name).is_dir() for name in names)
    seconds = math.inf if videos or workers else len(calls) * _SECONDS_A_QUERY
    with (
        tally(len(calls)) as count,
        open_executor(workers, cluster) as executor,
        progress_bar("Searching") as progress,
        closing(answers(list(map(anywhere, calls)), executor.for_seconds(seconds), progress, again)) as found,
    ):
        for name, (outcome, earlier) in zip(names, found, strict=True):
            error = outcome.error and outcome.error.replace(str(Path(name).absolute()), name)
            if error is None:
                print_result(outcome.value or "")
            else:
                _print_failure(name, error, as_json)
            if earlier:
                count.resumed += 1
            else:
                count.add(name, error)


def _own_boxes(source: Path, folder: Path, companions: Companions) -> Path | None:
    """A video that has none fails on the missing file, and is not searched for the wrong person."""
    missing = folder / f"{companions.names[source]}{BOX_ENDINGS[0]}"
    is_video = source.suffix.lower() in VIDEO_SUFFIXES or (source.is_dir() and find_images(source))
    return (companions.find(source, folder, BOX_ENDINGS) or missing) if is_video else None


def _print_failure(name: str, error: str, as_json: bool) -> None:
    if as_json:
        print_result(json.dumps({"query": name, "error": error}))


def _names_in(query: str) -> list[str]:
    """A file keeps the spelling that it was given in, by which scripts find its line."""
    found = inputs_in(Path(query), QUERIES)
    return [query] if found == [Path(query)] else list(map(str, found))


def _size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if found := re.fullmatch(r"\s*([1-9]\d{0,5})\s*[xX×]\s*([1-9]\d{0,5})\s*", text):
        return int(found[1]), int(found[2])
    raise MotrellisError(f"--size {text} is not a width and height in pixels, such as 1920x1080")
