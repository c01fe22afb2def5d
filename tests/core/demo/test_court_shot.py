from motrellis.core.court.propagation.calibrate import calibrate_video
from motrellis.core.demo.court_shot import FRAME_COUNT, SIZE, shot_camera, write_court_shot
from support.court_views import court_error_px


def test_the_demos_clicks_calibrate_its_whole_shot(tmp_path):
    result = calibrate_video(tmp_path / "court.mp4", *write_court_shot(tmp_path / "court.mp4"))

    assert result.known_count == FRAME_COUNT
    assert (
        max(court_error_px(frame, shot_camera(n), size=SIZE) for n, frame in enumerate(result.frames)) < 0.5
    )
