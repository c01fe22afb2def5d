import csv
import json
import shutil

import pytest

from motrellis.core.labels.intervals import Interval
from motrellis.core.labels.labelset import LabelSet
from motrellis.core.project.project import Project

V3DR = "file,time, ,7 - walk,10 - kick,\na,0:00:05,,1 - 60,71 - 80,fine\nb,0:00:05,,,,\n"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first.csv").write_text(V3DR)
    (tmp_path / "second.csv").write_text(V3DR.replace("1 - 60,71 - 80", "1 - 50,"))
    return tmp_path


def rows(path):
    return [row[:4] for row in csv.reader(path.read_text().splitlines())]


def test_convert_writes_intervals_and_says_what_they_cannot_hold(cli, files):
    outcome = cli("labels", "convert", "first.csv", "out.csv", "--to", "intervals")
    assert rows(files / "out.csv")[1:] == [["a", "walk", "0", "60"], ["a", "kick", "70", "80"]]
    assert (outcome.status, outcome.out) == (0, "")
    assert "no place for notes (a)" in outcome.err


def test_convert_puts_seconds_on_a_named_take_of_a_library(cli, files, pristine_demo):
    (files / "track.txt").write_text("1.0\t2.0\thop\n")
    library = pristine_demo.parent / "library"
    assert (
        cli("labels", "convert", "track.txt", "out.csv", "--library", library, "--take", "05_run").status == 0
    )
    (row,) = csv.DictReader((files / "out.csv").read_text().splitlines())
    assert (row["take"], int(row["start"])) == ("05_run", float(row["fps"]))


def test_files_go_into_a_project_are_compared_there_and_come_out_unchanged(cli, files):
    for name in ("first", "second"):
        assert cli("labels", "convert", f"{name}.csv", "work.motrellis", "--annotator", name).status == 0
    expected = cli("labels", "agree", "first.csv", "second.csv").out
    assert cli("labels", "agree", "work.motrellis").out == expected
    assert cli("labels", "agree", "--project", "work.motrellis", "first", "second.csv").out == expected
    cli("labels", "convert", "second.csv", "direct.csv", "--to", "v3dr")
    cli(
        "labels", "convert", "--project", "work.motrellis", "--annotator", "second", "via.csv", "--to", "v3dr"
    )
    assert (files / "via.csv").read_text() == (files / "direct.csv").read_text()


def test_agree_gives_figures_by_action_and_the_disagreements(cli, files):
    result = json.loads(cli("labels", "agree", "first.csv", "second.csv", "--json").out)
    scores = {row["action"]: (row["kappa"], row["f1"]) for row in result["actions"]}
    assert scores == {"walk": (pytest.approx(15 / 17), 1), "kick": (pytest.approx(0), 0)}
    assert [item["kind"] for item in result["disagreements"]] == ["edges", "only first"]
    assert "a\tkick\tA 70:80\tB none" in cli("labels", "agree", "first.csv", "second.csv", "--list").out


def test_a_projects_labels_are_exported_while_its_takes_are_missing(cli, files, demo):
    cli("labels", "convert", demo, "before.csv", "--to", "v3dr")
    shutil.rmtree(demo.parent / "library")
    assert cli("labels", "convert", demo, "after.csv", "--to", "v3dr").status == 0
    assert (files / "after.csv").read_text() == (files / "before.csv").read_text()
    assert len(rows(files / "after.csv")) == 25


def test_suggest_learns_from_an_open_project_and_leaves_it_alone(cli, files, demo):
    def suggested(*options):
        outcome = cli(
            "labels", "suggest", "--project", demo, "--action", "Kick", "--top", 3, "--json", *options
        )
        return json.loads(outcome.out)["suggestions"]

    with Project.open(demo) as project:
        before = project.labels.label_set()
        first = suggested("-o", "out.csv")
        assert [("kick" in item["take"], item["file"] in before.done()) for item in first] == [
            (True, False)
        ] * 3
        assert project.labels.label_set() == before
        accepted = Interval(first[0]["file"], "kick", first[0]["start"], first[0]["stop"])
        with project.edit("Accept"):
            project.labels.add(LabelSet([], [accepted]))
        assert first[0]["take"] not in [item["take"] for item in suggested()]
    assert not [item for item in suggested("--rejected", "out.csv") if "kick" in item["take"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("convert first.csv", "a file to read and a file to write"),
        ("convert first.csv first.csv --to v3dr", "also an input"),
        ("convert first.csv out.csv --to boris", "choose a format"),
        ("convert first.csv out.xyz", "choose a format"),
        ("convert absent.csv out.csv", "absent.csv: No such file"),
        ("convert first.csv out.csv --annotator me", "only a project has annotators"),
        ("convert first.csv out.csv --fps nan", "--fps"),
        ("agree first.csv", "two label files"),
        ("suggest first.csv", "no library"),
    ],
)
def test_a_mistake_gets_one_line(cli, files, arguments, cause):
    outcome = cli("labels", *arguments.split())
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert cause in outcome.err
    assert (files / "first.csv").read_text() == V3DR
