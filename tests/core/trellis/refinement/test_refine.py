from functools import cache

import numpy as np
import pytest

from motrellis.core.court.camera import Camera
from motrellis.core.demo.performances import perform
from motrellis.core.errors import Cancelled, MotrellisError
from motrellis.core.features.encoder_motion import LEGS
from motrellis.core.geometry.body import LEFT_ELBOW, LEFT_SHOULDER, LEFT_WRIST, PELVIS, stature
from motrellis.core.geometry.timing import interpolate
from motrellis.core.trellis.refinement.evidence import observe
from motrellis.core.trellis.refinement.points import bones_of
from motrellis.core.trellis.refinement.refine import refine, solve
from motrellis.core.trellis.refinement.settings import Settings
from motrellis.core.trellis.refinement.volumes import overlaps

SIZE = (1280, 720)
BROADCAST = Camera.looking_at(np.array([1, -20, 6]), np.array([0, 0, 1]), 2200, SIZE)
PHONE = Camera.looking_at(np.array([0, -6, 1.5]), np.array([0, 0, 0.9]), 1100, SIZE)


@cache
def motion(*actions, fps=30, facing=20):
    take = perform(actions, np.random.default_rng(1), facing_deg=facing).take
    body = interpolate(take.body(), np.arange(0, take.frame_count - 1, take.fps / fps))
    return body - body[:, PELVIS].mean(axis=0) * (1, 1, 0)


def jump():
    """A crouch, a push, half a second in the air, and the same backwards."""
    stand, crouch = motion("sit down")[[0, 24]]
    push = interpolate(
        np.array([stand, crouch, stand]), np.r_[np.zeros(10), np.linspace(0, 1, 12), 1.1, 1.3, 1.6, 2]
    )
    seconds = np.arange(1, 15)[:, None, None] / 30
    return np.concatenate([push, stand + 4.9 * seconds * (0.5 - seconds) * (0, 0, 1), push[::-1]])


def filmed(bodies, cameras, noise=0.01, fps=30):
    """The first four arguments of `refine`, with `noise` metres of jitter."""
    bodies = np.array(bodies)
    cameras = [cameras] * bodies.shape[1] if isinstance(cameras, Camera) else cameras
    bodies += np.random.default_rng(0).normal(0, noise, bodies.shape)
    pixels = np.stack([camera.project(bodies[:, frame]) for frame, camera in enumerate(cameras)], axis=1)
    return np.insert(pixels, 2, 0.9, axis=-1), np.arange(len(cameras)) / fps, SIZE, cameras


def ground_error(found, true):
    return np.linalg.norm((found - true)[..., PELVIS, :2], axis=-1).mean()


def pose_error(found, true):
    misses = found * stature(true) / stature(found) - true
    return np.linalg.norm(misses - misses[:, PELVIS, None], axis=-1).mean()


def picture_error(refined, keypoints):
    seen = np.array(
        [camera.project(body) for camera, body in zip(refined.cameras, refined.positions[0], strict=True)]
    )
    return np.nanmean(np.linalg.norm(seen - keypoints[0, ..., :2], axis=-1))


def travel(body):
    return np.linalg.norm(body[-1, PELVIS, :2] - body[0, PELVIS, :2]) / stature(body)


@pytest.mark.parametrize("size", [0.7, 1.0, 1.2])
def test_a_person_of_any_size_stands_in_their_place_with_their_own_constant_bones(size):
    body = size * motion("walk") + (2, 3, 0)
    refined = refine(*filmed([body], BROADCAST))
    assert ground_error(refined.positions[0], body) < 0.12
    assert pose_error(refined.positions[0], body) < 0.05 * size
    lengths = np.linalg.norm(bones_of(refined.positions[0]), axis=-1)
    np.testing.assert_allclose(lengths, np.broadcast_to(refined.bone_lengths, lengths.shape), atol=1e-6)
    np.testing.assert_allclose(lengths[0], np.linalg.norm(bones_of(body), axis=-1).mean(axis=0), atol=0.04)


@pytest.mark.parametrize("fps", [10, 25, 120])
def test_the_frame_rate_makes_no_difference(fps):
    body = motion("walk", fps=fps)
    found = refine(*filmed([body], BROADCAST, fps=fps)).positions[0]
    assert ground_error(found, body) < 0.12
    assert pose_error(found, body) < 0.055


