"""The Search workspace's tool bar: who, by which method, and go."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QToolBar, QToolButton, QWidget

from ...core.alignment.methods import METHODS
from ..actions import ActionTable
from ..widgets import choice, describe_control, plain_label, row, show_choice
from ..workbench import Workbench
from .finder import Finder, Options
from .subject import Subject

_STATE = "search options"


class Controls(QObject):
    new_person_wanted = Signal(int)

    def __init__(
        self, bench: Workbench, subject: Subject, finder: Finder, commands: ActionTable, bar: QToolBar
    ) -> None:
        super().__init__(bar)
        self._bench, self._subject, self._finder, self._commands = bench, subject, finder, commands
        self.person = choice("Person", {}, "Whose motion to search for", characters=13)
        self.method = choice("Alignment method", {method.title: name for name, method in METHODS.items()})
        for number, method in enumerate(METHODS.values()):
            self.method.setItemData(number, method.summary, Qt.ItemDataRole.ToolTipRole)
        self.mirror = QCheckBox("Mirror images")
        self.mirror.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe_control(
            self.mirror, "Mirror images", "Also find the motion done with left and right swapped"
        )
        stored = bench.project.state.get(_STATE) or {}
        show_choice(self.method, stored.get("method", finder.options.method))
        self.mirror.setChecked(stored.get("mirror", finder.options.mirror))
        finder.options = self._options()

        self.search = QToolButton()
        self.search.setMinimumWidth(110)
        self.search.setProperty("role", "primary")
        self.search.setDefaultAction(commands["search"])
        bar.addActions([commands["box"], commands["use_video"]])
        for name in ("box", "use_video"):
            button = bar.widgetForAction(commands[name])
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._person_slot = bar.addWidget(self.person)
        bar.addSeparator()
        bar.addActions([commands["show_pose"], commands["show_match"], commands["pin"]])
        stretch = QWidget()
        stretch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(stretch)
        bar.addWidget(
            row(plain_label("Align by", "muted"), self.method, self.mirror, self.search, spacing=10)
        )

        self.person.activated.connect(self._choose_person)
        self.method.activated.connect(self._change_options)
        self.mirror.clicked.connect(self._change_options)
        subject.changed.connect(self._list_people)
        self._list_people()

    def _options(self) -> Options:
        return Options(self.method.currentData(), self.mirror.isChecked())

    def _change_options(self) -> None:
        options = self._finder.options = self._options()
        self._bench.remember(_STATE, {"method": options.method, "mirror": options.mirror})
        if self._finder.found:
            self._commands["search"].trigger()

    def _list_people(self) -> None:
        subject = self._subject
        self.person.clear()
        for person in subject.people:
            self.person.addItem(f"Person {person}" + ("" if subject.boxes else " (found)"), person)
        self.person.addItem("Another person…", None)
        show_choice(self.person, subject.person)
        self._person_slot.setVisible(bool(subject.people) and subject.take is None)
        self._commands["box"].setVisible(subject.take is None)
        self._commands["use_video"].setVisible(subject.take is not None)

    def _choose_person(self) -> None:
        person = self.person.currentData()
        if person is None:
            self.new_person_wanted.emit(max(self._subject.people, default=0) + 1)
            self._list_people()
        else:
            self._subject.choose_person(person)
            self._finder.clear()
