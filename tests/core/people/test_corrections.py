from dataclasses import asdict, replace

import numpy as np
import pytest

from motrellis.core.geometry.body import HEAD
from motrellis.core.people.blazepose import NAMES
from motrellis.core.people.correcting import before_corrections, corrected
from motrellis.core.people.corrections import (
    KINDS,
    Corrections,
    Deletion,
    JointFix,
    Merge,
    Name,
    Split,
    Swap,
    wrong_side,
)
from motrellis.core.people.doubts import doubts
from motrellis.core.people.tracks import Box, Tracks, boxes_around, load_tracks, save_tracks
from support.crowds import SHAPE

FRAMES = 40


@pytest.fixture
def tracks():
    """People 1, 2 and 3 stand at x = 100, 200 and 300."""
    keypoints = np.ones((3, FRAMES, len(NAMES), 3), np.float32)
    keypoints[..., :2] = SHAPE + np.array([[100, 50], [200, 50], [300, 50]])[:, None, None]
    return Tracks((1, 2, 3), boxes_around(keypoints), keypoints, NAMES, np.arange(FRAMES) / 30)


def after(tracks, *steps):
    return corrected(tracks, Corrections(steps))


def bodies(tracks, person):
    """Whose body the person has on frames 0, 10, 20 and 30; 0 for none."""
    return np.nan_to_num(tracks.body(person)[::10, 2, 0] / 100).round().tolist()


def test_each_step_speaks_of_people_as_the_last_left_them(tracks):
    result = after(tracks, Swap(1, 2, 10), Swap(1, 3, 20, 30), Split(2, 4, 30), Deletion(3, 0, 10))
    found = [bodies(result, person) for person in result.people]
    assert found == [[1, 2, 3, 2], [2, 1, 1, 0], [0, 3, 2, 3], [0, 0, 0, 1]]
    assert bodies(tracks, 1) == [1, 1, 1, 1]


def test_a_merge_undoes_a_split_and_keeps_the_name(tracks):
    result = after(tracks, Split(1, 4, 15), Name(4, "Guard"), Merge(1, 4))
    assert result.people == (1, 2, 3) and np.array_equal(result.keypoints, tracks.keypoints)
    assert result.label(1) == "Guard" and result.label(2) == "Person 2"


def test_steps_about_people_or_frames_that_are_gone_do_nothing(tracks):
    steps = Deletion(2), Swap(1, 2, 0), Merge(3, 2), Merge(1, 1), Name(2, "x"), JointFix(99, 1, "nose", 0, 0)
    result = after(tracks, *steps, JointFix(0, 1, "tail", 0, 0))
    assert (
        result.people == (1, 3)
        and np.array_equal(result.keypoints, tracks.keypoints[::2])
        and not result.labels
    )
    assert after(tracks, *map(Deletion, tracks.people)).keypoints.shape == (0, FRAMES, len(NAMES), 3)


def test_fixed_joints_are_exact_draw_their_neighbours_and_go_with_the_body(tracks):
    fixes = JointFix(20, 1, "head", 130, 10), JointFix(21, 1, "head", 120, 10)
    head = after(tracks, *fixes, Swap(1, 2, 5)).body(2)[:, HEAD]
    assert np.allclose(head[20:22], [[130, 10, 1], [120, 10, 1]])
    assert 100 < head[18, 0] < head[19, 0] < 130 and np.allclose(head[[16, 25], 0], 100)


def test_a_box_drawn_after_swaps_marks_the_track_that_the_user_sees(tracks):
    corrections = Corrections((Swap(1, 2, 10), Swap(1, 3, 20), Split(2, 4, 30)))
    shown = corrected(tracks, corrections)
    for person in shown.people:
        for frame in np.flatnonzero(shown.present(person)[::10]):
            [box] = before_corrections([Box(10 * frame, person, 0, 0, 9, 9)], corrections)
            assert box.person == bodies(shown, person)[frame]


def test_a_new_box_lifts_only_the_deletion_that_would_hide_it():
    steps = Deletion(1, 5, 9), Deletion(1, 20), Deletion(2), Split(1, 7, 3)
    assert Corrections(steps).after_box(Box(6, 1, 0, 0, 9, 9)).steps == steps[1:]
    assert Corrections(steps).unused_person([Box(0, 4, 0, 0, 9, 9)]) == 8
    assert all(KINDS["deletion"](**asdict(step)) == step for step in steps[:3])


@pytest.mark.parametrize(("frame", "wanted"), [(4, (0, 5)), (10, (11, 30)), (15, (15, 30)), (35, (35, None))])
def test_a_swap_runs_away_from_the_boxes(frame, wanted):
    boxes = [Box(10, 1, 0, 0, 9, 9), Box(30, 2, 0, 0, 9, 9), Box(20, 3, 0, 0, 9, 9)]
    assert wrong_side(frame, (1, 2), boxes) == wanted


def test_doubts_name_the_frames_and_people(tracks, tmp_path):
    assert doubts(tracks) == []
    certainty = np.ones((3, FRAMES), np.float32)
    certainty[2, 2:4] = 0.2
    tracks.keypoints[2, 25:38, :, 2] = 0.1
    result = after(replace(tracks, certainty=certainty), Swap(1, 2, 20), Deletion(3, 8, 12), Name(3, "Wing"))
    save_tracks(result, tmp_path / "t.npz")
    found = doubts(load_tracks(tmp_path / "t.npz"))
    assert [(each.kind, each.start, each.stop, each.people) for each in found] == [
        ("identity", 2, 4, (3,)),
        ("lost", 8, 12, (3,)),
        ("leap", 19, 21, (1,)),
        ("leap", 19, 21, (2,)),
        ("unclear", 25, 38, (3,)),
    ]
    assert found[0].reason.startswith("Wing ")