def test_planted_feet_do_not_slide():
    body = motion("walk")
    evidence = observe(*filmed([body], BROADCAST, noise=0.02))
    planted = np.linalg.norm(np.diff(body[:, LEGS[1::2]], axis=0), axis=-1) < 1e-3
    refined, loose = solve(evidence), solve(evidence, settings=Settings(feet=0))
    slide, without = (
        30 * np.linalg.norm(np.diff(each.positions[0][:, LEGS[1::2]], axis=0), axis=-1)[planted].mean()
        for each in (refined, loose)
    )
    assert slide < min(0.06, without / 2)
    assert refined.contacts[0, 1:][planted].mean() > 0.8


@pytest.mark.parametrize("calibrated", [True, False])
def test_a_jump_leaves_the_floor(calibrated):
    body = jump()
    given = filmed([body], BROADCAST if calibrated else PHONE)
    heights = refine(*given[: 3 + calibrated]).positions[0, ..., 2].min(axis=1)
    assert np.ptp(heights) == pytest.approx(np.ptp(body[..., 2].min(axis=1)), rel=0.3)
    assert 0.03 < heights[0] < 0.13


def test_two_people_do_not_share_a_volume_whatever_their_order():
    body = motion("walk")
    given = filmed([body, body + np.array([0.1, 0.15, 0])], BROADCAST)
    assert overlaps(*refine(*given, settings=Settings(volume=0)).positions).max() > 0.08
    parted = refine(*given).positions
    assert overlaps(*parted).max() < 0.05
    assert np.median(overlaps(*parted).max(axis=(1, 2))) < 0.01
    np.testing.assert_allclose(refine(given[0][::-1], *given[1:]).positions[::-1], parted, atol=1e-6)


def test_a_keypoint_counts_by_its_confidence():
    body = motion("walk")
    keypoints, *rest = filmed([body], PHONE)
    keypoints[0, 30:50, LEFT_WRIST, 0] += 30
    errors = []
    for confidence in (0.9, 0.05):
        keypoints[0, 30:50, LEFT_WRIST, 2] = confidence
        errors.append(np.abs(refine(keypoints, *rest).positions[0] - body)[30:50, LEFT_WRIST, 0].mean())
    assert errors[1] < 0.7 * errors[0]


def test_with_no_court_the_floor_and_the_camera_come_from_the_people():
    camera = Camera.looking_at(np.array([0, -9, 3.5]), np.array([0, 0, 0.9]), 1300, SIZE)
    walks = [motion("walk", facing=facing) for facing in (20, 100, 250)]
    bodies = np.array([walk[: min(map(len, walks))] for walk in walks]) * np.reshape(
        [1, 0.85, 1.1], (3, 1, 1, 1)
    )
    bodies += np.reshape([(0, -1, 0), (-3, 1, 0), (3, 2, 0)], (3, 1, 1, 3))
    refined = refine(*filmed(bodies, camera)[:3])
    assert refined.cameras[0].R[2] @ camera.R[2] > np.cos(np.radians(4))
    np.testing.assert_allclose(np.median(refined.positions[..., 2].min(axis=2), axis=1), 0.08, atol=0.03)
    sizes = [stature(found) / stature(true) for found, true in zip(refined.positions, bodies, strict=True)]
    assert np.ptp(sizes) < 0.1


@pytest.mark.parametrize("kind", ["fixed", "pans", "goes along", "cuts off the legs"])
def test_a_walk_covers_its_ground_before_a_phone_that(kind):
    body = motion("walk")
    way = body[:, PELVIS] * (1, 1, 0)
    cameras = [
        Camera.looking_at(
            PHONE.position + step * (kind == "goes along"), step + np.array([0, 0, 0.9]), 1100, SIZE
        )
        for step in way * (kind in ("pans", "goes along"))
    ]
    keypoints, times, *_ = filmed([body], cameras)
    if kind == "cuts off the legs":
        keypoints[:, :, LEGS] = np.nan
    refined = refine(keypoints, times, SIZE)
    assert travel(refined.positions[0]) == pytest.approx(travel(body), rel=0.25)
    assert np.median(refined.positions[0, ..., 2].min(axis=1)) == pytest.approx(0.08, abs=0.03)
    assert picture_error(refined, keypoints) < 5


