import numpy as np
import pytest

from motrellis.core.errors import FileError, MotrellisError
from motrellis.core.geometry.body import HEAD, NECK, mirrored
from motrellis.core.motion import mappings
from motrellis.core.motion.loading import joint_question, load_take, save_take
from motrellis.core.motion.retime import mirror
from motrellis.core.retrieval.library import Library
from support.motion_files import written
from support.rig_files import RIGS, walk


@pytest.fixture(autouse=True)
def nothing_remembered(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTRELLIS_DATA_DIR", str(tmp_path / "user data"))


@pytest.fixture
def sideless(tmp_path):
    """No names, no feet and no bent knee: nothing tells left from right."""
    text, truth = walk("Perception Neuron", named=False, moving=False)
    return written(tmp_path / "library" / "still.bvh", text), truth


@pytest.mark.parametrize("named", [True, False], ids=["named", "unnamed"])
@pytest.mark.parametrize("title", RIGS)
def test_each_tools_rig_gives_the_same_body(tmp_path, title, named):
    text, truth = walk(title, named=named)
    body = load_take(written(tmp_path / "a.bvh", text)).body()
    np.testing.assert_allclose(body[:, 3:], truth, atol=1e-4)
    np.testing.assert_allclose(body[:, HEAD] - body[:, NECK], [[0, 0, 0.217]] * len(body), atol=0.01)


def test_sides_in_unknown_names_are_believed_when_the_pose_says_nothing(tmp_path):
    text, truth = walk("Kinect, named by the bone's end", moving=False)
    np.testing.assert_allclose(load_take(written(tmp_path / "a.bvh", text)).body()[:, 3:], truth, atol=1e-4)


@pytest.mark.parametrize("title", ["Rigify", "MikuMikuDance, with a tail"])
@pytest.mark.parametrize("named", [True, False])
def test_a_mirrored_take_is_read_back_mirrored(tmp_path, title, named):
    take = load_take(written(tmp_path / "a.bvh", walk(title, named=named)[0]))
    save_take(mirror(take), tmp_path / "b.bvh")
    for image in (mirror(take), load_take(tmp_path / "b.bvh")):
        np.testing.assert_allclose(image.body(), mirrored(take.body()), atol=1e-4)


def test_an_unsure_rig_is_asked_about_once_and_the_index_follows(sideless):
    path, _ = sideless
    (failure,) = Library.open(path.parent).failures
    assert isinstance(failure, mappings.UnknownRig)
    assert "nothing in it tells left from right" in str(failure)

    question = joint_question(path)
    head, *limbs = question.guess
    swapped = (head, *limbs[3:6], *limbs[:3], *limbs[9:], *limbs[6:9])
    wrists = []
    for answer in (question.guess, swapped):
        mappings.remember(question, answer)
        library = Library.open(path.parent)
        wrists.append(library.body(library.takes[0])[0, 5, 0])
    assert sorted(wrists) == pytest.approx([-0.72, 0.72])

    other_take = written(path.with_name("walk.bvh"), walk("Perception Neuron", named=False)[0])
    assert load_take(other_take).reading.rig == "Mapped"
    mappings.forget(question)
    assert len(Library.open(path.parent).failures) == 1


def test_the_command_line_gives_the_answer_too(cli, sideless, tmp_path):
    path, truth = sideless
    assert "convert --joint" in cli("convert", path, tmp_path / "a.npz").err
    question = joint_question(path)
    places = truth[len(truth) // 2][:, [0, 2, 1]] * [100, 100, -100]
    names = [question.names[np.linalg.norm(question.pose - place, axis=1).argmin()] for place in places]
    options = [f"--joint={role}={name}" for role, name in zip(mappings.ROLES[1:], names, strict=True)]
    assert cli("convert", path, tmp_path / "a.npz", *options).status == 0
    np.testing.assert_allclose(load_take(path).body()[:, 3:], truth, atol=1e-4)
    assert "has no joint 'Nose'" in cli("convert", path, tmp_path / "a.npz", "--joint", "head=Nose").err


def test_a_faulty_answer_is_not_kept_and_a_damaged_one_is_asked_again(sideless, tmp_path):
    path, _ = sideless
    question = joint_question(path)
    with pytest.raises(MotrellisError, match="and for another joint"):
        mappings.remember(question, (1,) * 13)
    assert not mappings.remembered()
    mappings.remember(question, question.guess)
    (stored,) = (tmp_path / "user data").rglob("*.json")
    stored.write_text("{")
    with pytest.raises(mappings.UnknownRig):
        load_take(path)


def test_what_is_no_person_is_not_taken_for_one(tmp_path):
    text = walk("Xsens", named=False)[0]
    with pytest.raises(FileError, match="proportions are not a person's"):
        load_take(written(tmp_path / "ape.bvh", text.replace("29 0 0", "129 0 0")))
    snake = "ROOT a { OFFSET 0 0 0\nCHANNELS 1 Xrotation\nJOINT b { OFFSET 0 1 0 } }"
    with pytest.raises(FileError, match="does not branch"):
        load_take(written(tmp_path / "snake.bvh", snake + "\nMOTION\nFrames: 1\nFrame Time: 0.1\n0"))
