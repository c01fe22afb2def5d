import json
import shutil
from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from motrellis.core.evaluation import v3dr_run
from motrellis.gui import dialogs
from motrellis.gui.evaluation.dialog import EvaluationDialog
from motrellis.gui.notices import JobsIndicator
from support.driving import choose, click, open_paths, settle, wait_until
from support.motion_files import written


@pytest.fixture
def dialog(window, demo):
    open_paths(window, demo)
    window.view.workspace.commands["evaluate"].trigger()
    return window.findChild(EvaluationDialog)


def run(window, dialog):
    click(dialog.run_button)
    settle(window)


def test_the_window_shows_and_exports_what_the_command_prints(
    window, dialog, demo, cli, tmp_path, monkeypatch
):
    run(window, dialog)
    printed = json.loads(
        cli("evaluate", "v3dr", demo.with_name("queries.csv"), "--project", demo, "--json").out
    )
    for protocol in ("localisation", "detection"):
        choose(dialog.view.protocol, protocol)
        assert dialog.view.summary.topLevelItem(3).text(3) == f"{printed[protocol]['map']:.3f}"

    dialog.view.tabs.setCurrentWidget(plot := dialog.view.plots["confusion"])
    window.theme.set_dark(True)
    settle(window)
    assert plot.image.pixelColor(0, 0) == QColor(window.theme.colours.panel)
    assert plot.image.width() == pytest.approx(plot.width(), abs=1)

    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: tmp_path)
    click(dialog.export_button)
    settle(window)
    assert [json.loads(path.read_text()) for path in tmp_path.glob("*.json")] == [printed]


def test_each_query_opens_its_results_in_search(window, dialog, demo, tmp_path, monkeypatch):
    search, take = window.view.workspace, next(demo.with_name("library").glob("*.bvh"))
    for suffix in (".mp4", ".npz"):
        shutil.copy(demo.with_name(f"query{suffix}"), tmp_path / f"other{suffix}")
    rows = f"file,action,start,stop\n{take},walk,5,30\nother.mp4,walk,2,40\ngone.mp4,kick,,\n"
    rows += "other.npz,walk,4,44\n"
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: written(tmp_path / "mine.csv", rows))
    click(dialog.list_button)
    choose(dialog.method, "ss-dtw")
    run(window, dialog)
    window.view.show_workspace("Label")
    queries = dialog.view.queries
    dialog.view.tabs.setCurrentWidget(queries.parent())
    listed = {0: (take, 5, 30), 3: (tmp_path / "other.npz", 4, 44), 1: (tmp_path / "other.mp4", 2, 40)}
    for row, expected in listed.items():
        queries.setCurrentItem(queries.topLevelItem(row))
        dialog.activateWindow()
        queries.setFocus()
        wait_until(queries.hasFocus)
        QTest.keyClick(queries, Qt.Key.Key_Return)
        settle(window)
        query = search.finder.found.query
        assert (query.source, query.start, query.stop) == expected
    assert window.view.workspace is search
    assert search.finder.found.options.method == search.controls.method.currentData() == "ss-dtw"

    queries.setCurrentItem(queries.topLevelItem(2))
    assert "no such file" in dialog.view.problem.text()
    dialog.view.open_button.click()
    assert "gone.mp4" in window.problems.text


def test_a_run_can_be_cancelled_and_a_problem_is_shown_in_the_dialog(window, dialog, monkeypatch):
    def endless(*arguments):
        while not Event().wait(0.005):
            arguments[-1](0, 1)

    monkeypatch.setattr(v3dr_run, "evaluate_list", endless)
    click(dialog.run_button)
    wait_until(lambda: not dialog.run_button.isEnabled())
    dialog.findChild(JobsIndicator).cancel.click()
    settle(window)
    assert (dialog.view.report, dialog.problems.text, dialog.run_button.isEnabled()) == (None, "", True)

    choose(dialog.labels, "v3dr")
    run(window, dialog)
    assert "not downloaded" in dialog.problems.text
