from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motrellis.core.errors import FileError
from motrellis.core.labels.catalogue import Catalogue
from motrellis.core.labels.clock import V3DR_CLOCK, Clock, convert
from motrellis.core.labels.files import read_labels, write_labels
from motrellis.core.labels.intervals import Interval
from motrellis.core.labels.labelset import LabelSet, Status, TakeRecord
from motrellis.core.motion.loading import load_take
from motrellis.core.motion.take import Overrides
from motrellis.core.retrieval.library import Library

HEADER = (
    "file,time, ,1 - check watch,2 - cross arms,3 - scratch head,4 - sit down,5 - get up,6 - turn,7 - walk,"
    "8 - wave,9 - punch,10 - kick,11 - point,12 - pick up,13 - throw oh,14 - throw b.,15 - run,\n"
)
TABLE = HEADER + (
    '200_01,0:00:02,ends early,,,,,,"3-10, 11 - 20",2 - 49,,,,,,,,,"slow, tired"\n'
    "200_02,0:00:01,,,,,,,,,,,,,,,,,\n"
    "200_03,0:00:03,,,,,,,,,,,,,,1 - 9,,all,\n"
)


def entry(file, frame_count, fps, first_frame, file_fps=None):
    return SimpleNamespace(
        file=file, frame_count=frame_count, fps=fps, first_frame=first_frame, file_fps=file_fps or fps
    )


@pytest.fixture
def read(tmp_path):
    def run(text, *entries):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        return read_labels(tmp_path / "in.csv", Catalogue.of(entries))

    return run


@pytest.fixture
def written(tmp_path):
    def run(labels, *entries):
        write_labels(labels, tmp_path / "out.csv", "v3dr", Catalogue.of(entries))
        return (tmp_path / "out.csv").read_text()

    return run


def spans(labels, action):
    return [interval.span for interval in labels.intervals if interval.action == action]


def test_cells_notes_and_empty_rows_are_read(read):
    labels = read(TABLE)
    assert len(labels.actions) == 15
    assert spans(labels, "turn") == [(2, 10), (10, 20)]
    assert spans(labels, "throw overhead") == [(0, 9)]
    assert spans(labels, "run") == [(1, 72)]
    assert (labels.takes["200_01"].comment, labels.takes["200_01"].note) == ("ends early", "slow, tired")
    assert labels.done() == {"200_01", "200_02", "200_03"}


@pytest.mark.parametrize(
    ("take", "turn", "walk"),
    [
        (entry("a/200_01.bvh", 48, 24, 1), (2, 10), (1, 48)),
        (entry("200_01.BVH", 243, 120.0005, 1), (10, 50), (5, 243)),
        (entry("200_01.amc", 242, 120, 0), (9, 49), (4, 242)),
        (entry("200_01.bvh", 243, 60, 1, file_fps=120), (10, 50), (5, 243)),
        (entry("200_01.bvh", 48, 12, 1, file_fps=24), (2, 10), (1, 48)),
        (entry("200_01.bvh", 200, 60, 0), (5, 25), (2, 122)),
    ],
)
def test_frames_map_by_stride_and_are_written_back_unchanged(read, written, take, turn, walk):
    labels = read(TABLE, take)
    assert (spans(labels, "turn")[0], spans(labels, "walk")) == (turn, [walk])
    assert take.file in labels.takes
    assert written(labels, take) == written(labels) == TABLE


def test_an_amc_file_that_cmu_lists_at_60_fps_keeps_the_stride_of_five(read):
    labels = read(TABLE.replace("200_01", "79_01"), entry("79_01.amc", 242, 60, 0))
    assert spans(labels, "turn")[0] == (9, 49)


def test_all_reaches_the_last_row_of_a_take_at_hand(read, written):
    take = entry("200_03.bvh", 80, 24, 1)
    assert spans(read(TABLE, take), "run") == [(1, 80)]
    assert written(read(TABLE, take), take) == TABLE


def test_one_row_labels_every_format_of_a_recording(read, written):
    takes = (
        entry("24/200_01.bvh", 49, 24, 1),
        entry("200_01.bvh", 243, 120, 1),
        entry("200_01.amc", 242, 120, 0),
    )
    labels = read(TABLE, *takes)
    assert spans(labels, "walk") == [(1, 49), (5, 243), (4, 242)]
    assert written(labels, *takes) == TABLE


def test_labels_wait_for_a_library_that_arrives_later(read):
    take = entry("200_01.amc", 242, 120, 0)
    assert Catalogue.of([take]).place(read(TABLE)) == read(TABLE, take)


