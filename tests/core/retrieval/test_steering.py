import gc
import shutil
import weakref
from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.alignment.methods import METHODS
from motrellis.core.demo.performances import perform
from motrellis.core.features.choices import load_feature
from motrellis.core.labels.intervals import Interval
from motrellis.core.motion.loading import save_take
from motrellis.core.progress import no_progress
from motrellis.core.retrieval.correction import corrected_scores
from motrellis.core.retrieval.guidance import Guidance, Judgement
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.perceptual import action_chunklets, learn_metric
from motrellis.core.retrieval.ranking import describe_sides
from motrellis.core.retrieval.search import search
from motrellis.core.retrieval.stretches import Stretch, stretch_space
from support.libraries import filmed, performance, query_of, span, write_library

ACTIONS = ("kick", "punch", "pick up", "throw overhead", "walk")
PERFORMED = {
    f"{action.split()[0]}{person}.bvh": (action, perform([action], np.random.default_rng([number, person])))
    for number, action in enumerate(ACTIONS)
    for person in range(4)
}
LABELS = [Interval(file, action, *span(done, action)) for file, (action, done) in PERFORMED.items()]
KICK = query_of(filmed(performance("kick").take), span(performance("kick"), "kick"))


def indexed(folder, descriptions=""):
    for file, (_, done) in PERFORMED.items():
        save_take(done.take, folder / file)
    shutil.copy(folder / "punch0.bvh", folder / "repeat.bvh")
    (folder / "descriptions.csv").write_text(f"take,description\n{descriptions}")
    return open_index(Library.open(folder))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("takes"))


def mark(file, right=True):
    action, done = PERFORMED[file]
    return Judgement(file, *span(done, action), False, right)


def order(index, **guidance):
    return [match.file for match in search(index, KICK, top=0, guidance=Guidance(**guidance)).matches]


def mean_place(files, action):
    return np.mean([place for place, file in enumerate(files) if file.startswith(action)])


def test_guidance_that_says_nothing_changes_nothing(index):
    plain = [(match.file, match.score, match.start) for match in search(index, KICK).matches]
    gone = [Judgement("gone.bvh", 0, 9, False, False)] * 2
    elsewhere = [Interval("gone.bvh", "kick", 0, 9), Interval("video.mp4", "kick", 0, 9)]
    for guidance in (
        Guidance(),
        Guidance(use_labels=True),
        Guidance(gone, [gone], elsewhere, use_labels=True),
        Guidance(earlier=[[mark("walk0.bvh"), mark("walk1.bvh")]], intervals=LABELS, perceptual=False),
    ):
        matches = search(index, KICK, guidance=guidance).matches
        assert [(match.file, match.score, match.start) for match in matches] == plain


def test_right_results_lead_and_wrong_ones_trail_with_their_copies(index):
    files = order(index, judgements=[mark("walk1.bvh"), mark("punch0.bvh", right=False)])
    assert (files[0], set(files[-2:])) == ("walk1.bvh", {"punch0.bvh", "repeat.bvh"})


def test_the_last_mark_on_a_recording_counts(index):
    marks = [mark("punch0.bvh", right=False), replace(mark("punch0.bvh"), file="repeat.bvh")]
    assert set(order(index, judgements=marks)[:2]) == {"punch0.bvh", "repeat.bvh"}


@pytest.mark.parametrize("feature", ["encoder", "pose"])
def test_marks_lift_the_unmarked_takes_that_move_like_the_right_ones(index, feature):
    index = open_index(index.library, feature=load_feature(feature))
    marks = [mark("throw0.bvh"), mark("kick0.bvh", right=False)]
    marked = {each.file for each in marks}
    before, after = (
        [file for file in order(index, judgements=given) if file not in marked] for given in ([], marks)
    )
    assert mean_place(after, "throw") < mean_place(before, "throw") - 2


def test_wrong_marks_alone_lower_their_like(index):
    marks = [mark("walk0.bvh", right=False), mark("walk1.bvh", right=False)]
    before, after = (
        [file for file in order(index, judgements=given) if file not in ("walk0.bvh", "walk1.bvh")]
        for given in ([], marks)
    )
    assert mean_place(after, "walk") > mean_place(before, "walk")


