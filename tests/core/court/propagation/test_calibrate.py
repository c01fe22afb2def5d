from dataclasses import astuple, replace
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from motrellis.core.court.camera import Camera, FrameCalibration, intrinsics
from motrellis.core.court.clicks import read_clicks
from motrellis.core.court.propagation.calibrate import calibrate_video
from motrellis.core.court.propagation.calibration import Calibration, Shot
from motrellis.core.court.propagation.remembered import remembered_calibration
from motrellis.core.court.template import load_court
from motrellis.core.errors import Cancelled, MotrellisError
from motrellis.core.video.reader import Video
from support.court_shots import SIZE, aimed, clicks_on, errors_px, film, pan, pictures_from
from support.court_views import NBA, landmark_clicks, pixels_of

PAN = pan(-9, 9, 30)
ELSEWHERE = pan(5, 3, 8, position=(-16, -9, 3), focal=500)
BLACK = np.zeros((*SIZE[::-1], 3), np.uint8)


@pytest.fixture(scope="module")
def pan_pictures():
    return pictures_from(PAN)


@pytest.fixture(scope="module")
def pan_video(tmp_path_factory, pan_pictures):
    return film(tmp_path_factory.mktemp("pan") / "pan.mp4", pan_pictures)


@pytest.fixture
def calibrated(tmp_path):
    def calibrate(cameras, pictures=None, clicks=None):
        path = film(tmp_path / "shot.mp4", pictures or pictures_from(cameras))
        return calibrate_video(path, NBA, clicks or clicks_on(cameras, 0))

    return calibrate


def unknown(calibration):
    return np.flatnonzero(np.isnan(calibration.quality)).tolist()


def test_one_clicked_frame_gives_the_camera_before_and_after_it(pan_video):
    result = calibrate_video(pan_video, NBA, clicks_on(PAN, 13))

    assert errors_px(result, PAN).max() < 0.4
    assert result.shots == [Shot(0, 30, "fixed")]
    assert result.warnings == ()
    for frame, true in zip(result.frames, PAN, strict=True):
        assert frame.distortion is None
        assert frame.camera.position == pytest.approx(true.position, abs=0.2)
        assert frame.camera.focal == pytest.approx(true.focal, rel=0.01)


def test_painted_lines_make_up_for_hasty_clicks(pan_video):
    clicks = clicks_on(PAN, 0, noise=2, count=4)
    with_paint, without = (calibrate_video(pan_video, NBA, clicks, use_paint=use) for use in (True, False))

    assert errors_px(with_paint, PAN).max() < 0.4 < 1 < errors_px(without, PAN).max()
    assert with_paint.quality.max() < without.quality.min()


def test_one_click_on_the_worst_frame_repairs_its_neighbourhood(pan_video):
    lane = [f"{side} left lane {end}" for side in ("near", "far") for end in ("corner", "at baseline")]
    clicks = landmark_clicks(PAN[0], lane, noise=2, seed=1)
    before = calibrate_video(pan_video, NBA, clicks, use_paint=False)
    worst = before.worst_frame()
    added = landmark_clicks(PAN[worst], ["near right lane corner"], frame=worst)
    after = calibrate_video(pan_video, NBA, clicks + added, use_paint=False)

    assert worst > 20
    around = slice(worst - 4, worst + 4)
    assert errors_px(after, PAN)[around].mean() < errors_px(before, PAN)[around].mean() / 2
    assert after.quality[worst] < 0.8 * before.quality[worst]


def test_a_correcting_click_overrules_the_paint_but_only_nearby(pan_video):
    (true,) = landmark_clicks(PAN[25], ["near right lane corner"], frame=25)
    moved = replace(true, x=true.x + 12)
    result = calibrate_video(pan_video, NBA, [*clicks_on(PAN, 0), moved])

    assert result.frames[25].to_pixels(moved.on_court(NBA)) == pytest.approx(moved.pixel, abs=1.5)
    assert errors_px(result, PAN)[:5].max() < 0.5
    assert abs(result.worst_frame() - 25) <= 4


def test_clicks_spread_over_frames_count_together(pan_video):
    clicks = clicks_on(PAN, 0)[:2] + clicks_on(PAN, 14)[1:4]

    assert errors_px(calibrate_video(pan_video, NBA, clicks), PAN).max() < 0.6


def test_several_clicked_frames_share_one_camera(pan_video):
    result = calibrate_video(pan_video, NBA, clicks_on(PAN, 2) + clicks_on(PAN, 29))

    assert errors_px(result, PAN).max() < 0.4
    assert result.frames[0].camera.position == pytest.approx(result.frames[29].camera.position)


