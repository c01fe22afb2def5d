import numpy as np
import pytest
from PySide6.QtCore import QPoint

from motrellis.core.motion import mappings
from motrellis.core.motion.loading import load_take
from motrellis.gui.rig_mapping import RigDialog
from motrellis.gui.search.library_panel import LibraryPanel
from support.driving import click, open_paths, settle, wait_until
from support.motion_files import written
from support.rig_files import trc_text, walk, walking_joints


def asking(window):
    wait_until(lambda: any(dialog.isVisible() for dialog in window.findChildren(RigDialog)), 30)
    return next(dialog for dialog in window.findChildren(RigDialog) if dialog.isVisible())


@pytest.fixture
def sideless(tmp_path):
    return written(tmp_path / "takes" / "still.bvh", walk("Perception Neuron", named=False, moving=False)[0])


def test_opening_an_unsure_rig_asks_once_and_then_shows_it(window, sideless):
    open_paths(window, sideless)
    dialog = asking(window)
    guess = dialog.chosen
    click(dialog.swap)
    assert dialog.chosen[1:4] == guess[4:7]
    click(dialog.save)
    settle(window)
    assert [take.file for take in window.view.bench.library.takes] == ["still.bvh"]
    assert load_take(sideless).skeleton.rig.limbs[:3] == guess[4:7]
    open_paths(window, sideless)
    assert not any(dialog.isVisible() for dialog in window.findChildren(RigDialog))


def test_a_cancelled_question_keeps_nothing_and_the_library_panel_asks_again(window, sideless):
    open_paths(window, sideless.parent)
    asking(window).reject()
    settle(window)
    assert not mappings.remembered()
    panel = window.findChild(LibraryPanel)
    panel.list.setCurrentIndex(panel.list.model().index(0))
    panel.joints.click()
    click(asking(window).save)
    settle(window)
    assert (len(window.view.bench.library.takes), window.view.bench.library.failures) == (1, [])


def test_unknown_markers_are_chosen_by_clicking_the_picture(window, tmp_path):
    joints = walking_joints()
    markers = {f"<b>M{number}": joints[role] for number, role in enumerate(mappings.ROLES)}
    path = written(tmp_path / "takes" / "walk.trc", trc_text(markers))
    open_paths(window, path)
    dialog = asking(window)
    for joint in range(13):
        assert not dialog.save.isEnabled()
        click(dialog.picture, QPoint(*dialog.picture.places()[0, joint].round().astype(int).tolist()))
    assert dialog.chosen == tuple(range(13))
    click(dialog.save)
    settle(window)
    np.testing.assert_allclose(load_take(path).body()[:, 3:], walk()[1], atol=1e-5)
