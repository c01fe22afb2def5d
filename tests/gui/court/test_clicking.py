import json

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from motrellis.core.court.symmetry import reflected
from motrellis.core.court.template import load_court
from support.court_views import (
    BROADCAST,
    NBA,
    SPREAD,
    court_error_px,
    landmark_clicks,
    line_clicks,
    pixels_of,
)
from support.court_window import SHIFT
from support.driving import open_paths, press, wait_until

CLICKS = landmark_clicks(BROADCAST, SPREAD)


def true_pixel(name):
    return pixels_of(BROADCAST, NBA.landmarks[name])


def test_a_landmark_is_clicked_in_either_order(user):
    user.click(user.on_diagram(NBA.landmarks[SPREAD[0]]))
    assert SPREAD[0] in user.advice
    user.click(user.in_picture((300.25, 200.5)), SHIFT)
    user.click(user.in_picture((900, 410.75)), SHIFT)
    assert "diagram" in user.advice
    user.click(user.on_diagram(NBA.landmarks[SPREAD[1]]))
    assert [click.landmark for click in user.stored] == SPREAD[:2]
    assert np.array([click.pixel for click in user.stored]) == pytest.approx(
        np.array([(300.25, 200.5), (900, 410.75)]), abs=0.01
    )
    assert "2 more landmarks" in user.advice


def test_four_rough_clicks_snap_and_draw_the_court_and_a_confirmed_fifth_gives_errors(user):
    for name in SPREAD[:4]:
        assert user.state.calibration is None
        user.click_landmark(name, true_pixel(name) + np.array([2, -1.5]))
    assert court_error_px(user.state.calibration, BROADCAST) < 1
    assert "always fit exactly" in user.space.table.note.text()
    assert not user.space.top_down.image.isNull()
    on_line = user.in_picture(pixels_of(BROADCAST, NBA.lines["left three-point arc"].points[20])).toPoint()
    around = [user.window.grab().toImage().pixelColor(on_line.x(), on_line.y() + step) for step in (-1, 0, 1)]
    assert max(colour.blue() - colour.red() for colour in around) > 80

    user.click(user.in_picture(true_pixel(SPREAD[4]) + 3))
    assert user.stored[4].landmark == SPREAD[4]
    assert user.stored[4].pixel == pytest.approx(true_pixel(SPREAD[4]), abs=1)
    assert [float(user.space.table.model.item(4, column).text()) for column in (2, 3)] < [2, 0.1]


def test_a_line_takes_clicks_until_escape(user):
    user.click(user.on_diagram(NBA.lines["left three-point arc"].points[25]))
    for click in line_clicks(BROADCAST, "left three-point arc", 2):
        user.click(user.in_picture(click.pixel))
    press(user.window, "Esc")
    user.click(user.in_picture((1000, 600)))
    assert [click.line for click in user.stored] == ["left three-point arc"] * 2


def test_a_drag_moves_the_court_live_and_is_one_undo_step(user):
    user.has_clicked(CLICKS[:4])
    start, end = CLICKS[2].pixel, CLICKS[2].pixel + np.array([30, -20])
    user.hold(user.in_picture(start + 2), user.in_picture(end + 2))
    user.wait()
    assert user.state.calibration.to_pixels(NBA.landmarks[SPREAD[2]]) == pytest.approx(end, abs=0.01)
    assert user.space.picture.loupe_pixel() == pytest.approx(end, abs=0.01)
    assert user.stored == CLICKS[:4]
    user.let_go(user.in_picture(end + 2), SHIFT)
    assert user.stored[2].pixel == pytest.approx(end, abs=0.01)
    press(user.window, "Ctrl+Z")
    assert user.stored == CLICKS[:4]

    user.hold(user.in_picture(start), user.in_picture(end))
    press(user.window, "Esc")
    user.let_go(user.in_picture(end))
    assert user.stored == user.state.clicks == CLICKS[:4]


