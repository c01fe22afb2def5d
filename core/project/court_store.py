"""What the user enters in the Court workspace: a video's court, and the clicks on it."""

from collections.abc import Iterable
from pathlib import Path

from ..court.clicks import Click
from ..court.template import Court
from .database import Database
from .media import Media


class CourtStore:
    def __init__(self, database: Database, media: Media) -> None:
        self._database = database
        self._media = media

    def template(self, video: Path) -> Court | None:
        text = self._database.value(
            "SELECT template FROM courts WHERE video = ?", self._media.find(video, "video")
        )
        return None if text is None else Court.from_json(text)

    def set_template(self, video: Path, court: Court) -> None:
        values = self._media.register(video, "video"), court.to_json()
        self._database.write("INSERT OR REPLACE INTO courts VALUES (?, ?)", *values)

    def clicks(self, video: Path) -> list[Click]:
        """In the order in which they were given."""
        rows = self._database.rows(
            "SELECT frame, x, y, landmark, line, court_x, court_y FROM clicks "
            "WHERE video = ? ORDER BY position",
            self._media.find(video, "video"),
        )
        return [
            Click(frame, x, y, landmark, None if court_x is None else (court_x, court_y), line)
            for frame, x, y, landmark, line, court_x, court_y in rows
        ]

    def set_clicks(self, video: Path, clicks: Iterable[Click]) -> None:
        media = self._media.register(video, "video")
        self._database.write("DELETE FROM clicks WHERE video = ?", media)
        for position, click in enumerate(clicks):
            self._database.write(
                "INSERT INTO clicks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(
                    media,
                    position,
                    int(click.frame),
                    float(click.x),
                    float(click.y),
                    click.landmark,
                    click.line,
                ),
                *((None, None) if click.position is None else map(float, click.position)),
            )
