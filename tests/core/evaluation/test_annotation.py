import shutil

import pytest

from motrellis.core.evaluation.annotation import AnnotationTrial, Replay
from motrellis.core.labels.catalogue import Catalogue
from motrellis.core.labels.files import read_labels
from motrellis.core.labels.labelset import Status, TakeRecord
from motrellis.core.retrieval.library import Library


@pytest.fixture
def trial(demo):
    folder = demo.parent / "library"
    shutil.copy(next(folder.glob("01_*kick.bvh")), folder / "copy.bvh")
    library = Library.open(folder)
    truth = read_labels(demo.parent / "labels.csv", Catalogue.of(library.takes))
    for take in library.takes:
        truth.takes[take.file] = TakeRecord(Status.DONE)
    return AnnotationTrial(library, truth)


def test_a_replay_counts_copies_once_and_not_the_starting_takes(trial):
    # Of 36 takes 8 hold a kick, so 6 are to be found among 34.
    assert trial.replay("kick", seed=0) == Replay(viewed=6, shuffled=6 * 35 / 7, perfect=6)


def test_frames_are_scored_only_from_other_folds(trial, monkeypatch):
    folds = {take.file: number % 2 for number, take in enumerate(trial.takes)}
    taught, frame_scores = [], trial.suggester.frame_scores

    def spy(labels, action):
        taught.append({folds[take] for take in labels.takes})
        return frame_scores(labels, action)

    monkeypatch.setattr(trial.suggester, "frame_scores", spy)
    precision, chance = trial.frame_precision("kick", folds, range(2))
    assert taught == [{1}, {0}]
    assert precision > 0.9 > 0.2 > chance
