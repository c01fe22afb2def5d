from dataclasses import replace

import pytest

from motrellis.core.project.judgement_store import Asked
from support.projects import JUDGEMENT


@pytest.mark.parametrize(
    ("person", "start", "stop", "same"), [(1, 10, 55, True), (1, 40, 90, False), (2, 5, 50, False)]
)
def test_marks_follow_an_adjusted_range_but_not_another_query(project, person, start, stop, same):
    found = project.judgements.about(Asked(project.video, person, start, stop))
    assert found == (([JUDGEMENT], []) if same else ([], [[JUDGEMENT]]))


def test_a_new_mark_replaces_the_one_made_before_the_range_was_adjusted(project):
    changed = replace(JUDGEMENT, right=True)
    with project.edit("Mark") as change:
        project.judgements.set(Asked(project.video, 1, 8, 50), changed)
    assert project.judgements.about(Asked(project.video, 1, 5, 50)) == ([changed], [])
    project.undo(change)
    assert project.judgements.about(Asked(project.video, 1, 5, 50)) == ([JUDGEMENT], [])
