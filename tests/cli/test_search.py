import json
import shutil

import pytest

from motrellis.core.demo.writing import MARKED_ACTION, write_demo
from motrellis.core.motion.take import Overrides
from motrellis.core.people.tracks import save_tracks
from motrellis.core.project.project import Project
from support.libraries import filmed, performance, span, write_library
from support.motion_files import written

KICKING = span(performance("kick"), "kick")
RANGE = "{}:{}".format(*KICKING)


@pytest.fixture
def library(tmp_path):
    folder = write_library(tmp_path / "takes" / "nested")
    shutil.copy(folder / "kick.bvh", folder / "kick2.bvh")
    return folder.parent


@pytest.fixture
def keypoints(tmp_path):
    save_tracks(filmed(performance("kick").take), tmp_path / "clip.npz")
    return tmp_path / "clip.npz"


def lines(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_index_counts_the_takes_and_names_a_bad_file(cli, library):
    written(library / "bad.bvh", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 zero 0\n")
    outcome = cli("index", library)
    assert outcome.status == 1
    assert "Takes: 6" in outcome.out and "copies among them: 1; files skipped: 1" in outcome.out
    assert "bad.bvh, line 4" in outcome.err


def test_search_prints_the_documented_fields(cli, library, keypoints):
    outcome = cli("search", keypoints, "--library", library, "--frames", RANGE, "--top", 3, "--json")
    (line,) = lines(outcome)
    best = line["matches"][0]
    assert (outcome.status, line["query"], len(line["matches"])) == (0, str(keypoints), 3)
    assert line["seconds"] > 0 and not line["nothing_close"]
    assert (best["take"], best["file"], best["copies"]) == ("kick", "nested/kick.bvh", ["nested/kick2.bvh"])
    assert (best["mirrored"], best["azimuth_deg"]) == (False, 40)
    assert [best["start"], best["stop"]] == pytest.approx(KICKING, abs=3)
    assert best["path"][0] == [KICKING[0], best["start"]]
    assert best["score"] < line["matches"][1]["score"]


def test_top_0_ranks_copies_too_and_paths_can_be_left_out(cli, library):
    take = library / "nested/kick.bvh"
    (line,) = lines(
        cli("search", take, "--library", library, "--top", 0, "--no-paths", "--method", "CC", "--json")
    )
    assert [match["take"] for match in line["matches"]][:2] == ["kick", "kick2"]
    assert len(line["matches"]) == 6
    assert "path" not in line["matches"][0]


def test_a_query_that_fails_has_an_error_and_the_others_still_run(cli, library, keypoints, tmp_path):
    bad = written(tmp_path / "bad.mp4", "not a video")
    outcome = cli("search", tmp_path / "absent.bvh", bad, keypoints, "--library", library, "--json")
    absent, damaged, good = lines(outcome)
    assert outcome.status == 1
    assert "absent.bvh" in absent["error"] and "bad.mp4" in damaged["error"]
    assert good["matches"][0]["take"] == "kick"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--frames", "20:10"], "is not a range"),
        (["--frames", "ten"], "is not a range"),
        (["--frames", "9000:"], "none of its frames"),
        (["--method", "best"], "choose from"),
        (["--features", "colour"], "choose from encoder, pose"),
        (["--person", "7"], "no person 7"),
    ],
)
def test_bad_options_get_one_line(cli, library, keypoints, options, message):
    outcome = cli("search", keypoints, "--library", library, *options)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert message in outcome.err


def test_without_json_there_is_a_table(cli, library, keypoints):
    written(library / "descriptions.csv", "take,description\nkick,[bold]a\x1b kick\n")
    first = cli("search", keypoints, "--library", library).out.splitlines()[2]
    assert "nested/kick.bvh" in first and "[bold]a? kick (also nested/kick2.bvh)" in first


def test_a_project_supplies_the_library_range_pins_and_overrides(cli, library, tmp_path):
    source = library / "nested/sit.bvh"
    with Project.create(tmp_path / "work.motrellis") as project:
        project.library = library
        with project.edit("Prepare"):
            project.search.set_range(source, (20, 60))
            project.search.set_pins(source, "nested/sit.bvh", [(40, 45)])
            project.overrides.set("nested/sit.bvh", Overrides(fps=24))
        (line,) = lines(cli("search", source, "--project", project.path, "--json"))
        (ranged,) = lines(cli("search", source, "--project", project.path, "--frames", ":30", "--json"))
    best = line["matches"][0]
    assert (line["frames"], ranged["frames"], best["take"]) == ([20, 60], [0, 30], "sit")
    assert [40, 45] in best["path"]
    assert {row for row, _ in best["path"]} == set(range(20, 60))


def test_the_demos_video_finds_its_action_with_no_pose_model(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("MOTRELLIS_POSE_MODEL", raising=False)
    (line,) = lines(cli("search", "--project", write_demo(tmp_path / "demo"), "--json"))
    assert line["query"].endswith("query.mp4") and not line["nothing_close"]
    assert MARKED_ACTION in line["matches"][0]["description"]


def test_a_project_gives_the_search_workspaces_query_whatever_the_window_showed_last(cli, demo):
    take = min((demo.parent / "library").glob("*.bvh"))
    with Project.open(demo) as project:
        project.video = demo.parent / "court.mp4"
        (of_video,) = lines(cli("search", "--project", demo, "--json"))
        project.query_take = take
        (of_take,) = lines(cli("search", "--project", demo, "--json"))
    assert (of_video["query"], of_take["query"]) == (str(demo.parent / "query.mp4"), str(take))