def test_the_corrected_query_scores_the_right_action_best_from_either_side(index):
    takes, sides = index.library.takes, describe_sides(index, KICK, mirror=True)
    for mirrored in False, True:
        marks = [replace(mark("pick0.bvh"), mirrored=mirrored), mark("kick0.bvh", right=False)]
        scores = corrected_scores(index, index.feature, sides, takes, marks, METHODS["sln-dtw"], no_progress)
        assert {takes[number].name[:4] for number in np.argsort(scores)[:4]} == {"pick"}


def test_smoothing_lifts_a_take_among_its_like_and_ignores_its_own_copy(index):
    names = [take.name for take in index.library.takes]
    places = np.arange(len(names))
    recordings = np.where(places == names.index("repeat"), names.index("punch0"), places)
    merits = np.array([float(name in ("kick0", "kick1", "kick2", "repeat")) for name in names])
    smoothed = dict(
        zip(names, stretch_space(index.library).smoothed(places, recordings, merits), strict=True)
    )
    assert smoothed["kick3"] > 0.05 > 0.02 > smoothed["punch0"]


def test_marks_leave_scores_and_paths_alone(index):
    def facts(guidance):
        matches = search(index, KICK, top=0, guidance=guidance).matches
        return {match.file: (match.score, match.path.tolist()) for match in matches}

    assert facts(Guidance([mark("walk0.bvh")], intervals=LABELS, use_labels=True)) == facts(None)


def test_words_narrow_the_list_and_keep_its_order(index):
    marks = [mark("walk0.bvh")]
    throws = [file for file in order(index, judgements=marks, intervals=LABELS) if file.startswith("throw")]
    assert order(index, judgements=marks, intervals=LABELS, words="overhead") == throws
    assert len(throws) == 4
    assert order(index, words="overhead") == []


def test_the_metric_draws_each_action_together_and_a_few_marks_barely_move_it(index):
    space = stretch_space(index.library)
    actions = action_chunklets(tuple(LABELS))

    def within_share(matrix):
        groups = np.array([space.vectors(stretches) @ matrix for stretches in actions])
        return groups.var(axis=1).sum() / groups.mean(axis=1).var(axis=0).sum()

    plain, few, learned = (learn_metric(space, source) for source in ((), (actions[0][:2],), actions))
    assert (plain.trust, plain.matrix.tolist()) == (0, np.eye(space.dimensions).tolist())
    assert within_share(learned.matrix) < 0.9 * within_share(plain.matrix)
    assert np.linalg.svd(few.matrix, compute_uv=False) == pytest.approx(1, abs=0.15)


def test_a_stretch_between_windows_or_beyond_the_take_has_the_nearest_vector(index):
    space, frames = stretch_space(index.library), index.library.take("kick0.bvh").frame_count
    spans = [(0, 1), (0, 8), (frames - 1, frames), (10**9, 10**9 + 5)]
    vectors = [space.vectors([Stretch("kick0.bvh", *each)]).tolist() for each in spans]
    assert vectors[0] == vectors[1] != vectors[2] == vectors[3]


def test_a_label_shared_with_the_best_matches_lifts_its_takes(index):
    plain = order(index)
    labels = [Interval(file, "drill", 0, 99) for file in (*plain[:2], plain[-1])]
    informed = order(index, intervals=labels, perceptual=False, use_labels=True)
    assert informed.index(plain[-1]) < len(plain) - 3


def test_a_word_shared_with_the_best_matches_lifts_its_takes(index, tmp_path):
    plain = [file for file in order(index) if file != "repeat.bvh"]
    described = indexed(tmp_path, f"{plain[0]},sparring\n{plain[1]},Spars\n{plain[12]},spar\n")
    assert order(described, use_labels=True).index(plain[12]) < order(described).index(plain[12]) - 2


def test_a_library_of_one_take_can_be_steered(tmp_path):
    lone = open_index(Library.open(write_library(tmp_path, ["kick"])))
    labels = [Interval("kick.bvh", "kick", 0, 20), Interval("kick.bvh", "kick", 40, 60)]
    for marks in [], [Judgement("kick.bvh", 0, 20, False, False)]:
        assert order(lone, judgements=marks, intervals=labels, use_labels=True) == ["kick.bvh"]


def test_a_closed_library_s_space_is_not_kept_by_what_was_learned_in_it(tmp_path):
    index = indexed(tmp_path)
    search(index, KICK, guidance=Guidance([mark("kick0.bvh")], intervals=LABELS))
    space = weakref.ref(stretch_space(index.library))
    del index
    gc.collect()
    assert space() is None
