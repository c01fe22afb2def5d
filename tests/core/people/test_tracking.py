"""The real model on a real kick, altered in known ways, against OpenPose's keypoints for the same frames."""

import json

import cv2
import numpy as np
import pytest

from motrellis.core.downloads.pose_model import ModelMissing
from motrellis.core.errors import Cancelled, FileError
from motrellis.core.people import tracking
from motrellis.core.people.tracking import track_video
from motrellis.core.people.tracks import Box, Tracks, boxes_around, load_tracks, save_tracks
from motrellis.core.project.project import Project
from motrellis.core.video.reader import open_video
from motrellis.core.video.writer import write_video
from support.videos import encode

FPS = 15
WIDTH = 384
CLOSE = 0.08
"""About the width of a thigh: 4 pixels here, where the person is 60 pixels tall."""
LIMBS_IN_BODY_25 = [5, 6, 7, 2, 3, 4, 12, 13, 14, 9, 10, 11]


@pytest.fixture(scope="module")
def kick(real_data, pose_model):
    """24 pictures, and (24, 12, 2) limb joints that are NaN where OpenPose was unsure."""
    folder = real_data / "video/keypoints/openpose_body25"
    with open_video(folder / "Kick_10.mp4") as video:
        pictures = np.array(list(video.frames(8, 56, width=WIDTH))[::2])
        scale = WIDTH / video.size[0]
    frames = [json.loads(path.read_text())["people"] for path in sorted(folder.glob("Kick_10/*"))[8:56:2]]
    rows = [people[0]["pose_keypoints_2d"] if people else [0] * 75 for people in frames]
    joints = np.reshape(rows, (-1, 25, 3))[:, LIMBS_IN_BODY_25]
    return pictures, np.where(joints[..., 2:] > 0.3, joints[..., :2] * scale, np.nan)


@pytest.fixture
def film(tmp_path):
    def write(pictures):
        write_video(tmp_path / "clip.mp4", pictures, FPS)
        return tmp_path / "clip.mp4"

    return write


def error(tracks, reference, person=None, frames=slice(None)):
    """The mean distance in heights from shoulder to ankle. Left and right count as different."""
    height = np.nanmax(reference[..., 1]) - np.nanmin(reference[..., 1])
    return np.nanmean(np.linalg.norm(tracks.body(person)[:, 3:, :2] - reference, axis=-1)[frames]) / height


def box_round(reference, frame, person):
    x, y, width, height = boxes_around(reference[frame]).tolist()
    return Box(frame, person, x, y - 0.15 * height, width, 1.15 * height)


def test_one_clear_person_is_found_unaided(kick, film):
    tracks = track_video(film(kick[0]))
    assert tracks.people == (1,) and tracks.present().all()
    assert error(tracks, kick[1]) < CLOSE
    assert 0.7 < tracks.body()[..., 2].mean() <= 1


