import numpy as np
import pytest
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.svm import SVC

from motrellis.core.demo.performances import perform
from motrellis.core.features.trajectories import STEPS, Trajectories
from motrellis.core.motion.loading import save_take
from motrellis.core.progress import no_progress
from motrellis.core.recognition import transitions, words
from motrellis.core.recognition.augmenting import Pool
from motrellis.core.recognition.clips import read_clip
from motrellis.core.recognition.examples import Source, examples_in
from motrellis.core.recognition.kernels import fit_svm, mutual_distances
from motrellis.core.recognition.lessons import lessons
from motrellis.core.recognition.methods import METHODS
from motrellis.core.recognition.model_file import load_model, save_model
from motrellis.core.recognition.training import train
from motrellis.core.recognition.transitions import Correspondences
from motrellis.core.recognition.words import Codebook
from motrellis.core.retrieval.library import Library
from support.actions import ACTIONS, action_body


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(words, "WORD_COUNT", 60)
    monkeypatch.setattr(transitions, "_STRETCHES", 100)


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("takes")
    for action in ACTIONS:
        (folder / action).mkdir()
        for person in range(3):
            take = perform([action], np.random.default_rng(person)).take
            save_take(take, folder / action / f"{person}.bvh")
    return folder


def test_the_svm_is_scikit_learns_on_the_chi_squared_kernel():
    random = np.random.default_rng(0)
    rows, labels = random.dirichlet(np.full(9, 0.3), 300), random.integers(3, size=300)
    table, importance = mutual_distances(rows, True), np.where(np.arange(300) < 50, 1, 0.01)
    assert table == pytest.approx(-additive_chi2_kernel(rows) / 2, abs=1e-5)
    kernel = np.exp(-table)
    weights, bias = fit_svm(kernel, labels, 3, importance, no_progress)
    margins = SVC(C=10, kernel="precomputed").fit(kernel, labels == 1, importance).decision_function(kernel)
    assert 2 * (kernel @ weights + bias)[:, 1] - 1 == pytest.approx(margins, abs=0.05)


def test_travel_turns_into_its_opposite_half_way_round_while_rising_stays_rising():
    directions = np.float32([[1, 0], [-1, 0], [0, -1], [0, 1]])
    right, left, up, _ = range(4)
    codebook = Codebook(Trajectories(directions[:, None].repeat(STEPS, 1), np.zeros(4, int)).descriptors())
    pose, time = action_body(0, "kick")[0], np.arange(30)[:, None, None] / 24
    found = Correspondences.of([pose + time * [0.3, 1, 0], pose + time * [0, 0, 1]])
    matrices = [each.toarray() for each in found.transitions(codebook)]
    assert len(matrices) == 51
    assert np.sum(matrices, axis=2) == pytest.approx(1)
    # The last five are the turns of a level camera. No point is seen from both sides, but a neighbour is.
    half_turn = matrices[-3]
    assert half_turn[[right, left, up], [left, right, up]] == pytest.approx(1)
    assert not (found.itself[12] & found.itself[15]).any()
    assert (found.itself[12] & found.found[15]).sum() > 0.5 * found.itself[12].sum()


def test_each_clip_gains_51_synthesised_or_18_retrieved_examples_at_a_hundredth_of_the_weight(takes):
    clips = [read_clip(Source(takes / action / "0.bvh"), True, True) for action in ACTIONS]
    methods = [METHODS[name] for name in ("plain", "synthesis", "retrieval")]
    for lesson, added in zip(lessons(methods, clips, Pool(Library.open(takes))), (0, 51, 18), strict=True):
        assert np.bincount(lesson.owners).tolist() == [1 + added] * 3
        assert lesson.importance.tolist() == [1] * 3 + [0.01] * 3 * added
        assert lesson.rows.sum(axis=1) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("method", ["plain", "synthesis"])
def test_a_model_of_words_is_saved_predicts_and_proposes(takes, method, tmp_path):
    trained = train(examples_in(takes), method, Library.open(takes))
    assert trained.held_out.accuracy > 0.85
    save_model(trained.model, tmp_path / "words.recognizer")
    model = load_model(tmp_path / "words.recognizer")
    performance = perform(["kick", "pick up"], np.random.default_rng(9))
    save_take(performance.take, path := tmp_path / "new.bvh")
    assert [model.predict(Source(path, tuple(span))).action for _, *span in performance.spans] == [
        *ACTIONS[:2]
    ]
    assert [each.interval.action for each in model.propose(Source(path))] == [*ACTIONS[:2]]
