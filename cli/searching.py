"""One query of `search`, from its file to the text that is printed. It may run in a worker."""

import json
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from ..core.motion.take import Overrides
from ..core.people.boxes import read_boxes
from ..core.people.tracks import Box
from ..core.progress import Progress, no_progress, part_of
from ..core.project.project import reading_project
from ..core.project.search_request import SearchRequest
from ..core.retrieval.index import Index, shared_index
from ..core.retrieval.query import Query
from ..core.retrieval.results import Match, Results
from ..core.retrieval.search import load_kernels
from ..core.retrieval.snippet import export_match
from ..core.video.reader import VIDEO_SUFFIXES, find_images, open_video
from .console import printable


@dataclass(frozen=True)
class IndexName:
    """What a worker needs to open the same index."""

    folder: Path
    overrides: Mapping[str, Overrides]
    features: str
    state: str

    @classmethod
    def of(cls, index: Index) -> Self:
        return cls(index.library.folder, index.library.overrides, index.feature.name, index.library.state)


@dataclass(frozen=True)
class Output:
    as_json: bool
    paths: bool
    warp: bool


def answer(
    name: str,
    source: Path,
    request: SearchRequest,
    named: IndexName,
    output: Output,
    *,
    boxes: Path | None,
    video: Path | None,
    project: Path | None,
    export: Path | None,
    progress: Progress = no_progress,
) -> str:
    index = shared_index(named.folder, named.overrides, named.features, named.state)
    load_kernels(index, request.method)
    if boxes:
        request = replace(request, boxes=_boxes(boxes, source))
    with reading_project(project) as opened:
        query = request.open(source, opened, video, part_of(progress, 0, 80))
        results = request.search(index, query, opened, part_of(progress, 80, 100))
    if export:
        export_match(index.library, query, results.matches[0], export, output.warp)
    if output.as_json:
        return json.dumps(_record(name, query, results, output.paths))
    return _table(name, query, results)


def _boxes(path: Path, source: Path) -> list[Box]:
    """Some formats give boxes as shares of the picture."""
    is_video = find_images(source) if source.is_dir() else source.suffix.lower() in VIDEO_SUFFIXES
    with open_video(source) if is_video else nullcontext() as video:
        return read_boxes(path, video)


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
