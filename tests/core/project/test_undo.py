import random
from contextlib import suppress

import pytest

from motrellis.core.errors import MotrellisError
from motrellis.core.labels.actions import Action
from motrellis.core.labels.clock import Clock
from motrellis.core.labels.labelset import Status, TakeRecord
from motrellis.core.motion.take import Overrides
from motrellis.core.people.tracks import Box
from support.projects import CLICKS, LABELS, TAKES, entered


def random_edit(project, chance):
    labels, video, pick = project.labels, project.video, chance.choice
    recordings = labels.recordings.all()
    recording, target = pick(list(recordings)), pick(list(recordings))
    action, other = (pick(labels.actions.all()[-4:]).name for _ in range(2))
    people = list(labels.annotators.all())
    who = pick(people)
    start = chance.randrange(60)
    span = start, start + chance.randint(1, 30)
    name = pick("abcdefgh")
    edits = [
        *[lambda: labels.intervals(who).add(recording, {action: [span]})] * 4,
        lambda: labels.intervals(who).set(recording, action, []),
        lambda: labels.rejections(who).add(recording, {action: [span]}),
        lambda: labels.settle((people[0], people[-1]), recording, action, span, pick([[span], [], None])),
        lambda: labels.set_review(who, recording, TakeRecord(pick(list(Status)), name)),
        lambda: labels.actions.add(Action(name, pick("123"), "#123456")),
        lambda: labels.actions.update(action, Action(name, pick("123"), "#654321")),
        lambda: labels.actions.merge(action, other),
        lambda: labels.actions.remove(action),
        lambda: labels.actions.reorder([other, action]),
        lambda: labels.annotators.add(name),
        lambda: labels.annotators.rename(who, name),
        lambda: labels.annotators.remove(who),
        lambda: labels.add(LABELS, who),
        lambda: labels.move(
            recording, recordings[recording].clock, {target: Clock(pick([24.0, 120.0]), 300)}
        ),
        lambda: labels.recordings.attach(recording, pick([video, None]), chance.random()),
        lambda: project.search.set_range(video, pick([span, None])),
        lambda: project.search.set_box(video, Box(start % 3, 0, *(chance.random() for _ in range(4)))),
        lambda: project.search.remove_box(video, Box(start % 3, 0, 0, 0, 0, 0)),
        lambda: project.search.set_pins(video, pick(TAKES), [span][: start % 2]),
        lambda: project.overrides.set(pick(TAKES), Overrides(fps=pick([None, 30.0, 59.94]))),
        lambda: project.court.set_clicks(video, chance.sample(CLICKS, chance.randint(0, 3))),
    ]
    pick(edits)()


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_undo_and_redo_through_every_state(project, seed):
    chance = random.Random(seed)
    states, changes = [entered(project.path)], []
    for _ in range(60):
        with suppress(MotrellisError):
            with project.edit("Random") as change:
                for _ in range(chance.randint(1, 3)):
                    random_edit(project, chance)
            changes.append(change)
            states.append(entered(project.path))
            assert bool(change) == (states[-1] != states[-2])
        assert entered(project.path) == states[-1]
    assert len(changes) > 30
    for change, before in zip(changes[::-1], states[-2::-1], strict=True):
        project.undo(change)
        assert entered(project.path) == before
    for change, after in zip(changes, states[1:], strict=True):
        project.redo(change)
        assert entered(project.path) == after


def test_an_edit_that_ends_where_it_began_is_no_step(project):
    with project.edit("Nothing") as change:
        project.search.set_range(project.video, (0, 1))
        project.search.set_range(project.video, (5, 50))
        project.court.set_clicks(project.video, CLICKS)
    assert not change


def test_an_edit_inside_another_is_part_of_it(project):
    with project.edit("Both") as change:
        project.search.set_range(project.video, None)
        with project.edit("Inner"):
            project.court.set_clicks(project.video, [])
    assert (change.title, change.tables) == ("Both", {"ranges", "clicks"})


def test_where_the_user_is_stays_put_on_undo(project):
    with project.edit("Range") as change:
        project.search.set_range(project.video, (1, 2))
        project.state["frame"] = 99
    project.undo(change)
    assert (project.search.range(project.video), project.state["frame"]) == ((5, 50), 99)


def test_writing_outside_an_edit_is_a_mistake_in_the_code(project):
    with pytest.raises(RuntimeError, match=r"project\.edit"):
        project.search.set_range(project.video, (1, 2))


def test_undo_survives_save_as(project, tmp_path):
    with project.edit("Range") as change:
        project.search.set_range(project.video, (1, 2))
    project.save_as(tmp_path / "moved.motrellis")
    project.undo(change)
    assert project.search.range(project.video) == (5, 50)
