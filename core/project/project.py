"""A project: the one file that holds everything that a person enters."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Self

from ..cache import data_folder
from ..errors import FileError
from . import connections, schema
from .backups import Backups, backups_of, original_of
from .changes import Change
from .court_store import CourtStore
from .database import Database
from .faults import explaining
from .judgement_store import JudgementStore
from .label_store import LabelStore
from .media import Media, full_path, stored_path
from .override_store import OverrideStore
from .scene_store import SceneStore
from .schema import SUFFIX
from .search_store import SearchStore
from .state import State

__all__ = ["SUFFIX", "Change", "Project", "is_project", "reading_project"]

_LONGEST_NAME = 50


class Project:
    """Use it from the thread that opened it. Every edit is on disk when its block ends."""

    def __init__(self, database: Database, lock: ExitStack) -> None:
        self._database = database
        self._lock = lock
        self._backups = Backups(database.path, database.connection)
        self.state = State(database)
        self.media = Media(database, self.state)
        self.search = SearchStore(database, self.media)
        self.judgements = JudgementStore(database, self.media)
        self.overrides = OverrideStore(database, self.media)
        self.court = CourtStore(database, self.media)
        self.scene = SceneStore(database, self.media)
        self.labels = LabelStore(database, self.media, self.state)

    @classmethod
    def create(cls, path: Path) -> Self:
        """Never replaces a file."""
        with closing(connections.in_memory()) as empty:
            schema.migrate(empty, 0, schema.current_version())
            with (new := cls(Database(path, empty, read_only=False), ExitStack())).edit("Create"):
                new.labels.add_defaults()
            return cls._opened(path.resolve(), content=empty)

    @classmethod
    def create_untitled(cls, name: str) -> Self:
        """A new project in the user's data folder, named after what it was opened on."""
        return cls.create(_unused(_untitled_folder(), name))

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> Self:
        """`read_only` reads the project as it is now, even while a window has it or its folder is read-only.

        Opening a backup restores it as a new project beside the original, and changes neither.
        """
        path = path.resolve()
        if not path.is_file():
            raise FileError(path, "there is no such project; it may have been moved or renamed")
        original = original_of(path)
        if read_only:
            return cls(Database(original or path, connections.snapshot(path), read_only=True), ExitStack())
        if original is None:
            return cls._opened(path)
        with closing(connections.snapshot(path)) as backup:
            return cls._opened(_unused(original.parent, f"{original.stem} restored"), content=backup)

    @classmethod
    def _opened(cls, path: Path, content: sqlite3.Connection | None = None) -> Self:
        with ExitStack() as on_failure, explaining(path):
            lock = on_failure.enter_context(connections.lock(path))
            if content is not None:
                connections.write_new(path, content)
            connection = on_failure.enter_context(closing(connections.connect(path)))
            version = connections.checked_version(connection, path)
            backups = Backups(path, connection)
            if content is None:
                backups.take()
                backups.wait()
            if version < schema.current_version():
                schema.migrate(connection, version, schema.current_version())
            project = cls(Database(path, connection, read_only=False), lock)
            on_failure.pop_all()
        return project

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def untitled(self) -> bool:
        return self.path.parent == _untitled_folder()

    @property
    def library(self) -> Path | None:
        return self.media.current("library")

    @library.setter
    def library(self, folder: Path | None) -> None:
        self.media.set_current("library", folder)

    @property
    def video(self) -> Path | None:
        return self.media.current("video")

    @video.setter
    def video(self, path: Path | None) -> None:
        self.media.set_current("video", path)

    @property
    def recognizer(self) -> Path | None:
        """The model that was last opened or saved. It may be missing."""
        stored = self.state.get("recognizer")
        return full_path(stored, self.path.parent) if stored else None

    @recognizer.setter
    def recognizer(self, path: Path) -> None:
        self.state["recognizer"] = stored_path(path.resolve(), self.path.parent)

    def video_of(self, workspace: str) -> Path | None:
        """The video that a workspace last showed, or else the current one."""
        return self.media.path(self.state.get(f"video of {workspace}") or 0) or self.video

    @property
    def query_take(self) -> Path | None:
        """The take that the Search workspace searches with in place of its video, if any."""
        return self.media.current("take")

    @query_take.setter
    def query_take(self, path: Path | None) -> None:
        self.media.set_current("take", path)

    @contextmanager
    def edit(self, title: str) -> Iterator[Change]:
        """One durable transaction and one undo step. If the block raises, nothing is changed."""
        with self._database.edit(title) as change:
            yield change
        if change and not self._database.connection.in_transaction:
            self._backups.after_edit()

    def undo(self, change: Change) -> None:
        """Take back the latest change that is still in force."""
        self._database.replay(change, -1)
        self._backups.after_edit()

    def redo(self, change: Change) -> None:
        self._database.replay(change, 1)
        self._backups.after_edit()

    def save_as(self, path: Path) -> None:
        """Move the project, keeping its undo history. It never replaces a file."""
        old, path = self.path, path.resolve()
        if path == old and path.exists():
            return
        if self._database.read_only:
            raise FileError(old, "the project was opened for reading only")
        with ExitStack() as on_failure, explaining(old), closing(connections.in_memory()) as copy:
            lock = self._lock if path == old else on_failure.enter_context(connections.lock(path))
            self._database.connection.backup(copy)
            copy.create_function(
                "rebased", 1, lambda stored: stored_path(full_path(stored, old.parent), path.parent)
            )
            copy.execute("UPDATE media SET path = rebased(path)")
            copy.execute(
                "UPDATE state SET value = json_quote(rebased(json_extract(value, '$'))) WHERE name = ?",
                ["recognizer"],
            )
            connections.write_new(path, copy)
            connection = connections.connect(path)
            on_failure.pop_all()
        self._backups.wait()
        self._database.connection.close()
        self._database.attach(path, connection)
        self._backups = Backups(path, connection)
        self._backups.take()
        if path != old:
            self._lock, old_lock = lock, self._lock
            with old_lock:
                _remove_moved(old)

    def close(self) -> None:
        self._backups.finish()
        self._database.connection.close()
        self._lock.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


@contextmanager
def reading_project(path: str | os.PathLike[str] | None) -> Iterator[Project | None]:
    """For a command or a function to which a project is optional."""
    if path is None:
        yield None
    else:
        with Project.open(Path(path), read_only=True) as project:
            yield project


def _untitled_folder() -> Path:
    folder = data_folder().resolve() / "projects"
    folder.mkdir(exist_ok=True)
    return folder


def _unused(folder: Path, name: str) -> Path:
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", name)[:_LONGEST_NAME].strip(" .") or "Untitled"
    paths = (folder / f"{name}{f' {number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not path.exists() and not backups_of(path))


def _remove_moved(old: Path) -> None:
    try:
        old.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(
            old, f"the project was saved, but this old copy remains ({error.strerror})"
        ) from error
