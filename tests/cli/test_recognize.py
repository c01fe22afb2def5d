import json

from motrellis.core.geometry.view import View
from motrellis.core.recognition.suggestions import read_suggestions
from support.actions import ACTIONS, write_examples


def test_train_from_folders_then_test_and_predict_from_another_camera(cli, tmp_path):
    front = write_examples(tmp_path / "front", range(3), View(0, 85))
    side, model = write_examples(tmp_path / "side", [7], View(110, 70)), tmp_path / "a.recognizer"
    assert "Held out: 9 of 9 right" in cli("recognize", "train", front, "-o", model).out
    assert json.loads(cli("recognize", "test", model, side, "--json").out)["accuracy"] == 1

    outcome = cli("recognize", "predict", model, side, tmp_path / "gone.mp4", "--json")
    *named, failed = map(json.loads, outcome.out.splitlines())
    assert [line["action"] for line in named] == list(ACTIONS)
    assert outcome.status == 1
    assert "no such file" in failed["error"]

    outcome = cli("recognize", "predict", side / "kick/7.npz", side)
    assert (outcome.status, outcome.out) == (1, "")
    assert "not a recognizer" in outcome.err


def test_a_projects_labels_on_takes_find_the_actions_in_a_video(cli, demo, tmp_path):
    model, table, video = tmp_path / "a.recognizer", tmp_path / "found.csv", demo.with_name("query.mp4")
    assert cli("recognize", "train", "--project", demo, "-o", model).status == 0
    assert cli("recognize", "propose", model, video, "-o", table).status == 0
    found = read_suggestions(table)
    assert [each.interval[:2] for each in found] == [
        (str(video), action) for action in ("walk", "kick", "throw overhead")
    ]
