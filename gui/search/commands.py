"""The Search workspace's actions."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...core.geometry.timing import nearest_samples
from ...core.video.reader import VIDEO_SUFFIXES
from .. import dialogs
from ..actions import Action

if TYPE_CHECKING:
    from .workspace import SearchWorkspace

_ALSO_WHEN_COMPARING = ("previous_item", "next_item")


def search_actions(workspace: "SearchWorkspace") -> list[Action]:
    subject, finder, panel, exports = (
        workspace.subject,
        workspace.finder,
        workspace.query_panel,
        workspace.exports,
    )

    def has_match() -> bool:
        return finder.current is not None

    query = partial(Action, menu="Search", group="query", enabled=lambda: subject.source)
    results = partial(Action, menu="Search", group="results", enabled=has_match)
    pins = partial(Action, menu="Search", group="pins", enabled=has_match)
    export = partial(Action, menu="File/Export", enabled=has_match)
    actions = [
        query("search", "Search", workspace.search, keys=("Return", "Enter", "Ctrl+F")),
        query(
            "box",
            "Mark the person",
            lambda: panel.set_boxing(not panel.boxing),
            keys=("B",),
            icon="selection-drag",
            enabled=lambda: subject.is_video,
            checked=lambda: panel.boxing,
        ),
        query(
            "use_video",
            "Search with the video",
            subject.use_video,
            icon="video-outline",
            enabled=lambda: (subject.take or subject.file) and subject.video,
        ),
        query(
            "choose_footage",
            "Choose the keypoint file's video…",
            partial(_choose_footage, workspace),
            enabled=lambda: subject.file,
        ),
        query(
            "delete",
            "Delete this frame's pin or box",
            partial(_delete, workspace),
            keys=("Delete", "Backspace"),
        ),
        *(
            query(
                f"{name.lower()}_item",
                f"{name} mark, box, pin or worst moment",
                partial(_jump, workspace, direction),
                keys=(key,),
                enabled=lambda: subject.source or workspace.comparing.on,
            )
            for name, direction, key in (("Previous", -1, "Ctrl+Left"), ("Next", 1, "Ctrl+Right"))
        ),
        results("previous", "Previous result", lambda: finder.select(finder.rank - 1), keys=("PgUp", "Up")),
        results("next", "Next result", lambda: finder.select(finder.rank + 1), keys=("PgDown", "Down")),
        results(
            "right", "This result is right", partial(finder.judge, True), keys=("Y",), icon="thumb-up-outline"
        ),
        results(
            "wrong",
            "This result is wrong",
            partial(finder.judge, False),
            keys=("N",),
            icon="thumb-down-outline",
        ),
        results(
            "marked",
            "List only the marked results",
            finder.toggle_marked_only,
            keys=("R",),
            enabled=lambda: finder.found and finder.found.guidance.judgements,
            checked=lambda: finder.marked_only,
        ),
        results(
            "unjudge",
            "Remove this query's marks",
            finder.forget_judgements,
            enabled=lambda: finder.found and finder.found.guidance.judgements,
        ),
        results("grid", "Show the best six, or the match", partial(_swap_grid, workspace), keys=("G",)),
        results(
            "similar",
            "Search with this match",
            partial(_search_with_match, workspace),
            keys=("Ctrl+Shift+F",),
        ),
        pins("later", "Try a later frame of the take", partial(_nudge, workspace, 1), keys=("Shift+Up",)),
        pins(
            "earlier",
            "Try an earlier frame of the take",
            partial(_nudge, workspace, -1),
            keys=("Shift+Down",),
        ),
        pins("pin", "Pin these two frames", partial(_pin, workspace), keys=("P",), icon="pin-outline"),
        pins(
            "unpin",
            "Remove this match's pins",
            lambda: finder.set_pins("Remove pins", []),
            enabled=finder.pins,
        ),
        *(
            Action(
                f"show_{layer}",
                title,
                partial(panel.toggle_layer, layer),
                "View",
                (key,),
                icon,
                "layers",
                checked=partial(panel.shows, layer),
            )
            for layer, title, key, icon in (
                ("pose", "2D pose", "K", "vector-polyline"),
                ("match", "Match over the person", "M", "human"),
            )
        ),
        Action(
            "show_trajectories",
            "Trajectories",
            workspace.trajectories.toggle,
            "View",
            ("T",),
            "weather-windy",
            "layers",
            checked=lambda: workspace.trajectories.shown,
        ),
        *(
            Action(
                name,
                title,
                partial(finder.options.toggle, name),
                "Search",
                icon=icon,
                group="options",
                checked=partial(finder.options.is_on, name),
            )
            for name, title, icon in (
                ("mirror", "Find mirror images too", "flip-horizontal"),
                ("perceptual", "Learn which differences matter from my marks and labels", "school-outline"),
                ("use_labels", "Rank by labels and descriptions too", "tag-search-outline"),
            )
        ),
        Action("evaluate", "Evaluate on a list of queries…", partial(_evaluate, workspace), "Search"),
        export(
            "export_match",
            "Match, in its own timing…",
            partial(exports.export_match, False),
            keys=("Ctrl+E",),
        ),
        export("export_warped", "Match, warped to the query…", partial(exports.export_match, True)),
        export(
            "export_panels",
            "The three panels as MP4 or GIF…",
            partial(exports.export_panels, workspace.draw_panels),
        ),
    ]
    return [each if each.id in _ALSO_WHEN_COMPARING else _when_searching(each, workspace) for each in actions]


def _when_searching(action: Action, workspace: "SearchWorkspace") -> Action:
    return replace(action, enabled=lambda: not workspace.comparing.on and action.enabled())


def _evaluate(workspace: "SearchWorkspace") -> None:
    # The label formats are slow to import.
    from ..evaluation.opening import show_evaluation

    show_evaluation(workspace)


def _choose_footage(workspace: "SearchWorkspace") -> None:
    file, kinds = workspace.subject.file, {"Videos": sorted(VIDEO_SUFFIXES)}
    if file and (video := dialogs.ask_file(workspace, f"The video of {file.path.name}", kinds)):
        workspace.subject.use_file(file.path, video)


def _delete(workspace: "SearchWorkspace") -> None:
    frame = workspace.bench.playhead.frame
    pinned = [pin for pin in workspace.finder.pins() if pin[0] == frame]
    if pinned:
        workspace.finder.remove_pin(*pinned[0])
    else:
        workspace.query_panel.delete_box(frame)


def _jump(workspace: "SearchWorkspace", direction: int) -> None:
    playhead = workspace.bench.playhead
    if workspace.comparing.on:
        comparison = workspace.comparing.desk.comparison
        frames = [each.frame for each in comparison.worst_moments()] if comparison else []
    else:
        frames = [box.frame for box in workspace.subject.boxes] + [pin[0] for pin in workspace.finder.pins()]
    if playhead.marks:
        frames += [playhead.marks[0], playhead.marks[1] - 1]
    steps = [frame - playhead.frame for frame in frames if (frame - playhead.frame) * direction > 0]
    playhead.step(min(steps, key=abs, default=0))


def _swap_grid(workspace: "SearchWorkspace") -> None:
    dock = workspace.grid_dock if workspace.grid.visibleRegion().isEmpty() else workspace.match_dock
    dock.show()
    dock.raise_()


def _search_with_match(workspace: "SearchWorkspace") -> None:
    found, aligned = workspace.finder.found, workspace.finder.current
    assert found and aligned
    match = aligned.match
    workspace.search_with_take(found.index.library.folder / match.file, match.start, match.stop)


def _nudge(workspace: "SearchWorkspace", samples: int) -> None:
    aligned, pair = workspace.finder.current, workspace.shown_pair()
    if aligned and pair and aligned.covers(pair[0]):
        frames = aligned.take_frames
        sample = np.clip(nearest_samples(frames, round(pair[1])) + samples, 0, len(frames) - 1)
        workspace.preview(pair[0], int(frames[sample]))


def _pin(workspace: "SearchWorkspace") -> None:
    aligned, pair = workspace.finder.current, workspace.shown_pair()
    if aligned and pair and aligned.covers(pair[0]):
        workspace.finder.add_pin(pair[0], round(pair[1]))
    else:
        workspace.bench.notify("Only a frame within the query can be pinned.")
