"""The workspace's commands and their keys. The keys that label are the actions' own: see `action_keys`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...core.labels.labelset import Status
from ..actions import Action
from .action_keys import typing
from .desk import Kind
from .editor import START, STOP

if TYPE_CHECKING:
    from .workspace import LabelWorkspace

Run = Callable[[], object]


def label_commands(workspace: "LabelWorkspace") -> list[Action]:
    return [
        *_take_commands(workspace),
        *_interval_commands(workspace),
        *_edge_commands(workspace),
        *_suggestion_commands(workspace),
        *_annotator_commands(workspace),
        *_file_commands(workspace),
        Action(
            "only_used_lanes",
            "Only the lanes that this take uses",
            lambda: workspace.desk.choose("only used lanes", not workspace.desk.only_used_lanes),
            "View",
            ("Ctrl+U",),
            "arrow-collapse-vertical",
            "lanes",
            checked=lambda: workspace.desk.only_used_lanes,
        ),
    ]


def _group(menu: str, group: str, enabled: Run) -> Callable[..., Action]:
    def command(name: str, title: str, run: Run, *keys: str, icon: str = "", when: Run = enabled) -> Action:
        return Action(name, title, run, menu, keys, icon, group, when)

    return command


def _take_commands(workspace: "LabelWorkspace") -> list[Action]:
    desk, editor, stage = workspace.desk, workspace.editor, workspace.stage
    command = _group("Label", "takes", lambda: desk.entry)
    return [
        command(
            "previous_take",
            "Previous take",
            partial(workspace.takes.step, -1),
            "PgUp",
            icon="chevron-up",
            when=lambda: True,
        ),
        command(
            "next_take",
            "Next take",
            partial(workspace.takes.step, 1),
            "PgDown",
            icon="chevron-down",
            when=lambda: True,
        ),
        command(
            "done",
            "Done, and on to the next take to do",
            workspace.finish_take,
            "Return",
            "Enter",
            icon="check",
            when=lambda: desk.entry and not typing(),
        ),
        command(
            "to_do",
            "Mark as to do",
            partial(editor.set_status, Status.TO_DO),
            "Shift+Return",
            when=lambda: desk.entry and not typing(),
        ),
        command(
            "flag",
            "Flag, or take the flag away",
            partial(editor.toggle_status, Status.FLAGGED),
            "F",
            icon="flag-outline",
        ),
        command("note", "Write a note", workspace.write_note, "F2"),
        command("find_take", "Search the takes", workspace.find_take, "Ctrl+F", when=lambda: True),
        command(
            "attach_video",
            "Attach a video to this take…",
            stage.ask_video,
            icon="video-plus-outline",
            when=lambda: desk.entry and not desk.entry.is_video,
        ),
        command("detach_video", "Detach the video", stage.detach_video, when=lambda: stage.has_attachment),
    ]


def _interval_commands(workspace: "LabelWorkspace") -> list[Action]:
    desk, editor = workspace.desk, workspace.editor
    moving = _group("Label/Select", "intervals", lambda: desk.entry and not typing())
    command = _group("Label", "intervals", lambda: desk.selection)
    return [
        moving("previous_interval", "Previous interval", partial(desk.select_in_time, -1), "Ctrl+Left"),
        moving("next_interval", "Next interval", partial(desk.select_in_time, 1), "Ctrl+Right"),
        moving("interval_above", "Interval above, at the playhead", partial(desk.select_across, -1), "Up"),
        moving("interval_below", "Interval below, at the playhead", partial(desk.select_across, 1), "Down"),
        command(
            "split", "Split at the playhead", editor.split, "S", icon="call-split", when=lambda: desk.lanes
        ),
        command(
            "merge",
            "Merge with its nearest neighbour",
            editor.merge,
            "M",
            icon="call-merge",
            when=lambda: desk.selected(Kind.LABEL),
        ),
        command("delete", "Delete", workspace.delete, "Del", "Backspace", icon="delete-outline"),
        command("loop_interval", "Loop the interval", desk.loop_selection, "L", icon="repeat-once"),
        command(
            "find_similar",
            "Find more like this interval",
            workspace.find_similar,
            "Ctrl+Shift+F",
            icon="text-search",
            when=lambda: desk.selection and desk.entry and desk.entry.take,
        ),
    ]


def _edge_commands(workspace: "LabelWorkspace") -> list[Action]:
    editor = workspace.editor
    command = _group("Label/Edges", "intervals", lambda: workspace.desk.selected(Kind.LABEL, Kind.SUGGESTION))
    nudges = (
        ("Start earlier", START, -1, "Z"),
        ("Start later", START, 1, "X"),
        ("End earlier", STOP, -1, "C"),
        ("End later", STOP, 1, "V"),
    )
    return [
        *(
            command(
                f"nudge_{edge}_{sign * frames}",
                f"{title}{words}",
                partial(editor.nudge, edge, sign * frames),
                f"{shift}{key}",
            )
            for frames, words, shift in ((1, "", ""), (10, " by ten", "Shift+"))
            for title, edge, sign, key in nudges
        ),
        command("start_here", "Start at the playhead", partial(editor.edge_to_playhead, START), "["),
        command("end_here", "End at the playhead", partial(editor.edge_to_playhead, STOP), "]"),
    ]


def _suggestion_commands(workspace: "LabelWorkspace") -> list[Action]:
    suggesting, recognizing = workspace.suggesting, workspace.recognizing
    always = _group("Label", "recognition", lambda: True)
    command = _group("Label", "suggestions", lambda: workspace.desk.selected(Kind.SUGGESTION))
    return [
        command(
            "next_suggestion",
            "Next suggestion",
            workspace.next_suggestion,
            "N",
            icon="lightbulb-on-outline",
            when=lambda: workspace.bench.library or workspace.desk.suggested or suggesting.waiting(),
        ),
        command("accept", "Accept the suggestion", suggesting.accept, "A"),
        command("reject", "Reject the suggestion", suggesting.reject, "D"),
        always("recognize", "Recognise actions…", recognizing.show_dialog, icon="school-outline"),
        always("propose", "Propose intervals here", recognizing.propose, when=lambda: workspace.desk.entry),
        always("open_suggestions", "Open suggestions…", recognizing.ask_suggestions),
    ]


def _annotator_commands(workspace: "LabelWorkspace") -> list[Action]:
    desk, settling, bar = workspace.desk, workspace.settling, workspace.annotators
    people = _group("Label/Annotators", "annotators", lambda: True)
    visiting = _group("Label/Disagreements", "annotators", lambda: desk.comparison)
    command = _group("Label/Disagreements", "annotators", lambda: settling.selected)
    return [
        people("add_annotator", "Add…", bar.add),
        people("rename_annotator", "Rename…", bar.rename),
        people(
            "remove_annotator",
            "Remove, with their labels",
            bar.remove,
            when=lambda: len(desk.annotators) > 1,
        ),
        visiting("next_dispute", "Next disagreement", partial(workspace.next_dispute, 1), "B"),
        visiting("previous_dispute", "Previous disagreement", partial(workspace.next_dispute, -1), "Shift+B"),
        command("keep_mine", "Settle it my way", settling.keep_mine, ","),
        command("keep_theirs", "Settle it their way", settling.keep_theirs, "."),
        command("keep_marked", "Settle it as the marked range", settling.keep_marked, "/"),
    ]


def _file_commands(workspace: "LabelWorkspace") -> list[Action]:
    desk, exchange = workspace.desk, workspace.exchange
    command, export = _group("File", "labels", lambda: True), _group("File/Export", "labels", lambda: True)
    placing = _group("Label", "library", lambda: workspace.bench.library)
    return [
        command("import_labels", "Import labels…", exchange.ask_import, "Ctrl+I", icon="tray-arrow-down"),
        command(
            "merge_annotator",
            "Merge another annotator's file…",
            exchange.ask_merge,
            icon="account-arrow-down-outline",
        ),
        export("export_labels", "My labels…", exchange.export_mine, "Ctrl+E", icon="tray-arrow-up"),
        export("export_take", "This take's labels…", exchange.export_take, when=lambda: desk.recording),
        export("export_agreed", "The agreed labels…", exchange.export_agreed, when=lambda: desk.comparison),
        placing("place_labels", "Place labels on namesakes", partial(exchange.place_labels, True)),
    ]
