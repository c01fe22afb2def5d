"""Who is who, with a stand-in for the pose network: these need no model."""

from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.court.camera import Camera, FrameCalibration
from motrellis.core.court.propagation.calibration import Calibration
from motrellis.core.errors import Cancelled, FileError
from motrellis.core.people.backdrop import unchanged
from motrellis.core.people.corrections import Corrections, Name, Swap
from motrellis.core.people.doubts import doubts
from motrellis.core.people.tracking import track_video
from motrellis.core.people.tracks import Tracks, boxes_around, load_tracks
from motrellis.core.project.project import Project
from support.crowds import BLUE, FPS, RED, SHAPE, SIZE, WHITE, Game, walk

CROSSING = [walk((140, 120), (300, 120)), walk((300, 126), (140, 126)), walk((400, 110), (400, 130))]
APART = [walk((x, 120), (x + 30, 120)) for x in (60, 220, 380)]


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_CACHE_DIR", str(tmp_path / "cache"))

    def make(hips, kits=(RED, RED, BLUE), pan=0):
        return Game(tmp_path / "game.mp4", hips, kits, monkeypatch, pan)

    return make


def keeps_to(played, tracks, person, body, frames=np.r_[0:24, 37:60]):
    return (played.bodies_of(tracks, person)[frames] == body).all()


@pytest.mark.parametrize("marked", [(0, 0, 0), (59, 59, 59), (5, 50, 31)])
def test_team_mates_who_cross_stay_themselves_wherever_they_were_boxed(game, marked):
    played = game(CROSSING)
    tracks = track_video(played.path, [played.box(frame, body) for body, frame in enumerate(marked)])
    assert all(keeps_to(played, tracks, body, body) for body in range(3))
    assert [doubt.people for doubt in doubts(tracks) if doubt.kind == "crossing"] == [(0, 1)]


def test_one_box_is_not_taken_over_by_a_team_mate_with_none(game):
    played = game(CROSSING)
    assert keeps_to(played, track_video(played.path, [played.box(0, 0)]), 0, 0)


def test_opponents_who_meet_and_turn_back_are_told_apart_by_their_kit(game):
    there_and_back = [np.vstack([own[:30], own[29::-1]]) for own in CROSSING]
    played = game(there_and_back, (RED, WHITE, BLUE))
    tracks = track_video(played.path, [played.box(0, body) for body in range(3)])
    assert keeps_to(played, tracks, 0, 0, np.r_[45:60]) and keeps_to(played, tracks, 1, 1)


@pytest.mark.parametrize("calibrated", [False, True])
def test_a_jolt_of_the_camera_does_not_move_tracks_to_the_next_body(game, calibrated):
    pan = np.clip(np.arange(20) - 10, 0, 2) * 22
    played = game([walk((x, 120), (x, 120), 20) for x in (200, 244, 288)], [RED] * 3, pan)
    floor = Camera.looking_at(np.array([0, -12, 5]), np.zeros(3), 600, SIZE).homography
    views = [FrameCalibration(np.array([[1, 0, -shift], [0, 1, 0], [0, 0, 1]]) @ floor) for shift in pan]
    calibration = Calibration(views, [], SIZE, FPS, np.arange(20) / FPS) if calibrated else None
    tracks = track_video(played.path, [played.box(0, body) for body in range(3)], calibration=calibration)
    assert all(keeps_to(played, tracks, body, body, np.r_[0:10, 13:20]) for body in range(3))


def test_a_cut_that_carries_everybody_out_of_sight_ends_their_tracks(game):
    played = game([own[:20] for own in APART])
    floor = Camera.looking_at(np.array([0, -12, 5]), np.zeros(3), 600, SIZE).homography
    views = [FrameCalibration(np.diag([zoom, zoom, 1]) @ floor) for zoom in [1e-3] * 6 + [1] * 7 + [1e6] * 7]
    calibration = Calibration(views, [], SIZE, FPS, np.arange(20) / FPS)
    tracks = track_video(played.path, [played.box(10, body) for body in range(3)], calibration=calibration)
    assert all(keeps_to(played, tracks, body, body, np.r_[6:13]) for body in range(3))
    assert np.isnan(tracks.boxes[:, 14:]).all()


def test_two_boxes_on_one_body_give_one_track(game):
    played = game(APART)
    tracks = track_video(played.path, [played.box(9, 0, 1), played.box(9, 0, 2)], (0, 20))
    assert (tracks.present(1).sum(), tracks.present(2).sum()) == (20, 0)
    assert [doubt.people for doubt in doubts(tracks)] == [(2,)]


