import shutil
from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.court.camera import FrameCalibration
from motrellis.core.demo.court_shot import SIZE
from motrellis.core.errors import Cancelled, MotrellisError
from motrellis.core.geometry.body import LEFT_ELBOW, PELVIS, stature
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.motion.posing import PARENTS, take_of
from motrellis.core.people.tracks import boxes_around
from motrellis.core.retrieval.library import Library
from motrellis.core.trellis import candidates
from motrellis.core.trellis.choices import Choices, Pick, Weights
from motrellis.core.trellis.pipeline import can_resolve, reconstruct, resolve
from support.games import filmed_game, hidden, pose_error, true_bodies
from support.libraries import performance, write_library

TRUTH = true_bodies()[:3]
TRACKS, COURT = filmed_game(TRUTH)
ALONE = Choices("trellis")


@pytest.fixture(scope="module")
def library(pristine_demo):
    return Library.open(pristine_demo.parent / "library")


@pytest.fixture(scope="module")
def scene(library):
    return reconstruct(TRACKS, library, COURT)


def same(one, other):
    return np.allclose(one.positions, other.positions, atol=1e-4, equal_nan=True)


def test_players_stand_on_the_court_with_their_own_constant_bones(scene):
    assert pose_error(scene.positions, TRUTH) < 0.04 and not scene.poor.any() and scene.on_court
    assert np.linalg.norm((scene.positions - TRUTH)[:, :, PELVIS], axis=-1).mean() < 0.1
    for person, positions, true in zip(scene.people, scene.positions, TRUTH, strict=True):
        assert np.ptp(np.linalg.norm(positions - positions[:, PARENTS], axis=-1), axis=0).max() < 1e-4
        assert stature(positions) == pytest.approx(stature(true), abs=0.1)
        assert np.abs(scene.take(person).body() - positions).max() < 1e-3
    assert scene.take(1, 60).frame_count == 239 and scene.take(1, 60).fps == 60


def test_each_frame_names_the_take_and_row_that_it_came_from(library):
    take = library.load(library.take("01_walk_kick.bvh"))
    body = take.body()[:120]
    tracks, court = filmed_game((body - np.append(body[0, PELVIS, :2] + (8, 0), 0))[None])
    found = reconstruct(tracks, library, court, choices=ALONE, takes=library.takes[:4])
    sources = [found.source(1, frame) for frame in range(15, 110)]
    assert {file for file, _ in sources} == {"01_walk_kick.bvh"}
    assert np.abs([row for _, row in sources] - np.arange(15, 110)).max() <= 1


def test_the_published_trellis_and_its_ablations(library):
    full = reconstruct(TRACKS, library, COURT, choices=Choices("published"))
    assert pose_error(full.positions, TRUTH) < 0.08
    windows = full.trellises[1].windows
    assert [(each.samples.start, each.samples.stop) for each in windows] == [
        (0, 35),
        (25, 60),
        (50, 85),
        (75, 96),
    ]
    for ablation, weights in (("top", (1, 0, 0)), ("path", (0, 0, 1)), ("unary", (1.2, 1, 0.25))):
        path = resolve(full, Choices("published", ablation, Weights())).trellises[1].path
        assert list(path) == [(each.terms @ weights).argmin() for each in windows]
    assert not can_resolve(full, Choices()) and not can_resolve(full, Choices("published", "true-2d"))
    with pytest.raises(MotrellisError, match="other candidates"):
        resolve(full, Choices())
    with pytest.raises(MotrellisError, match="video itself"):
        reconstruct(TRACKS, library, COURT, choices=Choices("published+trajectories"))


def test_true_2d_doubts_no_keypoint(library):
    unsure = replace(TRACKS, keypoints=TRACKS.keypoints * np.linspace((1, 1, 0.1), 1, 15, dtype=np.float32))
    exact = reconstruct(unsure, library, COURT, choices=Choices("trellis", "true-2d"))
    assert same(exact, reconstruct(TRACKS, library, COURT, choices=ALONE))


