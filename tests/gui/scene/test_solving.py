import csv

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QInputDialog

from motrellis.core.demo.game import game_bodies
from motrellis.core.geometry.body import PELVIS
from motrellis.core.motion.loading import load_take
from motrellis.core.project.project import Project
from motrellis.core.video.reader import open_video
from motrellis.gui import dialogs
from support.driving import choose, click, press, settle
from support.scene_window import advice, go_to


def hover(widget, position):
    none = Qt.MouseButton.NoButton
    move = (
        QEvent.Type.MouseMove,
        position,
        widget.mapToGlobal(position),
        none,
        none,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(widget, QMouseEvent(*move))


def solved(window, space):
    settle(window)
    assert space.state.solver.current, advice(space)
    return space.state.solver.scene


def test_the_game_is_solved_on_its_court_and_is_there_again_on_reopening(window, open_scene, demo):
    space = open_scene(court=True)
    assert "Press Solve" in advice(space) and not space.commands["export_motion"].isEnabled()
    press(window, "Ctrl+Return")
    scene = solved(window, space)
    assert scene.on_court
    assert np.linalg.norm((scene.positions - game_bodies())[:, :, PELVIS, :2], axis=-1).mean() < 0.3

    go_to(window, 40)
    for person, (pixels, _) in space.picture.skeletons().items():
        assert np.abs(pixels - space.state.people.body(person, 40)[:, :2]).mean() < 4
    click(space.map, space.map.to_widget(scene.positions[2, 40, PELVIS, :2]))
    assert space.state.selected == 3
    click(space.arena, QPointF(*space.arena.lens().project(scene.positions[1, 40, PELVIS])[:2]))
    assert space.state.selected == 2
    file, row = scene.source(2, 40)
    assert f"comes from {file.removesuffix('.bvh')}, frame {row}" in space.trellis.caption.text()
    pictures = []
    for button in (*space.arena.mode_buttons.values(), space.arena.close_up):
        button.click()
        pictures.append(space.arena.picture())
    assert all(pictures.count(picture) == 1 for picture in pictures)

    space.commands["click_court"].trigger()
    settle(window)
    assert window.view.workspace.state.following.result is space.state.calibration
    window.view.show_workspace("Scene")
    assert solved(window, space) is scene

    press(window, "X")
    before = solved(window, space)
    window.opener.new_project()
    window.show_project(Project.open(demo))
    space = window.view.workspace
    after = solved(window, space)
    assert (space.state.frame, space.state.selected) == (40, 2)
    assert after.trellises[2].banned.any() and after.source(2, 40) == before.source(2, 40) != (file, row)


def test_the_trellis_is_steered_with_no_court_and_the_result_is_exported(
    window, open_scene, tmp_path, monkeypatch
):
    space = open_scene()
    state, timeline, row = space.state, space.trellis.timeline, space.trellis.row
    for _ in range(4):
        press(window, "PgUp", "Del")
        settle(window)
    state.select(1)
    press(window, "Ctrl+Return")
    assert not solved(window, space).on_court
    path, dearer = state.trellis.path.tolist(), int(row.order[1, 4])
    space.grab()
    place = row.place_of(1, dearer, timeline.axis)

    hover(timeline, place)
    assert (state.preview.window, state.preview.candidate) == (1, dearer)
    assert space.trellis.caption.text().startswith("Candidate 5: cost")
    click(timeline, place)
    pinned = solved(window, space)
    assert state.trellis.path[1] == dearer
    assert pinned.source(1, state.trellis.windows[1].middle)[0] == state.trellis.pick(1, dearer).file
    click(timeline, place, Qt.MouseButton.RightButton)
    solved(window, space)
    assert state.trellis.path[1] != dearer and not state.choices.pins and len(state.choices.bans) == 1
    press(window, "Ctrl+Z", "Ctrl+Z")
    solved(window, space)
    assert state.trellis.path.tolist() == path

    slider, steps, total = (
        space.weights.sliders["pose"],
        space.bench.history.stack.index(),
        state.trellis.total,
    )
    slider.setSliderDown(True)
    for value in (30, 35, slider.maximum()):
        slider.setValue(value)
    settle(window)
    assert state.trellis.total > total and not space.commands["export_motion"].isEnabled()
    slider.setSliderDown(False)
    solved(window, space)
    assert state.choices.weights.pose == 100 and space.bench.history.stack.index() == steps + 1
    choose(space.weights.ablation, "top")
    scene = solved(window, space)
    assert not state.trellis.path.any() and not slider.isEnabled()

    def export(command, name, fps=None):
        monkeypatch.setattr(dialogs, "ask_output", lambda *_: (tmp_path / name, ""))
        space.commands[command].trigger()
        if fps:
            dialog = next(each for each in space.findChildren(QInputDialog) if each.isVisible())
            dialog.setDoubleValue(fps)
            dialog.accept()
        settle(window)
        assert not window.problems.text

    export("export_motion", "game.bvh", fps=60)
    assert [load_take(file).fps for file in tmp_path.glob("game*.bvh")] == pytest.approx([60, 60], abs=0.01)
    export("export_paths", "paths.csv")
    with (tmp_path / "paths.csv").open() as file:
        first = next(csv.DictReader(file))
    assert float(first["x_m"]) == pytest.approx(scene.positions[0, 0, PELVIS, 0], abs=1e-3)
    export("export_both", "game.mp4", fps=2)
    with open_video(tmp_path / "game.mp4") as video:
        assert (video.frame_count, video.size) == (8, (1280 + 960, 720))
