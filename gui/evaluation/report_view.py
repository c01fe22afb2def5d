"""A report's table, plots and queries, under one protocol at a time."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from ..widgets import choice, column, plain_label, plain_tip, push_button, row, table
from ..workbench import Workbench
from .plot_view import PlotView

if TYPE_CHECKING:
    from ...core.evaluation.v3dr_report import Outcome, Report

_PROTOCOLS = {"Detection": "detection", "Localisation": "localisation"}
_PLOTS = {"precision": "Precision", "recall": "Recall", "confusion": "Confusion"}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ReportView(QWidget):
    query_chosen = Signal(object)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.report: Report | None = None
        self.remarks = plain_label(role="muted", wrap=True)
        self.protocol = choice(
            "Protocol",
            _PROTOCOLS,
            "Detection wants the action anywhere in a take; localisation, in the middle of the match",
        )
        self.summary = table("Average precision by action", [])
        self.queries = table("Queries", ["Query", "Frames", "Action", "AP", "Chance", "First take"])
        self.queries.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.queries.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.queries.setSortingEnabled(True)
        for view in (self.summary, self.queries):
            view.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.problem = plain_label(role="warning", wrap=True)
        self.open_button = push_button("Show its results", self._choose_query)
        self.plots = {name: PlotView(bench, name, title) for name, title in _PLOTS.items()}

        self.tabs = QTabWidget()
        self.tabs.addTab(self.summary, "Table")
        for name, title in _PLOTS.items():
            self.tabs.addTab(self.plots[name], title)
        self.tabs.addTab(column(self.queries, self.problem, row(None, self.open_button)), "Queries")
        self.tabs.setCornerWidget(self.protocol)
        column(self.tabs, self.remarks, into=self)

        self.protocol.currentIndexChanged.connect(self._fill)
        self.queries.itemActivated.connect(self._choose_query)
        self.queries.currentItemChanged.connect(self._show_problem)

    def show_report(self, report: "Report") -> None:
        self.report = report
        self.remarks.setText(" ".join(report.remarks()))
        self.queries.clear()
        self._fill()

    def _fill(self) -> None:
        if not self.report:
            return
        protocol = self.protocol.currentData()
        header, *rows = self.report.table(protocol)
        self.summary.clear()
        self.summary.setColumnCount(len(header))
        self.summary.setHeaderLabels(header)
        *_, mean = (_add_row(self.summary, cells) for cells in rows)
        bold = self.summary.font()
        bold.setBold(True)
        for place in range(len(header)):
            mean.setFont(place, bold)
        for plot in self.plots.values():
            plot.show_report(self.report, protocol)
        self._list_queries(self.report, protocol)

    def _list_queries(self, report: "Report", protocol: str) -> None:
        chosen = self._outcome()
        self.queries.clear()
        for number, outcome in enumerate(report.outcomes):
            query = outcome.query
            cells = [
                query.source.name,
                "{}:{}".format(*query.frames) if query.frames else "all",
                query.action,
                f"{outcome.scores[protocol].average_precision:.3f}",
                f"{outcome.chance[protocol].average_precision:.3f}",
                Path(outcome.best).stem or "none: at chance",
            ]
            item = _add_row(self.queries, cells)
            item.setData(0, Qt.ItemDataRole.UserRole, number)
            item.setToolTip(0, plain_tip(str(query.source)))
            if outcome is (chosen or report.outcomes[0]):
                self.queries.setCurrentItem(item)

    def _outcome(self) -> "Outcome | None":
        item = self.queries.currentItem()
        return self.report.outcomes[item.data(0, Qt.ItemDataRole.UserRole)] if self.report and item else None

    def _show_problem(self) -> None:
        outcome = self._outcome()
        self.problem.setText(outcome.problem if outcome else "")
        self.problem.setVisible(bool(self.problem.text()))

    def _choose_query(self) -> None:
        if outcome := self._outcome():
            self.query_chosen.emit(outcome.query)


def _add_row(view: QTreeWidget, cells: list[str]) -> QTreeWidgetItem:
    item = QTreeWidgetItem(view, cells)
    item.setSizeHint(0, QSize(0, view.fontMetrics().height() + 10))
    for place in range(1, len(cells)):
        item.setTextAlignment(place, _RIGHT)
        view.headerItem().setTextAlignment(place, _RIGHT)
    return item
