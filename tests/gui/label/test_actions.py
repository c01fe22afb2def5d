from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.driving import click, press
from support.labelling import give, on_disk, stored, type_text


def select(workspace, name):
    panel = workspace.action_panel
    workspace.tabs.setCurrentWidget(panel)
    QApplication.processEvents()
    (line,) = panel.table.findItems(name, Qt.MatchFlag.MatchExactly)
    click(panel.table, panel.table.visualItemRect(line).center())
    return line


def retype(window, workspace, name, button, text):
    select(workspace, name)
    click(workspace.action_panel.buttons[button])
    type_text(window, text)
    press(window, "Return")
    QApplication.processEvents()


def test_a_new_action_is_named_and_then_labels_by_its_key(window, workspace):
    select(workspace, "run")
    click(workspace.action_panel.buttons["Add an action"])
    type_text(window, "hop 7")
    press(window, "Return")
    QApplication.processEvents()
    press(window, "Y", "Right", "Y")
    assert stored(workspace) == [("hop 7", 0, 2)]


def test_renaming_and_merging_reach_every_take_in_one_step(window, workspace):
    give(workspace, ("run", 0, 20), ("walk", 10, 30))
    press(window, "PgDown")
    give(workspace, ("run", 5, 9))
    retype(window, workspace, "walk", "Rename it", "r&b")
    before = on_disk(workspace)
    select(workspace, "run")
    menu = workspace.action_panel.merge_menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Into r&&b").trigger()
    assert sorted(on_disk(workspace).intervals) == [("kick.bvh", "r&b", 0, 30), ("pick.bvh", "r&b", 5, 9)]
    assert "run" not in workspace.lanes.lanes
    press(window, "Ctrl+Z")
    assert on_disk(workspace) == before


def test_a_key_moves_to_another_action_but_never_from_a_command(window, workspace):
    retype(window, workspace, "run", "Change its key", "7")
    press(window, "7", "7")
    assert stored(workspace) == [("run", 0, 1)]
    retype(window, workspace, "run", "Change its key", "s")
    assert "choose one of" in window.problems.text
    assert select(workspace, "run").text(1) == "7"
    window.problems.hide()


def test_a_hidden_lane_still_shows_where_it_is_used(window, workspace):
    give(workspace, ("wave", 0, 5))
    select(workspace, "wave").setCheckState(0, Qt.CheckState.Unchecked)
    QApplication.processEvents()
    assert "wave" in workspace.lanes.lanes
    press(window, "PgDown")
    assert "wave" not in workspace.lanes.lanes
    press(window, "Ctrl+U", "7", "7")
    assert list(workspace.lanes.lanes) == ["walk"]


def test_lanes_are_reordered_and_removed(workspace):
    give(workspace, ("cross arms", 0, 5))
    select(workspace, "cross arms")
    buttons = workspace.action_panel.buttons
    click(buttons["Move its lane up"])
    assert list(workspace.lanes.lanes)[:2] == ["cross arms", "check watch"]
    click(buttons["Remove it, with its labels"])
    assert (stored(workspace), "Ctrl+Z brings them back" in workspace.notice.text) == ([], True)
