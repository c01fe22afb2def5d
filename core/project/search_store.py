"""What the user marks in the Search workspace: ranges, boxes and pins."""

from collections.abc import Iterable
from pathlib import Path

from ..motion.loading import TAKE_SUFFIXES
from ..people.files import is_track_file
from ..people.tracks import Box
from .database import Database
from .media import Media
from .relinking import Kind


class SearchStore:
    """A source is a video or a take. A `take_file` is a path in the current library."""

    def __init__(self, database: Database, media: Media) -> None:
        self._database = database
        self._media = media

    def range(self, source: Path) -> tuple[int, int] | None:
        rows = self._database.rows("SELECT start, stop FROM ranges WHERE source = ?", self._find(source))
        return rows[0] if rows else None

    def set_range(self, source: Path, frames: tuple[int, int] | None) -> None:
        if frames is None:
            self._database.write("DELETE FROM ranges WHERE source = ?", self._find(source))
        else:
            values = self._register(source), *map(int, frames)
            self._database.write("INSERT OR REPLACE INTO ranges VALUES (?, ?, ?)", *values)

    def boxes(self, video: Path) -> list[Box]:
        rows = self._database.rows(
            "SELECT frame, person, x, y, width, height FROM boxes WHERE video = ? ORDER BY person, frame",
            self._find(video),
        )
        return [Box(*row) for row in rows]

    def set_box(self, video: Path, box: Box) -> None:
        """Replaces the person's box on that frame."""
        self.set_boxes(video, [box])

    def set_boxes(self, video: Path, boxes: Iterable[Box]) -> None:
        media = self._register(video)
        self._database.write_many(
            "INSERT OR REPLACE INTO boxes VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (media, int(box.person), int(box.frame), *map(float, (box.x, box.y, box.width, box.height)))
                for box in boxes
            ),
        )

    def remove_box(self, video: Path, box: Box) -> None:
        self.remove_boxes(video, [box])

    def remove_boxes(self, video: Path, boxes: Iterable[Box]) -> None:
        media = self._find(video)
        self._database.write_many(
            "DELETE FROM boxes WHERE video = ? AND person = ? AND frame = ?",
            ((media, int(box.person), int(box.frame)) for box in boxes),
        )

    def pins(self, source: Path, take_file: str) -> list[tuple[int, int]]:
        """Pairs of source frame and take frame, in order."""
        return self._database.rows(
            "SELECT source_frame, take_frame FROM pins WHERE source = ? AND take = ? ORDER BY 1, 2",
            self._find(source),
            self._find(self._media.take_path(take_file)),
        )

    def all_pins(self, source: Path) -> dict[str, list[tuple[int, int]]]:
        """The pins of a source on every take of the current library, by `take_file`."""
        library = self._media.current("library")
        rows = self._database.rows(
            "SELECT take, source_frame, take_frame FROM pins WHERE source = ? ORDER BY 2, 3",
            self._find(source),
        )
        files = self._media.takes_under(library) if library and rows else {}
        pins: dict[str, list[tuple[int, int]]] = {}
        for take, source_frame, take_frame in rows:
            if take in files:
                pins.setdefault(files[take], []).append((source_frame, take_frame))
        return pins

    def set_pins(self, source: Path, take_file: str, pins: Iterable[tuple[int, int]]) -> None:
        pair = self._register(source), self._register(self._media.take_path(take_file))
        self._database.write("DELETE FROM pins WHERE source = ? AND take = ?", *pair)
        self._database.write_many(
            "INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?)", ((*pair, *map(int, pin)) for pin in pins)
        )

    def _find(self, source: Path) -> int | None:
        return self._media.find(source, source_kind(source))

    def _register(self, source: Path) -> int:
        return self._media.register(source, source_kind(source))


def source_kind(source: Path) -> Kind:
    """A keypoint file counts as a take: it is known by its path, and is never played."""
    return "take" if source.suffix.lower() in TAKE_SUFFIXES or is_track_file(source) else "video"
