"""The Court workspace's menu entries and keys."""

from functools import partial
from typing import TYPE_CHECKING

from ..actions import Action

if TYPE_CHECKING:
    from .workspace import CourtWorkspace

_DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
_NUDGES_PX = {"Alt": 0.25, "Alt+Shift": 1.0}
_VIDEO_EXPORTS = {
    "overlay": "Video with the court drawn on it…",
    "stabilised": "Stabilised video…",
    "top-down": "Top-down video…",
}


def court_actions(space: "CourtWorkspace") -> list[Action]:
    return [
        *_following(space),
        *_clicks(space),
        *_nudges(space),
        *_players(space),
        *_view(space),
        *_files(space),
    ]


def _following(space: "CourtWorkspace") -> list[Action]:
    state, following = space.state, space.state.following
    entry = partial(Action, menu="Court", group="follow")
    return [
        entry(
            "follow",
            "Follow the shot",
            following.start,
            keys=("F",),
            enabled=lambda: len(state.all_clicks) >= 4 and not (following.busy or following.current),
        ),
        entry(
            "worst",
            "Go to the worst frame",
            space.go_to_worst,
            keys=("W",),
            icon="alert-circle-outline",
            enabled=lambda: following.result,
        ),
        entry(
            "use_paint",
            "Fit the painted lines",
            lambda: following.set_use_paint(not following.use_paint),
            checked=lambda: following.use_paint,
        ),
        *(
            entry(
                f"{name}_clicked",
                f"{name.title()} frame with clicks",
                partial(space.go_to_clicked, step),
                keys=(key,),
                enabled=lambda: state.frames,
            )
            for name, step, key in (("previous", -1, "Ctrl+Left"), ("next", 1, "Ctrl+Right"))
        ),
    ]


def _clicks(space: "CourtWorkspace") -> list[Action]:
    state, editor = space.state, space.editor
    entry = partial(Action, menu="Court", group="clicks", enabled=lambda: state.clicks)
    of_selected = partial(entry, enabled=lambda: editor.selected is not None)
    return [
        entry(
            "snap_court",
            "Snap to the paint",
            editor.snap_court,
            keys=("S",),
            icon="auto-fix",
            enabled=lambda: state.review and state.review.calibration,
        ),
        entry(
            "snap_clicks",
            "Snap each new click",
            lambda: editor.set_snaps(not editor.snaps),
            keys=("Shift+S",),
            icon="magnet",
            enabled=lambda: True,
            checked=lambda: editor.snaps,
        ),
        entry("previous_click", "Select the previous click", partial(editor.select_next, -1), keys=("PgUp",)),
        entry("next_click", "Select the next click", partial(editor.select_next, 1), keys=("PgDown",)),
        of_selected("rename_click", "Rename the click", editor.rename, keys=("F2",)),
        of_selected(
            "remove_click",
            "Remove the click",
            editor.remove,
            keys=("Delete", "Backspace"),
            icon="delete-outline",
        ),
        entry("clear_frame", "Remove this frame's clicks", editor.clear_frame, keys=("Shift+Delete",)),
        entry(
            "swap_ends",
            "Rename all clicks from the opposite side",
            editor.swap_ends,
            enabled=lambda: state.frames,
        ),
    ]


def _nudges(space: "CourtWorkspace") -> list[Action]:
    return [
        Action(
            f"nudge {modifiers} {direction}",
            f"Nudge {direction.lower()} by {pixels:g} px",
            partial(space.picture.nudge, right * pixels, down * pixels),
            "Court/Nudge the click",
            (f"{modifiers}+{direction}",),
            group=modifiers,
            enabled=lambda: space.editor.selected is not None,
        )
        for modifiers, pixels in _NUDGES_PX.items()
        for direction, (right, down) in _DIRECTIONS.items()
    ]


def _players(space: "CourtWorkspace") -> list[Action]:
    entry = partial(Action, menu="Court", group="players", enabled=lambda: space.state.video)
    return [
        entry(
            "mark_player",
            "Mark a player",
            lambda: space.set_boxing(not space.boxing),
            keys=("B",),
            icon="account-plus-outline",
            checked=lambda: space.boxing,
        ),
        entry("track_players", "Track the players", space.players.track, keys=("T",)),
        entry(
            "remove_players",
            "Remove every player",
            space.players.remove_all,
            enabled=lambda: space.players.people,
        ),
    ]


def _view(space: "CourtWorkspace") -> list[Action]:
    picture = space.picture
    entry = partial(Action, menu="View", group="court")

    def toggle_court() -> None:
        picture.overlay.shows_court = not picture.overlay.shows_court
        picture.redraw()

    def toggle_loupe() -> None:
        picture.uses_loupe = not picture.uses_loupe
        picture.redraw()

    return [
        entry(
            "show_court",
            "Court over the video",
            toggle_court,
            keys=("C",),
            icon="vector-polyline",
            checked=lambda: picture.overlay.shows_court,
        ),
        entry(
            "loupe",
            "Loupe",
            toggle_loupe,
            keys=("L",),
            icon="magnify-plus-outline",
            checked=lambda: picture.uses_loupe,
        ),
        entry("turn_diagram", "Turn the diagram", space.turn_maps, keys=("R",), icon="rotate-left"),
    ]


def _files(space: "CourtWorkspace") -> list[Action]:
    state, transfers = space.state, space.transfers
    load = partial(Action, menu="File/Import", enabled=lambda: space.state.video)
    # What is exported is never older than the clicks.
    save = partial(Action, menu="File/Export", enabled=lambda: state.following.current)
    return [
        load("import_clicks", "Clicks…", transfers.ask_clicks, keys=("Ctrl+I",)),
        load("import_players", "Players' boxes or tracks…", transfers.ask_boxes),
        save("export_cameras", "Homographies and cameras…", transfers.export_cameras, keys=("Ctrl+E",)),
        save(
            "export_paths",
            "Players' paths in metres…",
            transfers.export_paths,
            enabled=lambda: state.following.current and space.players.people,
        ),
        *(
            save(f"export_{style}", title, partial(transfers.export_video, style), group="videos")
            for style, title in _VIDEO_EXPORTS.items()
        ),
        save("export_clicks", "Clicks…", transfers.export_clicks, group="own", enabled=lambda: state.frames),
        save(
            "export_template",
            "Court template…",
            transfers.export_template,
            group="own",
            enabled=lambda: space.state.video,
        ),
    ]
