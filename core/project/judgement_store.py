"""The results that the user marked right or wrong."""

from collections import defaultdict
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from ..retrieval.guidance import Judgement
from ..retrieval.query import Query
from .database import Database
from .media import Media
from .search_store import source_kind

# Marks follow a range that is adjusted, for as long as the two ranges share half of their frames.
_SAME_QUERY = """source IS ?1 AND person = ?2
    AND 2 * (min(source_stop, ?4) - max(source_start, ?3)) >= max(source_stop, ?4) - min(source_start, ?3)"""


class Asked(NamedTuple):
    """Which query marks belong to. A take has only person 0."""

    source: Path
    person: int
    start: int
    stop: int

    @classmethod
    def of(cls, query: Query) -> "Asked":
        return cls(query.source, query.person, query.start, query.stop)


class JudgementStore:
    def __init__(self, database: Database, media: Media) -> None:
        self._database = database
        self._media = media

    def about(self, asked: Asked) -> tuple[list[Judgement], list[list[Judgement]]]:
        """The marks on this query and, a list each, on every other. Only takes in the library count."""
        rows = self._database.rows(
            f"SELECT {_SAME_QUERY}, * FROM judgements ORDER BY 2, 3, 4, 5, 6", *self._key(asked)
        )
        library = self._media.current("library")
        files = self._media.takes_under(library) if rows and library else {}
        own: dict[str, Judgement] = {}
        others = defaultdict(list)
        for same, *query, take, start, stop, mirrored, right in rows:
            if take in files:
                judgement = Judgement(files[take], start, stop, bool(mirrored), bool(right))
                if same:
                    own[judgement.file] = judgement
                else:
                    others[tuple(query)].append(judgement)
        return list(own.values()), list(others.values())

    def set(self, asked: Asked, judgement: Judgement) -> None:
        self._media.register(asked.source, source_kind(asked.source))
        take = self._media.register(self._media.take_path(judgement.file), "take")
        self.remove(asked, judgement.file)
        self._database.write(
            "INSERT INTO judgements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *self._key(asked),
            take,
            *astuple(judgement)[1:],
        )

    def remove(self, asked: Asked, file: str) -> None:
        take = self._media.find(self._media.take_path(file), "take")
        self._database.write(
            f"DELETE FROM judgements WHERE {_SAME_QUERY} AND take = ?5", *self._key(asked), take
        )

    def _key(self, asked: Asked) -> tuple[int | None, int, int, int]:
        return self._media.find(asked.source, source_kind(asked.source)), *asked[1:]