def test_a_second_solve_does_not_read_the_video_again(pan_video, monkeypatch):
    first = calibrate_video(pan_video, NBA, clicks_on(PAN, 0))
    monkeypatch.delattr(Video, "frames")

    assert calibrate_video(pan_video, NBA, clicks_on(PAN, 0)).quality == pytest.approx(first.quality)


def test_a_cancelled_run_leaves_nothing_that_spoils_the_next(tmp_path, pan_pictures):
    def cancel_midway(done, total):
        if total == 20 and done > 0:
            raise Cancelled

    path = film(tmp_path / "shot.mp4", pan_pictures[:20])
    with pytest.raises(Cancelled):
        calibrate_video(path, NBA, clicks_on(PAN, 0), cancel_midway)
    assert errors_px(calibrate_video(path, NBA, clicks_on(PAN, 0)), PAN[:20]).max() < 0.4


def test_a_walking_camera_gets_the_moving_model(calibrated):
    cameras = [
        aimed(-8 + 6 * t, (-8 + 7 * t, -16, 5 + 0.3 * np.sin(5 * t)), 450) for t in np.linspace(0, 1, 24)
    ]
    result = calibrated(cameras)

    assert result.shots == [Shot(0, 24, "moving")]
    assert errors_px(result, cameras).max() < 0.7
    assert result.frames[-1].camera.position == pytest.approx(cameras[-1].position, abs=0.25)


def test_an_action_cameras_lens_is_found_from_four_clicks(calibrated):
    cameras = [replace(each, k1=-0.25, k2=0.06) for each in pan(-7, -1, 12, position=(-4, -12, 6), focal=260)]
    result = calibrated(cameras, clicks=clicks_on(cameras, 0, count=4))

    assert errors_px(result, cameras).max() < 0.6
    assert result.frames[-1].camera.k1 == pytest.approx(-0.25, abs=0.02)


def test_a_view_from_straight_above_has_a_homography_but_no_camera(calibrated):
    cameras = [Camera(intrinsics(500, SIZE), np.diag([1.0, -1, -1]), np.array([4, 0, 32.0]))] * 4
    result = calibrated(cameras)

    assert errors_px(result, cameras).max() < 0.4
    assert [frame.camera for frame in result.frames] == [None] * 4


def test_a_rectangle_of_the_wrong_proportions_is_still_followed(pan_video):
    squeezed = [
        replace(click, landmark=None, position=tuple(click.on_court(NBA) * (1, 0.5)))
        for click in clicks_on(PAN, 0, 0)
    ]
    result = calibrate_video(pan_video, load_court("rectangle", (29, 8)), squeezed, use_paint=False)

    assert result.frames[-1].to_pixels(np.array([9.0, 1])) == pytest.approx(
        pixels_of(PAN[-1], (9, 2)), abs=1.5
    )
    assert result.frames[-1].camera is None


def test_a_squeezed_picture_is_followed_and_its_camera_doubted(calibrated, pan_pictures):
    pictures = [cv2.resize(picture, (360, 270), interpolation=cv2.INTER_AREA) for picture in pan_pictures]
    clicks = [replace(click, x=(click.x + 0.5) * 0.75 - 0.5) for click in clicks_on(PAN, 0)]
    result = calibrated(PAN, pictures, clicks)

    true = (pixels_of(PAN[-1], (9, 2)) + 0.5) * (0.75, 1) - 0.5
    assert result.frames[-1].to_pixels(np.array([9.0, 2])) == pytest.approx(true, abs=0.5)
    assert "cropped or stretched" in result.warnings[-1]


def test_no_lens_is_invented_to_fit_four_clicks(tmp_path):
    cameras = [aimed(-7, (-4, -12, 6), 260)] * 3
    path = film(tmp_path / "shot.mp4", pictures_from(cameras))

    assert (
        calibrate_video(path, NBA, clicks_on(cameras, 0, 1.5, 4), use_paint=False).frames[2].distortion
        is None
    )


def test_flashes_are_ridden_through(calibrated, pan_pictures):
    pictures = list(pan_pictures)
    pictures[7] = pictures[20] = pictures[21] = BLACK + 255
    pictures[14] = cv2.add(pictures[14], (90, 90, 90))
    result = calibrated(PAN, pictures)

    assert errors_px(result, PAN).max() < 0.6
    assert len(result.shots) == 1
    assert result.worst_frame() in (7, 20, 21)


def test_another_camera_stays_unknown_and_the_first_is_found_again(calibrated, pan_pictures):
    cameras = PAN[:12] + ELSEWHERE + PAN[6:18]
    result = calibrated(cameras, pan_pictures[:12] + pictures_from(ELSEWHERE) + pan_pictures[6:18])

    assert result.shots == [Shot(0, 12, "fixed"), Shot(12, 20, None), Shot(20, 32, "fixed")]
    assert unknown(result) == list(range(12, 20))
    assert np.nanmax(errors_px(result, cameras)) < 0.4


