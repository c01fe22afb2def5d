import csv
import shutil

from motrellis.core.labels.files import FORMATS, WRITABLE, read_labels, write_labels
from motrellis.core.project.project import Project
from motrellis.gui import dialogs
from support.driving import drop, press, settle
from support.labelling import give, on_disk, open_label_workspace, stored


def test_every_format_goes_out_and_comes_back_in_one_step(window, workspace, answer, tmp_path):
    labels = [("kick", 60, 100), ("walk", 10, 70)]
    give(workspace, *labels)
    files = [tmp_path / f"{name}{FORMATS[name].suffixes[0]}" for name in WRITABLE]
    for name, path in zip(WRITABLE, files, strict=True):
        answer(path, FORMATS[name].title)
        press(window, "Ctrl+E")
        settle(window)
    for path in files:
        press(window, "Ctrl+Z")
        assert on_disk(workspace).takes == {}
        answer(path)
        press(window, "Ctrl+I")
        settle(window)
        assert stored(workspace) == labels, path.name


def test_a_file_that_names_no_take_goes_to_the_current_one(window, workspace, tmp_path):
    (tmp_path / "marks.txt").write_text("1.0\t2.0\tclap\n")
    press(window, "PgDown")
    drop(window, tmp_path / "marks.txt")
    assert on_disk(workspace).intervals == [("pick.bvh", "clap", 24, 48)]
    assert workspace.lanes.lanes["clap"].look.labels == ((24, 48),)


def test_a_bad_file_is_named_with_its_line_and_changes_nothing(window, workspace, tmp_path):
    (tmp_path / "bad.csv").write_text("take,action,start,stop\nkick,walk,1,9\nkick,walk,soon,9\n")
    drop(window, tmp_path / "bad.csv")
    assert "bad.csv, line 3" in window.problems.text
    assert on_disk(workspace).takes == {}
    window.problems.hide()


def test_an_export_never_replaces_the_file_that_was_imported(window, workspace, answer, tmp_path):
    source, text = tmp_path / "theirs.csv", "take,action,start,stop\nkick,walk,1,9\n"
    source.write_text(text)
    drop(window, source)
    answer(source, "V3DR")
    press(window, "Ctrl+E")
    settle(window)
    assert (source.read_text(), "also an input" in window.problems.text) == (text, True)
    window.problems.hide()


def test_labels_wait_for_their_library_and_follow_to_another_only_when_asked(window, library, tmp_path):
    workspace = open_label_workspace(window, Project.create(tmp_path / "work.motrellis"))
    (tmp_path / "early.csv").write_text("take,action,start,stop\nsit,sit down,5,50\n")
    drop(window, tmp_path / "early.csv")
    assert (workspace.desk.entry.name, workspace.bench.playhead.length) == ("sit", 50)
    drop(window, library)
    assert on_disk(workspace).intervals == [("sit.bvh", "sit down", 5, 50)]
    drop(window, shutil.copytree(library, tmp_path / "copy"))
    assert "namesakes" in workspace.notice.text
    assert workspace.desk.roster.by_name["sit.bvh"].id == 0
    workspace.commands["place_labels"].trigger()
    assert on_disk(workspace).intervals == [("sit.bvh", "sit down", 5, 50)]
    assert len(workspace.takes.shown) == 5


def test_all_of_v3dr_keeps_its_cells_through_the_project(window, real_data, answer, tmp_path):
    original = real_data / "mocap/v3dr/cmu-annotation-24fps.csv"
    (tmp_path / "takes").mkdir()
    shutil.copy(next((real_data / "mocap/cmu").rglob("01_01.bvh")), tmp_path / "takes")
    project = Project.create(tmp_path / "work.motrellis")
    project.library = tmp_path / "takes"
    workspace = open_label_workspace(window, project)
    drop(window, original)
    assert stored(workspace) == [("turn", 207, 248), ("turn", 383, 428)]
    answer(tmp_path / "window.csv", "V3DR")
    press(window, "Ctrl+E")
    settle(window)
    write_labels(read_labels(original), tmp_path / "direct.csv", "v3dr")
    window_rows, direct_rows = (
        list(csv.reader((tmp_path / name).read_text().splitlines())) for name in ("window.csv", "direct.csv")
    )
    assert (len(window_rows), window_rows) == (2001, direct_rows)


def test_each_export_has_its_own_name_and_loses_nothing_by_default(window, workspace, monkeypatch):
    give(workspace, ("walk", 10, 70))
    give(workspace, ("walk", 30, 70), annotator="Second")
    asked = []
    monkeypatch.setattr(dialogs, "ask_output", lambda _, title, stem, kinds: asked.append((stem, *kinds)))
    for name in ("export_labels", "export_take", "export_agreed"):
        workspace.commands[name].trigger()
    assert [each[0] for each in asked] == ["work Me labels", "kick Me labels", "work agreed labels"]
    assert {each[1] for each in asked} == {"Intervals with notes and status"}


def test_a_merge_shows_the_agreement_and_its_export_counts_what_is_open(window, workspace, answer, tmp_path):
    give(workspace, ("walk", 10, 70))
    workspace.bench.playhead.set_marks((5, 20))
    workspace.zoom(2)
    (tmp_path / "theirs.csv").write_text("take,action,start,stop\nkick,walk,30,70\nsit,walk,1,9\n")
    drop(window, tmp_path / "theirs.csv")
    assert workspace.agreement.isVisible()
    assert workspace.bench.playhead.marks == (5, 20)
    assert workspace.lanes.timeline.axis.span < 60
    answer(tmp_path / "agreed.csv", "Intervals with notes and status")
    workspace.commands["export_agreed"].trigger()
    settle(window)
    assert "still open: 1." in workspace.notice.text
    assert "that one's labels: 1." in workspace.notice.text
