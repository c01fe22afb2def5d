import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication

from motrellis.core.geometry import body as joint
from motrellis.core.geometry.view import View
from motrellis.gui.panels.skeleton import opengl
from motrellis.gui.panels.skeleton.painting import paint_figure
from motrellis.gui.panels.skeleton.panel import SkeletonPanel
from motrellis.gui.theme import Theme
from support.motion_files import standing_pose

GLIDE = standing_pose() + np.arange(72)[:, None, None] * [0, -0.05, 0]
LEFT = Qt.MouseButton.LeftButton


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4).astype(int)


def limb_masks(image):
    """Where the picture is plainly blue, and plainly red."""
    red, green, blue, _ = pixels(image).transpose(2, 0, 1)
    return (blue > red + 60) & (blue > green + 30), red > blue + 60


def seen_at(panel, point):
    return panel.lens().project(point)[:2]


@pytest.fixture
def theme(qapp):
    return Theme()


@pytest.fixture
def panel(qtbot, theme, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_NO_OPENGL", "1")
    panel = SkeletonPanel(theme)
    qtbot.addWidget(panel)
    panel.resize(400, 360)
    panel.set_motion(GLIDE, 24)
    with qtbot.waitExposed(panel):
        panel.show()
    return panel


@pytest.fixture
def start_opengl(qtbot, monkeypatch):
    """Gives a panel an OpenGL of its own, since these tests break theirs."""

    def start(panel):
        monkeypatch.delenv("MOTRELLIS_NO_OPENGL")
        own = opengl.OpenGL()
        monkeypatch.setattr(opengl, "_shared", lambda: own)
        before = panel.picture()
        qtbot.waitUntil(lambda: own.is_settled, timeout=60_000)
        return before

    return start


def drag(qtbot, panel, by, button=LEFT):
    start = panel.rect().center()
    qtbot.mousePress(panel, button, pos=start)
    qtbot.mouseMove(panel, start + by)
    qtbot.mouseRelease(panel, button, pos=start + by)


def test_opengl_draws_the_same_figure_and_qpainter_takes_over_if_it_fails(panel, start_opengl, monkeypatch):
    painted = start_opengl(panel)
    assert panel.uses_opengl
    shaded = panel.picture()
    assert shaded != painted
    for ours, theirs in zip(limb_masks(shaded), limb_masks(painted), strict=True):
        assert (ours & theirs).sum() > 0.8 * (ours | theirs).sum() > 1000

    def lost(*_):
        raise RuntimeError("the context was lost")

    monkeypatch.setattr("motrellis.gui.panels.skeleton.shading.Shader.render", lost)
    assert panel.picture() == painted
    assert not panel.uses_opengl


def test_a_driver_that_crashes_takes_only_the_trial_with_it(panel, start_opengl, monkeypatch):
    monkeypatch.setattr(opengl, "OPENGL_TRIAL", "import os; os._exit(134)")
    painted = start_opengl(panel)
    assert not panel.uses_opengl
    assert panel.picture() == painted
    assert limb_masks(painted)[0].sum() > 1000


def test_an_empty_panel_loads_nothing_slow():
    code = (
        "import sys; from PySide6.QtWidgets import QApplication; from motrellis.gui.theme import Theme;"
        "from motrellis.gui.panels.skeleton.panel import SkeletonPanel;"
        "application = QApplication([]); SkeletonPanel(Theme()).picture();"
        "print(sorted({'vispy', 'scipy', 'cv2', 'numba'} & sys.modules.keys()))"
    )
    offscreen = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=offscreen, capture_output=True, text=True, check=True
    )
    assert done.stdout == "[]\n"


def test_following_keeps_the_figure_in_the_middle_and_orbiting_lets_it_cross(qtbot, panel):
    def places():
        for frame in (0, 35, 71):
            panel.set_frame(frame)
            yield seen_at(panel, GLIDE[frame, joint.PELVIS])[0]

    assert list(places()) == pytest.approx([200] * 3, abs=1)
    qtbot.mouseClick(panel.mode_buttons["orbit"], LEFT)
    first, _, last = places()
    assert 400 > first > last + 80 > 80


