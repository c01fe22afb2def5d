"""The Search workspace's tool bar: who, by which method, and go."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from ...core.alignment.methods import METHODS
from ...core.features.choices import FEATURES
from ..actions import ActionTable
from ..widgets import choice, row, show_choice
from .finder import Finder
from .subject import Subject


class Controls(QObject):
    new_person_wanted = Signal(int)

    def __init__(self, subject: Subject, finder: Finder, commands: ActionTable, bar: QToolBar) -> None:
        super().__init__(bar)
        self._subject, self._finder, self._commands = subject, finder, commands
        options = finder.options
        self.person = choice("Person", {}, "Whose motion to search for", characters=13)
        self.method = choice("Alignment method", {method.title: name for name, method in METHODS.items()})
        for number, method in enumerate(METHODS.values()):
            self.method.setItemData(number, method.summary, Qt.ItemDataRole.ToolTipRole)
        self.feature = choice(
            "Feature", {title: name for name, title in FEATURES.items()}, "What is compared"
        )
        self._show_options()

        self.search = QToolButton()
        self.search.setMinimumWidth(110)
        self.search.setProperty("role", "primary")
        self.search.setDefaultAction(commands["search"])
        for name in ("compare", "box", "use_video"):
            bar.addAction(commands[name])
            button = bar.widgetForAction(commands[name])
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._person_slot = bar.addWidget(self.person)
        bar.addSeparator()
        bar.addActions([commands[name] for name in ("show_pose", "show_match", "show_trajectories", "pin")])
        stretch = QWidget()
        stretch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(stretch)
        bar.addActions([commands[name] for name in ("mirror", "perceptual", "use_labels")])
        bar.addWidget(row(self.feature, self.method, self.search, margin=2))

        self.person.activated.connect(self._choose_person)
        self.method.activated.connect(lambda: options.change(method=self.method.currentData()))
        self.feature.activated.connect(lambda: options.change(feature=self.feature.currentData()))
        options.changed.connect(self._show_options)
        subject.changed.connect(self._list_people)
        self._list_people()

    def _show_options(self) -> None:
        show_choice(self.method, self._finder.options.now.method)
        show_choice(self.feature, self._finder.options.now.feature)
        self._commands.refresh()

    def _list_people(self) -> None:
        subject = self._subject
        self.person.clear()
        for person in subject.people:
            label = subject.tracks.label(person) if subject.tracks else f"Person {person}"
            self.person.addItem(
                label + (" (found)" if subject.is_video and not subject.boxes else ""), person
            )
        if subject.is_video:
            self.person.addItem("Another person…", None)
        show_choice(self.person, subject.person)
        self._person_slot.setVisible(bool(subject.people) and subject.take is None)
        self._commands["box"].setVisible(not (subject.take or subject.file))
        self._commands["use_video"].setVisible(bool(subject.take or subject.file))

    def _choose_person(self) -> None:
        person = self.person.currentData()
        if person is None:
            self.new_person_wanted.emit(self._subject.unused_person())
            self._list_people()
        else:
            self._subject.choose_person(person)
            self._finder.clear()
