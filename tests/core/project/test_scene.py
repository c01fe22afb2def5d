from dataclasses import replace

import numpy as np
import pytest

from motrellis.core.errors import MotrellisError
from motrellis.core.people.corrections import NO_CORRECTIONS, Swap
from motrellis.core.project.scene_inputs import SceneInputs
from motrellis.core.trellis.choices import Choices, Pick
from support.projects import CHOICES


def test_pins_wait_for_their_own_library(project, tmp_path):
    video, store, first = project.video, project.scene, project.library
    (other := tmp_path / "other").mkdir()
    (other / "a.bvh").write_text("another take under the same name")
    project.library = other
    assert store.choices(video) == replace(CHOICES, pins=(), bans=())
    theirs = replace(CHOICES, pins=(Pick(2, 3, "a.bvh", 4),), bans=())
    with project.edit("Pin"):
        store.set_choices(video, theirs)
    assert (store.choices(video), store.choices(video, first)) == (theirs, CHOICES)


def test_new_tracks_leave_nothing_that_names_the_old_people(project):
    video, before = project.video, SceneInputs.of(project, project.video)
    with project.edit("Start again") as change:
        project.scene.replace_people(video, None)
    assert SceneInputs.of(project, video) == replace(
        before, boxes=[], corrections=NO_CORRECTIONS, packed_tracks=None
    )
    assert project.scene.choices(video) == Choices(CHOICES.method, CHOICES.ablation, CHOICES.weights)
    project.undo(change)
    assert (SceneInputs.of(project, video), project.scene.choices(video)) == (before, CHOICES)


def test_numpy_numbers_are_stored_as_numbers(project):
    with project.edit("Swap"):
        project.scene.set_corrections(project.video, NO_CORRECTIONS.then(Swap(*np.array([1, 2, 3]))))
    assert project.scene.corrections(project.video).steps == (Swap(1, 2, 3),)


def test_damaged_tracks_say_what_to_do(project):
    with project.edit("Damage"):
        project.scene.set_packed_tracks(project.video, project.scene.packed_tracks(project.video)[:200])
    with pytest.raises(MotrellisError, match="import them again"):
        project.scene.given_tracks(project.video)
