"""Joins recognition to the Label workspace: its clips open there, and its intervals arrive as suggestions."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ...core.labels.actions import folded_name
from ...core.labels.labelset import Status, some_of
from ...core.recognition.suggestions import Suggestion, read_suggestions
from ...core.video.reader import VIDEO_SUFFIXES
from .. import dialogs
from ..label.controls import counted
from ..label.desk import Item, Kind
from ..label.roster import Entry

if TYPE_CHECKING:
    from ...core.recognition.examples import Source
    from ..label.workspace import LabelWorkspace
    from .dialog import RecognitionDialog

_JOB = "proposals"


class Recognizing(QObject):
    def __init__(self, workspace: "LabelWorkspace") -> None:
        super().__init__(workspace)
        self._workspace, self._desk, self._bench = workspace, workspace.desk, workspace.bench
        self.dialog: RecognitionDialog | None = None
        """There is one, which keeps its model while it is closed."""

    def show_dialog(self) -> "RecognitionDialog":
        from .dialog import RecognitionDialog

        if self.dialog is None:
            self.dialog = RecognitionDialog(self._bench, self._workspace)
            self.dialog.proposals_wanted.connect(self.propose)
            self.dialog.results.opened.connect(self._show_clip)
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()
        return self.dialog

    def propose(self) -> None:
        """In the current take or video."""
        dialog, entry = self.dialog, self._desk.entry
        if dialog is None or dialog.model is None:
            self.show_dialog()
        elif entry and self._desk.review.status is Status.DONE:
            self.show_dialog().problems.say(
                f"{entry.title} is done, so it gets no suggestions. Choose another take, or mark it as to do."
            )
        elif entry and (path := entry.recording().path):
            model, source, threshold = dialog.model, dialog.source(path), dialog.threshold.value()
            dialog.hide()
            title = f"Looking for actions in {entry.title}"
            self._bench.jobs.start(
                _JOB, title, lambda watch: model.propose(source, threshold, watch), self._arrive
            )
        else:
            dialog.problems.say("Open a video in the Label workspace, or choose a take that is at hand.")

    def ask_suggestions(self) -> None:
        if path := dialogs.ask_file(self._workspace, "Open suggestions", {"Tables": (".csv",)}):
            self._bench.jobs.start(
                _JOB, f"Reading {path.name}", lambda _: read_suggestions(path), self._arrive
            )

    def _arrive(self, suggestions: list[Suggestion]) -> None:
        desk, found = self._desk, self._entries({each.interval.take for each in suggestions})
        if missing := sorted(name for name, entry in found.items() if entry is None):
            self._bench.warn(
                f"Suggestions for {some_of(missing)} are left out: open that video or library first."
            )
        placed = [(entry, each) for each in suggestions if (entry := found[each.interval.take])]
        names = list(dict.fromkeys(each.interval.action for _, each in placed))
        if not set(map(folded_name, names)) <= set(map(folded_name, desk.sheet.actions)):
            self._bench.edit("Add the suggested actions", lambda: desk.store.actions.ensure(names))
        spellings = {folded_name(action): action for action in desk.sheet.actions}
        proposed: dict[str, dict[Item, float]] = defaultdict(dict)
        for entry, each in placed:
            start, stop = each.interval.span
            stop = min(stop, (entry.clock and entry.clock.frame_count) or stop)
            if start < stop and (action := spellings.get(folded_name(each.interval.action))):
                proposed[entry.name][Item(Kind.SUGGESTION, action, (start, stop))] = each.confidence
        self._come_forward()
        self._workspace.tabs.setCurrentWidget(self._workspace.suggestions)
        waiting = self._workspace.suggesting.receive(proposed)
        self._bench.notify(
            f"{counted(waiting, 'suggestion')} to review." if waiting else "Nothing new was found."
        )

    def _entries(self, names: set[str]) -> dict[str, Entry | None]:
        """By a path, or a take's name in the library."""
        roster = self._desk.roster
        by_path = {entry.recording().path: entry for entry in roster.entries}
        takes = roster.catalogue()

        def entry(name: str) -> Entry | None:
            if Path(name).is_absolute():
                return by_path.get(Path(name)) or by_path.get(Path(name).resolve())
            return roster.by_name.get(next(iter(takes.find(name)), name))

        return {name: entry(name) for name in names}

    def _show_clip(self, source: "Source") -> None:
        assert self.dialog is not None
        (entry,) = self._entries({str(source.path.absolute())}).values()
        if entry is None and source.path.suffix.lower() not in VIDEO_SUFFIXES:
            self.dialog.problems.say(
                f"Label shows videos and the library's takes, and {source.path.name} is neither."
            )
            return
        self._come_forward()
        if entry is None:
            self._workspace.position.go_to_video(source.path)
            return
        self._desk.go(entry)
        if source.frames:
            labels = (item for item in self._desk.items() if item.span == source.frames)
            self._desk.select(next(labels, None))
            self._bench.playhead.seek(source.frames[0])

    def _come_forward(self) -> None:
        self._bench.workspace_wanted.emit(self._workspace.name)
        self._workspace.window().activateWindow()