def test_each_clicked_camera_gets_its_own_position(calibrated, pan_pictures):
    cameras = PAN[:6] + ELSEWHERE
    clicks = clicks_on(cameras, 0) + clicks_on(cameras, 9)
    result = calibrated(cameras, pan_pictures[:6] + pictures_from(ELSEWHERE), clicks)

    assert errors_px(result, cameras).max() < 1
    assert result.frames[-1].camera.position == pytest.approx((-16, -9, 3), abs=0.3)


def test_two_frames_of_another_camera_are_not_filled_in(calibrated, pan_pictures):
    pictures = pan_pictures[:5] + pictures_from(ELSEWHERE[:2]) + pan_pictures[7:12]

    assert unknown(calibrated(PAN[:12], pictures)) == [5, 6]


def test_a_dissolve_does_not_carry_the_court_to_another_camera(calibrated, pan_pictures):
    other = pictures_from(ELSEWHERE[:1])[0]
    blends = np.clip((np.arange(36) - 14) / 11, 0, 1)
    pictures = [cv2.addWeighted(pan_pictures[0], 1 - blend, other, blend, 0) for blend in blends]
    result = calibrated(PAN[:1] * 36, pictures)

    assert set(range(20, 36)) <= set(unknown(result)) <= set(range(11, 36))


def test_a_black_screen_is_one_unknown_shot(calibrated, pan_pictures):
    result = calibrated(PAN[:12], pan_pictures[:4] + [BLACK] * 8)

    assert result.shots == [Shot(0, 4, "fixed"), Shot(4, 12, None)]


def test_too_few_clicks_in_a_shot_of_its_own_are_reported(calibrated, pan_pictures):
    cameras = PAN[:6] + ELSEWHERE
    clicks = clicks_on(cameras, 0) + clicks_on(cameras, 9)[:2]
    result = calibrated(cameras, pan_pictures[:6] + pictures_from(ELSEWHERE), clicks)

    assert unknown(result) == list(range(6, 14))
    assert [warning[:8] for warning in result.warnings] == ["Frame 9:"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda clicks: [], "nothing is clicked"),
        (lambda clicks: clicks[:3], "Frame 0: 1 more landmark"),
        (lambda clicks: [clicks[0], replace(clicks[1], frame=3)], "more landmarks"),
        (lambda clicks: [replace(click, frame=30) for click in clicks], "no frame 30"),
        (lambda clicks: [replace(click, x=SIZE[0] - click.x) for click in clicks], "mirrored"),
    ],
)
def test_unusable_clicks_are_refused_with_the_reason(pan_video, spoil, message):
    with pytest.raises(MotrellisError, match=message):
        calibrate_video(pan_video, NBA, spoil(clicks_on(PAN, 0)))


def test_a_real_broadcast_with_flashes_stays_on_its_check_points(real_data):
    labels = Path(__file__).parents[4] / "benchmarks/court_labels/nba_phx_mil_10fps"
    clicks, checks = (read_clicks(labels.with_suffix(f".{kind}.csv"), NBA) for kind in ("clicks", "check"))
    result = calibrate_video(real_data / "court/clips/nba_phx_mil_10fps.mp4", NBA, clicks)

    assert result.known_count == 99
    misses = [result.frames[each.frame].to_pixels(each.on_court(NBA)) - each.pixel for each in checks]
    assert np.linalg.norm(misses, axis=1).mean() < 3


def test_a_calibration_is_remembered_to_the_last_bit_until_a_click_changes(tmp_path, monkeypatch):
    path, clicks = film(tmp_path / "shot.mp4", [BLACK] * 4), clicks_on(PAN, 0)
    bent = FrameCalibration.of_camera(replace(PAN[1], k1=-0.1), 0.3)
    frames = [FrameCalibration.of_camera(PAN[0]), bent, replace(bent, camera=None), None]
    first = Calibration(frames, [Shot(0, 3, "fixed"), Shot(3, 4, None)], SIZE, 0, np.empty(0), ("Mind",))
    compute = Mock(return_value=first)
    monkeypatch.setattr("motrellis.core.court.propagation.calibrate.calibrate_video", compute)
    remembered_calibration(path, NBA, clicks)
    again = remembered_calibration(path, NBA, clicks)

    assert compute.call_count == 1 and len(again.times) == 4
    np.testing.assert_equal(astuple(replace(again, fps=0, times=first.times)), astuple(first))
    remembered_calibration(path, NBA, clicks[1:])
    remembered_calibration(path, NBA, clicks, use_paint=False)
    assert compute.call_count == 3
