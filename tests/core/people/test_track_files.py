import numpy as np
import pytest

from motrellis.core.errors import FileError, MotrellisError
from motrellis.core.geometry.body import HEAD, LEFT_WRIST, NECK
from motrellis.core.people.blazepose import NAMES, joints
from motrellis.core.people.boxes import read_boxes
from motrellis.core.people.tracks import Box, Tracks, boxes_around, load_tracks, save_tracks

HEADER = "frame,person,x,y,width,height\n"


@pytest.fixture
def tracks():
    keypoints = np.random.default_rng(0).random((2, 4, len(NAMES), 3), np.float32)
    keypoints[1, 2] = np.nan
    return Tracks((3, 7), boxes_around(keypoints), keypoints, NAMES, np.arange(4) / 25, "abc")


def test_the_canonical_body_is_read_by_name(tracks):
    body, keypoints = tracks.body(7)[0], tracks.keypoints[1, 0]
    assert body[LEFT_WRIST] == pytest.approx(keypoints[15])
    assert body[HEAD] == pytest.approx(keypoints[joints("ear")].mean(axis=0))
    assert body[NECK] == pytest.approx(keypoints[[11, 12]].mean(axis=0))
    assert tracks.present(7).tolist() == [True, True, False, True]
    with pytest.raises(MotrellisError, match="choose one of 3, 7"):
        tracks.body(1)


def test_tracks_come_back_from_their_file(tracks, tmp_path):
    save_tracks(tracks, tmp_path / "tracks.npz")
    loaded = load_tracks(tmp_path / "tracks.npz")
    assert (loaded.people, loaded.names, loaded.video_fingerprint) == ((3, 7), NAMES, "abc")
    for field in ("keypoints", "boxes", "times"):
        assert np.array_equal(getattr(loaded, field), getattr(tracks, field), equal_nan=True)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"keypoints": None}, "has no keypoints"),
        ({"people": np.array([3])}, "shape"),
        ({"people": np.array([3, 3])}, "twice"),
        ({"times": np.zeros(4)}, "rising order"),
        ({"names": np.array([{}], object)}, "not a track file"),
    ],
)
def test_a_faulty_track_file_is_refused(tracks, tmp_path, change, reason):
    path = tmp_path / "tracks.npz"
    save_tracks(tracks, path)
    with np.load(path) as arrays:
        changed = dict(arrays) | change
    np.savez(path, **{key: array for key, array in changed.items() if array is not None})
    with pytest.raises(FileError, match=reason):
        load_tracks(path)


def test_boxes_are_read_as_a_spreadsheet_saves_them(tmp_path):
    (tmp_path / "boxes.csv").write_text(
        "Players\n\nPerson;Frame;X;Y;W;H\n2;10;-5,5;6;30;80\n2;10;-5,5;6;30;80\n"
    )
    assert read_boxes(tmp_path / "boxes.csv") == [Box(10, 2, -5.5, 6, 30, 80)]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("", "no boxes"),
        ("-1,1,5,5,30,80", "line 2.*count from 0"),
        ("0,1,5,5,0,80", "line 2.*more than 0"),
        ("0,1,0.5,0.5,0.1,0.4", "line 2.*fractions"),
        ("0,1,5,5,30,80\n0,1,9,5,30,80", "line 3.*another box"),
    ],
)
def test_a_faulty_box_is_named(tmp_path, rows, reason):
    (tmp_path / "boxes.csv").write_text(HEADER + rows)
    with pytest.raises(FileError, match=reason):
        read_boxes(tmp_path / "boxes.csv")