def test_an_edited_lane_is_written_afresh_and_new_actions_get_columns(read, written):
    labels = read(TABLE)
    edited = [item._replace(stop=21) if item.span == (10, 20) else item for item in labels.intervals]
    text = written(replace(labels, intervals=[*edited, Interval("200_02", "hop", 0, 4)]))
    assert '"3 - 10,11 - 21",2 - 49' in text
    assert "15 - run,16 - hop,\n" in text
    assert spans(read(text), "hop") == [(0, 4)]


def test_a_take_that_nobody_looked_at_is_not_written_as_empty(written):
    records = {"a": TakeRecord(Status.DONE, clock=Clock(120, 600)), "b": TakeRecord(note="later")}
    assert written(LabelSet(takes=records)) == HEADER + "a,0:00:05" + "," * 17 + "\n"


@given(st.integers(0, 50), st.integers(1, 30), st.sampled_from([24, 30, 60, 100, 120]), st.integers(0, 1))
def test_a_range_survives_the_way_to_a_take_and_back(start, length, fps, first_frame):
    clock = Clock(fps, first_frame=first_frame)
    back = convert(convert((start, start + length), V3DR_CLOCK, clock), clock, V3DR_CLOCK)
    assert back == (start, start + length)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: (
            text.replace("0:00:0", "12:00:0")
            .replace(":02,", ":02 AM,")
            .replace(":01,", ":01 AM,")
            .replace(":03,", ":03 AM,")
        ),
        lambda text: text.replace("0:00:02", "0.0000231"),
        lambda text: text.replace("run,\n", "run\n").replace("all,\n", "ALL\n"),
        lambda text: text.replace("run,\n", "run,Unnamed: 18\n").replace("2 - 49", "2 – 49"),
        lambda text: "\ufeffMy labels\r\n\r\n" + text.upper().replace("SLOW, TIRED", "slow, tired"),
    ],
)
def test_what_spreadsheets_change_makes_no_difference(read, change):
    clean, changed = read(TABLE), read(change(TABLE))
    assert changed.intervals == clean.intervals
    assert (changed.takes["200_01"].note, changed.takes["200_01"].clock) == ("slow, tired", Clock(24, 48))


@pytest.mark.parametrize(
    "date", ["Feb-49", "9-Jan", "01/02/1949", "1949-02-01", "01.02.49", "17930", "9. Mär"]
)
def test_a_range_turned_into_a_date_is_named(read, date):
    with pytest.raises(FileError, match=f"line 2: take 200_01, walk: “{date}” .*into a date"):
        read(TABLE.replace("2 - 49", date))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2 - 49", "49 - 2", "line 2: .*ends before it starts"),
        ("2 - 49", "-47", "line 2: .*not a list of ranges"),
        ("1 - 9", "1 - 9,12 - 14", "line 4: .*more cells"),
        ("200_02", "200_01", "line 3: .*other labels on line 2"),
        ("0:00:03", "", "line 4: .*needs the take's length"),
    ],
)
def test_other_damage_is_named(read, old, new, cause):
    with pytest.raises(FileError, match=cause):
        read(TABLE.replace(old, new))


def test_the_published_file_is_written_back_byte_for_byte(real_data, tmp_path):
    original = real_data / "mocap/v3dr/cmu-annotation-24fps.csv"
    takes = Catalogue.of(Library.open(real_data / "mocap/originals").takes)
    labels = read_labels(original, takes)
    assert sum(take in takes.clocks for take in labels.takes) == 8
    write_labels(labels, tmp_path / "out.csv", "v3dr", takes)
    assert (tmp_path / "out.csv").read_bytes() == original.read_bytes()


def test_a_label_starts_on_the_same_pose_in_all_three_kinds_of_file(real_data, read):
    table = HEADER + "02_01,0:00:03,,,,,,,,31 - 40,,,,,,,,,\n"
    knees = []
    for file in ("cmu/02/02_01.bvh", "originals/cmu_bvh/02_01.bvh", "originals/cmu_amc/02/02_01.amc"):
        take = load_take(real_data / "mocap" / file, Overrides())
        (label,) = read(table, entry(file, take.frame_count, take.fps, take.first_frame)).intervals
        hip, knee, ankle = np.moveaxis(take.body()[label.start - 1 : label.start + 2, 9:12], 1, 0)
        thigh, shin = (
            bone / np.linalg.norm(bone, axis=1, keepdims=True) for bone in (knee - hip, ankle - knee)
        )
        knees.append(np.degrees(np.arccos((thigh * shin).sum(axis=1))))
    for angles in knees:
        assert list(np.abs(angles - knees[2][1]) < 0.1) == [False, True, False]
