"""The evaluation dialog: choose the queries and the labels, run, and look into the outcome."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from ...core.alignment.methods import METHODS
from ...core.downloads.catalogue import downloaded
from ...core.errors import Cancelled
from ...core.features.choices import FEATURES
from ...core.labels.files import FORMATS
from ...core.progress import Progress
from ...core.project.scene_inputs import SceneInputs
from .. import dialogs
from ..faults import failure_text
from ..notices import JobsIndicator, NoticeBar
from ..panels.placeholder import Placeholder
from ..search.options import Options
from ..widgets import (
    choice,
    column,
    describe_control,
    plain_label,
    plain_title,
    push_button,
    row,
    show_choice,
)
from ..workbench import Workbench
from .report_view import ReportView

if TYPE_CHECKING:
    from ...core.evaluation.v3dr_report import Report

_JOB = "evaluation"
_LIST_STATE = "query list"
_LABELS = {"This project's": "project", "V3DR's": "v3dr", "From a file…": "choose"}
_HINT = (
    "Score the search on a list of queries: a table with the columns file and action, "
    "and start and stop where only a range counts."
)


class EvaluationDialog(QDialog):
    query_chosen = Signal(object, object)
    """A `ListedQuery`, and the `Report` that it is in."""

    def __init__(self, bench: Workbench, options: Options, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Evaluate the search")
        self._bench, self._options = bench, options
        self._list: Path | None = None
        self.list_button = push_button("Choose…", self._choose_list)
        self.labels = choice("Labels", _LABELS, "What counts as right", characters=16)
        self.feature = choice("Feature", {title: name for name, title in FEATURES.items()})
        self.method = choice("Alignment method", {method.title: name for name, method in METHODS.items()})
        show_choice(self.labels, "project" if bench.project.labels.label_set().intervals else "v3dr")
        show_choice(self.feature, options.now.feature)
        show_choice(self.method, options.now.method)
        self.run_button = push_button("Evaluate", self._run, primary=True)
        self.export_button = push_button("Export…", self._export)
        self.problems = NoticeBar(bench.theme, "problem")
        self.view = ReportView(bench)
        self._holder = Placeholder(bench.theme, self.view, "chart-line")

        sources = plain_label("Queries"), self.list_button, plain_label("Labels"), self.labels
        column(
            row(*sources, None, self.feature, self.method, self.run_button),
            self.problems,
            self._holder,
            row(self.export_button, None, JobsIndicator(bench.jobs, bench.theme)),
            margin=10,
            into=self,
        )
        # Enter belongs to the list of queries.
        for button in self.findChildren(QPushButton):
            button.setAutoDefault(False)
        self.resize(920, 580)

        self.labels.activated.connect(self._choose_labels)
        self.view.query_chosen.connect(lambda query: self.query_chosen.emit(query, self.view.report))
        bench.jobs.changed.connect(self._show_state)
        remembered = bench.project.state.get(_LIST_STATE)
        self._use_list(bench.project.path.parent / (remembered or "queries.csv"))

    def _use_list(self, path: Path) -> None:
        if path.is_file():
            self._list = path
            self.list_button.setText(plain_title(path.name))
            describe_control(self.list_button, "List of queries", str(path))
        self._show_state()

    def _choose_list(self) -> None:
        if path := dialogs.ask_file(self, "Choose a list of queries", {"Tables": (".csv", ".tsv", ".txt")}):
            self._bench.remember(_LIST_STATE, str(path))
            self._use_list(path)

    def _choose_labels(self) -> None:
        if self.labels.currentData() == "choose":
            suffixes = sorted({suffix for each in FORMATS.values() for suffix in each.suffixes})
            if path := dialogs.ask_file(self, "Choose the labels", {"Labels": suffixes}):
                self.labels.insertItem(0, path.name, str(path))
            self.labels.setCurrentIndex(0)

    def _run(self) -> None:
        path, library, project = self._list, self._bench.library, self._bench.project
        source = self.labels.currentData()
        assert path is not None
        self.problems.hide()
        if library is None:
            self.problems.say("Open a folder of takes first.")
            return
        if source == "v3dr" and not downloaded("v3dr"):
            offer = "Download them", lambda: self._bench.run("download_v3dr")
            self.problems.say("V3DR's labels are not downloaded yet.", offer)
            return
        own = project.labels.label_set() if source == "project" else None
        marked = SceneInputs.of_every_video(project)
        how = self.feature.currentData(), self.method.currentData(), self._options.now.mirror

        def work(progress: Progress) -> "Report":
            from ...core.evaluation.v3dr import V3dr
            from ...core.evaluation.v3dr_run import evaluate_list

            file = None if source == "v3dr" else Path(source)
            truth = V3dr.of(own, library) if own else V3dr.open(file, library)
            return evaluate_list(path, library, truth, *how, marked, progress)

        self._bench.jobs.start(_JOB, f"Evaluating {path.name}", work, self.view.show_report, self._fail)

    def _export(self) -> None:
        report = self.view.report
        if report and (folder := dialogs.ask_folder(self, "Choose a folder for the JSON, table and plots")):

            def work(progress: Progress) -> None:
                from ...core.evaluation.v3dr_files import write_report

                write_report(report, folder, progress=progress)

            self._bench.write(folder, work)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self.problems.say(failure_text(error))

    def _show_state(self) -> None:
        running = self._bench.jobs.is_running(_JOB)
        self.run_button.setEnabled(self._list is not None and not running)
        self.export_button.setEnabled(self.view.report is not None)
        if running:
            self._holder.show_hint("Searching with each query. A video is tracked only the first time.")
        elif self.view.report:
            self._holder.show_content()
        else:
            self._holder.show_hint(_HINT, None if self._list else ("Choose a list…", self._choose_list))
