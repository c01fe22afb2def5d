"""Who is labelling, and whether they work blind."""

from PySide6.QtWidgets import QInputDialog, QWidget

from ..widgets import plain_label, row
from .controls import chooser, list_choices, tick_box
from .desk import Desk


class AnnotatorBar(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._annotators = desk, desk.store.annotators
        self.annotator = chooser("Annotator", [], self._choose, "Whose labels you are editing")
        self.annotator.setFixedWidth(150)
        self.blind = tick_box("Blind", desk.set_blind, "Hide others' labels, and the agreement with them")
        row(None, plain_label("Annotator", "muted"), self.annotator, self.blind, into=self)
        desk.reloaded.connect(self._show)
        self._show()

    def add(self) -> None:
        """Someone new starts blind, so that their labels are independent."""
        desk, name = self._desk, self._ask_name("Add an annotator", "")
        desk.leaving.emit()
        if name and desk.bench.edit("Add an annotator", lambda: self._annotators.add(name)):
            added = self._annotators.named(name)
            desk.bench.remember(
                "blind annotators", [*desk.bench.project.state.get("blind annotators", []), added]
            )
            desk.choose("annotator", added)

    def rename(self) -> None:
        desk = self._desk
        if name := self._ask_name("Rename the annotator", desk.annotators[desk.sheet.annotator]):
            desk.bench.edit(
                "Rename the annotator", lambda: self._annotators.rename(desk.sheet.annotator, name)
            )

    def remove(self) -> None:
        desk = self._desk
        desk.leaving.emit()
        name = desk.annotators[desk.sheet.annotator]
        if desk.bench.edit(f"Remove {name}", lambda: self._annotators.remove(desk.sheet.annotator)):
            desk.told.emit(f"Removed the annotator {name} and their labels. Ctrl+Z brings them back.")

    def _ask_name(self, title: str, name: str) -> str:
        name, agreed = QInputDialog.getText(self, title, "Name", text=name)
        return name.strip() if agreed else ""

    def _choose(self, index: int) -> None:
        annotators = list(self._desk.annotators)
        if index < len(annotators):
            self._desk.choose("annotator", annotators[index])
        else:
            self.add()
            self._show()

    def _show(self) -> None:
        desk = self._desk
        list_choices(
            self.annotator,
            [*desk.annotators.values(), "Add…"],
            desk.annotators[desk.sheet.annotator],
        )
        self.blind.setChecked(desk.blind)
