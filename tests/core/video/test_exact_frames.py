"""Frame N is the N-th picture of a straight decode, in whatever order frames are asked for."""

import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from motrellis.core.video import frame_table, movie
from motrellis.core.video.reader import open_video
from support.videos import encode, number_on, straight_decode

B_FRAMES = {"x264-params": "bframes=3:b-adapt=0:scenecut=0"}
OPEN_GOP = {"x264-params": "bframes=3:b-adapt=0:scenecut=0:open-gop=1"}
UNEVEN_STAMPS = np.cumsum([0, *[1, 1, 4, 2] * 10]).tolist()


def trimmed_by_edit_list(_, packet):
    shift = round(0.52 / packet.time_base)
    packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
    return True


FILES = {
    "b_frames.mp4": {"options": B_FRAMES},
    "open_gop.mp4": {"options": OPEN_GOP},
    "open_gop.mkv": {"options": OPEN_GOP},
    "intra_refresh.mp4": {"options": {"x264-params": "intra-refresh=1:bframes=0:ref=1"}},
    "edit_list.mp4": {"options": B_FRAMES, "keep": trimmed_by_edit_list},
    "variable_rate.mp4": {"options": B_FRAMES, "stamps": UNEVEN_STAMPS},
    "no_display_times.avi": {"options": B_FRAMES},
    "no_times_at_all.h264": {"options": B_FRAMES},
    "broadcast.ts": {"options": B_FRAMES},
    "joined_late.ts": {"options": OPEN_GOP, "keep": lambda index, _: index > 3},
    "flash.flv": {"options": B_FRAMES},
    "hevc.mp4": {"codec": "libx265", "options": {"x265-params": "log-level=none:pools=none:bframes=4"}},
    "divx.avi": {"codec": "mpeg4", "options": {"bf": "2"}},
    "dropped_frames.avi": {"codec": "mpeg4", "stamps": UNEVEN_STAMPS},
    "dvd.mpg": {"codec": "mpeg2video", "options": {"bf": "2"}},
    "joined_late_mpeg2.ts": {
        "codec": "mpeg2video",
        "options": {"bf": "2"},
        "keep": lambda index, _: index > 3,
    },
    "vp8.webm": {"codec": "libvpx"},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"cpu-used": "8"}},
    "windows.wmv": {"codec": "wmv2"},
    "camera.avi": {"codec": "mjpeg"},
    "animation.gif": {"codec": "gif"},
}


@pytest.fixture(autouse=True)
def small_memory(monkeypatch):
    """With room for only two frames, nearly every request is a real seek."""
    monkeypatch.setattr(movie, "MEMORY_BYTES", 0)


@pytest.fixture(autouse=True)
def as_if_long(monkeypatch):
    monkeypatch.setattr(frame_table, "_CHEAP_TO_DECODE_PIXELS", 0)


def checksum(picture):
    return zlib.crc32(np.ascontiguousarray(picture))


def assert_matches_straight_decode(path, seeks=None):
    frames = list(straight_decode(path))
    with open_video(path) as video:
        assert video.frame_count == len(frames)
        assert video.times[0] == 0 and (np.diff(video.times) > 0).all()

        def expected(number):
            frame = frames[number]
            width = video.size[frame.rotation // 90 % 2]
            return checksum(np.rot90(frame.to_ndarray(format="rgb24", width=width), frame.rotation // 90))

        last = len(frames) - 1
        for number in [last, *np.random.default_rng(0).permutation(len(frames))[:seeks], 0]:
            assert checksum(video.frame(number)) == expected(number), f"{path.name}, frame {number}"
        start = len(frames) // 2
        assert list(map(checksum, video.frames(start))) == list(map(expected, range(start, last + 1)))


@pytest.mark.parametrize("name", FILES)
def test_any_frame_of_any_container(tmp_path, name):
    assert_matches_straight_decode(encode(tmp_path / name, **FILES[name]))


def test_an_edit_list_hides_the_frames_before_its_start(tmp_path):
    with open_video(encode(tmp_path / "cut.mp4", **FILES["edit_list.mp4"])) as video:
        assert [number_on(picture) for picture in video.frames()] == list(range(13, 40))


def test_recordings_joined_end_to_end_repeat_their_timestamps(tmp_path):
    joined = tmp_path / "joined.ts"
    joined.write_bytes(encode(tmp_path / "part.ts", count=20, options=B_FRAMES).read_bytes() * 2)
    assert_matches_straight_decode(joined)


@pytest.mark.parametrize("name", ["camera.avi", "open_gop.mkv", "broadcast.ts"])
def test_a_file_cut_short_keeps_the_frames_that_it_has(tmp_path, name):
    path = encode(tmp_path / name, **FILES[name])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with open_video(path) as video:
        assert 15 < video.frame_count < 40
        assert video.frame_count == len(list(straight_decode(path)))
        assert number_on(video.frame(12)) == 12
        assert video.frame(video.frame_count - 1).shape == (64, 96, 3)


def destroy(index, packet):
    if index in (20, 39):
        packet.update(bytes(packet.size))
    return True


def test_a_short_file_is_numbered_by_decoding_it_whatever_its_damage(tmp_path, monkeypatch):
    monkeypatch.undo()
    assert_matches_straight_decode(encode(tmp_path / "damaged.mov", "mjpeg", keep=destroy))


def test_in_a_long_file_a_neighbour_stands_in_for_a_destroyed_frame(tmp_path):
    with open_video(encode(tmp_path / "damaged.avi", "mjpeg", keep=destroy)) as video:
        shown = [*range(20), 21, *range(21, 39), 38]
        assert [number_on(picture) for picture in video.frames()] == shown
        assert [number_on(video.frame(number)) for number in reversed(range(40))] == shown[::-1]


@pytest.mark.parametrize("name", ["variable_rate.mp4", "dropped_frames.avi"])
def test_times_are_the_timestamps(tmp_path, name):
    with open_video(encode(tmp_path / name, **FILES[name])) as video:
        assert video.times == pytest.approx(np.array(UNEVEN_STAMPS[:40]) / 25)
        assert video.fps == pytest.approx(39 / video.times[-1])


@pytest.mark.parametrize("name", ["b_frames.mp4", "open_gop.mkv", "broadcast.ts", "vp9.webm", "camera.avi"])
def test_common_files_open_without_being_decoded(tmp_path, monkeypatch, name):
    monkeypatch.delattr(frame_table, "_decoded_places")
    with open_video(encode(tmp_path / name, count=33, **FILES[name])) as video:
        assert (video.frame_count, video.fps) == (33, 25)


def test_threads_do_not_disturb_each_other(tmp_path):
    numbers = np.random.default_rng(1).integers(40, size=80).tolist()
    with open_video(encode(tmp_path / "clip.mp4", options=B_FRAMES)) as video, ThreadPoolExecutor(4) as pool:
        assert [number_on(picture) for picture in pool.map(video.frame, numbers)] == numbers


def test_real_containers(real_data):
    paths = sorted((real_data / "video/containers").iterdir())
    assert len(paths) == 12
    for path in paths:
        assert_matches_straight_decode(path, seeks=0)


def test_real_queries_whose_headers_overstate_their_length(real_data):
    paths = [path for path in (real_data / "video/queries").iterdir() if path.suffix != ".csv"]
    assert len(paths) == 68
    for path in paths:
        assert_matches_straight_decode(path, seeks=4)
