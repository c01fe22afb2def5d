"""Turns the Search workspace into the comparison, and back."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject

from ....core.motion.loading import TAKE_SUFFIXES
from ....core.people.files import TRACK_SUFFIXES, is_track_file
from ....core.video.reader import VIDEO_SUFFIXES
from ... import dialogs
from ...actions import Action
from .desk import ROLES, Desk, Side

if TYPE_CHECKING:
    from ..workspace import SearchWorkspace
    from .view import CompareView

_SUFFIXES = sorted({*TAKE_SUFFIXES, *VIDEO_SUFFIXES, *TRACK_SUFFIXES})
_EXPORTS = {"joints": "by joint", "frames": "by frame", "moments": "of the worst moments"}


class CompareMode(QObject):
    def __init__(self, workspace: "SearchWorkspace") -> None:
        super().__init__(workspace)
        self._workspace, self._bench = workspace, workspace.bench
        self.desk = Desk(self._bench, self)
        self.view: CompareView | None = None
        self.on = False
        self._docked = QByteArray()
        self._bench.edited.connect(self.refresh)
        self._bench.library_changed.connect(self.refresh)
        self._bench.model_installed.connect(lambda: self.desk.retry() if self.desk.problem else None)

    def set_on(self, on: bool) -> None:
        workspace = self._workspace
        if on == self.on:
            return
        self._bench.playhead.pause()
        workspace.deactivate()
        workspace.paint_later()
        self.on = on
        if on:
            from .view import CompareView

            self.view = self.view or CompareView(self._bench, self.desk, workspace.commands, self._in_front)
            self._docked = workspace.saveState()
            for part in (*workspace.docks, workspace.toolbar):
                part.hide()
            workspace.setCentralWidget(self.view)
            self.view.show()
        else:
            # A central widget, even a hidden one, would keep the docks from filling the workspace.
            if view := workspace.takeCentralWidget():
                view.setParent(workspace)
            workspace.restoreState(self._docked)
        for dock in workspace.docks:
            dock.toggleViewAction().setEnabled(not on)
        if workspace.active:
            workspace.setFocus()
            workspace.activate()
        workspace.commands.refresh()

    def activate(self) -> None:
        assert self.view is not None
        self.view.load_playhead()
        self.desk.refresh()

    def refresh(self) -> None:
        if self._in_front():
            self.desk.refresh()

    def store_marks(self) -> None:
        """The marks choose the reference's frames."""
        if (side := self.desk.sides[0]) and side.frames != self._bench.playhead.marks:
            self.desk.set_side(0, replace(side, frames=self._bench.playhead.marks))

    def open_path(self, path: Path) -> bool:
        """A file fills the empty side, or else becomes the attempt."""
        fits = self.on and (path.suffix.lower() in _SUFFIXES or is_track_file(path))
        if fits:
            self.desk.set_side(0 if self.desk.sides[0] is None else 1, Side(path))
        return fits

    def release(self) -> None:
        if self.view:
            self.view.overlay.release()
        self.desk.release()

    def actions(self) -> list[Action]:
        desk = self.desk
        action = partial(Action, menu="Search", group="compare", enabled=lambda: self.on)
        sources = (("query", "The query", self._query), ("result", "The selected result", self._result))
        choosing = []
        for role, name in enumerate(ROLES):
            of_role = partial(action, menu=f"Search/{name}")
            choosing.append(of_role(f"{name.lower()}_file", "A file…", partial(self._choose_file, role)))
            choosing += [
                of_role(
                    f"{name.lower()}_{kind}",
                    title,
                    lambda role=role, side=side: desk.set_side(role, side()),
                    enabled=lambda side=side: self.on and side(),
                )
                for kind, title, side in sources
            ]
        return [
            action(
                "compare",
                "Compare",
                lambda: self.set_on(not self.on),
                keys=("C",),
                icon="compare",
                enabled=lambda: True,
                checked=lambda: self.on,
            ),
            action(
                "compare_result",
                "Compare the query with this result",
                self._compare_result,
                keys=("Shift+C",),
                enabled=self._result,
            ),
            *choosing,
            action("swap", "Swap reference and attempt", desk.swap, icon="swap-horizontal"),
            action(
                "compare_mirror",
                "Mirror the attempt",
                lambda: desk.change(mirror=not desk.options.mirror),
                icon="flip-horizontal",
                checked=lambda: desk.options.mirror,
            ),
            *(
                Action(
                    f"export_{name}",
                    f"Comparison table {title}…",
                    partial(self._export, name),
                    "File/Export",
                    icon="table-arrow-down",
                    group="compare",
                    enabled=lambda: self.on and desk.comparison and not desk.busy,
                )
                for name, title in _EXPORTS.items()
            ),
        ]

    def _in_front(self) -> bool:
        return self.on and self._workspace.active

    def _query(self) -> Side | None:
        subject = self._workspace.subject
        source = subject.source
        return Side(source, subject.marks, None if subject.take else subject.person) if source else None

    def _result(self) -> Side | None:
        found, aligned = self._workspace.finder.found, self._workspace.finder.current
        if not (found and aligned):
            return None
        return Side(
            found.index.library.folder / aligned.match.file, (aligned.match.start, aligned.match.stop)
        )

    def _compare_result(self) -> None:
        result, query, aligned = self._result(), self._query(), self._workspace.finder.current
        if result and query and aligned:
            self.desk.set_both(result, query, aligned.match.mirrored)
            self.set_on(True)

    def _choose_file(self, role: int) -> None:
        kinds = {"Takes, videos and keypoint files": _SUFFIXES}
        if path := dialogs.ask_file(self._workspace, f"Choose the {ROLES[role].lower()}", kinds):
            self.desk.set_side(role, Side(path))

    def _export(self, name: str) -> None:
        from ....core.comparison.report import save_comparison

        comparison, kinds = self.desk.comparison, {"CSV table": [".csv"], "Everything, as JSON": [".json"]}
        assert comparison is not None
        stem = f"{comparison.attempt.source.stem} against {comparison.reference.source.stem} {name}"
        if chosen := dialogs.ask_output(self._workspace, "Export the comparison", stem, kinds):
            self._bench.write(chosen[0], lambda _: save_comparison(comparison, chosen[0], name))
