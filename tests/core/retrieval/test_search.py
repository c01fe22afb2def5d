import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from motrellis.core.alignment.methods import METHODS
from motrellis.core.errors import Cancelled, FileError, MotrellisError
from motrellis.core.features.choices import load_feature
from motrellis.core.geometry.body import LEFT_ANKLE, LEFT_KNEE, RIGHT_ANKLE, RIGHT_KNEE
from motrellis.core.geometry.view import View
from motrellis.core.motion.loading import load_take, save_take
from motrellis.core.motion.retime import at_rate, mirror, resample
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.inspection import inspect
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import MAX_QUERY_SECONDS, NobodySeen, Query
from motrellis.core.retrieval.results import follow
from motrellis.core.retrieval.search import search, with_path
from support.libraries import filmed, performance, query_of, span, write_library

KICK = performance("kick")
KICKING = span(KICK, "kick")


@pytest.fixture(scope="module", params=["encoder", "pose"])
def index(request, tmp_path_factory):
    folder = write_library(tmp_path_factory.mktemp("takes"))
    save_take(at_rate(performance("punch").take, 120), folder / "punch.bvh")
    shutil.copy(folder / "kick.bvh", folder / "kick_again.bvh")
    return open_index(Library.open(folder), feature=load_feature(request.param))


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("kick", "kick"),
        ("pick", "pick up"),
        ("punch", "punch"),
        ("sit", "get up"),
        ("throw", "throw overhead"),
    ],
)
def test_another_person_at_another_speed_finds_the_action(index, name, action):
    other = performance(name, seed=1, pace=1.2, facing_deg=100.0)
    results = search(index, query_of(filmed(other.take), span(other, action)))
    best = results.matches[0]
    start, stop = np.array(span(performance(name), action)) * index.library.take(best.file).fps / 30
    assert (best.take, results.nothing_close) == (name, False)
    assert start < (best.start + best.stop) / 2 < stop
    assert [match.score for match in results.matches] == sorted(match.score for match in results.matches)


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"dtw"}))
def test_a_range_of_a_120_fps_take_finds_itself_frame_for_frame(index, method):
    source = index.library.folder / "punch.bvh"
    best = search(index, Query.from_take(source, load_take(source), (200, 400)), method).matches[0]
    assert (best.take, best.start, best.stop, best.mirrored) == ("punch", 200, 400, False)
    assert best.path.tolist() == [[frame, frame] for frame in range(200, 400, 5)]


def test_plain_dtw_matches_whole_takes(index):
    best = search(index, query_of(filmed(KICK.take)), "dtw").matches[0]
    assert (best.take, best.start, best.stop) == ("kick", 0, KICK.take.frame_count)


def test_a_mirrored_motion_is_found_with_the_view_that_shows_it(index):
    query = query_of(filmed(mirror(KICK.take), View(25, 75)), KICKING)
    best = search(index, query).matches[0]
    assert (best.take, best.mirrored, best.view) == ("kick", True, View(25, 75))
    plain = search(index, query, mirror=False).matches
    assert not any(match.mirrored for match in plain)
    assert plain[0].score > 2 * best.score


def test_copies_are_one_result_unless_every_take_is_asked_for(index):
    query = query_of(filmed(KICK.take), KICKING)
    folded = search(index, query).matches
    assert (len(folded), folded[0].file, folded[0].copies) == (5, "kick.bvh", ("kick_again.bvh",))
    every = search(index, query, top=0).matches
    assert (len(every), [match.take for match in every[:2]]) == (6, ["kick", "kick_again"])
    assert len(search(index, query, top=2).matches) == 2


def test_the_path_follows_a_known_warp_through_uneven_timestamps(index):
    times = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.05, 60))
    truth = KICKING[0] - 5 + 30 * (times + 0.15 * np.sin(3 * times))
    tracks = replace(filmed(resample(KICK.take, truth, 30)), times=times)
    best = search(index, query_of(tracks, (5, 55))).matches[0]
    assert (best.take, best.path[0, 0]) == ("kick", 5)
    assert np.abs(follow(best.path, np.arange(5, 55)) - truth[5:55]).mean() < 1.5


