"""The takes and videos that have labels, and what their frame numbers mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..labels.clock import Clock
from .changes import Row
from .database import Database
from .media import Media, full_path


@dataclass(frozen=True)
class Recording:
    """Something to label. With no `path`, it is known only by its name in a label file."""

    name: str
    """A take's path in the current library, or else a name that no other recording has."""
    clock: Clock | None = None
    path: Path | None = None
    is_video: bool = False
    fingerprint: str = field(default="", compare=False)
    """Saves reading a take again to register it."""


class Recordings:
    def __init__(self, database: Database, media: Media) -> None:
        self._database = database
        self._media = media

    def all(self) -> dict[int, Recording]:
        """Every stored recording by id, whether or not its file is at hand."""
        library = self._media.current("library")
        files = self._media.takes_under(library) if library else {}
        names = set(files.values())
        # Videos whose name has since been given to other footage.
        namesakes = {
            media
            for (media,) in self._database.rows(
                "SELECT id FROM media AS one WHERE kind = 'video' "
                "AND EXISTS (SELECT 1 FROM media WHERE path = one.path AND id != one.id)"
            )
        }
        stored = {}
        for recording_id, name, media, kind, path, *clock in self._database.rows(
            "SELECT recordings.id, name, media, kind, path, fps, frame_count, first_frame, file_fps, times "
            "FROM recordings LEFT JOIN media ON media.id = media ORDER BY 1"
        ):
            if library and media in files:
                stored[recording_id] = Recording(files[media], _clock(*clock), library / files[media])
                continue
            # A take of another library must not pass for its namesake in this one.
            name = path if kind == "take" else name
            while name in names:
                name = f"{recording_id}/{name}"
            names.add(name)
            place = full_path(path, self._database.path.parent) if media else None
            if place and media in namesakes and self._media.find(place, "video") != media:
                place = None
            stored[recording_id] = Recording(name, _clock(*clock), place, kind == "video")
        return stored

    def find(self, recording: Recording) -> int | None:
        if recording.path is None:
            found = self._database.value(
                "SELECT id FROM recordings WHERE media IS NULL AND ? IN (name, id || '/' || name)",
                recording.name,
            )
        else:
            media = self._media.find(recording.path, "video" if recording.is_video else "take")
            found = self._database.value("SELECT id FROM recordings WHERE media = ?", media)
        return None if found is None else int(found)

    def register(self, recording: Recording) -> int:
        """The recording's id. One that is new is added, as part of the edit in progress."""
        found = self.find(recording)
        return self.add([recording])[0] if found is None else found

    def register_named(
        self, recordings: Iterable[Recording], stored: Mapping[int, Recording] | None = None
    ) -> dict[str, int]:
        """`register` for thousands. Returns the id of every stored recording by name. `stored` is `all`."""
        stored = self.all() if stored is None else stored
        ids = {each.name: recording_id for recording_id, each in stored.items()}
        new = [
            each
            for each in recordings
            if each.name not in ids or (each.path and not stored[ids[each.name]].path)
        ]
        return ids | dict(zip((each.name for each in new), self.add(new), strict=True))

    def path(self, recording_id: int) -> Path | None:
        """Where a stored recording's file is, or was."""
        return self._media.path(
            self._database.value("SELECT media FROM recordings WHERE id = ?", recording_id)
        )

    def register_files(self, recordings: Iterable[Recording]) -> dict[Path, int]:
        """The takes' media ids. This is never undone, so it can be done ahead of a large edit."""
        return self._media.register_takes(
            {each.path: each.fingerprint for each in recordings if each.path and not each.is_video}
        )

    def add(self, recordings: Iterable[Recording]) -> list[int]:
        """Add recordings that are not stored yet, and return their ids."""
        recordings = list(recordings)
        takes = self.register_files(recordings)
        ids = []
        for each in recordings:
            media = each.path and (
                self._media.register(each.path, "video") if each.is_video else takes[each.path]
            )
            name = each.name.rpartition("/")[2] if each.path else each.name
            ids.append(
                self._database.write(
                    "INSERT INTO recordings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                    name,
                    media,
                    *_columns(each.clock),
                )
            )
        return ids

    def set_clock(self, recording_id: int, clock: Clock | None) -> None:
        self._database.write(
            "UPDATE recordings SET (fps, frame_count, first_frame, file_fps, times) = (?, ?, ?, ?, ?) "
            "WHERE id = ?",
            *_columns(clock),
            recording_id,
        )

    def attachment(self, recording_id: int | None) -> tuple[Path, float] | None:
        """The video of a take, and how many seconds into it the take's first row is seen."""
        rows = self._database.rows(
            "SELECT path, offset_s FROM attachments JOIN media ON id = video WHERE recording = ?",
            recording_id,
        )
        return (full_path(rows[0][0], self._database.path.parent), rows[0][1]) if rows else None

    def attach(self, recording_id: int, video: Path | None, offset_s: float = 0.0) -> None:
        self._database.write("DELETE FROM attachments WHERE recording = ?", recording_id)
        if video is not None:
            media = self._media.register(video, "video")
            self._database.write(
                "INSERT INTO attachments VALUES (?, ?, ?)", recording_id, media, float(offset_s)
            )


def _clock(
    fps: float | None, frame_count: int | None, first_frame: int, file_fps: float | None, times: bytes | None
) -> Clock | None:
    if fps is None:
        return None
    return Clock(
        fps, frame_count, first_frame, file_fps, None if times is None else np.frombuffer(times, "<f8")
    )


def _columns(clock: Clock | None) -> Row:
    if clock is None:
        return (None,) * 5
    times = clock.times
    if times is not None and np.abs((times - times[0]) * clock.fps - np.arange(len(times))).max() < 0.01:
        times = None
    return (
        float(clock.fps),
        None if clock.frame_count is None else int(clock.frame_count),
        int(clock.first_frame),
        clock.file_fps and float(clock.file_fps),
        None if times is None else times.astype("<f8").tobytes(),
    )
