from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QPushButton

from motrellis.core.labels.actions import ACTION_KEYS
from motrellis.core.labels.labelset import Status
from support.driving import press
from support.labelling import choose, give, key_down, key_up, on_disk, stored, type_text


def test_held_keys_label_overlapping_actions_less_the_reaction_time(window, workspace, play_for):
    workspace.reaction.setValue(250)
    press(window, "Space")
    play_for(1)
    key_down(window, "7")
    play_for(1)
    key_down(window, "6")
    for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress):
        repeat = QKeyEvent(kind, Qt.Key.Key_6, Qt.KeyboardModifier.NoModifier, "6", True)
        QApplication.sendEvent(window.windowHandle(), repeat)
    play_for(0.5)
    assert workspace.lanes.lanes["walk"].look.unfinished == (18, 61)
    key_up(window, "7")
    play_for(0.5)
    key_up(window, "6")
    assert stored(workspace) == [("turn", 42, 67), ("walk", 18, 55)]
    assert workspace.bench.playhead.playing


def test_toggled_keys_allow_for_the_playback_speed(window, workspace, play_for):
    choose(workspace.key_mode, "Toggle keys")
    workspace.reaction.setValue(250)
    press(window, "-", "Space")
    play_for(1)
    press(window, "Q")
    play_for(2)
    assert stored(workspace) == []
    press(window, "Q")
    assert stored(workspace) == [("point", 9, 34)]


def test_an_open_interval_ends_at_the_loop_at_the_next_take_and_when_focus_is_lost(
    window, workspace, play_for
):
    workspace.reaction.setValue(0)
    press(window, "Space")
    play_for(4)
    key_down(window, "7")
    play_for(1.5)
    key_up(window, "7")
    play_for(1)
    key_down(window, "9")
    play_for(1)
    QApplication.sendEvent(window.windowHandle(), QFocusEvent(QEvent.Type.FocusOut))
    play_for(1)
    key_down(window, "0")
    play_for(0.5)
    workspace.takes.step(1)
    key_up(window, "0")
    assert stored(workspace) == []
    workspace.takes.step(-1)
    assert stored(workspace) == [("kick", 72, 85), ("punch", 24, 49), ("walk", 96, 120)]


def test_while_paused_a_key_toggles_or_labels_the_marked_range(window, workspace):
    press(window, "Right", "7", "Shift+Right", "7")
    press(window, "I", "Shift+Right", "Shift+Right", "O", "6")
    press(window, "9", "Right", "Esc", "PgDown", "PgUp")
    assert stored(workspace) == [("turn", 11, 32), ("walk", 1, 12)]


def test_edges_are_nudged_up_to_their_neighbours_and_the_figure_shows_the_edge(window, workspace):
    give(workspace, ("walk", 10, 20), ("walk", 25, 40))
    press(window, "Ctrl+Right", "Z", "Z", "X", "V")
    assert (stored(workspace)[0], workspace.bench.playhead.frame) == (("walk", 9, 21), 20)
    press(window, "Shift+V", "Shift+Z")
    assert stored(workspace) == [("walk", 0, 25), ("walk", 25, 40)]
    press(window, "Ctrl+Right", "Right", "[", "Shift+Right", "]")
    assert stored(workspace)[1] == ("walk", 26, 37)
    press(window, "Shift+C", "Shift+C")
    assert stored(workspace)[1] == ("walk", 26, 27)


def test_split_merge_and_delete_are_one_undo_step_each(window, workspace):
    give(workspace, ("walk", 0, 40), ("turn", 5, 30))
    states = [stored(workspace)]
    press(window, "Shift+Right", "S")
    assert stored(workspace) == states[0]
    for keys in (("Down", "Down", "S"), ("M",), ("Up", "Del")):
        press(window, *keys)
        states.append(stored(workspace))
    assert states[1:] == [[("turn", 5, 30), ("walk", 0, 10), ("walk", 10, 40)], states[0], [("walk", 0, 40)]]
    for state in states[-2::-1]:
        press(window, "Ctrl+Z")
        assert stored(workspace) == state


def test_a_loop_follows_the_interval_as_it_is_nudged(window, workspace, play_for):
    give(workspace, ("walk", 24, 48))
    playhead = workspace.bench.playhead
    press(window, "Ctrl+Right", "L", "Z")
    play_for(1.5)
    assert (playhead.playing, playhead.marks, playhead.frame) == (True, (23, 48), 23)
    press(window, "L")
    assert (playhead.playing, playhead.marks) == (False, None)


def test_enter_marks_done_and_passes_over_finished_takes(window, workspace):
    press(window, "PgDown", "F", "PgUp", "Return")
    assert workspace.desk.entry.name == "punch.bvh"
    statuses = {take: record.status for take, record in on_disk(workspace).takes.items()}
    assert statuses == {"kick.bvh": Status.DONE, "pick.bvh": Status.FLAGGED}


def test_undo_goes_to_the_take_that_it_changes(window, workspace):
    press(window, "7", "Right", "7", "PgDown", "PgDown", "Ctrl+Z")
    assert (workspace.desk.entry.name, on_disk(workspace).takes) == ("kick.bvh", {})
    press(window, "PgDown", "6", "6", "Ctrl+Z", "PgDown", "Ctrl+Y")
    assert (workspace.desk.entry.name, stored(workspace)) == ("pick.bvh", [("turn", 0, 1)])
    assert workspace.lanes.lanes["turn"].look.labels == ((0, 1),)


def test_typing_a_note_labels_nothing_and_enter_gives_the_keys_back(window, workspace):
    press(window, "F2")
    type_text(window, "7 fast <i>steps</i>")
    press(window, "Return", "7", "7")
    record = on_disk(workspace).takes["kick.bvh"]
    assert (record.note, record.status) == ("7 fast <i>steps</i>", Status.TO_DO)
    assert stored(workspace) == [("walk", 0, 1)]


def test_a_note_that_is_still_being_typed_stays_with_its_take(window, workspace):
    press(window, "F2")
    type_text(window, "limp")
    press(window, "PgDown")
    assert {take: record.note for take, record in on_disk(workspace).takes.items()} == {"kick.bvh": "limp"}
    assert workspace.details.note.text() == ""


def test_action_keys_do_nothing_in_another_workspace(window, workspace):
    press(window, "Ctrl+1", "7", "7", "Ctrl+2")
    assert workspace.lanes.timeline.hasFocus()
    assert on_disk(workspace).intervals == []


def test_no_two_commands_or_actions_share_a_key(window, workspace):
    keys = [key for table in window.tables() for record in table.records for key in record.keys]
    assert len({*keys, *ACTION_KEYS}) == len(keys) + len(ACTION_KEYS)


def test_a_button_teaches_the_key_that_its_command_has_now(workspace):
    commands = workspace.commands
    commands.bind(next(each for each in commands.records if each.id == "flag"), ("F6",))
    assert "Flag  (F6)" in [button.text() for button in workspace.details.findChildren(QPushButton)]
