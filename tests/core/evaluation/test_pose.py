from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motrellis.core.comparison.distances import aligned_joint_errors, hips, joint_errors
from motrellis.core.comparison.metric import shipped_metric
from motrellis.core.court.camera import Camera
from motrellis.core.evaluation.pose_kde import Kde, Settings, _pre_image
from motrellis.core.evaluation.pose_run import evaluate
from motrellis.core.evaluation.pose_scores import PCP_THRESHOLDS, Motion, Score, measure
from motrellis.core.evaluation.pose_sets import Clip, find_sets
from motrellis.core.geometry.body import LEFT_WRIST, mirrored
from motrellis.core.geometry.timing import sample_frames_at
from support.libraries import SEQUENCES
from support.performances import performed

CAMERA = Camera.looking_at(np.array([6.0, -5, 1.5]), np.array([0, 0, 1.0]), 900, (1280, 720))


def standing(frames=49, fps=24):
    return np.repeat(performed("punch").body[:1].astype(float), frames, axis=0), np.arange(frames) / fps


def score(poses, truth, times, scored=None):
    return Score({"view": measure(Motion(poses, poses), Motion(truth, truth), times, scored)})


def test_procrustes_undoes_a_similarity_but_not_a_mirror():
    truth = performed("throw").body.astype(float)
    moved = 1.3 * truth @ Rotation.from_rotvec([0.4, -1, 2]).as_matrix() + 5
    assert aligned_joint_errors(moved, truth).max() < 1e-9
    assert aligned_joint_errors(truth * (-1, 1, 1), truth).mean() > 0.03
    assert joint_errors(truth + 5, truth).max() < 1e-9


def test_one_joint_off_gives_its_share_and_a_step_in_its_curve():
    truth, times = standing()
    poses = truth + 2
    poses[:, LEFT_WRIST] += (0, 0, 0.12)
    found = score(poses, truth, times)
    assert found.figures()["mpjpe_mm"] == pytest.approx(10)
    assert found.pcp("space")[2].tolist() == (PCP_THRESHOLDS["space"] >= 120).tolist()
    assert np.delete(found.pcp("space"), 2, axis=0).min() == 1
    # The third axis is the line of sight.
    assert found.pcp("picture").min() == 1


@pytest.mark.parametrize("fps", [24, 120])
def test_acceleration_and_slide_do_not_depend_on_the_rate(fps):
    truth, times = standing(2 * fps + 1, fps)
    poses = truth + times[:, None, None] * (0.3, 0.4, 0)
    poses[:, LEFT_WRIST, 2] += 0.5 * 6 * times**2
    figures = score(poses, truth, times).figures()
    assert figures["acceleration_error_m_s2"] == pytest.approx(6 / 12)
    assert figures["foot_slide_mm_s"] == pytest.approx(500)
    assert score(poses, poses, times).figures()["foot_slide_mm_s"] is None


def test_lost_frames_count_and_untrusted_truth_does_not():
    truth, times = performed().body.astype(float), performed().times
    poses = truth.copy()
    poses[20:40] = np.nan
    figures = score(poses, truth, times).figures()
    assert (figures["frames"], figures["lost_frames"]) == (len(truth), 20)
    assert figures["mpjpe_mm"] > 5
    assert score(poses, truth, times, np.isfinite(poses[:, 0, 0])).figures()["mpjpe_mm"] < 1e-6
    assert score(poses * np.nan, truth, times).figures()["pa_mpjpe_mm"] > 300


def test_each_view_counts_alike_whatever_its_length():
    parts = []
    for view, frames, off in (("long", 90, 0.12), ("short", 2, 0.24), ("short", 6, 0.48)):
        truth, times = standing(frames)
        poses = truth.copy()
        poses[:, LEFT_WRIST, 0] += off
        parts.append((view, measure(Motion(poses), Motion(truth), times)))
    assert Score.of(parts).figures()["mpjpe_mm"] == pytest.approx((10 + 35) / 2)


def test_where_the_camera_points_does_not_matter():
    body = performed().body.astype(float)
    panned = Camera.looking_at(CAMERA.position, np.array([2, 2, 1.0]), 500, (1280, 720))
    assert joint_errors(Motion.seen_by(body, panned).poses, Motion.seen_by(body, CAMERA).poses).max() < 0.02


def test_a_clip_without_a_person_is_scored_and_named():
    body, times = standing(30)
    unseen = np.full((30, 15, 2), np.nan)
    clip = Clip("empty", "view", body, times, np.ones(30, bool), CAMERA, (1280, 720), unseen)
    report = evaluate([clip])
    for each in report.scores.values():
        assert each.figures()["lost_frames"] == 30
    assert len(report.scores) == 2


def test_with_no_camera_one_rotation_is_fitted():
    body, times = performed().body.astype(float), performed().times
    clip = Clip("own", "view", body, times, np.ones(len(body), bool), None, (1280, 720), body[..., :2])
    assert clip.errors(Motion(body @ CAMERA.R.T)).joints_mm.max() < 1e-6
    assert clip.errors(Motion(mirrored(body))).joints_mm.mean() > 20


def test_the_pre_image_is_the_heavier_mode_and_not_the_mean():
    outputs = np.array([[0.0], [0.1], [2.0]])
    assert (_pre_image(np.array([[0.35, 0.35, 0.3]]), outputs) @ outputs).item() == pytest.approx(
        0.07, abs=0.03
    )


def test_kde_lifts_another_person_with_either_kernel():
    motions = [performed(name).body[sample_frames_at(performed(name).times)] for name in SEQUENCES]
    kde = Kde(motions, replace(Settings(), examples=2000, landmarks=300))
    body = performed("throw", 1).body[sample_frames_at(performed("throw", 1).times)]
    keypoints, truth = CAMERA.project(body), Motion.seen_by(body, CAMERA).poses
    keypoints[5] = keypoints[10:13, LEFT_WRIST] = np.nan
    gaussian, perceptual = kde.estimate(keypoints), kde.estimate(keypoints, shipped_metric())
    guess = joint_errors((truth - hips(truth)).mean(axis=0), truth).mean()
    for poses in (gaussian, perceptual):
        assert np.flatnonzero(np.isnan(poses).any(axis=(1, 2))).tolist() == [5]
        assert np.nanmean(joint_errors(poses, truth)) < 0.6 * guess
    assert np.nanmax(np.abs(gaussian - perceptual)) > 1e-3


def test_the_real_sets_follow_the_protocol(real_data):
    sets = find_sets(real_data / "video/truth3d")
    assert len({clip.view for clip in sets["video"]}) == 8
    assert 0.75 < np.concatenate([clip.scored for clip in sets["video"][:4]]).mean() < 0.85
    for clip in sets["video"]:
        assert 0 < np.nanmedian(clip.true_2d[..., 0]) < clip.size[0]
        assert np.median(clip.truth[:, 1, 2] - clip.truth[:, 2, 2]) > 0.3
    assert min(len(clip.times) for clip in sets["humaneva"]) == 2
    for clip in sets["humaneva"]:
        assert np.abs(clip.camera.project(clip.truth) - clip.true_2d).mean() < 3
