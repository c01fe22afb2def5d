import numpy as np
import pytest

from motrellis.core.video.reader import open_video
from support.videos import encode, number_on


@pytest.fixture
def clip(tmp_path):
    return encode(tmp_path / "clip.mp4", count=20)


def test_the_image_is_the_frame_that_the_window_shows(cli, clip, tmp_path):
    assert cli("frame", clip, 13, "-o", tmp_path / "out.png").status == 0
    with open_video(tmp_path / "out.png") as still, open_video(clip) as video:
        assert np.array_equal(still.frame(0), video.frame(13)) and number_on(still.frame(0)) == 13


@pytest.mark.parametrize(
    ("number", "name", "reason"), [(20, "out.png", "0 to 19"), (0, "out.doc", ".png or .jpg")]
)
def test_a_failure_is_one_line(cli, clip, tmp_path, number, name, reason):
    outcome = cli("frame", clip, number, "-o", tmp_path / name)
    assert outcome.status == 1 and reason in outcome.err and not (tmp_path / name).exists()


def test_an_image_of_the_folder_is_not_overwritten(cli, clip, tmp_path):
    cli("frame", clip, 1, "-o", tmp_path / "1.png")
    cli("frame", clip, 2, "-o", tmp_path / "2.png")
    assert "also an input" in cli("frame", tmp_path, 0, "-o", tmp_path / "2.png").err
