"""The clicks of the frame in view, with the error of each."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from ...core.arrays import Floats
from ..theme import Theme
from ..widgets import column, plain_label, plain_tip
from .editor import Editor
from .state import CourtState

_TITLES = ("", "Click", "Error px", "Error m")


class ClickTable(QWidget):
    def __init__(self, state: CourtState, editor: Editor, theme: Theme) -> None:
        super().__init__()
        self._state, self._editor, self._theme = state, editor, theme
        self.model = QStandardItemModel(0, len(_TITLES), self)
        self.model.setHorizontalHeaderLabels(_TITLES)
        self.view = QTableView(showGrid=False)
        self.view.setAccessibleName("Clicks")
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setModel(self.model)
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setMinimumSectionSize(0)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        header = self.view.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight)
        self.model.horizontalHeaderItem(1).setTextAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        self.note = plain_label(role="muted", wrap=True)
        self.note.setContentsMargins(8, 2, 8, 4)
        column(self.view, self.note, spacing=0, into=self)
        self._shown: object = None
        self.view.pressed.connect(lambda index: editor.select(index.row()))
        state.changed.connect(self._refresh)
        editor.changed.connect(self._show_selection)
        theme.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._state
        clicks = state.frames.get(state.frame, [])
        showing = clicks, id(state.review), clicks and state.following.at(state.frame), self._theme.dark
        if showing == self._shown:
            return
        self._shown = showing
        errors, note = self._errors()
        problem = state.review.problem if state.review else None
        self.note.setText(note)
        self.model.setRowCount(len(clicks))
        for row, click in enumerate(clicks):
            numbers = [
                f"{error:.{places}f}" if np.isfinite(error) else "–"
                for error, places in zip(errors[row], (1, 2), strict=True)
            ]
            for place, text in enumerate([str(row + 1), click.title(state.court), *numbers]):
                item = QStandardItem(text)
                item.setToolTip(plain_tip(f"{click.title(state.court)}: ({click.x:.2f}, {click.y:.2f}) px"))
                if place != 1:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                if problem and row in problem.culprits:
                    item.setForeground(QColor(self._theme.colours.bad))
                self.model.setItem(row, place, item)
        self._show_selection()

    def _errors(self) -> tuple[Floats, str]:
        state, review = self._state, self._state.review
        clicks, followed = state.frames.get(state.frame, []), state.following.at(state.frame)
        unknown = np.full((len(clicks), 2), np.nan)
        if not review:
            return unknown, "" if clicks else "This frame has no clicks."
        if review.exact:
            return (
                unknown,
                "Four points always fit exactly, right or wrong. Add a fifth to measure the errors.",
            )
        if review.calibration:
            errors = np.column_stack([review.errors_px, review.errors_m])
            unchecked = " A dash means that the rest cannot check it." if np.isnan(errors).any() else ""
            return errors, f"Each click is left out, and measured against the rest.{unchecked}"
        if followed:
            from ...core.court.review import click_error

            errors = np.array([click_error(click, state.court, followed) for click in clicks])
            return errors, "Measured against the court as followed to this frame."
        return unknown, ""

    def _show_selection(self) -> None:
        if self._editor.selected is None:
            self.view.clearSelection()
        else:
            self.view.selectRow(self._editor.selected)
