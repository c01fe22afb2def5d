"""What the user enters in the Scene workspace, beside boxes: corrections, imported tracks and choices."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from ..errors import FileError, MotrellisError
from ..people.corrections import KINDS, Corrections
from ..people.tracks import Tracks, load_tracks, save_tracks
from ..trellis.choices import Choices, Pick, Weights
from .database import Database
from .media import Media

MAX_PACKED_BYTES = 200 * 10**6


def pack_tracks(tracks: Tracks) -> bytes:
    """As the project holds them. It can be slow, and needs no project, so a window does it in a job."""
    with tempfile.TemporaryDirectory() as folder:
        save_tracks(tracks, path := Path(folder, "tracks.npz"))
        return packed_file(path)


def packed_file(path: Path) -> bytes:
    """Of a track file in our own format."""
    if path.stat().st_size > MAX_PACKED_BYTES:
        raise MotrellisError("these tracks are over 200 MB; import fewer people, or cut the video")
    return path.read_bytes()


def unpack_tracks(packed: bytes) -> Tracks:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "tracks.npz")).write_bytes(packed)
        try:
            return load_tracks(path)
        except FileError as error:
            raise MotrellisError("the project's imported tracks are damaged; import them again") from error


class SceneStore:
    def __init__(self, database: Database, media: Media) -> None:
        self._database = database
        self._media = media

    def range(self, video: Path) -> tuple[int, int] | None:
        """The frames to follow and solve. None means all."""
        rows = self._database.rows("SELECT start, stop FROM scene_ranges WHERE video = ?", self._find(video))
        return rows[0] if rows else None

    def set_range(self, video: Path, frames: tuple[int, int] | None) -> None:
        media = self._cleared("scene_ranges", video)
        if frames is not None:
            self._database.write("INSERT INTO scene_ranges VALUES (?, ?, ?)", media, *map(int, frames))

    def corrections(self, video: Path) -> Corrections:
        rows = self._database.rows(
            "SELECT kind, fields FROM corrections WHERE video = ? ORDER BY position", self._find(video)
        )
        return Corrections(tuple(KINDS[kind](**json.loads(fields)) for kind, fields in rows))

    def set_corrections(self, video: Path, corrections: Corrections) -> None:
        media, kinds = self._cleared("corrections", video), {kind: name for name, kind in KINDS.items()}
        self._database.write_many(
            "INSERT INTO corrections VALUES (?, ?, ?, ?)",
            (
                (media, position, kinds[type(step)], json.dumps(asdict(step), default=lambda n: n.item()))
                for position, step in enumerate(corrections.steps)
            ),
        )

    def packed_tracks(self, video: Path) -> bytes | None:
        packed: bytes | None = self._database.value(
            "SELECT tracks FROM imported_tracks WHERE video = ?", self._find(video)
        )
        return packed

    def set_packed_tracks(self, video: Path, packed: bytes | None) -> None:
        media = self._cleared("imported_tracks", video)
        if packed is not None:
            self._database.write("INSERT INTO imported_tracks VALUES (?, ?)", media, packed)

    def given_tracks(self, video: Path) -> Tracks | None:
        """Those that were imported from a file."""
        packed = self.packed_tracks(video)
        return None if packed is None else unpack_tracks(packed)

    def choices(self, video: Path, library: Path | None = None) -> Choices:
        """With the pins and bans on takes of `library`, which is the current one unless given."""
        media, library = self._find(video), library or self._media.current("library")
        rows = self._database.rows(
            "SELECT banned, person, frame, take, take_frame, mirrored FROM picks "
            "WHERE video = ? ORDER BY position",
            media,
        )
        files = self._media.takes_under(library.resolve()) if library and rows else {}
        pins, bans = (
            tuple(
                Pick(person, frame, files[take], take_frame, bool(mirrored))
                for banned, person, frame, take, take_frame, mirrored in rows
                if banned == wanted and take in files
            )
            for wanted in (False, True)
        )
        settings = self._database.rows("SELECT method, ablation, weights FROM methods WHERE video = ?", media)
        if not settings:
            return Choices(pins=pins, bans=bans)
        method, ablation, weights = settings[0]
        return Choices(method, ablation, weights and Weights(**json.loads(weights)), pins, bans)

    def set_choices(self, video: Path, choices: Choices) -> None:
        """Pins and bans on the takes of another library stay, for when it is opened again."""
        before, media = self.choices(video), self._cleared("methods", video)
        if Choices(choices.method, choices.ablation, choices.weights) != Choices():
            weights = choices.weights and json.dumps(asdict(choices.weights))
            values = media, choices.method, choices.ablation, weights
            self._database.write("INSERT INTO methods VALUES (?, ?, ?, ?)", *values)
        if (choices.pins, choices.bans) == (before.pins, before.bans):
            return
        files = {pick.file for each in (before, choices) for pick in (*each.pins, *each.bans)}
        takes = {file: self._media.register(self._media.take_path(file), "take") for file in files}
        self._database.write_many(
            "DELETE FROM picks WHERE video = ? AND take = ?", ((media, take) for take in takes.values())
        )
        last = self._database.value("SELECT coalesce(max(position), 0) FROM picks WHERE video = ?", media)
        self._database.write_many(
            "INSERT INTO picks VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    *(media, last + 1 + number, number >= len(choices.pins), int(pick.person)),
                    *(int(pick.frame), takes[pick.file], int(pick.take_frame), bool(pick.mirrored)),
                )
                for number, pick in enumerate((*choices.pins, *choices.bans))
            ),
        )

    def replace_people(self, video: Path, packed_tracks: bytes | None) -> None:
        """Start again from these tracks, or from none. All that names a person by number goes."""
        for table in ("boxes", "corrections", "picks"):
            self._cleared(table, video)
        self.set_packed_tracks(video, packed_tracks)

    def _find(self, video: Path) -> int | None:
        return self._media.find(video, "video")

    def _cleared(self, table: str, video: Path) -> int:
        media = self._media.register(video, "video")
        self._database.write(f"DELETE FROM {table} WHERE video = ?", media)
        return media