def test_as_the_camera_saw_it_needs_a_view_and_is_left_by_turning(qtbot, panel):
    button = panel.mode_buttons["camera"]
    assert not button.isEnabled()
    panel.set_camera_view(View(90))
    qtbot.mouseClick(button, LEFT)
    blue, red = limb_masks(panel.picture())
    assert np.nonzero(blue)[1].mean() < 200 < np.nonzero(red)[1].mean()

    drag(qtbot, panel, QPoint(50, 25))
    assert (panel.mode, button.isChecked()) == ("follow", False)
    assert panel.lens().view == View(70, 80)


def test_the_mouse_pans_and_zooms_and_a_double_click_resets(qtbot, panel):
    home, centre = panel.picture(), panel.lens().centre
    drag(qtbot, panel, QPoint(30, -20), Qt.MouseButton.RightButton)
    assert seen_at(panel, centre) == pytest.approx((230, 160))
    scale, place = panel.lens().pixels_per_metre, QPointF(9, 90)
    held = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(panel, QWheelEvent(place, place, QPoint(), QPoint(0, 120), *held))
    assert panel.lens().pixels_per_metre > 1.1 * scale
    qtbot.mouseDClick(panel, LEFT)
    assert panel.picture() == home


def test_the_trail_lies_behind_the_figure_and_the_shadow_beside_it(panel, theme):
    theme.set_dark(False)
    panel.set_camera_view(View(0, 45))
    panel.set_mode("camera")
    panel.set_frame(40)
    picture = pixels(panel.picture())

    def around(x, y):
        column, row = seen_at(panel, np.array([x, y - 2, 0])).astype(int)
        return picture[row - 2 : row + 3, column - 2 : column + 3]

    def teal(patch):
        return (patch[..., 1] - patch[..., 0]).max()

    assert teal(around(0, 0.15)) > 1.5 * teal(around(0, -0.6)) > 0
    assert around(0.35, 0.47).mean() < around(0.35, -0.47).mean() - 15


def test_gaps_and_frames_past_the_ends_are_harmless(panel):
    gappy = GLIDE.copy()
    gappy[[0, 30]] = np.nan
    panel.set_motion(gappy, 24)
    for frame, drawn in [(0, False), (30, False), (31, True), (31.5, True), (1e9, True), (-5, False)]:
        panel.set_frame(frame)
        assert limb_masks(panel.picture())[1].any() == drawn
    for motion, drawn in [(GLIDE[:1], True), (GLIDE[:0], False), (gappy[:1], False), (None, False)]:
        panel.set_motion(motion, 24)
        assert limb_masks(panel.picture(QSize(90, 120)))[1].any() == drawn


def test_extra_lines_show_without_a_figure(panel, theme):
    theme.set_dark(True)
    panel.set_motion(None)
    panel.set_extra_lines(np.array([[(-14, 0, 3), (900, 0, 3)]]))
    panel.look_at(np.zeros(3), 40, View(-90, 60))
    column, row = seen_at(panel, np.array([5.0, 0, 3])).astype(int)
    assert pixels(panel.picture())[row - 1 : row + 2, column, :3].max() > 130


@pytest.mark.parametrize("raised", [0, 1.2, 40])
def test_a_thumbnail_holds_the_whole_figure(theme, raised):
    image = QImage(100, 120, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        paint_figure(
            painter, QRect(20, 10, 60, 100), standing_pose() + np.array([9, 9, raised]), View(-90), theme
        )
    rows, columns = np.nonzero(pixels(image)[..., 3] == 255)
    assert 20 < columns.min() < 28 and 72 < columns.max() < 79
    assert rows.min() > 10 and rows.max() < 109
    blue, red = limb_masks(image)
    assert np.nonzero(red)[1].mean() < 50 < np.nonzero(blue)[1].mean()


@pytest.mark.parametrize(
    "meanwhile",
    [lambda panel: None, lambda panel: panel.set_mode("follow"), lambda panel: panel.resize(300, 300)],
)
def test_a_frame_that_was_drawn_ahead_looks_as_if_drawn_now(panel, qtbot, meanwhile):
    panel.expect([40])
    qtbot.waitUntil(lambda: panel._expected[40] is not None)
    meanwhile(panel)
    panel.set_frame(40)
    below_buttons = slice(50, None)
    assert (pixels(panel.grab().toImage()) == pixels(panel.picture()))[below_buttons].all()
