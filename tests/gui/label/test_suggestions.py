import pytest

from motrellis.core.demo.library import performances, true_labels, write_library
from motrellis.core.labels.intervals import overlap
from motrellis.core.progress import no_progress
from motrellis.core.project.project import Project
from motrellis.gui.label.desk import Kind
from support.driving import click, press, settle, wait_until
from support.labelling import choose, on_disk, open_label_workspace, stored


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    takes, folder = performances(), tmp_path_factory.mktemp("generated") / "library"
    write_library(folder, takes, no_progress)
    return folder, takes


@pytest.fixture
def workspace(window, generated, tmp_path):
    """The first half of the takes is done."""
    folder, takes = generated
    project = Project.create(tmp_path / "work.motrellis")
    project.library = folder
    with project.edit("Start"):
        project.labels.add(true_labels(dict(list(takes.items())[:18])))
    workspace = open_label_workspace(window, project)
    yield workspace
    assert window.problems.text == ""


def learned(window, workspace):
    wait_until(lambda: not workspace.suggesting.busy)
    settle(window)
    return workspace.desk.entry, workspace.desk.selection


def test_suggestions_stay_apart_until_accepted_and_each_answer_is_remembered(window, workspace, generated):
    before = on_disk(workspace)
    choose(workspace.suggestions.action, "kick")
    press(window, "N")
    first, proposed = learned(window, workspace)
    kicks = [span[1:] for span in generated[1][first.name].spans if span[0] == "kick"]
    assert (proposed.kind, proposed.action) == (Kind.SUGGESTION, "kick")
    assert overlap(proposed.span, kicks[0])
    assert (workspace.bench.playhead.playing, workspace.bench.playhead.marks) == (True, proposed.span)
    press(window, "C")
    assert on_disk(workspace) == before

    press(window, "A")
    second, refused = learned(window, workspace)
    accepted = (first.name, "kick", proposed.span[0], proposed.span[1] - 1)
    assert set(on_disk(workspace).intervals) - set(before.intervals) == {accepted}
    press(window, "D")
    learned(window, workspace)
    assert workspace.desk.store.rejected() == [(second.name, "kick", *refused.span)]
    assert not any(
        entry is second and overlap(item.span, refused.span)
        for entry, item, _ in workspace.suggesting.waiting()
    )

    press(window, "Ctrl+Z")
    learned(window, workspace)
    assert workspace.desk.entry is second
    assert any(overlap(item.span, refused.span) for item in workspace.desk.suggested)
    assert stored(workspace) == []


def test_skipping_moves_on_and_the_order_can_be_changed(window, workspace):
    press(window, "N")
    seen = [learned(window, workspace)]
    confident = workspace.desk.suggested[seen[0][1]]
    for _ in range(4):
        press(window, "N")
        seen.append(learned(window, workspace))
    assert len(set(seen)) == 5
    table = workspace.suggestions.table
    entry, item, _ = workspace.suggesting.waiting()[3]
    click(table, table.visualItemRect(table.topLevelItem(3)).center())
    assert (workspace.desk.entry, workspace.desk.selection) == (entry, item)

    workspace.desk.go(workspace.takes.shown[0])
    choose(workspace.suggestions.action, seen[0][1].action)
    choose(workspace.suggestions.order, "Most informative first")
    learned(window, workspace)
    assert workspace.suggesting.waiting()[0][2] < confident


def test_with_nothing_labelled_the_panel_says_what_to_do(window, workspace):
    choose(workspace.suggestions.action, "wave")
    press(window, "N")
    assert learned(window, workspace)[1] is None
    assert "Label another example" in workspace.suggestions.placeholder.hint


def test_late_suggestions_do_not_take_away_someone_who_went_on_labelling(window, workspace):
    entry = workspace.desk.entry
    workspace.next_suggestion()
    workspace.editor.add("wave", (2, 9))
    assert learned(window, workspace) == (entry, (Kind.LABEL, "wave", (2, 9)))
    assert workspace.suggesting.waiting()


def test_a_suggestion_that_has_gone_cannot_be_selected_or_reshaped(window, workspace):
    press(window, "N")
    entry, gone = learned(window, workspace)
    before = on_disk(workspace)
    workspace.suggesting.stop()
    workspace.suggesting.show(entry, gone)
    assert workspace.desk.selection is None
    workspace.editor.reshape(gone, gone.action, (gone.span[0], gone.span[1] + 1))
    assert (workspace.desk.suggested, on_disk(workspace)) == ({}, before)
