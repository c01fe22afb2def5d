import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QPointF

from motrellis.core.video.images import write_image
from motrellis.core.video.reader import open_video
from motrellis.gui.images import to_picture
from motrellis.gui.panels.video.panel import VideoPanel
from motrellis.gui.theme import Theme
from support.driving import drag, wait_until


@pytest.fixture
def panel(qtbot, tmp_path):
    """Frame n is black, but for a white pixel at (n, 7)."""
    for frame in range(20):
        picture = np.zeros((30, 41, 3), np.uint8)
        picture[7, frame] = 255
        write_image(tmp_path / f"{frame}.png", picture)
    panel = VideoPanel(Theme())
    panel.resize(600, 500)
    panel.show()
    panel.set_video(open_video(tmp_path))
    yield panel
    panel.release()
    shiboken6.delete(panel)


def test_the_last_frame_asked_for_is_the_one_that_stays(panel):
    for frame in (3, 19, 11):
        panel.show_frame(frame)
    wait_until(lambda: panel.shown_frame == 11)
    assert np.argwhere(to_picture(panel.image())[..., 0]).tolist() == [[7, 11]]


@pytest.mark.parametrize("steps", [0, 1])
def test_whole_coordinates_are_the_centres_of_pixels(panel, steps):
    panel.show_frame(17, wait=True)
    panel.zoom(steps)
    rows, columns = np.nonzero(to_picture(panel.picture()).min(axis=2) == 255)
    centre = panel.pixel_at(QPointF(columns.mean() + 0.5, rows.mean() + 0.5))
    assert (centre.x(), centre.y()) == pytest.approx((17, 7), abs=0.1)


def test_a_box_dragged_backwards_and_past_the_edge_stays_in_the_picture(panel):
    boxes = []
    panel.box_drawn.connect(boxes.append)
    panel.set_boxing(True)
    drag(panel, panel.position_of(QPointF(30, 20)), panel.position_of(QPointF(10, -1.5)))
    assert boxes[0].getCoords() == pytest.approx((10, -0.5, 30, 20), abs=0.1)