def test_a_pin_is_followed_at_once_and_refined_later(scene, library):
    pick = scene.trellises[2].pick(1, 30)
    choices = Choices().pinning(pick)
    quick = resolve(scene, choices)
    assert quick.trellises[2].path[1] == 30 and quick.trellises[2].marks == {(1, 30): (pick,)}
    assert quick.pending == (2,) and quick.trellises[1] is scene.trellises[1] and not scene.pending
    assert (
        quick.source(2, pick.frame)[0] == pick.file
        and abs(quick.source(2, pick.frame)[1] - pick.take_frame) <= 1
    )
    assert quick.positions[..., PELVIS, :2] == pytest.approx(scene.positions[..., PELVIS, :2], abs=1e-4)
    window = quick.trellises[2].windows[1]
    assert pose_error(quick.preview(2, 1, 30)[15:28], quick.positions[1, window.start :][15:28]) < 0.01
    done = reconstruct(TRACKS, library, COURT, choices=choices, previous=quick)
    assert not done.pending and not same(done, scene)
    assert same(done, reconstruct(TRACKS, library, COURT, choices=choices))
    assert same(resolve(quick, choices.without(pick)), scene)


def test_a_ban_moves_the_path_and_banning_all_is_reported(scene):
    trellis = scene.trellises[1]
    chosen, count = trellis.path[2], len(trellis.windows[2].snippets)
    after = resolve(scene, Choices().banning(trellis.pick(2, chosen))).trellises[1]
    assert after.path[2] != chosen and after.banned.sum() == 1 and after.total > trellis.total
    none = resolve(scene, Choices(bans=tuple(trellis.pick(2, each) for each in range(count))))
    assert same(none, scene) and "every candidate" in none.warnings[0]


def test_a_pin_outlives_its_candidate_and_one_that_cannot_be_met_is_named(scene):
    offered = scene.trellises[1].pick(1, 0)
    shifted = replace(offered, take_frame=offered.take_frame - 5)
    pins = (shifted, replace(offered, file="gone.bvh"), replace(offered, frame=900), Pick(9, 5, "x.bvh", 0))
    after = resolve(scene, Choices(pins=pins))
    trellis = after.trellises[1]
    assert trellis.path[1] == len(scene.trellises[1].windows[1].snippets)
    assert abs(trellis.pick(1, trellis.path[1]).take_frame - shifted.take_frame) <= 1
    assert [warning.split(": ")[-1] for warning in after.warnings] == [
        "the library has no such take",
        "the person is not there",
    ]


def test_only_what_follows_from_a_changed_track_is_computed_again(scene, library, monkeypatch):
    changed, asked = hidden(TRACKS, 1, slice(110, 114), LEFT_ELBOW), []
    search = candidates.best_snippets
    monkeypatch.setattr(candidates, "best_snippets", lambda *given: asked.extend(given[2]) or search(*given))
    after = reconstruct(changed, library, COURT, previous=scene)
    assert 1 <= len(asked) <= 4
    assert [after.trellises[person] is scene.trellises[person] for person in (1, 2, 3)] == [True, False, True]
    assert same(after, reconstruct(changed, library, COURT))
    fewer = replace(
        TRACKS,
        people=(3, 1),
        boxes=TRACKS.boxes[[2, 0]],
        keypoints=TRACKS.keypoints[[2, 0]],
        labels={3: "Ann"},
    )
    after = reconstruct(fewer, library, COURT, previous=scene)
    assert after.labels == ("Ann", "Person 1") and after.trellises[3] is scene.trellises[3]
    assert after.positions == pytest.approx(scene.positions[[2, 0]], abs=1e-4)


@pytest.mark.parametrize("method", ["refined", "published"])
def test_short_gaps_are_bridged_and_marked_and_long_ones_stay_empty(library, method):
    tracks = hidden(hidden(hidden(TRACKS, 0, slice(50, 58)), 1, slice(30, 80)), 2)
    found = reconstruct(tracks, library, COURT, choices=Choices(method))
    assert found.present(1).all() and found.poor[0, 50:58].all() and found.poor[0].sum() < 14
    assert pose_error(found.positions[0], TRUTH[0]) < 0.09
    assert list(np.flatnonzero(~found.present(2))) == list(range(30, 80)) and found.source(2, 40) is None
    assert not found.present(3).any() and "Person 3 is left out" in found.warnings[0]


