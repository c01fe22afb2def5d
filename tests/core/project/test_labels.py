import shutil

import numpy as np
import pytest

from motrellis.core.errors import MotrellisError
from motrellis.core.labels.actions import Action
from motrellis.core.labels.catalogue import NO_TAKES, Catalogue
from motrellis.core.labels.clock import V3DR_CLOCK, Clock
from motrellis.core.labels.intervals import Interval
from motrellis.core.labels.labelset import LabelSet, Status, TakeRecord
from motrellis.core.project.comparison import Comparison
from motrellis.core.project.merging import read_annotators, same_work
from motrellis.core.project.placing import find_placements, place
from motrellis.core.project.recordings import Recording
from motrellis.core.project.sheet import Sheet
from support.projects import LABELS

ME, OTHER, TAKE = 1, 2, 1


def test_renaming_and_merging_reach_every_annotator_rejection_and_settlement(project):
    labels = project.labels
    with project.edit("Tidy"):
        labels.actions.update("kick", Action("strike", "7", "#112233"))
        labels.actions.merge("walk", "turn")
    assert labels.rejected() == [Interval("a.bvh", "strike", 40, 44)]
    assert labels.intervals(ME).of(TAKE) == {"turn": [(1, 30)]}
    assert (
        labels.intervals(OTHER).of(TAKE)
        == labels.settlements((ME, OTHER), True).of(TAKE)
        == {"turn": [(1, 25)]}
    )
    assert [action.name for action in labels.actions.all() if action.key == "7"] == ["strike"]


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (Action(" Turn ", "7", "#112233"), "merge the two"),
        (Action(" ", "7", "#112233"), "needs a name"),
        (Action("walk", "s", "#112233"), "choose one of"),
        (Action("walk", "7", "red"), "not a colour"),
    ],
)
def test_an_unusable_action_is_refused(project, action, why):
    with pytest.raises(MotrellisError, match=why), project.edit("Change"):
        project.labels.actions.update("walk", action)


def test_adding_labels_removes_nothing_and_twice_is_once(project):
    more = LabelSet(intervals=[Interval("a.bvh", "WALK", 15, 40)], takes={"a.bvh": TakeRecord(note="limp")})
    with project.edit("Import"):
        project.labels.add(more)
    record = project.labels.label_set().takes["a.bvh"]
    assert project.labels.intervals(ME).of(TAKE)["walk"] == [(1, 40)]
    assert (record.status, record.note) == (Status.DONE, f"{LABELS.takes['a.bvh'].note}; limp")
    with project.edit("Again") as change:
        project.labels.add(more)
        project.labels.add(LABELS)
    assert not change


@pytest.mark.parametrize("name", ["../clip.mp4", "/etc", "nul\0", "x" * 5000])
def test_a_name_in_a_label_file_never_reaches_outside_the_library(project, name):
    with project.edit("Import"):
        project.labels.add(LabelSet(intervals=[Interval(name, "walk", 0, 1)]))
    assert Recording(name) in project.labels.recordings.all().values()


def test_a_videos_uneven_timestamps_are_kept(project):
    times = np.array([0.0, 0.04, 0.2, 0.24])
    with project.edit("Label"):
        video = project.labels.recordings.register(
            Recording("clip.mp4", Clock(12.5, 4, 0, times=times), project.video, True)
        )
    assert project.labels.recordings.all()[video].clock.seconds(2) == 0.2


def test_labels_are_not_shown_on_other_footage_of_the_same_name(project):
    recordings = project.labels.recordings
    with project.edit("Label"):
        old = recordings.register(Recording("clip.mp4", None, project.video, True))
        project.video.write_text("other footage")
        new = recordings.register(Recording("clip.mp4", None, project.video, True))
    assert (recordings.all()[old].path, recordings.all()[new].path) == (None, project.video)


