import numpy as np
import pytest

from motrellis.core.errors import Cancelled, FileError
from motrellis.core.video.reader import open_video
from motrellis.core.video.writer import write_video
from support.videos import number_on, numbered_picture


@pytest.mark.parametrize("name", ["out.mp4", "OUT.GIF"])
def test_frames_colours_and_rate_come_back(tmp_path, name):
    write_video(tmp_path / name, (numbered_picture(number, (97, 65)) for number in range(30)), 30000 / 1001)
    with open_video(tmp_path / name) as video:
        assert [number_on(picture) for picture in video.frames()] == list(range(30))
        assert video.fps == pytest.approx(29.97, rel=0.01 if name.endswith("GIF") else 1e-5)
        assert video.frame(9)[6, 6] == pytest.approx([255, 0, 0], abs=8)


def test_a_fast_gif_drops_frames_rather_than_slowing_down(tmp_path):
    write_video(tmp_path / "out.gif", map(numbered_picture, range(24)), 120)
    with open_video(tmp_path / "out.gif") as video:
        assert [number_on(picture) for picture in video.frames()] == list(range(0, 24, 3))
        assert video.times[-1] == pytest.approx(21 / 120, abs=0.01)


@pytest.mark.parametrize("name", ["out.mp4", "out.gif"])
def test_cancelling_keeps_the_earlier_file(tmp_path, name):
    def pictures():
        yield from map(numbered_picture, range(5))
        raise Cancelled

    (tmp_path / name).write_text("earlier")
    with pytest.raises(Cancelled):
        write_video(tmp_path / name, pictures(), 25)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("name", "pictures", "fps", "reason"),
    [
        ("out.avi", [numbered_picture(0)], 25, ".mp4 or .gif"),
        ("out.mp4", [], 25, "no frames"),
        ("out.mp4", [numbered_picture(0)], np.nan, "frames a second"),
        ("out.mp4", [numbered_picture(0), numbered_picture(1, (48, 32))], 25, "frame 1 differs in size"),
    ],
)
def test_what_cannot_be_written_says_why(tmp_path, name, pictures, fps, reason):
    with pytest.raises(FileError, match=reason):
        write_video(tmp_path / name, pictures, fps)
    assert not list(tmp_path.iterdir())


def test_a_gif_stores_a_still_background_once(tmp_path):
    background = np.random.default_rng(0).integers(256, size=(90, 120, 3), dtype=np.uint8)
    pictures = [background.copy() for _ in range(20)]
    for number, picture in enumerate(pictures):
        picture[:10, 5 * number : 5 * number + 10] = 12 * number
    write_video(tmp_path / "one.gif", pictures[:1], 25)
    write_video(tmp_path / "all.gif", pictures, 25)
    assert (tmp_path / "all.gif").stat().st_size < 2 * (tmp_path / "one.gif").stat().st_size


def test_a_long_gif_keeps_colours_that_come_late(tmp_path, monkeypatch):
    monkeypatch.setattr("motrellis.core.video.writer._PIXELS_A_PALETTE", 3 * 16 * 16)
    colours = np.random.default_rng(0).integers(256, size=(10, 3), dtype=np.uint8)
    write_video(tmp_path / "out.gif", (np.tile(colour, (16, 16, 1)) for colour in colours), 25)
    with open_video(tmp_path / "out.gif") as video:
        np.testing.assert_allclose([picture[8, 8] for picture in video.frames()], colours, atol=4)
