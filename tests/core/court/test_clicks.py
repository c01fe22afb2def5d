import pytest

from motrellis.core.court.clicks import Click, read_clicks, write_clicks
from motrellis.core.errors import FileError
from support.court_views import NBA

HEADER = "frame,x_px,y_px,court_x_m,court_y_m,landmark,line\n"


def read(tmp_path, text):
    (tmp_path / "clicks.csv").write_text(text)
    return read_clicks(tmp_path / "clicks.csv", NBA)


def test_every_kind_of_click_is_written_and_read_back(tmp_path):
    clicks = [
        Click(3, 1.25, -0.5, landmark="far left corner"),
        Click(3, 700.125, 2, position=(-14.3256, 7.62)),
        Click(9, 5, 6, line="left three-point arc"),
    ]
    write_clicks(tmp_path / "clicks.csv", clicks)
    assert read_clicks(tmp_path / "clicks.csv", NBA) == clicks


def test_names_and_numbers_may_be_typed_loosely(tmp_path):
    text = "Frame;X (px);Y (px);Landmark\n2;10,5;20;Near_Center-Circle\n2;10,5;20;near centre circle\n"
    assert read(tmp_path, text) == [Click(2, 10.5, 20, landmark="near centre circle")]


def test_a_rule_book_position_is_shown_by_its_landmarks_name():
    assert Click(0, 0, 0, position=(-14.3256, 7.62)).title(NBA) == "far left corner"
    assert Click(0, 0, 0, position=(1, 2.5)).title(NBA) == "(1, 2.5) m"


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("0,1,2,,,far lfet corner,", "closest are: far left corner"),
        ("0,1,2,,,,baseline", "not a line of the nba court"),
        ("0,1,2,,,,", "give either"),
        ("0,1,2,3,,,", "court_y_m is empty"),
        ("-1,1,2,0,0,,", "negative"),
        ("0,1,2,-47,25,,", "metres from the centre spot"),
        ("0,1,2,0,0,far left corner,", "not that of 'far left corner'"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, said):
    with pytest.raises(FileError, match=f"line 2: .*{said}"):
        read(tmp_path, HEADER + row)


@pytest.mark.parametrize(("text", "said"), [("frame,x_px,y_px\n0,1,2", "court_x_m"), (HEADER, "no clicks")])
def test_a_file_without_clicks_is_refused(tmp_path, text, said):
    with pytest.raises(FileError, match=said):
        read(tmp_path, text)
