from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.driving import click, drag, press
from support.labelling import give, on_lane, stored


def drag_on(workspace, action, start, stop, to_action=None, **how):
    ends = on_lane(workspace, action, start), on_lane(workspace, to_action or action, stop)
    drag(workspace.lanes.timeline, *ends, **how)


def test_dragging_on_a_lane_draws_either_way_and_stops_at_the_ends(workspace):
    drag_on(workspace, "walk", 10, 30)
    assert workspace.bench.playhead.frame == 29
    drag_on(workspace, "turn", 60, 20)
    drag_on(workspace, "run", 100, 140)
    assert stored(workspace) == [("run", 100, 120), ("turn", 20, 60), ("walk", 10, 30)]


def test_an_edge_and_a_whole_interval_are_dragged_in_one_step_each(window, workspace):
    give(workspace, ("walk", 10, 30))
    drag_on(workspace, "walk", 30, 45)
    assert stored(workspace) == [("walk", 10, 45)]
    drag_on(workspace, "walk", 20, 30, to_action="run")
    assert stored(workspace) == [("run", 20, 55)]
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert stored(workspace) == [("walk", 10, 30)]


def test_edges_snap_to_other_lanes_unless_shift_is_down(workspace):
    give(workspace, ("sit down", 10, 50), ("get up", 70, 90))
    drag_on(workspace, "get up", 70, 50.8)
    assert ("get up", 50, 90) in stored(workspace)
    drag_on(workspace, "get up", 50, 50.8, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert ("get up", 51, 90) in stored(workspace)


def test_a_click_selects_and_seeks_and_draws_nothing(workspace):
    give(workspace, ("walk", 10, 30))
    timeline, playhead = workspace.lanes.timeline, workspace.bench.playhead
    click(timeline, on_lane(workspace, "walk", 20.5))
    assert (workspace.desk.selection.span, playhead.frame) == ((10, 30), 20)
    click(timeline, on_lane(workspace, "turn", 70.5))
    assert (workspace.desk.selection, playhead.frame, stored(workspace)) == (None, 70, [("walk", 10, 30)])
    QTest.mouseDClick(timeline, Qt.MouseButton.LeftButton, pos=on_lane(workspace, "walk", 20).toPoint())
    assert (playhead.playing, playhead.marks) == (True, (10, 30))


def test_escape_abandons_a_drag(window, workspace):
    timeline = workspace.lanes.timeline
    QTest.mousePress(timeline, Qt.MouseButton.LeftButton, pos=on_lane(workspace, "walk", 10).toPoint())
    QTest.mouseMove(timeline, on_lane(workspace, "walk", 40).toPoint())
    assert workspace.lanes.lanes["walk"].look.unfinished == (10, 40)
    press(window, "Esc")
    QTest.mouseRelease(timeline, Qt.MouseButton.LeftButton, pos=on_lane(workspace, "walk", 40).toPoint())
    assert (stored(workspace), workspace.lanes.lanes["walk"].look.unfinished) == ([], None)


def test_a_label_is_painted_in_its_actions_colour_in_a_window_that_fits_a_small_screen(window, workspace):
    give(workspace, ("run", 10, 30))
    at = on_lane(workspace, "run", 20).toPoint()
    assert workspace.lanes.timeline.grab().toImage().pixelColor(at).name() == "#0072b2"
    assert (window.width(), window.height(), workspace.lanes.verticalScrollBar().maximum()) == (1366, 768, 0)
