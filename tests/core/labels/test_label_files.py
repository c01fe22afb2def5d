import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.errors import FileError, MotrellisError
from motrellis.core.labels.catalogue import Catalogue
from motrellis.core.labels.clock import Clock
from motrellis.core.labels.files import FORMATS, WRITABLE, read_labels, write_labels
from motrellis.core.labels.intervals import Interval
from motrellis.core.labels.labelset import LabelSet, Status, TakeRecord

TAKES = Catalogue(
    {
        "a/walk.bvh": Clock(24, 100),
        "b/walk.bvh": Clock(24, 100),
        "sit.amc": Clock(60, 499, 0, file_fps=120),
        "still.bvh": Clock(24, 10),
        "unseen.bvh": Clock(24, 10),
    }
)
LABELS = TAKES.place(
    LabelSet(
        ["walk", "=wave & <bow>", "1-2"],
        [
            Interval("a/walk.bvh", "walk", 1, 100),
            Interval("a/walk.bvh", "=wave & <bow>", 20, 31),
            Interval("b/walk.bvh", "1-2", 7, 9),
            Interval("sit.amc", "walk", 4, 49),
            Interval("sit.amc", "walk", 104, 499),
        ],
        {
            "a/walk.bvh": TakeRecord(Status.DONE, '=HYPERLINK("x"), é\n歩', "+check"),
            "b/walk.bvh": TakeRecord(Status.DONE),
            "sit.amc": TakeRecord(Status.DONE),
            "still.bvh": TakeRecord(Status.DONE),
        },
    )
)


@pytest.fixture
def read(tmp_path):
    def run(text, takes=TAKES, name="in.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_labels(tmp_path / name, takes)

    return run


@pytest.mark.parametrize("format", WRITABLE)
def test_every_format_gives_back_what_it_has_a_place_for(tmp_path, format):
    path = tmp_path / ("out" if format == "elan" else f"out{FORMATS[format].suffixes[0]}")
    notices = " ".join(write_labels(LABELS, path, format, TAKES))
    back = read_labels(path, TAKES)
    assert sorted(back.intervals) == sorted(LABELS.intervals)
    assert ("still.bvh" in back.done()) == ("takes with no action" not in notices) == (format != "intervals")
    notes = [(item.takes["a/walk.bvh"].note, item.takes["a/walk.bvh"].comment) for item in (back, LABELS)]
    assert (notes[0] == notes[1]) == ("notes" not in notices) == (format not in ("intervals", "matrix"))
    assert "unseen.bvh" not in back.looked_at()


@pytest.mark.parametrize("format", WRITABLE)
def test_a_file_read_without_its_library_lands_right_later(tmp_path, format):
    path = tmp_path / ("out" if format == "elan" else f"out{FORMATS[format].suffixes[0]}")
    write_labels(LABELS, path, format, TAKES)
    assert sorted(TAKES.place(read_labels(path)).intervals) == sorted(LABELS.intervals)


@pytest.mark.parametrize("format", ["intervals", "intervals-full", "v3dr", "matrix"])
def test_no_cell_runs_as_a_formula(tmp_path, format):
    write_labels(LABELS, tmp_path / "out.csv", format, TAKES)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert any("wave" in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "1-2"))]


def test_the_full_table_keeps_flags_and_unseen_takes(tmp_path):
    labels = TAKES.place(LabelSet(takes={"unseen": TakeRecord(Status.FLAGGED, "broken")}))
    write_labels(labels, tmp_path / "out.csv", "intervals-full", TAKES)
    assert read_labels(tmp_path / "out.csv", TAKES) == labels


def test_intervals_name_takes_by_stem_unless_two_share_one(tmp_path):
    write_labels(LABELS, tmp_path / "out.csv", takes=TAKES)
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[0].startswith("take,action,start,stop,")
    assert (lines[1], lines[-1]) == ("a/walk.bvh,walk,1,100,24,", "sit,walk,104,499,60,120")


def test_a_typed_table_counts_in_the_takes_own_rows(read):
    labels = read("Take;Action;Start;Stop\nSIT; Walk ;10;30\nsit;walk;20;600,0\nstill;;;\nstill;run;50;60\n")
    assert labels.intervals == [Interval("sit.amc", "walk", 10, 499)]
    assert labels.done() == {"still.bvh"}
    assert "start after their take ends were left out: still" in labels.notices[-1]


def test_spellings_of_one_action_are_joined_and_listed(read):
    labels = read("take,action,start,stop\nsit,hop,0,5\nsit,Hop.,10,15\nsit,ｈｏｐ,20,25\n")
    assert (labels.actions, len(labels.intervals)) == (["hop"], 3)
    assert "“Hop.” as “hop”" in labels.notices[0]


def test_a_video_or_another_file_keeps_its_labels_apart_from_a_take_of_the_same_name(tmp_path):
    names = ["still.bvh", "still.mp4", "old/still.bvh"]
    labels = LabelSet(
        [],
        [Interval(name, "walk", 1, 5) for name in names],
        dict.fromkeys(names, TakeRecord(clock=Clock(24))),
    )
    write_labels(labels, tmp_path / "out.csv", takes=TAKES)
    assert read_labels(tmp_path / "out.csv", TAKES).intervals == labels.intervals


