"""Every command that follows people sees them as the project's window does."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.people.corrections import Corrections, Deletion, Swap
from motrellis.core.people.tracks import load_tracks
from motrellis.core.project.project import Project
from motrellis.core.project.scene_store import pack_tracks
from motrellis.core.project.search_request import SearchRequest


@pytest.fixture
def game(demo, monkeypatch):
    monkeypatch.chdir(demo.parent)
    return demo.parent / "game.mp4"


def correct(demo, game, *steps, tracks=None):
    with Project.open(demo) as project, project.edit("Correct"):
        project.scene.set_packed_tracks(game, tracks and pack_tracks(tracks))
        project.scene.set_corrections(game, Corrections(steps))


def test_a_search_follows_imported_tracks_and_corrections(cli, demo, game):
    beside = load_tracks(game.with_suffix(".npz"))
    imported = replace(beside, keypoints=beside.keypoints + np.float32([5, 0, 0]))
    correct(demo, game, Swap(1, 2, 0), Deletion(1, 0, 30), tracks=imported)
    with Project.open(demo, read_only=True) as project:
        query = SearchRequest(person=1).open(game, project)
    assert query.keypoints == pytest.approx(imported.body(2)[query.frames])
    outcome = cli("search", game, "--project", demo, "--person", 1, "--json")
    assert json.loads(outcome.out)["frames"] == [30, 120]


def test_paths_leave_out_a_deleted_person(cli, demo, game):
    correct(demo, game, Deletion(2))
    assert cli("calibrate", game, "--project", demo, "-o", "c.json", "--paths", "p.csv").status == 0
    with (game.parent / "p.csv").open() as file:
        assert {row["person"] for row in csv.DictReader(file)} == {"1", "3", "4", "5", "6"}


def test_a_range_holds_for_the_tracks_beside_a_video(cli, game):
    assert cli("track", game, "--frames", "10:20", "-o", "part.npz").status == 0
    tracks = load_tracks(game.with_name("part.npz"))
    assert np.flatnonzero(tracks.present(1)).tolist() == list(range(10, 20))
    assert np.isfinite(tracks.boxes[..., 0]).sum() == 6 * 10 and tracks.partial


def test_the_tracks_beside_a_video_are_not_replaced_by_a_cut_or_corrected_copy(cli, demo, game):
    before = game.with_suffix(".npz").read_bytes()
    correct(demo, game, Swap(1, 2, 0))
    for options in (("--frames", "10:20"), ("--project", demo)):
        outcome = cli("track", game, *options, "-o", "game.npz")
        assert outcome.status == 1 and "also an input" in outcome.err
    assert game.with_suffix(".npz").read_bytes() == before


def test_boxes_from_a_file_get_none_of_the_stored_corrections(cli, demo, game, monkeypatch):
    correct(demo, game, Deletion(1))
    beside = load_tracks(game.with_suffix(".npz"))
    monkeypatch.setattr("motrellis.core.people.tracking._remembered", lambda *_: beside)
    game.with_name("boxes.csv").write_text("frame,person,x,y,width,height\n0,1,100,100,40,90\n")
    assert cli("track", game, "--project", demo, "--boxes", "boxes.csv", "-o", "out.npz").status == 0
    assert 1 in load_tracks(game.with_name("out.npz")).people


def test_no_kind_of_keypoint_file_is_taken_for_footage(cli, game):
    assert cli("track", game, "-o", "people.json").status == 0
    for name in ("game.npz", "people.json"):
        assert SearchRequest().open(game.with_name(name), None).origin is None


def test_the_detector_adds_to_imported_people(cli, demo, game, monkeypatch):
    imported, asked = load_tracks(game.with_suffix(".npz")), {}
    correct(demo, game, tracks=imported)

    def find_people(video, frame, marked, first_person, **_):
        asked.update(known={(box.frame, box.person) for box in marked}, first_person=first_person)
        return []

    monkeypatch.setattr("motrellis.cli.commands.track.find_people", find_people)
    assert cli("track", game, "--project", demo, "--detect", 5, "-o", "out.npz").status == 0
    assert asked == {"known": {(5, person) for person in imported.people}, "first_person": 7}
    assert load_tracks(game.with_name("out.npz")).people == imported.people
