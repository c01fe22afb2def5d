import shutil
from pathlib import Path

import numpy as np
import pytest

from motrellis.core.errors import Cancelled, FileError, MotrellisError
from motrellis.core.geometry.body import mirrored
from motrellis.core.geometry.view import View
from motrellis.core.labels.intervals import overlap
from motrellis.core.recognition.confusion import NOT_READ
from motrellis.core.recognition.examples import NO_ACTION, Example, Source, examples_in
from motrellis.core.recognition.model_file import load_model, save_model
from motrellis.core.recognition.training import train
from support.actions import ACTIONS, action_body, performed, write_examples, write_keypoints

FRONT = View(20, 85)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_examples(tmp_path_factory.mktemp("examples"), range(4), FRONT)


@pytest.fixture(scope="module")
def model(folder):
    return train(examples_in(folder)).model


@pytest.mark.parametrize("view", [View(100, 80), View(200, 55), View(300, 12)])
def test_actions_learned_from_the_front_are_named_from_the_side_behind_and_above(model, view, tmp_path):
    confusion = model.test(examples_in(write_examples(tmp_path, (10, 11), view)))
    assert confusion.counts().tolist() == (2 * np.eye(3)).tolist()


@pytest.mark.parametrize("fps", [24, 60])
def test_intervals_are_proposed_in_the_files_own_frames(model, fps, tmp_path):
    body, spans = performed(20, "walk", "kick", "throw overhead", "turn", "pick up")
    found = model.propose(Source(write_keypoints(tmp_path / "long.npz", body, View(120, 75), fps)))
    wanted = [(name, start * fps / 24, stop * fps / 24) for name, start, stop in spans if name in ACTIONS]
    assert [each.interval.action for each in found] == [name for name, *_ in wanted]
    for each, (_, start, stop) in zip(found, wanted, strict=True):
        assert overlap(each.interval.span, (start, stop)) > 0.6 * (stop - start)


def test_nothing_is_proposed_for_someone_who_stands_still(model, tmp_path):
    still = action_body(3, "kick")[:1].repeat(120, axis=0)
    assert model.propose(Source(write_keypoints(tmp_path / "still.npz", still, FRONT))) == []


def test_one_long_recording_of_no_action_teaches_what_not_to_propose(folder, model, tmp_path):
    idle = write_keypoints(tmp_path / "idle.npz", performed(5, "walk", "turn", "run", "walk")[0], FRONT)
    taught = train([*examples_in(folder), Example(Source(idle), NO_ACTION)]).model
    other = Source(write_keypoints(tmp_path / "other.npz", performed(6, "turn", "walk")[0], View(80, 80)))
    assert model.propose(other, 0.3)
    assert not taught.propose(other, 0.3)


def test_a_mirror_image_is_the_same_action_unless_it_has_a_name_of_its_own(folder, model, tmp_path):
    def other_leg(person):
        body = mirrored(action_body(person, "kick")) * [-1, -1, 1]
        return Source(write_keypoints(tmp_path / f"{person}.npz", body, FRONT))

    assert model.predict(other_leg(9)).action == "kick"
    both = train([*examples_in(folder), *(Example(other_leg(person), "left") for person in range(4))]).model
    scores = both.predict(other_leg(9)).scores
    assert scores["left"] > 0.8 > 0.15 > scores["kick"]


def test_a_misfiled_example_shows_in_the_held_out_matrix(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    misfiled = write_keypoints(copy / "kick/9.npz", action_body(9, "pick up"), FRONT)
    confusion = train(examples_in(copy)).held_out
    assert [each.source.path for each in confusion.behind(0, 1)] == [misfiled]


def test_examples_that_fail_are_named_and_never_count_as_right(folder, model, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "kick/broken.mp4").write_bytes(b"not a video")
    write_keypoints(copy / "kick/nobody.npz", np.full((30, 15, 3), np.nan), FRONT)
    assert [error.path.name for error in train(examples_in(copy)).skipped] == ["broken.mp4", "nobody.npz"]
    confusion = model.test(examples_in(copy))
    assert (confusion.answers[-1], confusion.accuracy) == (NOT_READ, 12 / 14)


def test_too_little_to_learn_from_is_refused(folder, tmp_path):
    kicks = [each for each in examples_in(folder) if each.action == "kick"]
    with pytest.raises(MotrellisError, match="nothing to tell apart"):
        train(kicks)
    with pytest.raises(MotrellisError, match=r"no example of wave can be used: .*gone.mp4"):
        train([*kicks, Example(Source(tmp_path / "gone.mp4"), "wave")])
    with pytest.raises(MotrellisError, match="give a library"):
        train(examples_in(folder), "synthesis")


def test_training_can_be_cancelled(folder):
    def cancel(done, total):
        if done > 0.7 * total:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(examples_in(folder), progress=cancel)


def test_a_folder_of_examples_as_people_keep_it(folder, tmp_path):
    names = (
        *("Sit/a.mp4", "Sit/a.json", "Sit/cover.jpg", "Sit/.b.mp4", "Sit/day 2/c.MOV", "Sit/notes.txt"),
        *("walk/d/1.png", "walk/d/2.png", "None/e.avi", "__MACOSX/Sit/f.mp4", "loose.mp4"),
        *(f"walk/openpose/h_{frame:012}_keypoints.json" for frame in range(2)),
        *("wave/1.json", "wave/2.json", "jump/1.bvh", "jump/read me.txt", "jump/1.png", "jump/2.png"),
    )
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    shutil.copy(folder / "kick/0.npz", tmp_path / "Sit/g.npz")
    found = {str(each.source.path.relative_to(tmp_path)): each.action for each in examples_in(tmp_path)}
    sitting = dict.fromkeys(("Sit/a.mp4", "Sit/day 2/c.MOV", "Sit/g.npz"), "Sit")
    others = {
        name: name[:4] for name in ("walk/d", "walk/openpose", "wave/1.json", "wave/2.json", "jump/1.bvh")
    }
    assert found == sitting | others | {"None/e.avi": NO_ACTION}


def test_a_saved_model_answers_the_same(model, folder, tmp_path):
    save_model(model, path := tmp_path / "a.recognizer")
    source = Source(folder / "kick/1.npz")
    assert load_model(path).predict(source) == model.predict(source)
    with pytest.raises(FileError, match="ends so"):
        save_model(model, source.path)


class _Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("actions", "pickle", "damaged"),
        ("actions", ["one"], "damaged"),
        ("width", np.nan, "damaged"),
        ("support", 3, "damaged"),
        ("method", "other", "damaged"),
        ("features", "0 other", "another version of the encoder"),
        ("version", 2, "another version"),
    ],
)
def test_a_changed_model_file_is_refused_and_never_unpickled(model, tmp_path, key, value, message):
    save_model(model, path := tmp_path / "a.recognizer")
    with np.load(path) as arrays:
        changed = dict(arrays) | {key: np.array([_Touches(tmp_path / "ran")]) if value == "pickle" else value}
    with path.open("wb") as file:
        np.savez(file, **changed)
    with pytest.raises(FileError, match=message):
        load_model(path)
    assert not (tmp_path / "ran").exists()
