import wave
from fractions import Fraction

import cv2
import numpy as np
import pytest
from PIL import Image

from motrellis.core.errors import FileError
from motrellis.core.video import movie
from motrellis.core.video.images import write_image
from motrellis.core.video.reader import open_video
from motrellis.core.video.stream import Stream
from support.videos import encode, number_on, numbered_picture


def looks_like(picture, expected):
    return picture.shape == expected.shape and np.abs(picture.astype(int) - expected).mean() < 12


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_rotation_and_pixel_aspect_are_applied_once(tmp_path, degrees, mirrored):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)
        stream.set_display_rotation(degrees, hflip=mirrored)

    expected = np.rot90(cv2.resize(numbered_picture(2), (144, 64)), degrees // 90)
    expected = expected[:, ::-1] if mirrored else expected
    with open_video(encode(tmp_path / "phone.mov", count=3, prepare=prepare)) as video:
        assert video.size == expected.shape[1::-1]
        assert looks_like(video.frame(2), expected)
        small = next(video.frames(2, width=video.size[0] // 2, gray=True))
    half = cv2.resize(np.ascontiguousarray(expected), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    assert looks_like(small, cv2.cvtColor(half, cv2.COLOR_RGB2GRAY))


@pytest.fixture
def decoded(monkeypatch):
    """Grows by one for each packet that is decoded."""
    packets = []
    pictures = Stream._pictures
    monkeypatch.setattr(Stream, "_pictures", lambda *arguments: packets.append(1) or pictures(*arguments))
    return packets


def test_stepping_back_decodes_each_frame_about_once(tmp_path, decoded):
    with open_video(encode(tmp_path / "clip.mp4", count=200, options={"g": "100"})) as video:
        decoded.clear()
        assert [number_on(video.frame(number)) for number in range(199, -1, -1)] == list(range(199, -1, -1))
    assert len(decoded) < 300


def test_memory_holds_only_so_many_frames(tmp_path, monkeypatch, decoded):
    monkeypatch.setattr(movie, "MEMORY_BYTES", 200_000)
    with open_video(encode(tmp_path / "clip.mp4", count=100, options={"g": "100"})) as video:
        video.frame(99)
        decoded.clear()
        assert number_on(video.frame(95)) == 95 and not decoded
        assert number_on(video.frame(50)) == 50 and decoded


def test_a_preview_takes_a_keyframe_only_if_one_is_near(tmp_path):
    with open_video(encode(tmp_path / "clip.mp4", options={"x264-params": "scenecut=0"})) as video:
        assert [number_on(video.preview(number, 2, 72)) for number in (8, 12, 15)] == [10, 10, 15]


def test_drawing_on_a_frame_does_not_change_the_video(tmp_path):
    with open_video(encode(tmp_path / "lossless.mov", "png", count=2)) as video:
        video.frame(1)[:] = 0
        assert np.array_equal(video.frame(1), numbered_picture(1))


def test_a_folder_plays_its_images_in_natural_order(tmp_path):
    for number in range(12):
        write_image(tmp_path / f"Côté {number}.{'PNG' if number % 2 else 'png'}", numbered_picture(number))
    (tmp_path / "._Côté 3.png").write_bytes(b"left by a Mac")
    (tmp_path / "notes.txt").write_text("not a frame")
    with open_video(tmp_path) as video:
        assert [number_on(picture) for picture in video.frames()] == list(range(12))
        assert np.array_equal(video.frame(11), numbered_picture(11))
        assert next(video.frames(width=48, gray=True)).shape == (32, 48)


def test_an_image_of_another_size_is_named(tmp_path):
    write_image(tmp_path / "1.png", numbered_picture(1))
    write_image(tmp_path / "2.png", numbered_picture(2, (48, 32)))
    with open_video(tmp_path) as video, pytest.raises(FileError, match=r"2\.png.*48×32"):
        video.frame(1)


def test_a_photograph_is_one_upright_frame(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(numbered_picture(5)).save(tmp_path / "photo.jpg", exif=exif, quality=95)
    with open_video(tmp_path / "photo.jpg") as video:
        assert (video.frame_count, video.size) == (1, (64, 96))
        assert looks_like(video.frame(0), np.rot90(numbered_picture(5), -1))


def test_the_fingerprint_follows_the_content_not_the_name(tmp_path):
    def fingerprint(path):
        with open_video(path) as video:
            return video.fingerprint

    for number in range(40):
        write_image(tmp_path / f"{number}.bmp", numbered_picture(number))
    before = fingerprint(tmp_path)
    (tmp_path / "39.bmp").rename(tmp_path / "40.bmp")
    assert fingerprint(tmp_path) == before
    write_image(tmp_path / "0.bmp", numbered_picture(77))
    assert fingerprint(tmp_path) != before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.mp4", b""),
        ("noise.mp4", bytes(range(256)) * 9),
        ("notes.txt", b"a line\n" * 900),
        ("bad.png", b"x"),
    ],
)
def test_what_is_not_a_video_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=name):
        open_video(tmp_path / name)


def test_sound_alone_an_empty_folder_and_a_missing_file_each_say_so(tmp_path):
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    for name, reason in [("sound.wav", "no video"), ("", "no images"), ("gone.mp4", "no such file")]:
        with pytest.raises(FileError, match=reason):
            open_video(tmp_path / name)


@pytest.mark.parametrize("number", [-1, 5])
def test_a_frame_outside_the_video_is_refused(tmp_path, number):
    with (
        open_video(encode(tmp_path / "clip.mp4", count=5)) as video,
        pytest.raises(FileError, match="0 to 4"),
    ):
        video.frame(number)
