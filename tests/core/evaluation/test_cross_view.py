import json
import shutil

import cv2
import numpy as np
import pytest

from motrellis.core.demo.performances import perform
from motrellis.core.errors import FileError
from motrellis.core.evaluation.cross_view import evaluate_cross_view
from motrellis.core.evaluation.cross_view_sets import open_set
from motrellis.core.geometry.view import View
from motrellis.core.motion.loading import save_take
from motrellis.core.progress import no_progress
from motrellis.core.recognition.methods import METHODS
from motrellis.core.retrieval.library import Library
from motrellis.core.video.reader import open_video
from support.actions import ACTIONS, action_body

KINECT_FROM_BODY = [2, 2, 1, 0, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11, 12, 13, 14, 14]


def write_nucla(folder, shift=0):
    """With a `shift`, each subject means another motion by each name."""
    for number, action in enumerate(ACTIONS):
        (folder / action).mkdir(parents=True)
        for subject in range(3):
            body = action_body(subject, ACTIONS[(number + shift * subject) % 3])[::2, KINECT_FROM_BODY]
            for camera in (1, 2, 3):
                seen = (body - [0, 0, 1]) @ View(70 * camera, 85).axes().T * [-1, -1, 1] + [0, 0, 4]
                seen[2] = 0
                name = f"a{number:02}_s{subject:02}_e00_v{camera:02}.json"
                (folder / action / name).write_text(json.dumps({"skeletons": seen.tolist()}))
    return folder


def test_every_pair_of_cameras_is_scored(cli, tmp_path):
    outcome = cli("evaluate", "cross-view", write_nucla(tmp_path), "--method", "encoder", "--json")
    scores = json.loads(outcome.out)["methods"]["encoder"]
    pairs = [(pair["train"], pair["test"]) for pair in scores["pairs"]]
    assert pairs == [(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)]
    assert (scores["accuracy"], np.sum(scores["counts"])) == (1, 6 * 9)


def test_the_tested_subject_is_never_trained_on(tmp_path):
    report = evaluate_cross_view(
        open_set(write_nucla(tmp_path, shift=1)), [METHODS["encoder"]], None, ["s01"]
    )
    assert (report.accuracy("encoder"), len(report.trials["encoder"])) == (0, 6 * 3)


@pytest.fixture(scope="module")
def hdm05(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hdm05")
    for person, name in enumerate(("bd_kick_001", "bd_kick_002", "bd_kick_003", "mm_kick_001")):
        save_take(perform(["kick"], np.random.default_rng(person)).take, folder / f"HDM_{name}.bvh")
    return folder


def test_hdm05_is_filmed_and_the_methods_get_no_3d(hdm05):
    shots = open_set(hdm05, cuts=2, true_joints=True).shots
    assert [shot.source.path.stem[-1] for shot in shots] == [*"11111", *"33333", *"11111"]
    overhead = shots[4]
    clip = overhead.read(overhead.source, True, True, no_progress)
    assert clip.body is None
    assert len(clip.trajectories.ends) > 100
    with open_video(clip.source.path) as video:
        x, y = clip.keypoints[10, 3, :2].round().astype(int)
        red, _, blue = video.frame(10)[y, x].astype(int)
    assert red > blue + 30


def test_the_set_may_not_be_in_the_unlabelled_pool(hdm05, tmp_path):
    shutil.copy(hdm05 / "HDM_mm_kick_001.bvh", tmp_path / "renamed.bvh")
    with pytest.raises(FileError, match=r"renamed.bvh of the set itself"):
        evaluate_cross_view(open_set(hdm05), [METHODS["synthesis"]], Library.open(tmp_path))


def test_ixmas_sequences_are_cut_by_their_labels_and_read_at_23_fps(tmp_path):
    for sequence in ("alba1", "alba2", "pao1"):
        (tmp_path / f"{sequence}_truth.txt").write_text(" ".join("0" * 2 + "1" * 46 + "0") + " 11 12 12\r\n")
        (frames := tmp_path / f"{sequence}_png/cam3").mkdir(parents=True)
        for frame in range(52):
            cv2.imwrite(str(frames / f"img{frame:04}.png"), np.zeros((40, 40, 3), np.uint8))
    shots = open_set(tmp_path).shots
    found = [(shot.subject, shot.camera, shot.action, shot.source.frames) for shot in shots]
    assert found == 2 * [("alba", 3, "check watch", (2, 48)), ("alba", 3, "pick up", (50, 52))]
    assert len(shots[0].read(shots[0].source, False, True, no_progress)) == 48
    (tmp_path / "alba2_truth.txt").unlink()
    with pytest.raises(FileError, match=r"put alba2_truth.txt"):
        open_set(tmp_path)


def test_ixmas_cut_clips_are_known_by_their_names(tmp_path):
    for name in ("alba1_05_get-up_cam3", "hedlena2_12_pick-up_cam0", "alba1_11_point_cam3"):
        (tmp_path / f"{name}_frames_0350_0424.avi").touch()
    found = [(shot.subject, shot.camera, shot.action) for shot in open_set(tmp_path).shots]
    assert found == [("alba", 3, "get up"), ("hedlena", 0, "pick up")]
