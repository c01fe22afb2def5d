"""Who is labelling, and whether they work blind."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QInputDialog, QWidget

from ..widgets import describe_control, plain_label, row
from .controls import chooser, list_choices
from .session import Session


class AnnotatorBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._annotators = session, session.store.annotators
        self.annotator = chooser("Annotator", [], self._choose, "Whose labels you are editing")
        self.annotator.setFixedWidth(150)
        self.blind = QCheckBox("Blind", focusPolicy=Qt.FocusPolicy.TabFocus)
        describe_control(
            self.blind, "Work blind", "Hide other annotators' labels, and the agreement with them"
        )
        self.blind.clicked.connect(session.set_blind)
        row(None, plain_label("Annotator", "muted"), self.annotator, self.blind, into=self)
        session.reloaded.connect(self._show)
        self._show()

    def add(self) -> None:
        """Someone new starts blind, so that their labels are independent."""
        session, name = self._session, self._ask_name("Add an annotator", "")
        session.leaving.emit()
        if name and session.bench.edit("Add an annotator", lambda: self._annotators.add(name)):
            added = self._annotators.named(name)
            session.bench.remember(
                "blind annotators", [*session.bench.project.state.get("blind annotators", []), added]
            )
            session.choose("annotator", added)

    def rename(self) -> None:
        session = self._session
        if name := self._ask_name("Rename the annotator", session.annotators[session.sheet.annotator]):
            session.bench.edit(
                "Rename the annotator", lambda: self._annotators.rename(session.sheet.annotator, name)
            )

    def remove(self) -> None:
        session = self._session
        session.leaving.emit()
        name = session.annotators[session.sheet.annotator]
        if session.bench.edit(f"Remove {name}", lambda: self._annotators.remove(session.sheet.annotator)):
            session.bench.warn(f"Removed the annotator {name} and their labels. Ctrl+Z brings them back.")

    def _ask_name(self, title: str, name: str) -> str:
        name, agreed = QInputDialog.getText(self, title, "Name", text=name)
        return name.strip() if agreed else ""

    def _choose(self, index: int) -> None:
        annotators = list(self._session.annotators)
        if index < len(annotators):
            self._session.choose("annotator", annotators[index])
        else:
            self.add()
            self._show()

    def _show(self) -> None:
        session = self._session
        list_choices(
            self.annotator,
            [*session.annotators.values(), "Add…"],
            session.annotators[session.sheet.annotator],
        )
        self.blind.setChecked(session.blind)
