import json

import numpy as np
import pytest

from motrellis.core.court.template import COURT_NAMES, Court, load_court
from motrellis.core.errors import FileError, MotrellisError
from motrellis.core.files import RESOURCES

FOOT = 0.3048
MAT = {
    "unit": "cm",
    "length": 400,
    "width": 200,
    "landmarks": {"{side} {end} cone": ["end", "side-10"]},
    "lines": [{"name": "ring", "centre": [0, 0], "radius": 50}],
}


def test_every_template_file_is_offered():
    assert {path.stem for path in (RESOURCES / "courts").iterdir()} == set(COURT_NAMES)


@pytest.mark.parametrize("name", COURT_NAMES)
def test_a_court_survives_json_and_is_symmetric(name):
    court = load_court(name)
    again = Court.from_json(court.to_json())
    assert again == court
    assert list(again.lines) == list(court.lines)
    for landmark, at in court.landmarks.items():
        assert court.landmark_at(again.landmarks[landmark]) == landmark
        assert court.landmark_at(-at)


@pytest.mark.parametrize("name", COURT_NAMES)
def test_landmarks_lie_on_their_lines(name):
    court = load_court(name)
    for landmark, at in court.landmarks.items():
        crossing = sum(line.distance(at) < 0.002 for line in court.lines.values())
        assert crossing >= (2 if "corner" in landmark or " at " in landmark else 1) or (
            landmark.endswith("spot") or landmark == "centre"
        ), landmark


@pytest.mark.parametrize(
    ("name", "landmark", "by_the_rules"),
    [
        ("nba", "far left lane corner", (-28 * FOOT, 8 * FOOT)),
        ("nba", "right three-point top", (18 * FOOT, 0)),
        ("nba", "near left hash tip", (-19 * FOOT, -22 * FOOT)),
        ("ncaa", "near right three-point at baseline", (47 * FOOT, -21.656 * FOOT)),
        ("fiba", "far right lane corner", (8.2, 2.45)),
        ("tennis", "far left service corner", (6.4, 4.115)),
        ("badminton", "near right long service", (-5.94, -3.05)),
        ("volleyball", "near left attack", (-3, -4.5)),
        ("soccer", "far right penalty area corner", (36, 20.16)),
        ("nhl", "near right face-off spot", (69 * FOOT, -22 * FOOT)),
        ("handball", "far left 6 m at goal line", (-20, 7.5)),
    ],
)
def test_landmarks_are_where_the_rules_put_them(name, landmark, by_the_rules):
    assert load_court(name).landmark_at(np.array(by_the_rules)) == landmark


def test_a_smaller_pitch_keeps_the_size_of_its_penalty_area():
    pitch = Court.from_json(load_court("soccer", (100, 64)).to_json())
    assert pitch.size == (100, 64)
    assert pitch.landmarks["far right penalty area corner"] == pytest.approx((33.56, 20.1))
    assert pitch.landmarks["near left corner"] == pytest.approx((-49.94, -31.94))


@pytest.mark.parametrize(
    ("name", "size", "said"),
    [
        ("nba", (20, 10), "fixed size"),
        ("soccer", (30, 20), "at least 55 m"),
        ("rectangle", (float("nan"), 2), "at least"),
        ("rectangle", (1e9, 2), "at most 2000 m"),
        ("squash", None, "nba, ncaa"),
    ],
)
def test_impossible_courts_are_refused(name, size, said):
    with pytest.raises(MotrellisError, match=said):
        load_court(name, size)


def test_a_users_own_template_is_mirrored_and_converted(tmp_path):
    (tmp_path / "mat.json").write_text(json.dumps(MAT), encoding="utf-16")
    court = load_court(tmp_path / "mat.json")
    assert (court.name, court.size, len(court.landmarks)) == ("mat", (4, 2), 4)
    assert court.landmarks["near left cone"] == pytest.approx((-2, -0.9))
    assert court.lines["ring"].distance(np.array([0, 1.5])) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"unit": "furlong"}, "unit"),
        ({"lenght": 3}, "lenght"),
        ({"landmarks": {"a": ["end*2", 0]}}, "a: 'end\\*2' is not a number"),
        ({"landmarks": {"a": [0, 0], "A": [1, 1]}}, "used twice"),
        ({"lines": [{"name": "b", "from": [0, 0]}]}, "b: give either"),
        ({"lines": [{"name": "b", "from": [0, 0], "to": [0, 0]}]}, "no length"),
        ({"lines": [], "landmarks": {}}, "no landmarks"),
    ],
)
def test_a_faulty_template_names_the_entry(tmp_path, change, said):
    (tmp_path / "mat.json").write_text(json.dumps(MAT | change))
    with pytest.raises(FileError, match=f"mat.json.*{said}"):
        load_court(tmp_path / "mat.json")


def test_a_landmark_that_was_copied_and_not_renamed_is_refused(tmp_path):
    (tmp_path / "mat.json").write_text(
        json.dumps(MAT).replace('"landmarks": {', '"landmarks": {"a": [0, 0], "a": [1, 1], ')
    )
    with pytest.raises(FileError, match=r"'a' .* twice"):
        load_court(tmp_path / "mat.json")