def test_keys_nudge_rename_and_remove_the_selected_click(user):
    user.has_clicked(CLICKS[:2])
    user.click(user.in_picture(CLICKS[1].pixel))
    press(user.window, "Alt+Right", "Alt+Shift+Up")
    assert user.stored[1].pixel - CLICKS[1].pixel == pytest.approx((0.25, -1), abs=0.001)
    assert user.space.picture.loupe_pixel() == pytest.approx(user.stored[1].pixel)
    press(user.window, "F2")
    user.click(user.on_diagram((0, 0)))
    assert [click.landmark for click in user.stored] == [SPREAD[0], "centre spot"]
    press(user.window, "PgUp", "Delete")
    assert [click.landmark for click in user.stored] == ["centre spot"]


def test_dragging_the_bare_picture_pans_and_clicks_nothing(user):
    user.click(user.on_diagram((0, 0)))
    before = user.in_picture((640, 360))
    user.drag(before, before + QPointF(80, 0))
    assert user.in_picture((640, 360)).x() > before.x() + 30
    assert user.stored == []


def test_the_whole_court_snaps_to_the_paint(user):
    rough = landmark_clicks(BROADCAST, SPREAD[:4], noise=4)
    user.has_clicked(rough)
    press(user.window, "S")
    user.wait()
    assert max(np.linalg.norm(a.pixel - b.pixel) for a, b in zip(user.stored, CLICKS, strict=False)) < 0.5
    assert int(user.space.picture.paint_share.text().split("%")[0]) > 90
    press(user.window, "Ctrl+Z")
    assert user.stored == rough


def test_mirrored_clicks_are_named_and_one_button_corrects_them(user):
    user.has_clicked(reflected(CLICKS, NBA, 1))
    assert "near and far are swapped" in user.advice
    assert not user.space.commands["export_cameras"].isEnabled()
    QTest.mouseClick(user.space.picture.guide.button, Qt.MouseButton.LeftButton)
    user.wait()
    assert user.stored == CLICKS
    assert user.space.commands["export_cameras"].isEnabled()
    user.space.commands["swap_ends"].trigger()
    user.wait()
    assert user.state.calibration.camera.position == pytest.approx((-0.5, 30, 12), abs=0.1)


def test_hovering_reads_out_the_spot_and_the_camera_is_described(user):
    user.has_clicked(CLICKS)
    user.hover(user.in_picture(pixels_of(BROADCAST, (-3.5, 2))))
    assert "X -3.50 m, Y 2.00 m" in user.space.picture.readout.text()
    assert "elevation 20.4°, azimuth 277.1°" in user.space.picture.readout.text()
    user.space.camera_view.parent().raise_()
    user.wait()
    assert "At (0.5, -30.0) m, 12.0 m up" in user.space.camera_view.caption.text()


def test_another_court_keeps_the_clicks_that_it_can_and_is_undone(user, tmp_path):
    user.has_clicked(CLICKS[:4])
    chooser = user.space.chooser
    chooser.courts.showPopup()
    listed = chooser.courts.view()
    listed.setCurrentIndex(listed.model().index(chooser.courts.findText("Rectangle"), 0))
    QTest.keyClick(listed, Qt.Key.Key_Return)
    assert (user.state.court.name, user.stored) == ("rectangle", CLICKS[:2])
    user.wait()
    chooser.sides[0].setFocus()
    wait_until(chooser.sides[0].hasFocus)
    chooser.sides[0].selectAll()
    press(user.window, "1", "2", "Return")
    assert user.state.court.size == (12, 5)

    own = {"title": "<b>Mat</b>", "unit": "m", "length": 2, "width": 1, "landmarks": {"cone": [1, 0]}}
    (tmp_path / "mat.json").write_text(json.dumps(own))
    open_paths(user.window, tmp_path / "mat.json")
    assert chooser.courts.currentText() == "<b>Mat</b>"
    press(user.window, "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (user.state.court, user.stored, chooser.courts.currentText()) == (NBA, CLICKS[:4], NBA.title)


def test_a_turned_diagram_is_clicked_where_it_is_drawn(user):
    upright = user.on_diagram((10, 0)) - user.on_diagram((0, 0))
    press(user.window, "R")
    turned = user.on_diagram((10, 0)) - user.on_diagram((0, 0))
    assert upright.x() > 0 > turned.y()
    user.click_landmark("far right corner", (100, 100))
    assert user.stored[0].landmark == "far right corner"


def test_the_very_first_choice_of_court_can_be_undone(user):
    user.state.choose_court(load_court("tennis"))
    press(user.window, "Ctrl+Z")
    assert user.state.court == NBA
