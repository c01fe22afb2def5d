"""The user's corrections to how takes are read."""

from pathlib import Path

from ..motion.take import Overrides
from .database import Database
from .media import Media


class OverrideStore:
    def __init__(self, database: Database, media: Media) -> None:
        self._database = database
        self._media = media

    def all(self, library: Path | None = None) -> dict[str, Overrides]:
        """By path in `library`, which is the current one unless given."""
        library = library or self._media.current("library")
        rows = self._database.rows("SELECT take, unit_m, up_axis, leading_t_pose, fps FROM overrides")
        files = self._media.takes_under(library.resolve()) if library and rows else {}
        return {
            files[take]: Overrides(
                unit_m=unit_m,
                up_axis=up_axis,
                leading_t_pose=None if t_pose is None else bool(t_pose),
                fps=fps,
            )
            for take, unit_m, up_axis, t_pose, fps in rows
            if take in files
        }

    def set(self, file: str, overrides: Overrides) -> None:
        """`file` is a path in the current library. `Overrides()` makes everything automatic again."""
        take = self._media.register(self._media.take_path(file), "take")
        self._database.write("DELETE FROM overrides WHERE take = ?", take)
        if overrides != Overrides():
            values = overrides.unit_m, overrides.up_axis, overrides.leading_t_pose, overrides.fps
            self._database.write("INSERT INTO overrides VALUES (?, ?, ?, ?, ?)", take, *values)