def test_a_pinned_stretch_follows_the_path_at_any_heading_and_size():
    body = motion("walk")
    raised = body.copy()
    raised[:, [LEFT_ELBOW, LEFT_WRIST]] = body[:, LEFT_SHOULDER, None] + np.array(
        [(0, 0, 0.28), (0, 0, 0.52)]
    )
    path = (2 * raised[..., [1, 0, 2]] * (-1, 1, 1) + 7)[None]
    pinned = np.isin(np.arange(len(body)), range(30, 70))[None]
    found = refine(*filmed([body], BROADCAST), path, pinned=pinned).positions[0]
    above = found[:, LEFT_WRIST, 2] - found[:, LEFT_SHOULDER, 2]
    assert above[42:58].min() > 0.4
    assert above[:15].max() < -0.3


def test_a_short_loss_is_bridged_and_a_long_one_or_a_cut_is_not():
    body = motion("walk", "walk").copy()
    body[130:] += (5, 0, 0)
    keypoints, times, size, cameras = filmed([body], BROADCAST)
    keypoints[0, 20:30] = np.nan
    cameras[60:100] = [None] * 40
    found = refine(keypoints, times, size, cameras).positions[0]
    assert np.flatnonzero(np.isnan(found).any(axis=(1, 2))).tolist() == list(range(60, 100))
    assert ground_error(found[20:30], body[20:30]) < 0.2
    assert ground_error(found[127:133], body[127:133]) < 0.25


@pytest.mark.parametrize("calibrated", [True, False])
@pytest.mark.parametrize("frames", [1, 2, 5])
def test_the_shortest_clips_are_solved_and_somebody_never_seen_is_absent(frames, calibrated):
    body = motion("walk", fps=60)[:frames]
    given = filmed([body, body * np.nan], PHONE, fps=60)
    refined = refine(*given[: 3 + calibrated])
    assert pose_error(refined.positions[0], body) < 0.12
    assert np.isnan(refined.positions[1]).all()


@pytest.mark.parametrize("seed", range(8))
def test_nonsense_keypoints_give_finite_bodies_or_none(seed):
    rng = np.random.default_rng(seed)
    keypoints = rng.uniform(0, 1, (2, 40, 15, 3)) * (*2 * [rng.choice([0, 1e-3, 30, 700, 1e6])], 1)
    keypoints[rng.random(keypoints.shape[:3]) < rng.uniform(0, 0.8)] = np.nan
    times = rng.uniform(0.001, 0.2, 40).cumsum()
    positions = refine(keypoints, times, SIZE, [BROADCAST] * 40 if seed % 2 else None).positions
    present = ~np.isnan(positions).all(axis=(2, 3))
    assert np.isfinite(positions[present]).all()


def test_only_a_changed_person_is_solved_again_and_the_result_is_the_same():
    body = motion("walk")
    keypoints, *rest = filmed([body, body + np.array([0.2, 0.2, 0])], BROADCAST)
    before = solve(observe(keypoints, *rest))
    keypoints[1, 10:20, LEFT_WRIST, 1] -= 20
    evidence = observe(keypoints, *rest)
    after = solve(evidence, previous=before)
    assert [new is old for new, old in zip(after.alone, before.alone, strict=True)] == [True, False]
    np.testing.assert_array_equal(after.positions, solve(evidence).positions)


def test_it_can_be_cancelled():
    def progress(done, total):
        if done > total / 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        refine(*filmed([motion("walk")], PHONE), progress=progress)


@pytest.mark.parametrize("weight", [-1, 1e9, float("nan")])
def test_an_unusable_weight_is_refused_by_name(weight):
    with pytest.raises(MotrellisError, match="feet weight"):
        Settings(feet=weight)


def test_a_late_pan_past_several_people_is_not_taken_for_their_travel():
    body = motion("punch", "throw overhead")
    bodies = [body + np.array([x, y, 0]) for x, y in ((-2, 0), (0, 3), (2, -2), (1, 1))]
    aims = np.interp(np.arange(len(body)), (len(body) - 45, len(body) - 15), (-1, 1))
    cameras = [Camera.looking_at(BROADCAST.position, np.array([x, 0, 1]), 2200, SIZE) for x in aims]
    found = refine(*filmed(bodies, cameras)[:3]).positions
    assert max(abs(travel(each) - travel(body)) for each in found) < 0.3
