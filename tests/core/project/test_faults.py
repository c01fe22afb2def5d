import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from motrellis.core.errors import FileError
from motrellis.core.labels.labelset import TakeRecord
from motrellis.core.project.backups import backups_of
from motrellis.core.project.project import Project
from support.projects import entered

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


def in_another_process(code, path):
    """What the code prints, or the message of the FileError that it raises."""
    script = (
        "import os, sys\nfrom pathlib import Path\nfrom motrellis.core.errors import FileError\n"
        "from motrellis.core.project.project import Project\npath = Path(sys.argv[1])\n"
        f"try:\n    {'; '.join(code)}\nexcept FileError as error:\n    print(error)"
    )
    return subprocess.run(
        [sys.executable, "-c", script, path], capture_output=True, text=True, check=True
    ).stdout


def altered(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "text": lambda path: path.write_text("take,action\n" * 500),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20000]),
    "last page zeroed": lambda path: path.write_bytes(path.read_bytes()[:-4096] + bytes(4096)),
    "schema garbled": lambda path: path.write_bytes(
        path.read_bytes().replace(b"CREATE TABLE", b"CREATE \xff\xfeBLE")
    ),
    "note garbled": lambda path: path.write_bytes(path.read_bytes().replace(b"=1+1", b"=\xff\xfe1")),
    "status garbled": lambda path: path.write_bytes(path.read_bytes().replace(b"done=1+1", b"dune=1+1")),
    "column renamed": lambda path: path.write_bytes(path.read_bytes().replace(b"offset_s", b"offset_t")),
    "another program's": lambda path: altered(path, "PRAGMA application_id = 7"),
    "table dropped": lambda path: altered(path, "DROP TABLE pins"),
    "rows orphaned": lambda path: altered(path, "DELETE FROM actions"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_left_alone_and_its_backup_restores_the_work(project, damage):
    path, work = project.path, entered(project.path)
    project.close()
    DAMAGE[damage](path)
    before, backups = path.read_bytes(), backups_of(path)
    for read_only in (False, True):
        with pytest.raises(FileError, match="damaged or not a Motrellis project") as refusal:
            Project.open(path, read_only)
    assert str(backups[-1]) in str(refusal.value)
    with Project.open(backups[-1]) as restored:
        assert restored.path == path.with_name("work restored.motrellis")
        assert (entered(restored.path), restored.media.missing()) == (work, [])
    assert (path.read_bytes(), backups_of(path)) == (before, backups)


def test_a_file_from_a_newer_version_is_left_alone(project):
    project.close()
    altered(project.path, "PRAGMA user_version = 999")
    before = project.path.read_bytes()
    with pytest.raises(FileError, match=r"newer Motrellis.*update"):
        Project.open(project.path)
    assert project.path.read_bytes() == before


def test_a_missing_project_is_not_created(tmp_path):
    with pytest.raises(FileError, match="no such project"):
        Project.open(tmp_path / "absent.motrellis")
    assert list(tmp_path.iterdir()) == []


def test_creating_and_saving_never_replace_a_file(project, tmp_path):
    other = tmp_path / "other.motrellis"
    other.write_text("precious")
    for write in (Project.create, project.save_as):
        with pytest.raises(FileError, match="already exists"):
            write(other)
    assert other.read_text() == "precious"
    project.state["frame"] = 1


def test_a_second_instance_is_refused_but_may_read(project, tmp_path):
    link = tmp_path / "link.motrellis"
    link.symlink_to(project.path)
    with pytest.raises(FileError, match="already open in another"):
        Project.open(link)
    said = in_another_process(
        ["print(Project.open(path, True).state['frame'])", "Project.open(path)"], project.path
    )
    assert said.startswith("17\n")
    assert "already open in another" in said
    project.close()
    Project.open(link).close()


def test_a_reader_cannot_write_and_does_not_hold_up_the_writer(project):
    with Project.open(project.path, read_only=True) as reader:
        project.state["frame"] = 18
        with pytest.raises(FileError, match="reading only"):
            reader.state["frame"] = 19


def test_a_copy_made_while_the_project_is_open_has_every_edit(project, tmp_path):
    assert entered(shutil.copy(project.path, tmp_path)) == entered(project.path)


def test_a_full_disk_refuses_the_edit_and_work_goes_on_once_there_is_room(project):
    before = entered(project.path)
    connection = project._database.connection
    connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(FileError, match="disk is full"), project.edit("Note"):
        project.search.set_range(project.video, None)
        project.labels.set_review(1, 1, TakeRecord(note="long " * 9000))
    assert entered(project.path) == before
    connection.execute("PRAGMA max_page_count = 100000")
    with project.edit("Range") as change:
        project.search.set_range(project.video, None)
    assert change.tables == {"ranges"}


@posix_only
def test_a_write_that_the_system_cuts_short_loses_nothing(project):
    before = entered(project.path)
    project.close()
    said = in_another_process(
        [
            "import resource",
            "project = Project.open(path)",
            "resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 5000,) * 2)",
            "project.state['long'] = 'x' * 100000",
        ],
        project.path,
    )
    assert "this change was not made" in said
    with Project.open(project.path) as again:
        assert (entered(again.path), "long" in again.state) == (before, False)


@posix_only
def test_a_read_only_folder_is_named_and_can_still_be_read(project):
    # Not under tmp_path, which only its owner may enter: root has to become someone whom permissions bind.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(project.path, folder))
        path.chmod(0o666)
        Path(folder).chmod(0o555)
        code = ["os.getuid() or os.setuid(65534)", "print(Project.open(path, True).state['frame'])"]
        said = in_another_process([*code, "Project.open(path)"], path)
        assert said.startswith("17\n")
        assert "read-only; copy it to a folder" in said
        assert [each.read_bytes() for each in Path(folder).iterdir()] == [project.path.read_bytes()]


@posix_only
@pytest.mark.parametrize("name", ["work.motrellis", "rescued.motrellis"])
def test_a_project_deleted_while_open_says_so_and_save_as_rescues_it(project, name):
    before = entered(project.path)
    project.path.unlink()
    with pytest.raises(FileError, match="moved or deleted"):
        project.state["frame"] = 1
    project.save_as(project.path.with_name(name))
    project.state["frame"] = 1
    assert entered(project.path) == before


def test_no_confirmed_edit_is_lost_when_the_process_is_killed():
    script = Path(__file__).parents[3] / "benchmarks" / "project_kills.py"
    run = subprocess.run([sys.executable, script, "10"], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "10 of 10" in run.stdout
