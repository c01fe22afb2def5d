import shutil

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QInputDialog

from motrellis.core.labels.files import read_labels
from motrellis.core.project.project import Project
from support.driving import click, drop, press, settle, wait_until
from support.labelling import choose, give, on_disk, on_lane, stored

THEIRS = "take,action,start,stop\nkick,walk,0,60\nkick,kick,70,100\npick,turn,10,20\nsit,sit down,0,9\n"


def merged(window, workspace, tmp_path):
    give(workspace, ("walk", 0, 60), ("kick", 60, 100), ("wave", 0, 30))
    press(window, "Return", "Return", "PgUp", "PgUp")
    (tmp_path / "second.csv").write_text(THEIRS)
    drop(window, tmp_path / "second.csv")


def figures(window, workspace):
    workspace.tabs.setCurrentWidget(workspace.agreement)
    table = workspace.agreement.table
    wait_until(table.topLevelItemCount, 20)
    lines = map(table.topLevelItem, range(table.topLevelItemCount()))
    return {line.text(0): [line.text(column) for column in (1, 2, 3)] for line in lines}


def test_kappa_and_f1_are_shown_by_action(window, workspace, tmp_path):
    merged(window, workspace, tmp_path)
    shown = figures(window, workspace)
    # Kick: 40 and 30 of 240 frames, 30 shared, so kappa is 1 - (10/240) / (70/240 - 2 * 40 * 30 / 240**2).
    assert (shown["walk"], shown["kick"]) == (["1.00", "1.00", "0"], ["0.83", "1.00", "1"])
    assert (shown["turn"], shown["All actions"][2]) == (["0.00", "0.00", "1"], "3")
    assert "sit down" not in shown


def test_disagreements_are_settled_by_key_and_both_originals_stay(window, workspace, answer, tmp_path):
    merged(window, workspace, tmp_path)
    originals = on_disk(workspace), on_disk(workspace, "second")
    press(window, "B")
    assert workspace.agreement.dispute.text() == "wave: open\nMine: 0–29\nTheirs: none"
    press(window, ".", "Right", "I", "Shift+Right", "Shift+Right", "O", "/")
    assert (workspace.desk.entry.name, workspace.desk.selection.action) == ("pick.bvh", "turn")
    press(window, ".")
    assert "No open disagreement" in window.statusBar().currentMessage()
    answer(tmp_path / "agreed.csv", "Intervals")
    workspace.commands["export_agreed"].trigger()
    settle(window)
    assert sorted(read_labels(tmp_path / "agreed.csv").intervals) == [
        ("kick", "kick", 61, 82),
        ("kick", "walk", 0, 60),
        ("pick", "turn", 10, 20),
        ("sit", "sit down", 0, 9),
    ]
    assert (on_disk(workspace), on_disk(workspace, "second")) == originals
    click(workspace.lanes.timeline, on_lane(workspace, "turn", 15))
    press(window, "Del", "Esc", "PgUp", "B", ",")
    assert workspace.settling.selected.settled == ()


def test_working_blind_hides_the_others_labels_and_the_agreement(window, workspace, tmp_path):
    merged(window, workspace, tmp_path)
    assert workspace.lanes.lanes["kick"].look.others == ((70, 100),)
    click(workspace.annotators.blind, QPointF(8, workspace.annotators.blind.height() / 2))
    press(window, "B")
    look = workspace.lanes.lanes["kick"].look
    assert (look.others, look.disputes, workspace.desk.selection) == (None, (), None)
    workspace.tabs.setCurrentWidget(workspace.agreement)
    assert "working blind" in workspace.agreement.placeholder.hint


def test_a_new_annotator_starts_blind_with_labels_of_their_own(window, workspace, monkeypatch):
    give(workspace, ("walk", 0, 60))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Second", True))
    choose(workspace.annotators.annotator, "Add…")
    press(window, "6", "6")
    assert (stored(workspace, "Me"), stored(workspace, "Second")) == ([("walk", 0, 60)], [("turn", 0, 1)])
    assert (workspace.desk.blind, workspace.lanes.lanes["walk"].look.labels) == (True, ())
    choose(workspace.annotators.annotator, "Me")
    assert workspace.lanes.lanes["turn"].look.others == ((0, 1),)
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert (list(workspace.desk.annotators.values()), workspace.desk.comparison) == (["Me"], None)


def test_a_returned_copy_of_the_project_adds_only_what_is_new_and_changes_nothing(
    window, workspace, answer, tmp_path
):
    give(workspace, ("walk", 0, 60))
    copy = shutil.copyfile(workspace.bench.project.path, tmp_path / "back.motrellis")
    with Project.open(copy) as theirs, theirs.edit("Check"):
        theirs.labels.intervals(theirs.labels.annotators.add("Second")).set(1, "walk", [(5, 50)])
    answer(theirs.path)
    for _ in range(2):
        workspace.commands["merge_annotator"].trigger()
        settle(window)
    assert list(workspace.desk.annotators.values()) == ["Me", "Second (back)"]
    assert (stored(workspace), stored(workspace, "Second (back)")) == ([("walk", 0, 60)], [("walk", 5, 50)])
