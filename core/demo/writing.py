"""Writes the demo, without ever replacing a file."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..errors import FileError
from ..files import replacing
from ..labels.files import write_labels
from ..progress import Progress, no_progress, part_of
from ..project.project import SUFFIX, Project
from ..tables import write_table
from .court_shot import write_court_shot
from .game import write_game
from .library import performances, true_labels, write_library
from .performances import Performance
from .query_clip import query_performance, write_query_clip

PROJECT_NAME = f"demo{SUFFIX}"
MARKED_ACTION = "kick"
LABELLED_TAKES = 24
"""The project labels the first takes only, which leaves the Label workspace something to suggest."""

_NOTICE_NAME = "about-this-demo.txt"
_NOTICE = f"""\
Motrellis generated everything here. No real person was filmed or captured.

{PROJECT_NAME}  the project: open it with Motrellis
library/        motion takes, with their descriptions
labels.csv      the true action labels of every take; the project holds those of the first {LABELLED_TAKES}
query.mp4       a clip to search with, of a figure that is not in the library
query.npz       that clip's keypoints, so that no pose model is needed
queries.csv     the actions in that clip, as queries to evaluate the search with
court.mp4       a clip for the Court workspace
game.mp4        a game for the Scene workspace, whose players are not in the library
game.npz        their keypoints
"""
# The notice goes first, as it marks the rest as the demo's own.
_MEDIA = (
    _NOTICE_NAME,
    "library",
    "labels.csv",
    "query.mp4",
    "query.npz",
    "queries.csv",
    "court.mp4",
    "game.mp4",
    "game.npz",
)


def write_demo(folder: Path, progress: Progress = no_progress) -> Path:
    """Write what `folder` lacks of the demo, and return its project. What is there stays as it is."""
    if folder.exists() and not folder.is_dir():
        raise FileError(folder, "this is a file; give a folder for the demo")
    missing = [name for name in (*_MEDIA, PROJECT_NAME) if not os.path.lexists(folder / name)]
    in_the_way = [name for name in (*_MEDIA, PROJECT_NAME) if name not in missing]
    if in_the_way and _NOTICE_NAME in missing:
        raise FileError(folder, f"the demo would replace {', '.join(in_the_way)} here; choose a new folder")
    if missing:
        folder.mkdir(parents=True, exist_ok=True)
        # Built aside and then moved in, so that a run that is stopped leaves no half-written part.
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as aside:
            _write_missing(folder, Path(aside), progress)
    return folder / PROJECT_NAME


def _write_missing(folder: Path, aside: Path, progress: Progress) -> None:
    with ThreadPoolExecutor(max_workers=1) as pool:
        game = pool.submit(write_game, aside / "game.mp4")
        takes = performances()
        write_library(aside / "library", takes, part_of(progress, 5, 25))
        write_labels(true_labels(takes), aside / "labels.csv", "intervals")
        write_query_clip(aside / "query.mp4", part_of(progress, 25, 70))
        queries = [("query.mp4", *span) for span in query_performance().spans]
        write_table(aside / "queries.csv", ("file", "action", "start", "stop"), queries)
        courts = {"court.mp4": write_court_shot(aside / "court.mp4"), "game.mp4": game.result()}
    with replacing(aside / _NOTICE_NAME) as notice:
        notice.write_text(_NOTICE, encoding="utf-8")
    progress(950, 1000)
    for name in _MEDIA:
        if not os.path.lexists(folder / name):
            (aside / name).rename(folder / name)
    if os.path.lexists(folder / PROJECT_NAME):
        return

    with Project.create(aside / PROJECT_NAME) as project:
        _fill(project, folder, takes)
        with project.edit("Add the court"):
            for name, (court, clicks) in courts.items():
                project.court.set_template(folder / name, court)
                project.court.set_clicks(folder / name, clicks)
        project.save_as(folder / PROJECT_NAME)


def _fill(project: Project, folder: Path, takes: dict[str, Performance]) -> None:
    marked = next(
        (start, stop) for action, start, stop in query_performance().spans if action == MARKED_ACTION
    )
    project.library = folder / "library"
    project.video = folder / "query.mp4"
    with project.edit("Generate the demo"):
        project.search.set_range(folder / "query.mp4", marked)
        project.labels.add(true_labels(dict(list(takes.items())[:LABELLED_TAKES])))
    project.state["generated"] = True
    for workspace, name in (("Search", "query.mp4"), ("Court", "court.mp4"), ("Scene", "game.mp4")):
        project.state[f"video of {workspace}"] = project.media.register(folder / name, "video")