def test_one_box_undoes_a_swap_for_both_people_from_where_they_met(game):
    played = game(CROSSING)
    boxes = [played.box(0, body) for body in range(3)] + [played.box(56, 1, person=0)]
    tracks = track_video(played.path, boxes)
    assert keeps_to(played, tracks, 0, 0, np.r_[:24]) and keeps_to(played, tracks, 0, 1, np.r_[38:60])
    assert keeps_to(played, tracks, 1, 1, np.r_[:24]) and keeps_to(played, tracks, 1, 0, np.r_[38:60])


def test_frames_between_looks_are_filled_in_at_full_confidence(game):
    played = game(APART)
    tracks = track_video(played.path, [played.box(0, body) for body in range(3)])
    assert len(set(played.looked_at)) == 31 and (tracks.keypoints[..., 2] == 1).all()
    assert np.allclose(tracks.keypoints[..., :2], played.hips[:, :, None] + SHAPE, atol=0.1)


def test_only_what_follows_from_a_change_is_looked_at_again(game, monkeypatch, tmp_path):
    played = game(APART)
    boxes = [played.box(0, body) for body in range(3)]
    track_video(played.path, boxes)
    whole, played.looked_at = len(played.looked_at), []
    track_video(played.path, boxes, corrections=Corrections((Swap(0, 1, 30),)))
    assert not played.looked_at
    again = track_video(played.path, [*boxes, played.box(50, 1)])
    assert min(played.looked_at) >= 38 and len(played.looked_at) < whole / 4
    monkeypatch.setenv("MOTRELLIS_CACHE_DIR", str(tmp_path / "empty"))
    assert np.array_equal(again.keypoints, track_video(played.path, [*boxes, played.box(50, 1)]).keypoints)


def test_a_cancelled_run_goes_on_where_it_stopped(game):
    def cancel(done, total):
        if max(played.looked_at, default=0) > 30:
            raise Cancelled

    played = game(APART)
    with pytest.raises(Cancelled):
        track_video(played.path, [played.box(0, 2)], progress=cancel)
    played.looked_at.clear()
    assert track_video(played.path, [played.box(0, 2)]).present().all() and min(played.looked_at) >= 30


def test_boxes_on_every_frame_are_obeyed_at_little_more_cost(game):
    played = game(APART)
    boxes = [played.box(frame, (row + frame // 30) % 3, row) for frame in range(60) for row in range(3)]
    tracks = track_video(played.path, boxes)
    assert keeps_to(played, tracks, 0, 0, np.r_[:29]) and keeps_to(played, tracks, 0, 1, np.r_[30:60])
    assert len(played.looked_at) < 1.5 * len(boxes)


def test_a_boxed_person_joins_given_tracks_in_their_keypoints(game):
    played = game(APART)
    keypoints = np.ones((2, 60, 2, 3), np.float32)
    given = Tracks((4, 7), boxes_around(keypoints), keypoints, ("pelvis", "tail"), np.arange(60) / FPS)
    tracks = track_video(played.path, [played.box(0, 1, 7)], given=given)
    assert tracks.people == (7, 4) and keeps_to(played, tracks, 7, 1) and (tracks.keypoints[1] == 1).all()
    with pytest.raises(FileError, match="60 frames, but the track file has 9"):
        track_video(played.path, given=replace(given, times=np.arange(9.0)))


def test_the_backdrop_is_what_looked_the_same_before_the_camera_moved():
    wall = np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    now, motion = np.roll(wall, 50, axis=1), np.array([[1, 0, 50], [0, 1, 0], [0, 0, 1.0]])
    assert unchanged(now, wall, motion, np.array([160, 120]), 90) > 0.9
    now[100:140, 150:170] = wall[:40, :20]
    assert unchanged(now, wall, motion, np.array([160, 120]), 90) < 0.5


def test_the_command_applies_a_projects_corrections_and_writes_other_formats(game, cli, tmp_path):
    played = game(APART)
    with Project.create(tmp_path / "p.motrellis") as project:
        project.video = played.path
        with project.edit("Mark"):
            for body in range(3):
                project.search.set_box(played.path, played.box(0, body, body + 1))
            project.scene.set_corrections(played.path, Corrections((Swap(1, 3, 30), Name(2, "Centre"))))
    outcome = cli("track", "--project", tmp_path / "p.motrellis", "-o", tmp_path / "out.npz")
    assert outcome.status == 0 and "Centre: 60 of 60" in outcome.err and "leaps" in outcome.err
    tracks = load_tracks(tmp_path / "out.npz")
    assert tracks.labels == {2: "Centre"} and keeps_to(played, tracks, 1, 2, np.r_[30:60])
    assert cli("track", "--project", tmp_path / "p.motrellis", "-o", tmp_path / "out.txt").status == 0
    assert len((tmp_path / "out.txt").read_text().splitlines()) == 180
    outcome = cli("track", played.path, "--boxes", tmp_path / "out.txt", "-o", tmp_path / "out.txt")
    assert outcome.status == 1 and len((tmp_path / "out.txt").read_text().splitlines()) == 180
