import shutil

import pytest

from motrellis.core.project.project import Project
from support.projects import BOX, LABELS, OVERRIDES, relink


def assert_whole(project):
    assert project.media.missing() == []
    assert project.search.boxes(project.video) == [BOX]
    assert project.search.all_pins(project.video) == {"b.bvh": [(7, 70)]}
    assert project.video in project.media.videos()
    assert project.overrides.all() == {"deep/c.bvh": OVERRIDES}
    assert set(project.labels.label_set().intervals) == set(LABELS.intervals)


@pytest.fixture
def away(project, tmp_path):
    """The media have moved and have other names."""
    folder = tmp_path / "disk two" / "données"
    folder.mkdir(parents=True)
    project.library.rename(folder / "takes")
    project.video.rename(folder / "renamed.mp4")
    return folder


def test_a_project_moved_with_its_media_needs_no_relinking(project, tmp_path):
    project.close()
    moved = project.path.parent.rename(tmp_path / "elsewhere #1?")
    with Project.open(moved / project.path.name) as again:
        assert_whole(again)


def test_save_as_moves_the_file_and_keeps_the_media(project, tmp_path):
    old = project.path
    project.save_as(tmp_path / "new.motrellis")
    assert not old.exists()
    assert_whole(project)
    Project.create(old).close()


def test_labels_open_without_their_media(project, away):
    project.close()
    with Project.open(project.path) as again:
        assert [item.kind for item in again.media.missing()] == ["library", "video"]
        assert again.labels.label_set().takes == LABELS.takes
        assert again.search.boxes(again.video) == [BOX]


def test_one_folder_relinks_everything_whatever_it_is_called_now(project, away, tmp_path):
    (away / "clip.mp4").write_text("stands for clip.xyz")
    (away / "takes" / "added.bvh").write_text("a new take")
    assert set(relink(project, tmp_path)) == {away / "takes", away / "renamed.mp4"}
    assert_whole(project)


def test_a_take_renamed_inside_a_moved_library_keeps_its_labels(project, away):
    (away / "takes" / "a.bvh").rename(away / "takes" / "walk.bvh")
    relink(project, away)
    assert set(project.labels.label_set().takes) == {"walk.bvh", "99_01"}


def test_of_identical_copies_the_namesake_is_chosen(project, away):
    for name in ("a.mp4", "clip.mp4"):
        shutil.copy(away / "renamed.mp4", away / name)
    relink(project, away)
    assert project.video == away / "clip.mp4"


def test_opening_moved_media_relinks_them(project, away):
    project.library, project.video = away / "takes", away / "renamed.mp4"
    assert_whole(project)


def test_other_footage_under_an_old_name_does_not_inherit_its_boxes(project, tmp_path):
    video = project.video
    video.rename(tmp_path / "kept.mp4")
    video.write_text("other footage")
    assert project.search.boxes(video) == []
    assert relink(project, tmp_path) == [tmp_path / "kept.mp4"]
    assert_whole(project)


def test_a_take_that_was_edited_keeps_its_labels(project):
    (project.library / "a.bvh").write_text("cleaned up")
    assert_whole(project)


def test_a_namesake_in_another_library_gets_neither_labels_nor_overrides(project, tmp_path):
    first = project.library
    project.library = shutil.copytree(first, tmp_path / "other")
    assert project.overrides.all() == {}
    assert set(project.labels.label_set().takes) == {"library/a.bvh", "99_01"}
    project.library = first
    assert_whole(project)


def test_an_image_folder_is_found_again(project, tmp_path):
    frames = tmp_path / "frames"
    frames.mkdir()
    for number in range(20):
        (frames / f"{number}.png").write_text(f"picture {number}")
    project.video = frames
    frames.rename(tmp_path / "shot")
    relink(project, tmp_path)
    assert project.video == tmp_path / "shot"


def test_untitled_projects_get_names_of_their_own():
    with Project.create_untitled("a/b: c") as first, Project.create_untitled("a/b: c") as second:
        assert (first.untitled, first.path.stem, second.path.stem) == (True, "a b  c", "a b  c 2")


def test_the_recognizer_is_found_after_save_as_and_a_move(tmp_path):
    home = tmp_path / "home"
    (home / "deeper").mkdir(parents=True)
    with Project.create(home / "work.motrellis") as project:
        assert project.recognizer is None
        project.state["recognizer"] = str(home / "absolute.recognizer")
        assert project.recognizer == home / "absolute.recognizer"
        project.recognizer = home / "kicks é.recognizer"
        project.save_as(home / "deeper" / "work.motrellis")
    moved = home.rename(tmp_path / "moved")
    with Project.open(moved / "deeper" / "work.motrellis") as project:
        assert project.recognizer == moved / "kicks é.recognizer"
