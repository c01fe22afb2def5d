import numpy as np

from motrellis.core.geometry import body as joint
from motrellis.core.geometry.lens import Lens
from motrellis.core.geometry.view import View
from motrellis.core.motion.drawing import draw_figure
from support.motion_files import standing_pose


def drawn(view, centre=(0, 0, 1)):
    picture = np.full((220, 220, 3), 255, np.uint8)
    lens = Lens(np.array(centre), view, 8, 100, (220, 220))
    draw_figure(picture, standing_pose(), lens.project)
    return picture, lens.project(standing_pose())[:, 1::-1].astype(int)


def test_left_is_blue_right_is_red_and_the_nearer_hides_the_farther():
    picture, at = drawn(View(-90))
    assert picture[*at[joint.LEFT_KNEE]].argmax() == 2
    assert picture[*at[joint.RIGHT_KNEE]].argmax() == 0
    picture, at = drawn(View(180))
    assert picture[*at[joint.LEFT_KNEE]].argmax() == 0


def test_a_figure_outside_the_picture_leaves_it_alone():
    assert (drawn(View(-90), centre=(9, 0, 1))[0] == 255).all()
