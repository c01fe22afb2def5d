"""Everything that can be labelled: the library's takes, the project's videos, and takes not at hand."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.labels.catalogue import Catalogue, clock_of
from ...core.labels.clock import V3DR_CLOCK, Clock
from ...core.project.project import Project
from ...core.project.recordings import Recording

if TYPE_CHECKING:
    from ...core.retrieval.library import Library, LibraryTake


@dataclass(eq=False, slots=True)
class Entry:
    name: str
    clock: Clock | None
    """None until a video has been opened, or if nothing says what a take's frames mean."""
    place: Path | None = None
    """The file, which may be missing; or for a `take`, its library."""
    take: "LibraryTake | None" = None
    is_video: bool = False
    id: int = 0
    """Of its recording in the project; 0 while nothing is stored about it."""

    @property
    def title(self) -> str:
        return self.name.rpartition(".")[0] if self.take else self.name

    @property
    def description(self) -> str:
        if self.take:
            return self.take.description
        return "Video" if self.is_video else "Not at hand"

    @property
    def fps(self) -> float:
        return (self.clock or V3DR_CLOCK).fps

    def recording(self) -> Recording:
        if self.take and self.place:
            return Recording(self.name, self.clock, self.place / self.name, fingerprint=self.take.fingerprint)
        return Recording(self.name, self.clock, self.place, self.is_video)


class Roster:
    def __init__(self, project: Project, library: "Library | None") -> None:
        self._project, self._library = project, library
        takes = (
            [Entry(take.file, clock_of(take), library.folder, take) for take in library.takes]
            if library
            else []
        )
        self.by_name = {entry.name: entry for entry in takes}
        self.by_id: dict[int, Entry] = {}
        others = []
        for recording_id, recording in project.labels.recordings.all().items():
            entry = self.by_name.get(recording.name) if recording.path else None
            if entry is None:
                entry = Entry(recording.name, recording.clock, recording.path, is_video=recording.is_video)
                others.append(entry)
            entry.id = recording_id
            self.by_id[recording_id] = entry
        self.by_name = {entry.name: entry for entry in others} | self.by_name
        videos = [entry for entry in others if entry.is_video]
        videos += self._unlabelled_videos({entry.place for entry in videos})
        self.entries = [*takes, *videos, *(entry for entry in others if not entry.is_video)]

    def follow(self, recording_id: int) -> bool:
        """Take in that one recording was stored or taken back. False if the whole roster is out of date."""
        path = self._project.labels.recordings.path(recording_id)
        if entry := self.by_id.get(recording_id):
            if path is None and entry.take:
                del self.by_id[recording_id]
                entry.id = 0
            return path is not None or entry.take is not None
        if not (path and self._library and path.is_relative_to(self._library.folder)):
            return False
        entry = self.by_name.get(path.relative_to(self._library.folder).as_posix())
        if entry is None or entry.take is None:
            return False
        entry.id, self.by_id[recording_id] = recording_id, entry
        return True

    def video_at(self, path: Path) -> Entry | None:
        media_id = self._project.media.find(path, "video")
        place = None if media_id is None else self._project.media.path(media_id)
        return next((entry for entry in self.entries if entry.is_video and entry.place == place), None)

    def at_hand(self) -> list[Entry]:
        """What a label file's names may mean. Takes elsewhere count only while there is no library."""
        return [
            entry
            for entry in self.entries
            if entry.clock and (entry.take or entry.is_video or (entry.place and not self._library))
        ]

    def catalogue(self) -> Catalogue:
        return Catalogue({entry.name: entry.clock for entry in self.at_hand() if entry.clock})

    def _unlabelled_videos(self, labelled: set[Path | None]) -> list[Entry]:
        entries = []
        for path in self._project.media.videos():
            if path not in labelled and path.exists():
                name = path.name if path.name not in self.by_name else path.as_posix()
                self.by_name[name] = Entry(name, None, path, is_video=True)
                entries.append(self.by_name[name])
        return entries


def recordings_of(entries: dict[int, Entry]) -> dict[int, Recording]:
    """Names and clocks by id, which is all that label sets need."""
    return {recording_id: Recording(entry.name, entry.clock) for recording_id, entry in entries.items()}
