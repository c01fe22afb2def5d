"""A folder that takes an output for each input, and remembers what each was made from."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .inputs import spelling, whole
from .journal import Journal
from .stamps import file_stamp

RECORDS = ".motrellis-batch"


class Made(NamedTuple):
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
            with suppress(KeyError, TypeError, AttributeError):
                files = {file: was and tuple(was) for file, was in record["files"].items()}
                made = Made(str(record["source"]), record["stamp"], files)
                if not any(Path(file).anchor or ".." in Path(file).parts for file in (name, *made.files)):
                    self._made[name] = made
        self._owners = {
            spelling(file): made.source for name, made in self._made.items() for file in (name, *made.files)
        }
        self._names: dict[str, list[str]] = {}
        for name, made in self._made.items():
            self._names.setdefault(made.source, []).append(name)
        self._whole = whole(folder)

    def holds(self, path: Path) -> bool:
        """Whether an earlier run wrote this file."""
        path = whole(path)
        return path.is_relative_to(self._whole) and spelling(path.relative_to(self._whole)) in self._owners

    def made_from(self, source: Path, suffixes: Iterable[str]) -> Path | None:
        names = self._names.get(str(whole(source)), [])
        return next((self.folder / name for end in suffixes for name in names if name.endswith(end)), None)

    def outputs_for(self, names: Mapping[Path, Path], suffix: str) -> dict[Path, Path]:
        """The output that each source had before, or else the first that is no other's, in any run."""
        outputs = {source: output for source in names if (output := self.made_from(source, [suffix]))}
        taken = {spelling(self._name(output)) for output in outputs.values()}
        for source, name in names.items():
            number = 1
            while source not in outputs:
                wanted = Path(f"{name}{f' ({number})' * (number > 1)}{suffix}")
                if spelling(wanted) not in taken and self.is_free(wanted, source):
                    taken.add(spelling(wanted))
                    outputs[source] = self.folder / wanted
                number += 1
        return outputs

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
        # A person who is no longer found must not stay among the results, unless their file was edited.
        before = self._made.get(self._name(output))
        for file, was in before.files.items() if before and before.source == made.source else ():
            if file not in made.files and file_stamp(self.folder / file) == was:
                (self.folder / file).unlink(missing_ok=True)
        self._owners.update(dict.fromkeys(map(spelling, made.files), made.source))
        self._journal.add(self._name(output), made._asdict())

    def _name(self, output: Path) -> str:
        return output.relative_to(self.folder).as_posix()
