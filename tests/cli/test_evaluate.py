import json

import cv2
import pytest

from motrellis.core.people import tracking
from motrellis.core.people.corrections import Corrections, Swap
from motrellis.core.people.tracks import Box, load_tracks
from motrellis.core.project.project import Project
from motrellis.core.tables import read_table
from support.motion_files import written


def test_the_demo_is_scored_by_its_projects_labels_as_a_table_and_as_files(cli, demo, tmp_path):
    outcome = cli(
        "evaluate", "v3dr", demo.with_name("queries.csv"), "--project", demo, "-o", tmp_path / "out"
    )
    assert (outcome.status, outcome.err) == (0, "")
    assert "Takes: 24 of the library's 36" in outcome.out
    (record,) = (json.loads(path.read_text()) for path in tmp_path.glob("out/*.json"))
    means = [line.split()[3] for line in outcome.out.splitlines() if line.startswith("Mean")]
    assert means == [f"{record[protocol]['map']:.3f}" for protocol in ("detection", "localisation")]
    assert record["localisation"]["map"] > 3 * record["localisation"]["chance"]

    (table,) = (read_table(path, ("protocol", "action", "ap")) for path in tmp_path.glob("out/*.csv"))
    stored = [
        each["ap"] for name in ("detection", "localisation") for each in record[name]["by_action"].values()
    ]
    assert [row.number("ap") for row in table] == pytest.approx(stored, abs=1e-6)
    assert [cv2.imread(str(path)).std() > 10 for path in tmp_path.glob("out/*.png")] == [True] * 6


def test_a_label_file_goes_before_the_projects_and_a_missing_query_is_named(cli, demo, tmp_path):
    queries = written(tmp_path / "list.csv", "file,action\ngone.mp4,kick\n")
    labels = demo.with_name("labels.csv")
    outcome = cli(
        "evaluate", "v3dr", queries, "--project", demo, "--labels", labels, "--json", "--method", "CC"
    )
    record = json.loads(outcome.out)
    assert (record["takes"], record["method"]) == (36, "cc")
    assert record["detection"]["map"] == record["detection"]["chance"]
    assert "At chance" in outcome.err and "gone.mp4" in outcome.err


def test_with_no_labels_it_says_where_to_get_them(cli, demo):
    outcome = cli("evaluate", "v3dr", demo.with_name("queries.csv"), "--library", demo.with_name("library"))
    assert (outcome.status, outcome.out) == (1, "")
    assert "motrellis download v3dr" in outcome.err


def test_a_video_is_tracked_from_the_boxes_in_the_project(cli, demo, monkeypatch):
    box, given = Box(3, 1, 10, 20, 30, 40), []
    with Project.open(demo) as project, project.edit("Draw"):
        project.search.set_box(demo.with_name("query.mp4"), box)
        project.scene.set_corrections(demo.with_name("query.mp4"), swap := Corrections((Swap(1, 2, 5),)))

    def track(path, boxes, *_, corrections, **__):
        given.append((list(boxes), corrections))
        return load_tracks(path.with_suffix(".npz"))

    monkeypatch.setattr(tracking, "track_video", track)
    monkeypatch.chdir(demo.parent)
    assert cli("evaluate", "v3dr", "queries.csv", "--project", demo).err == ""
    assert given == [([box], swap)] * 3
