"""The Scene workspace's menu entries and keys."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ..actions import Action
from .state import Mode

if TYPE_CHECKING:
    from .workspace import SceneWorkspace

_MOVIES = {
    "both": "Video beside 3D…",
    "overlay": "Video with the skeletons on it…",
    "3d": "Video of the 3D view…",
}

PERSON_COMMANDS = ("redraw_box", "remove_box", "name", "swap", "split", "merge", "delete")


def scene_actions(space: "SceneWorkspace") -> list[Action]:
    return [
        *_solving(space),
        *_people(space),
        *_person(space),
        *_trellis(space),
        *_view(space),
        *_files(space),
    ]


def _solving(space: "SceneWorkspace") -> list[Action]:
    state, playhead = space.state, space.bench.playhead
    entry = partial(Action, menu="Scene", group="solve", enabled=lambda: state.video)
    return [
        entry(
            "solve",
            "Solve",
            state.solve,
            keys=("Ctrl+Return",),
            enabled=lambda: state.video and (not state.solver.on or state.mode or state.solver.problem),
        ),
        entry("click_court", "Click the court", space.go_to_court, icon="soccer-field"),
        entry(
            "solve_range",
            "Work on the marked frames only, or on all",
            lambda: space.editor.set_range(playhead.marks or (0, playhead.length)),
        ),
    ]


def _mode(space: "SceneWorkspace", mode: Mode) -> "partial[Action]":
    state = space.state
    return partial(
        Action,
        run=lambda: state.set_mode("" if state.mode == mode else mode),
        menu="Scene",
        checked=lambda: state.mode == mode,
    )


def _people(space: "SceneWorkspace") -> list[Action]:
    state, people = space.state, space.state.people
    entry = partial(Action, menu="Scene", group="people")

    def can_find() -> object:
        return state.video and not state.awaits_court

    def neighbour(step: int) -> None:
        place = people.numbers.index(state.selected) if state.selected in people.numbers else 0
        state.select(people.numbers[(place + step) % len(people.numbers)])

    return [
        _mode(space, "mark")(
            "mark_people",
            "Mark people",
            keys=("B",),
            icon="account-plus-outline",
            group="people",
            enabled=lambda: state.video,
        ),
        entry(
            "find_people",
            "Find people",
            space.transfers.find_people,
            keys=("F",),
            icon="account-multiple-plus-outline",
            enabled=can_find,
        ),
        entry(
            "choose_detector",
            "Find people with a detector from a folder…",
            space.transfers.choose_detector,
            enabled=can_find,
        ),
        entry(
            "remove_people",
            "Remove all boxes, imported tracks and corrections",
            partial(space.editor.replace_people, "Remove everybody"),
            enabled=lambda: state.video,
        ),
        *(
            entry(
                f"{name}_person",
                f"{name.title()} person",
                partial(neighbour, step),
                keys=(key,),
                group="go",
                enabled=lambda: people.numbers,
            )
            for name, step, key in (("previous", -1, "PgUp"), ("next", 1, "PgDown"))
        ),
        *(
            entry(
                f"{name}_doubt",
                f"{name.title()} doubtful moment",
                partial(space.doubts.step, step),
                keys=(key,),
                icon="alert-circle-outline",
                group="go",
                enabled=lambda: people.doubts,
            )
            for name, step, key in (("previous", -1, "Ctrl+Left"), ("next", 1, "Ctrl+Right"))
        ),
    ]


def _person(space: "SceneWorkspace") -> list[Action]:
    state, people, editor = space.state, space.state.people, space.editor

    def chosen() -> bool:
        return state.selected in people.numbers

    def followed() -> bool:
        return people.tracks is not None and state.selected in people.tracks.people

    def paired() -> bool:
        return followed() and len(people.numbers) > 1

    def person() -> int:
        assert state.selected is not None
        return state.selected

    entry = partial(Action, menu="Scene", group="person", enabled=chosen)
    pair = {"group": "person", "enabled": paired}
    return [
        _mode(space, "redraw")(
            "redraw_box",
            "Draw their box here",
            keys=("R",),
            icon="vector-rectangle",
            group="person",
            enabled=chosen,
        ),
        entry(
            "remove_box",
            "Remove their box here",
            editor.remove_box,
            keys=("Shift+Del",),
            enabled=lambda: editor.own_box,
        ),
        entry("name", "Name them", space.rename, keys=("F2",), icon="rename-box"),
        _mode(space, "swap")("swap", "Swap with another", keys=("W",), icon="swap-horizontal", **pair),
        entry(
            "split",
            "Split the track here",
            lambda: editor.split(person()),
            keys=("S",),
            icon="call-split",
            enabled=followed,
        ),
        _mode(space, "merge")("merge", "Merge with another", keys=("M",), icon="call-merge", **pair),
        entry(
            "delete",
            "Delete the track",
            lambda: editor.delete(person()),
            keys=("Del", "Backspace"),
            icon="delete-outline",
        ),
    ]


def _trellis(space: "SceneWorkspace") -> list[Action]:
    state, editor = space.state, space.editor
    entry = partial(Action, menu="Scene/Trellis", enabled=lambda: state.trellis)

    def pick(ban: bool) -> None:
        """The previewed candidate, or else the one chosen at the playhead."""
        trellis, preview = state.trellis, state.preview
        if preview:
            editor.toggle_pick(preview.window, preview.candidate, ban)
            state.show_candidate(None)
        elif trellis and (window := trellis.window_at(state.frame)) is not None:
            editor.toggle_pick(window, int(trellis.path[window]), ban)

    return [
        entry("cheaper", "Preview the candidate above", partial(space.trellis.row.step, -1), keys=("Up",)),
        entry("dearer", "Preview the candidate below", partial(space.trellis.row.step, 1), keys=("Down",)),
        entry("pin", "Pin or unpin the candidate", partial(pick, False), keys=("P",), icon="pin-outline"),
        entry("ban", "Ban or allow the candidate", partial(pick, True), keys=("X",), icon="cancel"),
        entry("clear_picks", "Remove this person's pins and bans", editor.clear_picks, group="reset"),
        entry(
            "reset_weights",
            "Reset the weights",
            lambda: editor.set_choices("Reset the weights", replace(state.choices, weights=None)),
            group="reset",
            enabled=lambda: state.choices.weights,
        ),
    ]


def _view(space: "SceneWorkspace") -> list[Action]:
    entry = partial(Action, menu="View", group="scene")
    return [
        entry(
            "show_tracks",
            "Show the 2D tracks in place of the result",
            space.picture.toggle_scene,
            keys=("K",),
            icon="vector-polyline",
            checked=lambda: not space.picture.shows_scene,
        ),
        entry("turn_map", "Turn the map", space.map.turn, icon="rotate-left"),
    ]


def _files(space: "SceneWorkspace") -> list[Action]:
    state, transfers = space.state, space.transfers
    load = partial(Action, menu="File/Import", enabled=lambda: state.video)
    # What is exported is never older than the edits.
    save = partial(Action, menu="File/Export", enabled=lambda: state.solver.current)
    return [
        load("import_tracks", "Tracks or boxes…", transfers.ask_tracks, keys=("Ctrl+I",)),
        load("import_track_folder", "A folder of keypoint files…", transfers.ask_track_folder),
        save(
            "export_motion",
            "Motion: glTF, BVH, TRC, C3D, CSV, npz…",
            transfers.export_motion,
            keys=("Ctrl+E",),
        ),
        save("export_paths", "Paths in metres…", transfers.export_paths),
        save(
            "export_tracks",
            "2D tracks…",
            transfers.export_tracks,
            enabled=lambda: state.people.current and state.people.tracks,
        ),
        *(
            save(f"export_{style}", title, partial(transfers.export_movie, style), group="videos")
            for style, title in _MOVIES.items()
        ),
    ]
