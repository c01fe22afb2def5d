"""Preferences that outlive a project: theme, layout and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from ..core.cache import data_folder

_MOST_RECENT = 30


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    """Projects that still exist, the latest first."""
    stored = settings().value("recent", [], list)
    assert isinstance(stored, list)
    return [path for path in map(Path, stored) if path.is_file()]


def remember_project(path: Path) -> None:
    others = [other for other in recent_projects() if other != path]
    settings().setValue("recent", [str(project) for project in [path, *others][:_MOST_RECENT]])
