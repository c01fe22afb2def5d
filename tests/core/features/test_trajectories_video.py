from dataclasses import replace

import numpy as np
import pytest

from motrellis.core import cache
from motrellis.core.errors import Cancelled
from motrellis.core.features import trajectories_video
from motrellis.core.features.feature import Footage
from motrellis.core.features.trajectories import STEPS
from motrellis.core.features.trajectories_video import video_polylines, video_trajectories
from motrellis.core.geometry.view import View
from motrellis.core.video.writer import write_video
from support.libraries import performance
from support.rendering import PIXELS_PER_METRE, render

VIEW = View(0, 90)
STEP_PX = 2.0


def gliding(step_px=STEP_PX, count=20):
    rightward = VIEW.axes()[0] * step_px / PIXELS_PER_METRE
    return performance("punch").take.body()[1] + np.arange(count)[:, None, None] * rightward


def cancel(done, total):
    raise Cancelled


@pytest.mark.parametrize(("fps", "pan"), [(24, (0, 0)), (30, (STEP_PX, 0)), (12, (-1, 1))])
def test_steps_are_the_persons_own_at_any_rate_however_the_camera_pans(tmp_path, fps, pan):
    footage, _ = render(tmp_path / "clip.mp4", gliding(), VIEW, fps, pan)
    found, _ = video_trajectories(footage)
    assert (found.ends == STEPS + 1).sum() > 50
    np.testing.assert_allclose(np.median(found.steps, axis=0) - [STEP_PX, 0], 0, atol=0.4)


def test_a_pan_past_a_still_person_leaves_none(tmp_path):
    footage, _ = render(tmp_path / "clip.mp4", gliding(0), VIEW, pan=(3, 1))
    assert not len(video_trajectories(footage)[0].ends)


@pytest.mark.parametrize("boxed", [True, False])
def test_polylines_end_on_the_person(tmp_path, boxed):
    footage, joints = render(tmp_path / "clip.mp4", gliding(count=17), VIEW)
    lines = video_polylines(footage.path, footage.boxes if boxed else None, 16)
    assert len(lines) > 30
    assert np.linalg.norm(lines[:, -1, None] - joints[16], axis=-1).min(axis=1).max() < 30
    np.testing.assert_allclose(np.median(lines[:, -1] - lines[:, 0], axis=0), [STEPS * STEP_PX, 0], atol=3)


def test_results_are_remembered_by_content_and_boxes_and_survive_damage(tmp_path):
    footage, _ = render(tmp_path / "clip.mp4", gliding(count=16), VIEW)
    first = video_trajectories(footage)[0].steps
    moved = replace(footage, path=footage.path.rename(tmp_path / "moved.mp4"))
    np.testing.assert_array_equal(video_trajectories(moved, cancel)[0].steps, first)
    with pytest.raises(Cancelled):
        video_trajectories(replace(moved, boxes=moved.boxes + 5), cancel)
    for block in cache.entry("trajectories", "any").parent.glob("*/block.npz"):
        block.write_bytes(block.read_bytes()[:100])
    np.testing.assert_array_equal(video_trajectories(moved)[0].steps, first)


def test_blocks_leave_no_seam(tmp_path, monkeypatch):
    footage, _ = render(tmp_path / "clip.mp4", gliding(count=18), VIEW)
    whole = video_trajectories(footage)[0]
    cache.clear()
    monkeypatch.setattr(trajectories_video, "_BLOCK", 16)
    np.testing.assert_allclose(np.bincount(video_trajectories(footage)[0].ends), np.bincount(whole.ends), 0.1)


@pytest.mark.parametrize("count", [1, 17])
@pytest.mark.parametrize(
    "box", [(5, 5, 20, 40), (5, 5, 0, 0), (-900, 0, 2000, 3), (500, 5, 9, 9), 4 * [np.nan]]
)
def test_blank_pictures_and_odd_boxes_give_none(tmp_path, box, count):
    write_video(tmp_path / "blank.mp4", count * [np.zeros((48, 64, 3), np.uint8)], 24)
    footage = Footage(tmp_path / "blank.mp4", np.tile(np.array(box, float), (count, 1)), np.arange(count))
    assert video_trajectories(footage)[0].steps.shape == (0, STEPS, 2)