def test_a_dim_person_is_found(kick, film):
    tracks = track_video(film(kick[0] // 9))
    assert tracks.present().all() and error(tracks, kick[1]) < 1.25 * CLOSE


def test_a_small_person_in_a_corner_is_found(kick, film):
    pictures = [cv2.copyMakeBorder(each, 300, 0, 400, 0, cv2.BORDER_REPLICATE) for each in kick[0][:10]]
    tracks = track_video(film(pictures))
    assert tracks.present().all() and error(tracks, kick[1][:10] + np.array([400, 300])) < CLOSE


def test_joints_outside_the_picture_have_no_confidence(kick, film):
    bottom = int(np.nanmedian(kick[1][12:18, [7, 10], 1]) - 3)
    tracks = track_video(film(kick[0][12:18, :bottom]))
    body = tracks.body()
    assert tracks.present().all() and (body[:, 3, 2] > 0.8).all()
    assert (body[..., 2][body[..., 1] > bottom + 3] == 0).all() and (body[..., 1] > bottom + 3).any()


def test_each_box_is_followed_in_both_directions(kick, film):
    pictures, left = kick
    right = left[::-1] + np.array([WIDTH, 0])
    path = film(np.concatenate([pictures, pictures[::-1]], axis=2))
    tracks = track_video(path, [box_round(right, 20, 4), box_round(left, 9, 7)])
    assert tracks.people == (4, 7) and tracks.present(4).all() and tracks.present(7).all()
    assert error(tracks, right, 4) < CLOSE and error(tracks, left, 7) < CLOSE


def test_a_later_box_corrects_the_frames_nearest_to_it(kick, film):
    pictures, left = kick[0][:12], kick[1][:12]
    right = left + np.array([WIDTH, 0])
    path = film(np.concatenate([pictures, pictures], axis=2))
    tracks = track_video(path, [box_round(left, 0, 1), box_round(right, 11, 1)])
    assert (
        error(tracks, left, frames=slice(0, 6)) < CLOSE and error(tracks, right, frames=slice(6, 12)) < CLOSE
    )


@pytest.mark.parametrize("boxed", [False, True])
def test_a_short_loss_is_bridged_and_a_long_one_is_a_gap(kick, film, boxed):
    pictures = kick[0].copy()
    pictures[2:4] = pictures[9:19] = 128
    tracks = track_video(film(pictures), [box_round(kick[1], 6, 1)] if boxed else [])
    assert np.flatnonzero(~tracks.present()).tolist() == list(range(9, 19))
    assert tracks.body()[2:4, :, 2].max() <= 0.25 and np.isnan(tracks.boxes[0, 9:19]).all()
    assert error(tracks, kick[1]) < CLOSE


def test_a_box_outside_the_range_still_says_who_is_meant(kick, film):
    tracks = track_video(film(kick[0]), [box_round(kick[1], 8, 1)], frames=(2, 6))
    assert np.flatnonzero(tracks.present()).tolist() == [2, 3, 4, 5] and error(tracks, kick[1]) < CLOSE


def test_a_cancelled_run_is_not_remembered_and_a_finished_one_is(kick, film, monkeypatch):
    def cancel(done, total):
        if total == 5 and done > 2:
            raise Cancelled

    path = film(kick[0][:7])
    with pytest.raises(Cancelled):
        track_video(path, frames=(0, 5), progress=cancel)
    assert track_video(path, frames=(0, 5)).present().sum() == 5
    monkeypatch.delattr(tracking, "BlazePose")
    assert track_video(path.rename(path.with_name("moved.mp4")), frames=(0, 5)).present().sum() == 5


def test_a_tracked_range_saved_beside_the_video_is_not_taken_for_all_of_it(kick, film, cli):
    path = film(kick[0][:4])
    assert "2 of 4 frames (1:3)" in cli("track", path, "--frames", "1:3", "-o", path.with_suffix(".npz")).err
    assert track_video(path).present().all()


def test_nobody_is_made_up_on_the_empty_field(real_data, pose_model, film, cli, tmp_path):
    with open_video(real_data / "video/keypoints/openpose_body25/Kick_10.mp4") as video:
        path = film(video.frames(57, 59, width=WIDTH))
    assert track_video(path).people == ()
    outcome = cli("track", path, "-o", tmp_path / "out.npz")
    assert outcome.status == 1 and "nobody was found" in outcome.err and not (tmp_path / "out.npz").exists()


def test_the_command_takes_boxes_from_a_file_or_a_project(kick, film, cli, tmp_path):
    path, box = film(kick[0][:8]), box_round(kick[1], 3, 5)
    (tmp_path / "boxes.csv").write_text(
        f"frame,person,x,y,width,height\n3,5,{box.x},{box.y},{box.width},{box.height}\n3,6,0,0,20,40\n"
    )
    outcome = cli("track", path, "--boxes", tmp_path / "boxes.csv", "-o", tmp_path / "a.npz")
    assert outcome.status == 0 and "Person 5: 8 of 8" in outcome.err and "Person 6: not found" in outcome.err
    with np.load(tmp_path / "a.npz") as arrays:
        assert arrays["people"].tolist() == [5, 6] and arrays["boxes"].shape == (2, 8, 4)
        assert (
            arrays["keypoints"].shape == (2, 8, len(arrays["names"]), 3) and "left_wrist" in arrays["names"]
        )

    with Project.create(tmp_path / "p.motrellis") as project:
        project.video = path
        with project.edit("Box"):
            project.search.set_box(path, box)
        assert cli("track", "--project", project.path, "-o", tmp_path / "b.npz").status == 0
    assert np.array_equal(load_tracks(tmp_path / "b.npz").body(5), load_tracks(tmp_path / "a.npz").body(5))


def test_tracks_beside_a_video_need_no_model_unless_they_are_of_another(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_POSE_MODEL", str(tmp_path))
    path = encode(tmp_path / "clip.mp4", count=3)
    keypoints = np.ones((1, 3, 1, 3))
    with open_video(path) as video:
        ready = Tracks((9,), boxes_around(keypoints), keypoints, ("head",), video.times, video.fingerprint)
    save_tracks(ready, tmp_path / "clip.npz")
    assert track_video(path).people == (9,)
    with pytest.raises(ModelMissing):
        track_video(encode(path, count=3, fps=30))


@pytest.mark.parametrize(
    ("boxes", "frames", "reason"),
    [
        ([Box(3, 1, 5, 5, 20, 40)], None, "frames run 0 to 2"),
        ([Box(0, 1, 500, 5, 20, 40)], None, "96×64 picture"),
        ([], (3, 9), "no frame 3"),
        ([], (2, 2), "holds no frames"),
    ],
)
def test_boxes_and_ranges_outside_the_video_are_refused(tmp_path, boxes, frames, reason):
    with pytest.raises(FileError, match=reason):
        track_video(encode(tmp_path / "clip.mp4", count=3), boxes, frames)


def test_a_damaged_model_names_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_POSE_MODEL", str(tmp_path))
    for name in ("pose_detection.tflite", "pose_landmark_full.tflite"):
        (tmp_path / name).write_bytes(b"\x20\0\0\0TFL3")
    with pytest.raises(FileError, match="download pose-model --again"):
        track_video(encode(tmp_path / "clip.mp4", count=3))
