"""A folder that takes an output for each input, and remembers what each was made from."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pydantic

from .inputs import spelling, whole
from .journal import Journal
from .stamps import file_stamp

RECORDS = ".motrellis-batch"


class Made(pydantic.BaseModel):
    source: str
    stamp: str
    files: dict[str, tuple[int, int] | None]
    """Size and time, by path in the folder. One input may give a file for each person."""


class OutputFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.records = folder, folder / RECORDS
        self._journal = Journal(self.records)
        self._made: dict[str, Made] = {}
        for name, record in self._journal.records.items():
            with suppress(pydantic.ValidationError):
                self._made[name] = Made.model_validate(record)
        self._owners = {
            spelling(file): made.source for name, made in self._made.items() for file in (name, *made.files)
        }
        self._names: dict[str, list[str]] = {}
        for name, made in self._made.items():
            self._names.setdefault(made.source, []).append(name)
        self._whole = whole(folder)
        self._claimed: set[str] = set()

    def holds(self, path: Path) -> bool:
        """Whether an earlier run wrote this file."""
        path = whole(path)
        return path.is_relative_to(self._whole) and spelling(path.relative_to(self._whole)) in self._owners

    def made_from(self, source: Path, suffixes: Iterable[str]) -> Path | None:
        names = self._names.get(str(whole(source)), [])
        return next((self.folder / name for end in suffixes for name in names if name.endswith(end)), None)

    def claim(self, source: Path, name: Path, suffix: str) -> Path:
        """The output that `source` had before, or else the first that is no other input's, in any run."""
        output = self.made_from(source, [suffix])
        stem, number = name.as_posix(), 1
        while output is None:
            wanted = f"{stem}{f' ({number})' * (number > 1)}{suffix}"
            if spelling(wanted) not in self._claimed and self.is_free(Path(wanted), source):
                self._claimed.add(spelling(wanted))
                output = self.folder / wanted
            number += 1
        return output

    def is_free(self, name: Path, source: Path) -> bool:
        owner = self._owners.get(spelling(name))
        return owner in (None, str(whole(source))) or not (self.folder / name).exists()

    def is_current(self, output: Path, stamp: str) -> bool:
        made = self._made.get(self._name(output))
        return (
            made is not None
            and made.stamp == stamp
            and all(file_stamp(self.folder / file) == was for file, was in made.files.items())
        )

    def record(self, source: Path, output: Path, stamp: str, files: list[Path]) -> None:
        made = Made(
            source=str(whole(source)),
            stamp=stamp,
            files={self._name(file): file_stamp(file) for file in files},
        )
        self._owners.update(dict.fromkeys(map(spelling, made.files), made.source))
        self._journal.add(self._name(output), made.model_dump())

    def _name(self, output: Path) -> str:
        return output.relative_to(self.folder).as_posix()
