import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from motrellis.core.errors import FileError
from motrellis.core.people.boxes import read_boxes
from motrellis.core.people.files import is_track_file, read_tracks, video_beside, write_tracks
from motrellis.core.people.formats import layouts
from motrellis.core.people.tracks import Box, Tracks, boxes_around
from motrellis.core.video.reader import open_video
from support.videos import SIZE, encode

HEIGHTS = {
    "eye": 8,
    "ear": 10,
    "shoulder": 30,
    "elbow": 55,
    "wrist": 80,
    "hip": 85,
    "knee": 125,
    "ankle": 165,
}
WIDTHS = {"eye": 3, "ear": 7, "hip": 10}
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def person(names, x, scale=1.0):
    """(J, 3) for someone who faces the camera."""
    rows = []
    for name in names:
        side, _, part = name.partition("_")
        across = {"left": 1, "right": -1}.get(side, 0) * WIDTHS.get(part, 20)
        down = HEIGHTS.get(part, {"nose": 12, "neck": 30, "pelvis": 85, "head_top": 0}.get(name, 170))
        rows.append((x + scale * across, 50 + scale * down, 0.9))
    return np.array(rows)


def joint(tracks, name, row=0):
    return tracks.keypoints[row, :, tracks.names.index(name), :2]


def write_openpose(folder, frames):
    folder.mkdir()
    for number, people in enumerate(frames):
        content = {"people": [{"person_id": [-1], "pose_keypoints_2d": p.ravel().tolist()} for p in people]}
        (folder / f"take2_{number:012}_keypoints.json").write_text(json.dumps(content))
    return folder


@pytest.mark.parametrize("names", [layouts.BODY_25, layouts.BODY_25B, layouts.COCO_18])
def test_openpose_people_keep_their_identity_in_any_order_and_through_absence(tmp_path, names):
    frames = [
        [person(names, 100 + 12 * n), person(names, 460 - 12 * n, 0.7)][:: (-1) ** n] for n in range(30)
    ]
    frames[0] = frames[7] = frames[8] = []
    tracks = read_tracks(write_openpose(tmp_path / "take2", frames))
    assert tracks.people == (1, 2)
    assert tracks.names == names
    assert np.flatnonzero(~tracks.present(1)).tolist() == [0, 7, 8]
    assert joint(tracks, "left_wrist")[29] == pytest.approx((100 + 12 * 29 + 20, 130))
    assert joint(tracks, "right_knee", 1)[29] == pytest.approx((460 - 12 * 29 - 14, 137.5))


def test_a_body_that_openpose_reports_as_two_halves_is_one_person(tmp_path):
    whole = person(layouts.BODY_25, 100)
    upper, lower = whole.copy(), whole.copy()
    upper[9:15] = upper[19:] = lower[:9] = lower[15:19] = 0
    tracks = read_tracks(write_openpose(tmp_path / "a", [[whole], [lower, upper], [whole]]))
    assert tracks.people == (1,)
    assert tracks.keypoints[0, 1] == pytest.approx(whole)


def results(path, names, pictures, **more):
    rows = [{"image_id": name, "keypoints": person(names, 99).ravel().tolist(), **more} for name in pictures]
    path.write_text(json.dumps(rows))
    return path


def test_alphapose_frames_come_from_picture_names_and_people_from_its_tracker(tmp_path):
    tracks = read_tracks(results(tmp_path / "a.json", layouts.HALPE_26, ["10.jpg", "2.jpg", "3.jpg"], idx=7))
    assert tracks.people == (7,)
    assert np.flatnonzero(tracks.present()).tolist() == [2, 3, 10]
    assert tracks.times[10] == pytest.approx(1 / 3)
    assert read_tracks(tmp_path / "a.json", fps=50).times[10] == pytest.approx(0.2)


def test_the_video_beside_a_file_gives_its_clock(tmp_path):
    encode(tmp_path / "run.mp4", count=12)
    tracks = read_tracks(
        results(tmp_path / "run_keypoints.json", layouts.COCO, ["11.jpg", "12.jpg"], idx=[0.0])
    )
    assert tracks.times[-1] == pytest.approx(11 / 25)
    assert np.flatnonzero(tracks.present()).tolist() == [10, 11]
    assert video_beside(tmp_path / "run_fast.json") is None
    with pytest.raises(FileError, match=r"frame 40 is not in run\.mp4"):
        read_tracks(results(tmp_path / "run.json", layouts.COCO, ["39.jpg", "40.jpg"]))


def test_unrelated_stills_are_not_linked_into_one_person(tmp_path):
    tracks = read_tracks(results(tmp_path / "a.json", layouts.COCO, [785, 40083, 196141]))
    assert (tracks.people, tracks.frame_count) == ((1, 2, 3), 3)


