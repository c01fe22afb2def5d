from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from motrellis.core.errors import MotrellisError
from motrellis.core.features.choices import load_feature
from motrellis.core.features.feature import Clip, Projection
from motrellis.core.features.pose import PoseFeature
from motrellis.core.features.trajectories import STEPS
from motrellis.core.features.trajectory_feature import TrajectoryFeature
from motrellis.core.geometry.body import JOINTS, mirrored
from motrellis.core.geometry.timing import sample_frames
from motrellis.core.geometry.view import View, heading
from motrellis.core.people.tracks import Tracks
from motrellis.core.progress import no_progress
from motrellis.core.retrieval import index as index_module
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import NobodySeen, Query
from motrellis.core.retrieval.search import search
from support.libraries import filmed, performance, span, write_library
from support.rendering import render


@pytest.fixture
def library(tmp_path):
    return Library.open(write_library(tmp_path / "takes", ("kick", "pick", "sit")))


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


@pytest.mark.parametrize(("name", "action", "mirror"), [("kick", "kick", True), ("pick", "pick up", False)])
def test_a_panning_video_of_another_person_finds_the_action(tmp_path, library, name, action, mirror):
    other = performance(name, seed=1)
    start, stop = span(other, action)
    body = other.take.body(sample_frames(stop, other.take.fps, start))[:40]
    body = mirrored(body) if mirror else body
    footage, joints = render(tmp_path / "clip.mp4", body, View(float(heading(body[0])) + 70, 85), pan=(1, 0))
    keypoints = np.insert(joints, 2, 1.0, axis=-1)[None]
    tracks = Tracks((1,), footage.boxes[None], keypoints, JOINTS, np.arange(len(body)) / 24)
    first, last = span(performance(name), action)
    for feature in "t", "p+t":
        index = open_index(library, feature=load_feature(feature))
        best = search(index, Query.from_tracks(footage.path, tracks)).matches[0]
        assert best.take == name
        assert first <= best.path[-5, 1] <= last


@pytest.mark.parametrize("feature", ["t", "p+t"])
def test_a_range_of_a_take_finds_itself_from_its_first_frame(library, feature):
    take = library.take("kick.bvh")
    query = Query.from_take(library.path(take), library.load(take), span(performance("kick"), "kick"))
    results = search(open_index(library, feature=load_feature(feature)), query)
    best = results.matches[0]
    assert (best.take, best.mirrored, results.nothing_close) == ("kick", False, False)
    assert best.score < 0.01
    np.testing.assert_array_equal(best.path[:, 0], best.path[:, 1])


def test_mirroring_a_clip_describes_the_mirrored_body():
    body, view, feature = performance("kick").take.body()[1:80], View(40, 80), load_feature("t")
    clip = Clip(np.empty(0), Projection(body, view))
    plain, flipped, image = (
        unit(feature.describe_clip(each, no_progress)[STEPS:])
        for each in (
            clip,
            replace(clip, mirrored=True),
            Clip(np.empty(0), Projection(mirrored(body), view.mirrored())),
        )
    )
    assert np.vecdot(flipped, image).mean() > 0.85
    assert np.vecdot(plain, image).mean() < 0.4


def test_the_joined_index_is_made_from_the_stored_parts_without_seams(library, monkeypatch):
    feature, take = load_feature("p+t"), library.takes[0]
    expected = unit(feature.describe_body(library.body(take))[:, 3])
    monkeypatch.setattr(index_module, "_SAMPLES_AT_ONCE", 50)
    for part in feature.parts:
        open_index(library, feature=part)
    for kind in PoseFeature, TrajectoryFeature:
        monkeypatch.delattr(kind, "describe_body")
    rows = open_index(library, feature=feature).features(take, 3)
    assert np.vecdot(rows, expected).min() > 0.99
    # Pose keeps its half where no trajectory ends, or every query would be drawn to the starts of takes.
    pose = rows[:, : feature.parts[0].shape[1]]
    np.testing.assert_allclose(np.vecdot(pose, pose), 0.5, atol=0.02)


def test_queries_without_trajectories_say_why(library):
    index, take = open_index(library, feature=load_feature("t")), library.takes[0]
    with pytest.raises(NobodySeen, match="choose more frames"):
        search(index, Query.from_take(library.path(take), library.load(take), (0, 8)))
    with pytest.raises(MotrellisError, match="keypoint file has no trajectories"):
        search(index, Query.from_tracks(Path("clip.npz"), filmed(performance("kick").take)))