def placed(project, clocks, everything=False):
    labels = project.labels
    found = find_placements(labels, labels.recordings.all(), Catalogue(clocks))
    at_hand = {file: Recording(file, clock, project.library / file) for file, clock in clocks.items()}
    with project.edit("Place"):
        place(labels, [each for each in found if each.certain or everything], at_hand)
    return {interval for interval in labels.label_set().intervals if interval.action != "turn"}


@pytest.mark.parametrize("name", ["b", "b.bvh"])
def test_labels_that_came_before_their_take_land_on_its_rows(project, name):
    library, project.library = project.library, None
    with project.edit("Import"):
        project.labels.add(
            LabelSet([], [Interval(name, "run", 2, 6)], {name: TakeRecord(Status.DONE, clock=V3DR_CLOCK)})
        )
    project.library = library
    assert Interval("b.bvh", "run", 10, 30) in placed(project, {"b.bvh": Clock(120.0, 100)})
    assert project.labels.label_set().done() == {"a.bvh", "b.bvh"}
    assert [each.path for each in project.labels.recordings.all().values()].count(None) == 1


def test_labels_that_do_not_fit_a_namesake_stay_where_they_are(project):
    with project.edit("Import"):
        project.labels.add(LabelSet([], [Interval("b", "run", 50, 60)], {"b": TakeRecord(clock=V3DR_CLOCK)}))
    assert Interval("b", "run", 50, 60) in placed(project, {"b.bvh": Clock(24.0, 20)})


def test_a_take_replaced_by_a_copy_at_another_rate_keeps_its_labels_in_time(project):
    assert Interval("a.bvh", "walk", 1, 4) in placed(project, {"a.bvh": Clock(24.0, 100)})
    assert project.labels.rejected() == [Interval("a.bvh", "kick", 8, 9)]


def test_labels_of_another_library_move_only_when_asked(project, tmp_path):
    project.library = shutil.copytree(project.library, tmp_path / "other")
    clocks = {"a.bvh": Clock(120.0, 500)}
    assert Interval("library/a.bvh", "walk", 1, 20) in placed(project, clocks)
    assert Interval("a.bvh", "walk", 1, 20) in placed(project, clocks, everything=True)
    assert project.labels.recordings.attachment(3) == (project.video, -0.5)


def test_a_colleagues_project_is_read_by_annotator(project):
    found = read_annotators(project.path, NO_TAKES)
    assert list(found) == ["Me (work)", "Second (work)"]
    assert [same_work(labels, project.labels.label_set()) for labels in found.values()] == [True, False]


def comparison(project, tolerance_s=0.0):
    labels = project.labels
    return Comparison(labels, Sheet(labels, ME), Sheet(labels, OTHER), tolerance_s)


def test_the_agreed_labels_follow_the_settlements_and_flag_what_is_open(project):
    labels = project.labels
    agreed = comparison(project).agreed(labels.recordings.all())
    assert set(agreed.intervals) == {Interval("a.bvh", "walk", 1, 25), Interval("99_01", "hop", 0, 5)}
    assert agreed.takes["a.bvh"].status is Status.FLAGGED
    with project.edit("Settle"):
        labels.settle((OTHER, ME), TAKE, "turn", (10, 30), [(8, 20), (20, 22)])
    agreed = comparison(project).agreed(labels.recordings.all())
    assert [each.span for each in agreed.intervals if each.action == "turn"] == [(8, 20), (20, 22)]
    assert agreed.takes["a.bvh"].status is Status.DONE
    assert set(labels.label_set(ME).intervals) == set(LABELS.intervals)


def test_a_settlement_opens_again_when_the_disagreement_grows(project):
    def walks(tolerance_s=0.0):
        return [
            each.settled
            for each in comparison(project, tolerance_s).disputes(TAKE, 120)
            if each.action == "walk"
        ]

    assert (walks(), walks(0.05)) == ([((1, 25),)], [])
    with project.edit("Longer"):
        project.labels.intervals(OTHER).set(TAKE, "walk", [(1, 60)])
    assert walks() == [None]
