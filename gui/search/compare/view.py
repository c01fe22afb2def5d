"""Joins the comparison's panels to the desk and the playhead."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QToolButton, QWidget

from ....core.comparison.options import CHOICES
from ...actions import ActionTable
from ...panels.placeholder import Placeholder
from ...widgets import choice, column, plain_label, row, show_choice
from ...workbench import Workbench
from .curves import ErrorCurves
from .desk import ROLES, Desk
from .overlay import Overlay
from .shades import SCALES
from .side_bar import SideBar
from .tables import ErrorTables

_TIPS = {
    "timing": "How the attempt is put in step with the reference",
    "size": "How the attempt is given the reference's build",
    "heading": "How the attempt is turned to face as the reference does",
}


class CompareView(QWidget):
    def __init__(
        self, bench: Workbench, desk: Desk, commands: ActionTable, in_front: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._bench, self._desk, self._commands, self._in_front = bench, desk, commands, in_front
        self.sides = [
            SideBar(
                desk, role, [commands[f"{name.lower()}_{source}"] for source in ("file", "query", "result")]
            )
            for role, name in enumerate(ROLES)
        ]
        self.options = {
            name: choice(name.title(), {title: value for value, title in values.items()}, _TIPS[name])
            for name, values in CHOICES.items()
        }
        titles = {title: measure for measure, (title, *_) in SCALES.items()}
        self.measure = choice("Colour by", titles, "The error that the colours and the plot show")
        self.overlay, self.curves, self.tables = Overlay(bench.theme), ErrorCurves(bench.theme), ErrorTables()

        left, both = QSplitter(Qt.Orientation.Vertical), QSplitter()
        for splitter, parts, sizes in (
            (left, (self.overlay, self.curves), [530, 470]),
            (both, (left, self.tables), [1000, 360]),
        ):
            splitter.setChildrenCollapsible(False)
            for part in parts:
                splitter.addWidget(part)
            splitter.setSizes(sizes)
        self.holder = Placeholder(bench.theme, both, "compare")
        commands["export_joints"].setIconText("Export…")
        for box in (*self.options.values(), self.measure):
            box.setMinimumWidth(90)
        buttons = {
            name: self._button(name) for name in ("compare", "swap", "compare_mirror", "export_joints")
        }
        column(
            row(self.sides[0], buttons["swap"], self.sides[1], None, margin=4, spacing=12),
            row(
                *(buttons["compare"], *self.options.values(), buttons["compare_mirror"], None),
                *(plain_label("Colour by", "muted"), self.measure, buttons["export_joints"]),
                margin=4,
            ),
            self.holder,
            spacing=0,
            into=self,
        )
        for box in self.options.values():
            box.activated.connect(self._store_options)
        self.measure.activated.connect(self._show_comparison)
        self.curves.scrubbed.connect(self._scrub)
        self.tables.moment_chosen.connect(self._scrub)
        desk.changed.connect(self._show_state)
        desk.compared.connect(self._take_comparison)
        self._show_state()

    def load_playhead(self) -> None:
        """With the reference's frames, of which the matched ones are marked."""
        comparison, playhead = self._desk.comparison, self._bench.playhead
        if comparison is None:
            playhead.load(0, playhead.fps)
            return
        reference, marks = comparison.reference, (int(comparison.frames[0]), int(comparison.frames[-1]) + 1)
        frame = playhead.frame if marks[0] <= playhead.frame < marks[1] else marks[0]
        video = self._desk.opened[0].video
        times = video.times if video else None
        playhead.load(video.frame_count if video else reference.stop, reference.fps, frame, marks, times)

    def show_frame(self, frame: int) -> None:
        self.overlay.show_frame(frame)
        self.curves.show_frame(frame)

    def _button(self, name: str) -> QToolButton:
        button = QToolButton()
        button.setDefaultAction(self._commands[name])
        if name != "swap":
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button

    def _store_options(self) -> None:
        self._desk.change(**{name: box.currentData() for name, box in self.options.items()})

    def _scrub(self, frame: int) -> None:
        self._bench.playhead.pause()
        self._bench.playhead.seek(frame)

    def _take_comparison(self) -> None:
        self._show_comparison()
        if self._in_front():
            self.load_playhead()

    def _show_comparison(self) -> None:
        comparison, measure = self._desk.comparison, self.measure.currentData()
        self.overlay.set_comparison(comparison, self._desk.opened, measure)
        if comparison:
            moments = comparison.worst_moments()
            self.curves.set_comparison(comparison, measure, [each.row for each in moments])
            self.tables.set_comparison(comparison, measure, moments)
            self.show_frame(self._bench.playhead.frame)

    def _show_state(self) -> None:
        desk = self._desk
        for name, box in self.options.items():
            show_choice(box, getattr(desk.options, name))
        # Figures that are about to be replaced must not pass for those of the new choice.
        self.tables.setEnabled(not desk.busy)
        if desk.comparison:
            self.holder.show_content()
        elif desk.problem:
            self.holder.show_hint(desk.problem, ("Try again", desk.retry))
        elif None in desk.sides:
            role = ROLES[desk.sides.index(None)].lower()
            offer = f"Choose the {role}…", self._commands[f"{role}_file"].trigger
            self.holder.show_hint(
                f"Drop the {role} here: a take, a video, a scene or a keypoint file.", offer
            )
        else:
            self.holder.show_hint("Comparing…")
        self._commands.refresh()
