"""Qt reads the display scale once, so each scale runs this file as a program of its own."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from motrellis.core.video.images import write_image
from motrellis.gui.images import to_picture
from motrellis.gui.window import Window
from support.court_window import CourtUser

SPOT = (171, 84)


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 2])
def test_a_click_lands_on_the_pixel_that_is_drawn_there(scale, tmp_path, qapp):
    picture = np.zeros((180, 320, 3), np.uint8)
    picture[SPOT[::-1]] = (255, 0, 255)
    write_image(tmp_path / "spot.png", picture)
    settings = {"QT_SCALE_FACTOR": str(scale), "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, __file__, tmp_path / "spot.png"]
    printed = subprocess.run(
        command, env=os.environ | settings, stdout=subprocess.PIPE, text=True, check=True
    )
    ratios, misses_in_screen_pixels = np.loadtxt(printed.stdout.splitlines()).T
    assert ratios.tolist() == [scale] * 3
    assert misses_in_screen_pixels.max() < 0.75


def click_the_spot_at_three_zooms(path):
    application = QApplication([])
    window = Window()
    window.resize(1100, 700)
    window.show()
    user = CourtUser(window, path)
    user.space.editor.snaps = user.space.picture.uses_loupe = False
    ratio = window.devicePixelRatioF()
    for steps in (0, 2, 3):
        for _ in range(steps):
            user.space.zoom(1)
        application.processEvents()
        seen = to_picture(window.grab().toImage()).astype(float)
        magenta = np.maximum(np.minimum(seen[..., 0], seen[..., 2]) - seen[..., 1], 0) * (seen[..., 1] < 5)
        rows, columns = np.nonzero(magenta > 0.2 * magenta.max())
        on_screen = np.average([columns, rows], axis=1, weights=magenta[rows, columns])
        user.click(user.on_diagram((0, 0)))
        user.click(QPointF(*on_screen / ratio))
        print(
            ratio,
            np.abs(user.stored[0].pixel - SPOT).max() * ratio / user.space.picture.pointer.pixels_per_point,
        )
        user.space.editor.clear_frame()
    window.close()


if __name__ == "__main__":
    click_the_spot_at_three_zooms(Path(sys.argv[1]))
