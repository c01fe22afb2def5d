import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from motrellis.core.labels.intervals import Interval
from motrellis.core.project import schema
from motrellis.core.project.backups import backups_of
from motrellis.core.project.judgement_store import Asked
from motrellis.core.project.project import Project
from support.projects import (
    BOX,
    CHOICES,
    CLICKS,
    CORRECTIONS,
    JUDGEMENT,
    LABELS,
    OVERRIDES,
    entered,
    write_media,
)

STORED = Path(__file__).parent / "stored"
VERSIONS = range(1, schema.current_version() + 1)


def stored_copy(version, folder):
    return Path(shutil.copy(STORED / f"version-{version}.motrellis", folder))


def query(path, text):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(text).fetchall()


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_file_of_each_version_opens_with_all_that_it_held(version, read_only, tmp_path):
    path = stored_copy(version, tmp_path)
    assert query(path, "PRAGMA user_version") == [(version,)]
    write_media(tmp_path)
    with Project.open(path, read_only) as project:
        video, labels = tmp_path / "clip.mp4", project.labels
        assert (project.video, project.library, project.state["frame"]) == (video, tmp_path / "library", 17)
        assert project.media.missing() == []
        assert project.search.range(video) == (5, 50)
        assert project.search.boxes(video) == [BOX]
        assert project.search.pins(video, "b.bvh") == [(7, 70)]
        assert project.judgements.about(Asked(video, 1, 5, 50)) == ([JUDGEMENT], [])
        assert project.overrides.all() == {"deep/c.bvh": OVERRIDES}
        assert project.court.template(video).name == "tennis"
        assert project.court.clicks(video) == CLICKS
        assert project.scene.range(video) == (2, 40)
        assert project.scene.corrections(video) == CORRECTIONS
        assert project.scene.given_tracks(video).people == (4,)
        assert project.scene.choices(video) == CHOICES
        assert set(labels.label_set().intervals) == set(LABELS.intervals)
        assert labels.label_set().takes == LABELS.takes
        assert labels.label_set(labels.annotators.named("second")).intervals == [
            Interval("a.bvh", "walk", 1, 25)
        ]
        assert labels.rejected() == [Interval("a.bvh", "kick", 40, 44)]
        assert labels.settlements((1, 2), True).of(1) == {"walk": [(1, 25)]}
        assert labels.recordings.attachment(1) == (video, -0.5)


def test_the_latest_stored_file_has_a_row_in_every_table_and_todays_schema(project, tmp_path):
    path = stored_copy(VERSIONS[-1], tmp_path)
    assert all(entered(path).values())
    definitions = "SELECT sql FROM sqlite_master ORDER BY name"
    assert query(path, definitions) == query(project.path, definitions)


def test_a_project_holds_no_absolute_path(project, tmp_path):
    assert tmp_path.name.encode() not in project.path.read_bytes()


def test_every_table_can_be_undone(project):
    for table in entered(project.path):
        assert query(project.path, f"SELECT 1 FROM pragma_table_info('{table}') WHERE pk")
        rules = query(project.path, f"SELECT on_update, on_delete FROM pragma_foreign_key_list('{table}')")
        assert set(rules) <= {("NO ACTION", "NO ACTION")}


def test_an_old_file_is_backed_up_and_then_migrated(tmp_path, monkeypatch):
    path = stored_copy(1, tmp_path)
    before = path.read_bytes()
    monkeypatch.setattr(schema, "SCRIPTS", [*schema.SCRIPTS, "CREATE TABLE later (id INTEGER PRIMARY KEY);"])
    Project.open(path, read_only=True).close()
    assert path.read_bytes() == before
    Project.open(path).close()
    assert query(path, "PRAGMA user_version") == [(VERSIONS[-1] + 1,)]
    assert entered(path)["later"] == set()
    assert backups_of(path)[0].read_bytes() == before


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    path = stored_copy(1, tmp_path)
    before = path.read_bytes()
    monkeypatch.setattr(schema, "SCRIPTS", [*schema.SCRIPTS, "DELETE FROM intervals; DROP TABLE absent;"])
    with pytest.raises(sqlite3.OperationalError):
        Project.open(path)
    assert path.read_bytes() == before