def test_the_speed_ratio_of_a_quicker_query_is_above_one(index):
    quick = resample(KICK.take, np.arange(0, KICK.take.frame_count, 1.5), 30)
    query = query_of(filmed(quick))
    inspection = inspect(index, query, search(index, query).matches[0])
    assert np.median(inspection.speed_ratios) == pytest.approx(1.5, abs=0.15)


@pytest.mark.parametrize("method", METHODS)
def test_inspection_repeats_the_search_and_then_obeys_pins(index, method):
    query = query_of(filmed(KICK.take), (30, 100))
    match = search(index, query, method).matches[0]
    free = inspect(index, query, match, method, pins=[(5, 5)])
    assert free.score == pytest.approx(match.score, abs=1e-4)
    assert free.path.tolist() == match.path.tolist()
    assert free.distances.shape == (len(query.frames), len(free.take_frames))

    pinned = inspect(index, query, match, method, pins=[(60, 80)])
    assert [60, 80] in pinned.path.tolist()
    again = search(index, query, method, pins={match.file: [(60, 80)]}).matches[0]
    moved = with_path(match, index, pinned)
    assert (again.path.tolist(), again.start, again.score) == (moved.path.tolist(), moved.start, match.score)


def test_crossing_pins_are_named_in_the_sources_frames(index):
    query = query_of(filmed(KICK.take), (30, 100))
    with pytest.raises(MotrellisError, match="50 ↔ 90 and 60 ↔ 80 cross"):
        inspect(index, query, search(index, query).matches[0], pins=[(60, 80), (50, 90)])


def test_cropped_legs_and_a_gap_do_not_spoil_the_match(index):
    other = performance("throw", seed=1)
    start, stop = span(other, "throw overhead")
    tracks = filmed(other.take)
    tracks.keypoints[0, :, [LEFT_KNEE, LEFT_ANKLE, RIGHT_KNEE, RIGHT_ANKLE]] = np.nan
    tracks.keypoints[0, start : start + 4] = tracks.keypoints[0, start + 10 : start + 18] = np.nan
    results = search(index, query_of(tracks, (start, stop)))
    best = results.matches[0]
    assert (best.take, best.path[0, 0], results.nothing_close) == ("throw", start + 4, False)


def test_nothing_is_close_when_the_library_lacks_the_motion(tmp_path):
    index = open_index(Library.open(write_library(tmp_path, ["punch"])))
    sitting = performance("sit")
    results = search(index, query_of(filmed(sitting.take), span(sitting, "sit down")))
    assert (results.nothing_close, len(results.matches)) == (True, 1)


@pytest.mark.parametrize("method", METHODS)
def test_one_frame_is_a_query(index, method):
    best = search(index, query_of(filmed(KICK.take), (71, 72)), method).matches[0]
    assert set(best.path[:, 0]) == {71}
    assert np.isfinite(best.score)


def test_unusable_queries_say_why(index):
    tracks = filmed(KICK.take)
    with pytest.raises(FileError, match=f"within 0:{tracks.frame_count}"):
        query_of(tracks, (5000, 6000))
    with pytest.raises(FileError, match=f"can last {MAX_QUERY_SECONDS} s"):
        query_of(replace(tracks, times=tracks.times * 1000))
    with pytest.raises(FileError, match="only the T-pose"):
        Query.from_take(Path("take.bvh"), replace(KICK.take, first_frame=1), (0, 1))
    tracks.keypoints[0, :20] = np.nan
    with pytest.raises(NobodySeen, match="not found in frames 0:20"):
        query_of(tracks, (0, 20))
    tracks.keypoints[..., 2] = 0
    with pytest.raises(NobodySeen, match="too little"):
        search(index, query_of(tracks))


def test_a_search_can_be_cancelled(index):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        search(index, query_of(filmed(KICK.take)), progress=cancel)
