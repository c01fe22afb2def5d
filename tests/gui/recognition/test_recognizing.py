import pytest

from motrellis.core.geometry.view import View
from motrellis.core.project.project import Project
from motrellis.core.recognition.model_file import load_model
from motrellis.gui import dialogs
from motrellis.gui.label.desk import Kind
from support.actions import ACTIONS, action_body, write_examples, write_keypoints
from support.driving import choose, click, press, settle, wait_until
from support.labelling import open_label_workspace, stored


@pytest.fixture
def workspace(window, demo):
    return open_label_workspace(window, Project.open(demo))


def run(window, dialog, name):
    click(dialog.buttons[name])
    settle(window)


def test_a_model_trained_on_takes_proposes_suggestions_in_a_video(window, workspace, demo):
    workspace.commands["recognize"].trigger()
    dialog, desk = workspace.recognizing.dialog, workspace.desk
    run(window, dialog, "train")
    results = dialog.results
    kick = results.confusion.actions.index("kick")
    click(results.matrix, results.matrix.visualItemRect(results.matrix.item(kick, kick)).center())
    click(results.open_button)
    source = results.confusion.behind(kick, kick)[0].source
    assert (desk.entry.name, desk.selection) == (source.path.name, (Kind.LABEL, "kick", source.frames))

    desk.go(desk.roster.video_at(demo.with_name("query.mp4")))
    settle(window)
    run(window, dialog, "propose")
    wait_until(window.isActiveWindow)
    walk, kick, throw = desk.suggested
    assert ([walk.action, kick.action, throw.action], stored(workspace)) == (
        ["walk", "kick", "throw overhead"],
        [],
    )
    press(window, "A", "D", "A")
    assert stored(workspace) == sorted((item.action, *item.span) for item in (walk, throw))
    assert not workspace.suggesting.started
    press(window, "Ctrl+Z")
    assert list(desk.suggested) == [throw]
    workspace.commands["propose"].trigger()
    settle(window)
    assert (list(desk.suggested), window.problems.text) == ([throw], "")


def test_the_worst_cell_opens_its_clips_and_the_model_is_saved(window, workspace, tmp_path, monkeypatch):
    folder = write_examples(tmp_path / "clips", range(4), View(0, 85))
    write_keypoints(folder / "kick/<b>odd.npz", action_body(9, "pick up"), View(0, 85))
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: folder)
    monkeypatch.setattr(dialogs, "ask_output", lambda *_: (tmp_path / "a.recognizer", ""))
    dialog = workspace.recognizing.show_dialog()
    assert not dialog.buttons["propose"].isEnabled()
    choose(dialog.examples, "choose")
    run(window, dialog, "train")
    results = dialog.results
    assert (results.cell.text(), results.clips.currentItem().text(0)) == (
        "kick, taken for pick up: 1",
        "<b>odd.npz",
    )
    assert len(results.preview.pictures) == len(action_body(9, "pick up"))
    run(window, dialog, "save")
    assert load_model(tmp_path / "a.recognizer").actions == ACTIONS
    run(window, dialog, "predict")
    assert results.clips.topLevelItemCount() == 13
    run(window, dialog, "test")
    assert results.matrix.isVisible()
    assert "Tested on clips: 12 of 13 right" in results.summary.text()


def test_a_table_of_suggestions_opens_and_adds_its_actions(window, workspace, tmp_path, monkeypatch):
    entry, table = workspace.desk.roster.entries[30], tmp_path / "found.csv"
    rows = [f"{entry.title};Shrug;5;20;0,8", f"{entry.title};KICK;30;99999;0,6", "elsewhere;kick;1;2;0,5"]
    table.write_text("\n".join(["take;action;start;stop;confidence", *rows]), "utf-8-sig")
    monkeypatch.setattr(dialogs, "ask_file", lambda *_: table)
    workspace.commands["open_suggestions"].trigger()
    settle(window)
    assert workspace.desk.entry.name == entry.name
    assert workspace.desk.suggested == {
        (Kind.SUGGESTION, "Shrug", (5, 20)): 0.8,
        (Kind.SUGGESTION, "kick", (30, entry.clock.frame_count)): 0.6,
    }
    assert "elsewhere" in window.problems.text
