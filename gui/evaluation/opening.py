"""Joins the evaluation dialog to the Search workspace."""

from functools import partial
from typing import TYPE_CHECKING

from ...core.motion.loading import TAKE_SUFFIXES
from ...core.people.files import is_track_file
from .dialog import EvaluationDialog

if TYPE_CHECKING:
    from ...core.evaluation.v3dr import ListedQuery
    from ...core.evaluation.v3dr_report import Report
    from ..search.workspace import SearchWorkspace


def show_evaluation(workspace: "SearchWorkspace") -> None:
    """There is one dialog, which keeps its report while it is closed."""
    dialog = workspace.findChild(EvaluationDialog)
    if dialog is None:
        dialog = EvaluationDialog(workspace.bench, workspace.finder.options, workspace)
        dialog.query_chosen.connect(partial(_search_with, workspace))
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()


def _search_with(workspace: "SearchWorkspace", query: "ListedQuery", report: "Report") -> None:
    bench, source = workspace.bench, query.source.resolve()
    if not source.exists():
        bench.warn(f"{source} is not there; correct the list of queries.")
        return
    bench.workspace_wanted.emit(workspace.name)
    workspace.comparing.set_on(False)
    workspace.finder.clear()
    workspace.finder.options.change(feature=report.feature, method=report.method, mirror=report.mirror)
    bench.edit("Mark range", lambda: bench.project.search.set_range(source, query.frames))
    bench.remember("person", query.person)
    if source.suffix.lower() in TAKE_SUFFIXES or is_track_file(source):
        workspace.show_take(source)
    else:
        workspace.subject.use_video()
        bench.open_video(source, chosen=True)
    workspace.search()
    workspace.window().activateWindow()
