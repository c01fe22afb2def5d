"""The Label workspace: a list of takes, the figure, a lane an action, suggestions and a second opinion."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QSpinBox, QTabWidget, QWidget

from ...core.labels.actions import ACTION_KEYS
from ...core.labels.labelset import Status
from ...core.motion.loading import is_take
from ...core.video.reader import VIDEO_SUFFIXES
from ..notices import NoticeBar
from ..recognition.recognizing import Recognizing
from ..widgets import column, plain_label
from ..workbench import Workbench
from ..workspace import Workspace
from .action_keys import ActionKeys, typing
from .action_panel import ActionPanel
from .agreement_panel import AgreementPanel
from .annotator_bar import AnnotatorBar
from .commands import label_commands
from .controls import chooser, set_up_spinner
from .desk import Desk, Kind
from .editor import Editor
from .exchange import Exchange
from .lane_row import frames_text
from .lanes_panel import LanesPanel
from .position import Position
from .settling import Settling
from .stage import Stage
from .suggesting import Suggesting
from .suggestion_panel import SuggestionPanel
from .take_details import TakeDetails
from .take_list import TakeList

_TOOLS = (
    ("previous_take", "next_take", "only_used_lanes"),
    ("split", "merge", "delete", "loop_interval", "find_similar", "recognize"),
    ("import_labels", "export_labels", "merge_annotator", "attach_video"),
)
_HOW_TO_LABEL = {
    False: "Space plays. Hold a lane's key to label.",
    True: "Space plays. A lane's key starts and ends.",
}
_CONTEXT_MENU = (
    "accept",
    "reject",
    "keep_mine",
    "keep_theirs",
    "loop_interval",
    "split",
    "merge",
    "find_similar",
    "delete",
)


class LabelWorkspace(Workspace):
    name = "Label"

    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(bench, parent)
        self.desk = desk = Desk(bench, self)
        self.editor = Editor(desk)
        self.keys = ActionKeys(desk, self.editor)
        self.suggesting = Suggesting(desk, self.editor)
        self.recognizing = Recognizing(self)
        self.settling = Settling(desk)
        self.exchange = Exchange(desk, self)
        self.stage = Stage(desk)
        self.lanes = LanesPanel(desk, self.editor, self.keys, self.stage)
        self.takes = TakeList(desk, self.leave_field)
        self.annotators = AnnotatorBar(desk)
        self.position = Position(desk, self.stage, self.lanes)
        self.commands.add(label_commands(self))
        self.commands.reserved = dict.fromkeys(ACTION_KEYS, "labels an action")
        self.details = TakeDetails(desk, self.editor, self.commands)
        self.suggestions = SuggestionPanel(desk, self.suggesting, self.commands)
        self.agreement = AgreementPanel(desk, self.settling, self.commands)
        self.action_panel = ActionPanel(desk)
        self._lay_out()
        self._fill_toolbar()

        timeline = self.lanes.timeline
        timeline.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        timeline.customContextMenuRequested.connect(self._show_context_menu)
        self.action_panel.finished_typing.connect(self.leave_field)
        self.desk.reloaded.connect(self.paint_later)
        desk.annotator_merged.connect(lambda: self.tabs.setCurrentWidget(self.agreement))
        desk.changed.connect(self.commands.refresh)
        desk.changed.connect(self._describe_selection)
        bench.library_changed.connect(self._take_library)
        bench.video_changed.connect(desk.list_again)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        QTimer.singleShot(0, self, self._place_labels)

    def restore_layout(self) -> None:
        super().restore_layout()
        # Restoring hides the docks for a moment, which passes the focus to some other control.
        if self.active:
            self.leave_field()

    def size_docks(self) -> None:
        self.resizeDocks(self.docks[:2], [250, 270], Qt.Orientation.Horizontal)
        wanted = min(self.lanes.timeline.minimumHeight() + 4, round(0.62 * self.height()))
        self.resizeDocks(self.docks[2:], [max(wanted, round(0.52 * self.height()))], Qt.Orientation.Vertical)

    def activate(self) -> None:
        self.desk.in_front = True
        self.position.arrive()
        self.leave_field()
        # The window has no handle to filter until it has been shown.
        self.window().winId()
        self.window().windowHandle().installEventFilter(self.keys)

    def deactivate(self) -> None:
        self.desk.leaving.emit()
        self.position.remember()
        self.takes.remember()
        self.desk.in_front = False
        self.window().windowHandle().removeEventFilter(self.keys)

    def release(self) -> None:
        self.suggesting.stop()
        self.lanes.timeline.release()
        self.stage.release()
        self.stage.video_panel.release()

    def show_frame(self, frame: int) -> None:
        self.keys.follow(frame)
        self.stage.show_frame(frame)
        self.position.follow(frame)
        if self.keys.open_spans():
            self.lanes.show_lanes()

    def zoom(self, steps: int) -> None:
        self.lanes.timeline.zoom(steps)

    def escape(self) -> bool:
        playhead = self.bench.playhead
        if typing():
            self.leave_field()
        elif self.lanes.mouse.cancel() or self.keys.cancel():
            pass
        elif self.desk.selection:
            self.desk.select(None)
        elif playhead.marks:
            playhead.set_marks(None)
        elif self.notice.text:
            self.notice.hide()
        else:
            return False
        return True

    def open_path(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        if is_take(path):
            return self.position.go_to_take(path)
        if suffix in VIDEO_SUFFIXES:
            # The demo passes a video on, to be given a project of its own.
            is_demo = self.bench.project.state.get("generated")
            return (not is_demo or self.desk.roster.video_at(path) is not None) and self.position.go_to_video(
                path
            )
        return self.exchange.open_path(path)

    def leave_field(self) -> None:
        self.lanes.timeline.setFocus()

    def find_take(self) -> None:
        self.docks[0].show()
        self.takes.search.setFocus()
        self.takes.search.selectAll()

    def write_note(self) -> None:
        self.docks[1].show()
        self.details.note.setFocus()
        self.details.note.end(False)

    def finish_take(self) -> None:
        self.desk.leaving.emit()
        reviewing = bool(self.desk.suggested)
        if not self.editor.set_status(Status.DONE):
            return
        if reviewing:
            self.suggesting.show_next(start=False)
        elif not self.takes.step_to_unfinished():
            self.bench.notify("No other take in this list is left to do.")

    def delete(self) -> None:
        if self.desk.selected(Kind.SUGGESTION):
            self.suggesting.reject()
        elif self.desk.selected(Kind.DISPUTE):
            self.settling.reopen()
        else:
            self.editor.delete()

    def find_similar(self) -> None:
        entry, item = self.desk.entry, self.desk.selection
        if entry and item and (path := entry.recording().path):
            self.bench.find_similar(path, *item.span)

    def next_suggestion(self) -> None:
        self.tabs.setCurrentWidget(self.suggestions)
        self.suggesting.show_next()

    def next_dispute(self, direction: int) -> None:
        self.tabs.setCurrentWidget(self.agreement)
        self.settling.show_next(direction)

    def _lay_out(self) -> None:
        area = Qt.DockWidgetArea
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.tabBar().setStyleSheet("QTabBar::tab { padding: 5px 6px; }")
        self.notice = NoticeBar(self.bench.theme, "note")
        self.desk.told.connect(self.notice.say)
        self.setCentralWidget(column(self.notice, self.stage, spacing=0))
        self.setCorner(Qt.Corner.BottomLeftCorner, area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, area.RightDockWidgetArea)
        self.add_dock("Takes", self.takes, area.LeftDockWidgetArea)
        self.add_dock("This take", column(self.details, self.tabs, spacing=0), area.RightDockWidgetArea)
        # Fifteen lanes and the figure need every pixel of a small screen.
        self.add_dock("Lanes", self.lanes, area.BottomDockWidgetArea).setTitleBarWidget(QWidget())
        # Last, because every move to a new parent styles all of a widget's children again.
        for title, panel in (
            ("Suggestions", self.suggestions),
            ("Agreement", self.agreement),
            ("Actions", self.action_panel),
        ):
            self.tabs.addTab(panel, title)

    def _fill_toolbar(self) -> None:
        for names in _TOOLS:
            self.toolbar.addActions([self.commands[name] for name in names])
            self.toolbar.addSeparator()
        tip = "During playback: label while an action's key is down, or from one press to the next"
        self.key_mode = chooser("Action keys", ["Hold keys", "Toggle keys"], self._choose_key_mode, tip)
        self.key_mode.setCurrentIndex(self.keys.toggles)
        self.key_mode.setFixedWidth(120)
        self.reaction = QSpinBox(suffix=" ms", maximum=1000, singleStep=25, value=self.keys.reaction_ms)
        set_up_spinner(
            self.reaction, "Reaction time", "Edges that you key during playback are moved this much earlier"
        )
        self.reaction.valueChanged.connect(self.keys.set_reaction)
        self.selected = plain_label(role="muted")
        self.selected.setFixedSize(300, self.fontMetrics().height())
        self.selected.setIndent(12)
        reaction = plain_label("  Reaction ", "muted")
        for widget in (self.key_mode, reaction, self.reaction, self.selected, self.annotators):
            self.toolbar.addWidget(widget)

    def _choose_key_mode(self, index: int) -> None:
        self.keys.set_toggles(bool(index))
        self._describe_selection()

    def _describe_selection(self) -> None:
        entry, item = self.desk.entry, self.desk.selection
        if entry and item:
            seconds = (item.span[1] - item.span[0]) / entry.fps
            self.selected.setText(f"{item.action}   {frames_text(item.span)}   {seconds:.2f} s")
        elif entry and not self.desk.lanes:
            self.selected.setText(_HOW_TO_LABEL[self.keys.toggles])
        else:
            self.selected.clear()

    def _take_library(self) -> None:
        self.desk.leaving.emit()
        self.desk.list_again()
        self._place_labels()

    def _place_labels(self) -> None:
        self.exchange.place_labels(also_uncertain=False)

    def _follow_focus(self, _old: QWidget | None, _new: QWidget | None) -> None:
        """Enter and the arrows belong to a field while it is being typed in."""
        if self.active:
            self.commands.refresh()

    def _show_context_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.commands[name] for name in _CONTEXT_MENU if self.commands[name].isEnabled()])
        if self.desk.selection:
            menu.popup(self.lanes.timeline.mapToGlobal(at))
        else:
            menu.close()