def test_a_name_that_two_takes_share_is_not_guessed(read):
    labels = read("take,action,start,stop\nwalk,run,0,5\n")
    assert labels.intervals == [Interval("walk", "run", 0, 5)]
    assert "share a name" in labels.notices[-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("take,action,start,stop\nsit,walk,9,9\n", "line 2: 9 to 9 is no range"),
        ("take,action,start,stop\nsit,walk,1.5,9\n", "line 2: start “1.5” should be a whole number"),
        ("take,action,start,stop\nsit,,1,9\n", "line 2: action is empty"),
        ("take,action,start,stop,fps\nx,a,1,9,24\nx,a,1,9,30\n", "line 3: .*another rate"),
        ("take,action,start,stop,fps\nx,a,1,9,0\n", "line 2: the frame rate"),
        ("take,action,start,stop,status\nx,a,1,9,maybe\n", "line 2: status “maybe”"),
        ("take,action,start,end\nsit,walk,1,9\n", "no column is called stop"),
        ("take,frame,walk\nsit,0,1\nsit,1,0.5\n", "line 3: walk “0.5” should be 0 or 1"),
        ("what,ever\n", "no label file"),
        ("", "empty"),
    ],
)
def test_a_bad_table_names_the_row_and_the_cause(read, text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)


def test_a_matrix_may_be_sorted_and_retyped(read):
    labels = read("walk;frame;take\nTRUE;2;sit\n;0;sit\n1,0;1;sit\n1;4;sit\nFALSE;3;sit\n")
    assert [interval.span for interval in labels.intervals] == [(1, 3), (4, 5)]


def test_seconds_are_not_written_from_frames_of_unknown_rate(tmp_path):
    labels = LabelSet(intervals=[Interval("x", "walk", 0, 60)])
    with pytest.raises(MotrellisError, match="frame rate of x is unknown"):
        write_labels(labels, tmp_path / "out.json")
    write_labels(labels, tmp_path / "out.json", takes=Catalogue(fps=120))
    assert json.loads((tmp_path / "out.json").read_text())["0"]["frame_ann"]["labels"][0]["end_t"] == 0.5


def test_a_videos_labels_follow_its_timestamps(read, tmp_path):
    takes = Catalogue({"clip.mp4": Clock(5, 5, 0, times=np.array([1.0, 1.1, 1.2, 1.7, 1.8]))})
    labels = read("0.2\t0.7\thold\n0.8\t1.0\tend\n", takes, "clip.txt")
    assert [interval.span for interval in labels.intervals] == [(2, 3), (4, 5)]
    write_labels(labels, tmp_path / "out.eaf", takes=takes)
    assert read_labels(tmp_path / "out.eaf", takes).intervals == labels.intervals


def test_an_export_never_replaces_its_source_or_another_kind_of_file(tmp_path):
    (tmp_path / "in.csv").write_text("mine")
    with pytest.raises(FileError, match="also an input"):
        write_labels(LABELS, tmp_path / "in.csv", inputs=[tmp_path / "in.csv"])
    with pytest.raises(FileError, match=r"end in \.csv"):
        write_labels(LABELS, tmp_path / "take.bvh", "v3dr")
    write_labels(LABELS, tmp_path / "out.eaf", takes=TAKES)
    with pytest.raises(FileError, match="exists already"):
        write_labels(replace(LABELS, intervals=[]), tmp_path / "out.eaf", takes=TAKES)
    assert read_labels(tmp_path / "out", TAKES).intervals


def test_babels_own_records_are_read(read):
    def label(*categories, **times):
        return {"raw_label": "x", "proc_label": "shuffle", "act_cat": list(categories) or None, **times}

    dense = [label("walk", "turn", start_t=0.5, end_t=1.0), label(start_t=1.0, end_t=2.0)]
    sequences = {
        "7": {"feat_p": "CMU/CMU/a/walk_poses.npz", "dur": 4, "frame_ann": {"labels": dense}},
        "8": {
            "feat_p": "x/sit_poses.npz",
            "dur": 2,
            "seq_ann": {"labels": [label("sit")]},
            "frame_ann": None,
        },
        "9": {
            "feat_p": "x/still_poses.npz",
            "dur": 2,
            "seq_ann": {"mul_act": True, "labels": [label("sit")]},
        },
    }
    labels = read(json.dumps(sequences), name="val.json")
    assert labels.intervals == [
        ("a/walk.bvh", "walk", 12, 24),
        ("a/walk.bvh", "turn", 12, 24),
        ("a/walk.bvh", "shuffle", 24, 48),
        ("sit.amc", "sit", 0, 120),
    ]
    assert "no times were left out: x/still" in labels.notices[0]


@pytest.mark.parametrize(
    ("text", "cause"), [('{"1": {', "line 1"), ('{"1": {"dur": 2}}', "1: feat_p"), ("[]", "BABEL")]
)
def test_broken_json_names_the_place(read, text, cause):
    with pytest.raises(FileError, match=cause):
        read(text, name="in.json")