@pytest.mark.parametrize(("width", "extra"), [(2, ""), (3, ""), (3, " 0.8"), (3, " 0.8 4")])
def test_yolo_fractions_become_pixels_on_frames_counted_from_one(tmp_path, width, extra):
    encode(tmp_path / "clip.mp4", count=6)
    (tmp_path / "clip").mkdir()
    points = " ".join(map(str, (person(layouts.COCO, 100) / (400, 400, 1))[:, :width].ravel()))
    for number in (2, 3):
        (tmp_path / "clip" / f"clip_{number}.txt").write_text(f"0 0.25 0.5 0.1 0.4 {points}{extra}\n")
    tracks = read_tracks(tmp_path / "clip")
    assert tracks.people == ((4,) if extra.endswith("4") else (1,))
    assert np.flatnonzero(tracks.present()).tolist() == [1, 2]
    assert joint(tracks, "left_wrist")[1] == pytest.approx((0.3 * SIZE[0], 0.325 * SIZE[1]))
    assert tracks.boxes[0, 1] == pytest.approx(np.tile(SIZE, 2) * (0.2, 0.3, 0.1, 0.4))
    (tmp_path / "clip.mp4").unlink()
    with pytest.raises(FileError, match="fractions of a picture"):
        read_tracks(tmp_path / "clip")


def deeplabcut(parts, individuals=()):
    columns = [(who, part, coord) for who in individuals or [""] for part in parts for coord in range(3)]
    rows = [["scorer"] + ["DLC"] * len(columns)]
    rows += [["individuals"] + [who for who, _, _ in columns]] if individuals else []
    rows += [["bodyparts"] + [part for _, part, _ in columns]]
    rows += [["coords"] + [("x", "y", "likelihood")[coord] for _, _, coord in columns]]
    rows += [
        [str(n)] + [str(0.9 if c[2] == 2 else 10.5 + i + n) for i, c in enumerate(columns)] for n in range(3)
    ]
    return "\n".join(map(",".join, rows))


PARTS = ["LShoulder", "shoulder_R", "Left Elbow", "elbow1", "wrist.L", "r_wrist", "chin"]
MOT = "1,3,11.5,21,30,60,1,-1,-1,-1\n2,3,12.5,22,30,60,1,-1,-1,-1\n2,4,99,22,30,60,0,-1,-1,-1\n"
CVAT = """<annotations><track id="5" label="player"><box frame="1" xtl="10" ytl="20" xbr="40" ybr="80"/>
<box frame="2" outside="1" xtl="10" ytl="20" xbr="40" ybr="80"/></track>
<track id="6" label="ball"><box frame="1" xtl="1" ytl="2" xbr="9" ybr="9"/></track></annotations>"""


def as_a_spreadsheet(text):
    return "\ufeffTrial 4\r\n\r\n" + text.replace(",", ";").replace(".5", ",5").replace("\n", "\r\n;;\r\n")


@pytest.mark.parametrize("saved", [str, as_a_spreadsheet])
def test_deeplabcut_and_mot_read_the_same_from_a_spreadsheet(tmp_path, saved):
    path = tmp_path / "élan 跑.csv"
    path.write_text(saved(deeplabcut(PARTS, ["Ann", "Bo"])), encoding="utf-8")
    tracks = read_tracks(path)
    assert joint(tracks, "right_elbow", tracks.row(2))[2] == pytest.approx((42.5, 43.5))
    assert len(read_boxes(path)) == 6
    path.write_text(saved(MOT), encoding="utf-8")
    assert read_boxes(path) == [Box(0, 3, 10.5, 20, 30, 60), Box(1, 3, 11.5, 21, 30, 60)]