def test_keypoints_that_no_body_could_give_are_marked(library):
    keypoints = TRACKS.keypoints.copy()
    keypoints[0, 60:80, 3:, :2] += np.random.default_rng(0).normal(0, 12, (20, 12, 2))
    poor = reconstruct(replace(TRACKS, keypoints=keypoints), library, COURT).poor
    assert poor[0, 62:78].all() and not poor[0, :50].any() and not poor[1:].any()


def test_doubtful_keypoints_and_unseen_legs_are_marked_and_do_not_move_the_person(library):
    keypoints = hidden(TRACKS, 1, slice(40, 70), slice(9, None)).keypoints
    keypoints[0, 20:50, :, 2] = 0.2
    tracks = replace(TRACKS, keypoints=keypoints, boxes=boxes_around(keypoints))
    found = reconstruct(tracks, library, COURT, choices=ALONE)
    assert found.poor[0, 22:48].all() and found.poor[1, 42:68].all() and not found.poor[2].any()
    assert np.linalg.norm((found.positions - TRUTH)[1, :, PELVIS], axis=-1).max() < 1


@pytest.mark.parametrize(("frames", "step"), [(1, 1), (2, 1), (14, 1), (45, 1), (120, 6)])
@pytest.mark.parametrize("method", ["refined", "published"])
def test_short_and_slow_sequences_are_solved_with_no_court(library, frames, step, method):
    tracks, _ = filmed_game(TRUTH[:1, :frames:step], 30 / step)
    found = reconstruct(tracks, library, size=SIZE, choices=Choices(method))
    assert found.present(1).all() and (found.source_takes >= 0).all() and not found.on_court
    assert 1.4 < stature(found.positions) < 2 and abs(np.median(found.positions[..., 2].min(axis=-1))) < 0.2
    assert len(found.preview(1, 0, 0)) == found.trellises[1].windows[0].stop


def test_rigs_and_rates_can_be_mixed_and_copies_count_once(tmp_path):
    write_library(tmp_path, ["kick"])
    shutil.copy(tmp_path / "kick.bvh", tmp_path / "kick again.bvh")
    save_take(take_of(0.7 * performance("throw").take.body()[::2], 15), tmp_path / "child.bvh")
    assert load_take(tmp_path / "child.bvh").skeleton.names != load_take(tmp_path / "kick.bvh").skeleton.names
    found = reconstruct(TRACKS, Library.open(tmp_path), COURT, choices=ALONE)
    assert len(found.source_files) == 2 and "child.bvh" in found.source_files
    assert (
        np.ptp(np.linalg.norm(found.positions - found.positions[:, :, PARENTS], axis=-1), axis=1).max() < 1e-4
    )


def test_a_library_of_takes_shorter_than_a_window_gives_shorter_windows(tmp_path):
    save_take(take_of(performance("kick").take.body()[20:38], 30), tmp_path / "step.bvh")
    found = reconstruct(TRACKS, Library.open(tmp_path), COURT)
    assert np.isfinite(found.positions).all() and pose_error(found.positions, TRUTH) < 0.08


def test_frames_with_no_court_or_no_focal_length(library):
    bare = [FrameCalibration(each.homography) for each in COURT.frames[30:70]]
    found = reconstruct(TRACKS, library, replace(COURT, frames=[*COURT.frames[:30], *bare, *[None] * 50]))
    assert (
        found.present(1)[:70].all() and not found.present(1)[70:].any() and "50 frames" in found.warnings[0]
    )
    assert np.linalg.norm((found.positions - TRUTH)[:, :70, PELVIS], axis=-1).mean() < 0.3


def test_bad_input_is_named_and_work_can_be_cancelled(library):
    def cancel(done, total):
        if done > total / 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        reconstruct(TRACKS, library, COURT, progress=cancel)
    for message, work in {
        "120 frames and the cameras 9": lambda: reconstruct(
            TRACKS, library, replace(COURT, frames=COURT.frames[:9])
        ),
        "800 × 450": lambda: reconstruct(TRACKS, library, COURT, size=(640, 360)),
        "picture's size": lambda: reconstruct(TRACKS, library),
        "nobody's pose": lambda: reconstruct(hidden(TRACKS, ...), library, size=SIZE),
        "no takes": lambda: reconstruct(TRACKS, library, COURT, takes=[]),
        "no method": lambda: Choices("best"),
        "path weight": lambda: Weights(path=float("nan")),
    }.items():
        with pytest.raises(MotrellisError, match=message):
            work()
