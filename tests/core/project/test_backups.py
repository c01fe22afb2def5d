from motrellis.core.project import backups
from motrellis.core.project.backups import backup_folder, backups_of
from motrellis.core.project.project import Project
from support.projects import entered


def edit(project, stop):
    with project.edit("Range"):
        project.search.set_range(project.video, (0, stop))


def test_backups_roll_while_editing_and_keep_earlier_days(project, monkeypatch):
    monkeypatch.setattr(backups, "INTERVAL_S", 0)
    folder = backup_folder(project.path)
    folder.mkdir()
    old = [
        folder / f"2020-01-{day:02} {hour}0000.000000Z.motrellis" for day in range(1, 21) for hour in (10, 11)
    ]
    for path in [*old, folder / "mine.motrellis"]:
        path.write_text("kept by hand or long ago")
    for stop in range(1, 15):
        edit(project, stop)
    project.close()
    kept = backups_of(project.path)
    assert kept[: -backups.KEPT_LATEST] == old[1::2][1 - backups.KEPT_DAYS :]
    assert [entered(path)["ranges"].pop()[2] for path in kept[-backups.KEPT_LATEST :]] == list(range(5, 15))
    assert (folder / "mine.motrellis").exists()


def test_opening_without_editing_does_not_push_backups_out(project):
    project.close()
    before = backups_of(project.path)
    for _ in range(3):
        Project.open(project.path).close()
    assert backups_of(project.path) == before != []


def test_a_backup_that_cannot_be_written_does_not_stop_the_work(project, monkeypatch, caplog):
    monkeypatch.setattr(backups, "INTERVAL_S", 0)
    backup_folder(project.path).write_text("in the way")
    edit(project, 9)
    project.close()
    assert "No backup" in caplog.text
    assert entered(project.path)["ranges"].pop()[2] == 9
