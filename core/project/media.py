"""The videos, takes and libraries that a project speaks of, by relative path and fingerprint."""

import functools
import json
import os
import posixpath
from pathlib import Path

from ..errors import MotrellisError
from .database import Database
from .relinking import Kind, MediaItem
from .signatures import Signature, signature_of
from .state import State

_FEW_TAKES = 50


def stored_path(path: Path, folder: Path) -> str:
    """Relative to the project's folder, except on another Windows drive."""
    return (os.path.relpath(path, folder) if path.drive == folder.drive else str(path)).replace(os.sep, "/")


def full_path(stored: str, folder: Path) -> Path:
    return Path(os.path.normpath(folder / stored))


class Media:
    """Registering is never undone, so an undo cannot bring an old path back."""

    def __init__(self, database: Database, state: State) -> None:
        self._database = database
        self._state = state

    def current(self, kind: Kind) -> Path | None:
        """The library, video or query take that the user is working on. It may be missing."""
        media_id = self._state.get(kind)
        return None if media_id is None else self.path(media_id)

    def set_current(self, kind: Kind, path: Path | None, signature: Signature | None = None) -> None:
        with self._database.transaction():
            self._state[kind] = None if path is None else self.register(path, kind, signature)

    def path(self, media_id: int) -> Path | None:
        items = self._items("id = ?", media_id)
        return items[0].path if items else None

    def videos(self) -> list[Path]:
        """Every video that the project has seen, oldest first. Some may be missing."""
        return list(dict.fromkeys(item.path for item in self._items("kind = 'video'")))

    def find(self, path: Path, kind: Kind) -> int | None:
        """The id of what is at `path`, or was there if it is missing.

        A take or a library is its path, because people edit them. A video is its content: other footage
        under an old name (cameras reuse names) must not inherit the old boxes and clicks.
        """
        path = self._normal(path)
        here = self._items("path = ? AND kind = ?", stored_path(path, self._folder), kind)
        if not path.exists():
            return here[-1].id if here else None
        for item in here:
            if kind != "video" or item.is_at(path):
                return item.id
        if kind == "take":
            return None
        moved = (item for item in self._items("kind = ?", kind) if not _present(item) and item.is_at(path))
        return next((item.id for item in moved), None)

    def register(self, path: Path, kind: Kind, signature: Signature | None = None) -> int:
        """The id of a file or folder, which is added if it is new and followed if it has moved.

        A folder's signature is slow to take, so the caller may bring it.
        """
        path = self._normal(path)
        media_id = self.find(path, kind)
        if media_id is None:
            return self._added(path, kind, signature or signature_of(path))
        if self.path(media_id) != path:
            self.move({media_id: path})
        elif kind != "video" and path.exists():
            self._database.note(
                "UPDATE media SET signature = ?1 WHERE id = ?2 AND signature != ?1",
                json.dumps(signature or signature_of(path)),
                media_id,
            )
        return media_id

    def register_takes(self, fingerprints: dict[Path, str]) -> dict[Path, int]:
        """`register` for takes whose fingerprints are known, or else empty. It is quick for thousands."""
        library = self.current("library")
        in_bulk = library is not None and len(fingerprints) > _FEW_TAKES
        files = self.takes_under(library) if library and in_bulk else {}
        # By strings, which are far quicker to make and to hash than paths.
        stored = {f"{library}{os.sep}{file.replace('/', os.sep)}": each for each, file in files.items()}
        ids, new = {}, {}
        for path, known in fingerprints.items():
            if not known:
                ids[path] = self.register(path, "take")
            elif found := stored.get(str(path)) if in_bulk else self.find(path, "take"):
                ids[path] = found
            else:
                new[path] = known
        return ids | self._added_takes(new)

    def take_path(self, file: str) -> Path:
        """Where a take of the current library is."""
        library = self.current("library")
        if library is None:
            raise MotrellisError("The project has no library yet; open a folder of takes first.")
        return library / file

    def takes_under(self, folder: Path) -> dict[int, str]:
        """The registered takes in a library, by id, each as its path there."""

        @functools.cache
        def inside(stored_folder: str) -> str | None:
            """Paths are slow to work out, so that is done once a folder."""
            full = full_path(stored_folder, self._folder)
            if not full.is_relative_to(folder):
                return None
            return "".join(f"{part}/" for part in full.relative_to(folder).parts)

        takes = {}
        for media_id, path in self._database.rows("SELECT id, path FROM media WHERE kind = 'take'"):
            parent, slash, name = path.rpartition("/")
            if (start := inside(parent + slash)) is not None:
                takes[media_id] = start + name
        return takes

    def missing(self) -> list[MediaItem]:
        """What the project uses and cannot find. The takes of a missing library are not listed again."""
        used = self._used()
        lost = [item for item in self._items("1") if item.id in used and not _present(item)]
        folders = [item.path for item in lost if item.kind == "library"]
        return [
            item
            for item in lost
            if item.kind != "take" or not any(item.path.is_relative_to(folder) for folder in folders)
        ]

    def move(self, found: dict[int, Path]) -> None:
        """Record new paths, as from `find_moved`. A library brings its takes along."""
        with self._database.transaction():
            for media_id, path in found.items():
                (item,) = self._items("id = ?", media_id)
                path = self._normal(path)
                paths = {media_id: path}
                if item.kind == "library":
                    paths |= {take: path / file for take, file in self.takes_under(item.path).items()}
                for each, new in paths.items():
                    # A take that was already taken up at its new place stays the only one there.
                    self._database.note(
                        "UPDATE media SET path = ?1 WHERE id = ?2 AND NOT EXISTS "
                        "(SELECT 1 FROM media WHERE path = ?1 AND kind = 'take')",
                        stored_path(new, self._folder),
                        each,
                    )

    @property
    def _folder(self) -> Path:
        return self._database.path.parent

    def _added(self, path: Path, kind: Kind, signature: Signature) -> int:
        values = kind, stored_path(path, self._folder), json.dumps(signature)
        return self._database.note("INSERT INTO media VALUES (NULL, ?, ?, ?)", *values)

    def _added_takes(self, fingerprints: dict[Path, str]) -> dict[Path, int]:
        """A relative path is slow to work out, so that is done once a folder."""
        folder_of = functools.cache(lambda folder: stored_path(Path(folder), self._folder))
        ids = {}
        with self._database.transaction():
            for path, known in fingerprints.items():
                folder, name = os.path.split(path)
                ids[path] = self._database.note(
                    "INSERT INTO media VALUES (NULL, 'take', ?, ?)",
                    posixpath.normpath(f"{folder_of(folder)}/{name}"),
                    json.dumps({".": (path.stat().st_size, known)}),
                )
        return ids

    def _normal(self, path: Path) -> Path:
        """One spelling for a file. Links inside the library are kept, so that its takes stay under it."""
        library = self.current("library")
        if library and path.is_relative_to(library) and ".." not in path.parts:
            return path
        return path.resolve() if path.is_dir() else path.parent.resolve() / path.name

    def _items(self, condition: str, *values: object) -> list[MediaItem]:
        rows = self._database.rows(f"SELECT * FROM media WHERE {condition} ORDER BY id", *values)
        return [
            MediaItem(media_id, kind, full_path(path, self._folder), json.loads(signature))
            for media_id, kind, path, signature in rows
        ]

    def _used(self) -> set[int]:
        references = self._database.rows(
            'SELECT tables.name, keys."from" FROM sqlite_master AS tables, '
            """pragma_foreign_key_list(tables.name) AS keys WHERE keys."table" = 'media'"""
        )
        query = " UNION ".join(f"SELECT {column} FROM {table}" for table, column in references)
        used = {media_id for (media_id,) in self._database.rows(query)}
        return used | {self._state.get("library", 0), self._state.get("video", 0)}


def _present(item: MediaItem) -> bool:
    return item.is_at(item.path) if item.kind == "video" else item.path.exists()
