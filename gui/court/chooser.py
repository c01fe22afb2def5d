"""The tool bar's controls for the court and its size."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from ...core.court.template import COURT_NAMES, Court, load_court
from ...core.errors import EXPECTED_FAILURES, describe
from ..dialogs import ask_file
from ..widgets import choice, describe_control, plain_label, row
from .state import CourtState

_FROM_FILE = "From a template file…"


class CourtChooser(QWidget):
    def __init__(self, state: CourtState) -> None:
        super().__init__()
        self._state = state
        self._built_in = [load_court(name) for name in COURT_NAMES]
        self._shown: Court | None = None
        self.courts = choice("Court", {}, characters=16)
        self.courts.setMaxVisibleItems(20)
        self.courts.activated.connect(self._choose)
        self.sides = [self._side("Length"), self._side("Width")]
        self._size = row(self.sides[0], plain_label("×", "muted"), self.sides[1], spacing=3)
        row(self.courts, self._size, into=self)
        for control in (self.courts, *self.sides):
            control.installEventFilter(self)
        state.changed.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A stray turn of the wheel must not change the court, and so drop clicks."""
        return event.type() == QEvent.Type.Wheel

    def _side(self, name: str) -> QDoubleSpinBox:
        side = QDoubleSpinBox(suffix=" m", decimals=2, minimum=0.01, maximum=2000)
        side.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        side.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        describe_control(side, name, f"{name} of the court")
        side.editingFinished.connect(lambda: self._resize(side))
        return side

    def _refresh(self) -> None:
        court = self._state.court
        if court == self._shown:
            return
        self._shown = court
        titles = [each.title for each in self._built_in]
        self.courts.clear()
        self.courts.addItems([*titles, *([] if court.title in titles else [court.title]), _FROM_FILE])
        self.courts.setCurrentText(court.title)
        self._size.setVisible(court.adjustable)
        for side, metres in zip(self.sides, court.size, strict=True):
            side.setValue(metres)

    def _choose(self, index: int) -> None:
        try:
            if index == self.courts.count() - 1:
                if path := ask_file(self, "Open a court template", {"Court templates": [".json"]}):
                    self._state.choose_court(load_court(path))
            elif self.courts.itemText(index) != self._state.court.title:
                self._state.choose_court(self._built_in[index])
        except EXPECTED_FAILURES as error:
            self._state.bench.warn(describe(error))
        self._show_again()

    def _resize(self, edited: QDoubleSpinBox) -> None:
        court = self._state.court
        size = (self.sides[0].value(), self.sides[1].value())
        if size != tuple(round(metres, 2) for metres in court.size):
            try:
                self._state.choose_court(court.resized(size))
            except EXPECTED_FAILURES as error:
                self._state.bench.warn(describe(error))
            self._show_again()
        # Otherwise the next arrow key or letter would go on editing the number.
        edited.clearFocus()

    def _show_again(self) -> None:
        self._shown = None
        self._refresh()