def test_cvat_gives_the_boxes_and_skeletons_of_people(tmp_path):
    path = tmp_path / "a.xml"
    path.write_text(CVAT)
    assert read_boxes(path) == [Box(1, 5, 10, 20, 30, 60)]
    points = "".join(f'<points label="{part}" points="{n},{2 * n}"/>' for n, part in enumerate(PARTS, 1))
    path.write_text(
        f'<annotations><image id="3"><skeleton label="body">{points}</skeleton></image></annotations>'
    )
    assert joint(read_tracks(path), "left_wrist")[3] == pytest.approx((5, 10))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("wasp.csv", deeplabcut(["head", "stinger"]), "not those of a human body"),
        ("dog.csv", deeplabcut([*PARTS, "tail base"]), "not those of a human body"),
        ("court.txt", "0" + " 0.5" * 46, "nor the points of a human body"),
        (
            "hand.json",
            json.dumps([{"image_id": 1, "keypoints": [5, 5, 1] * 21}]),
            "not those of a human body",
        ),
        ("cars.xml", CVAT.replace("player", "car"), "no human body"),
        ("slip.txt", MOT.replace("11.5", "n/a"), "line 1: column 3 “n/a” is not a number"),
        ("bare.csv", "0,1,5,5,20,40\n", "needs the header"),
        ("deep.json", "[" * 100_000, "recursion limit"),
        ("far.txt", "2000000000,1,5,5,20,40\n", "the limit is 5,000,000"),
        ("many.txt", "".join(f"{9000 * n + 1},{n},5,5,20,40\n" for n in range(500)), "over the limit"),
        ("empty.json", '{"people": []}', "holds no people"),
        ("poses.h5", "", "give its .csv"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_used_says_why(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(FileError, match=message):
        read_tracks(tmp_path / name)


def test_seventeen_points_with_no_face_are_not_a_person(tmp_path):
    beast = [layouts.COCO[index] for index in (1, 2, 0, 5, 15, 6, 7, 8, 9, 10, 11, 12, 13, 14, 3, 4, 16)]
    with pytest.raises(FileError, match="not arranged like a human body"):
        read_tracks(results(tmp_path / "a.json", beast, [1, 2]))


@reusing_files
@given(st.integers(0, 2**32 - 1), st.integers(1, 4), st.integers(1, 9))
def test_written_tracks_come_back(tmp_path, seed, people, frames):
    random = np.random.default_rng(seed)
    keypoints = random.uniform((5, 5, 0.6), (900, 900, 1), (people, frames, 17, 3))
    keypoints[random.random((people, frames, 17)) < 0.2] = np.nan
    keypoints[:, :-1][random.random((people, frames - 1)) < 0.3] = np.nan
    numbers, times = tuple(range(3, 3 + people)), np.cumsum(random.uniform(0.01, 0.1, frames))
    tracks = Tracks(numbers, boxes_around(keypoints), keypoints, layouts.COCO, times)
    for suffix in (".txt", ".npz", ".json"):
        write_tracks(tracks, tmp_path / f"out{suffix}")
        assert is_track_file(tmp_path / f"out{suffix}")
        back = read_tracks(tmp_path / f"out{suffix}")
        rows = [back.row(number) for number in numbers]
        np.testing.assert_allclose(back.boxes[rows], tracks.boxes, atol=0.01)
    np.testing.assert_allclose(back.keypoints[rows, ..., :2], keypoints[..., :2], atol=0.01)
    np.testing.assert_allclose(back.times, times)
    with pytest.raises(FileError, match="also an input"):
        write_tracks(tracks, tmp_path / "out.json", [tmp_path / "out.json"])


SAMPLES = [
    ("a.csv", deeplabcut(PARTS, ["Ann", "Bo"])),
    ("a.txt", MOT),
    ("a.csv", "frame,person,x,y,width,height\n0,1,5,5,20,40\n3,2,9,5,20,40\n"),
    ("a.txt", "\n".join(["0 .5 .5 .1 .4 " + " ".join(map(str, person(layouts.COCO, 99).ravel() / 400))] * 2)),
    ("a.xml", CVAT),
    (
        "a.json",
        json.dumps({"people": [{"pose_keypoints": person(layouts.COCO_18, 99).ravel().tolist()}] * 2}),
    ),
    ("a.json", json.dumps([{"image_id": f"{n}.png", "bbox": [5, 5, 20, 40], "idx": 1} for n in range(3)])),
]
SLIPS = ["", "-", "0", "1e999", "nan", "9" * 25, "\n", ",", '"', " ", "[", "x"]


@settings(reusing_files, max_examples=400)
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=False))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, sample, random):
    name, text = sample
    for _ in range(random.randint(1, 3)):
        place = random.randrange(len(text) + 1)
        text = text[:place] + random.choice(SLIPS) + text[place + random.choice([0, 1, 3, 20, 9999]) :]
    (tmp_path / name).write_text(text)
    try:
        tracks = read_tracks(tmp_path / name, size=(640, 480))
    except FileError as error:
        assert error.path == tmp_path / name
    else:
        assert tracks.boxes.shape == (len(tracks.people), tracks.frame_count, 4)
        assert np.isfinite(tracks.boxes).any(axis=(1, 2)).all()


@pytest.mark.parametrize(
    ("path", "names", "frames", "seen"),
    [
        ("keypoints/openpose_body25/Kick_1", layouts.BODY_25, 90, 45),
        ("truth3d/pose2sim/openpose_body25b/cam01", layouts.BODY_25B, 100, 100),
        ("keypoints/openpose_coco18_v1.0/random_keypoints.json", layouts.COCO_18, 1, 1),
        ("keypoints/alphapose/alphapose-results.json", layouts.COCO, 195, 195),
        ("keypoints/alphapose_halpe26/alphapose-results.json", layouts.HALPE_26, 809, 809),
        ("keypoints/coco/annotations_test_coco.json", layouts.COCO, 4, 1),
        ("keypoints/yolo_pose/xy_39cols.txt", layouts.COCO, 313, 313),
        ("keypoints/cvat/video_0009.xml", (), 97, 97),
    ],
)
def test_real_files(real_data, path, names, frames, seen):
    tracks = read_tracks(real_data / "video" / path, size=(640, 480))
    assert (tracks.names, tracks.frame_count) == (names, frames)
    assert np.isfinite(tracks.boxes[0, :, 0]).sum() == seen


def test_a_real_openpose_folder_lies_on_its_video(real_data):
    folder = real_data / "video/keypoints/openpose_body25/Kick_10"
    with open_video(folder.with_suffix(".mp4")) as video:
        assert read_tracks(folder).video_fingerprint == video.fingerprint
