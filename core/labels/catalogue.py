"""The takes at hand: finding the one that a label file means, and moving its labels onto the right rows."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Protocol

from ..motion.formats.amc import CMU_SUBJECTS_AT_60_FPS
from ..motion.loading import TAKE_SUFFIXES
from ..video.reader import VIDEO_SUFFIXES
from .actions import V3DR_ACTIONS, folded_name
from .clock import CMU_FPS, MILLISECONDS, Clock, convert, convert_all, length_in
from .intervals import Interval, Span, lanes, union
from .labelset import LabelSet, TakeRecord, some_of


class ListedTake(Protocol):
    """A library's entry."""

    @property
    def file(self) -> str: ...
    @property
    def frame_count(self) -> int: ...
    @property
    def fps(self) -> float: ...
    @property
    def file_fps(self) -> float: ...
    @property
    def first_frame(self) -> int: ...


def clock_of(take: ListedTake) -> Clock:
    subject = re.fullmatch(r"(\d+)_\d+", _path(take.file).stem) if round(take.file_fps) == 60 else None
    # V3DR sampled the takes that CMU lists at 60 fps as if they ran at 120.
    halved = subject and int(subject[1]) in CMU_SUBJECTS_AT_60_FPS
    file_fps = CMU_FPS if halved else take.file_fps
    return Clock(take.fps, take.frame_count, take.first_frame, None if file_fps == take.fps else file_fps)


@dataclass(frozen=True)
class Catalogue:
    clocks: Mapping[str, Clock] = field(default_factory=dict)
    """By each take's path in its library."""
    fps: float | None = None
    """The rate of takes that are not at hand, where a file does not give it."""
    current: str | None = None
    """The take that a file of one recording is for, if it names none that is at hand."""

    @classmethod
    def of(cls, takes: Iterable[ListedTake]) -> "Catalogue":
        return cls({take.file: clock_of(take) for take in takes})

    def find(self, name: str) -> list[str]:
        """The takes that a name means: several if they are one recording in different formats or rates."""
        if name in self.clocks:
            return [name]
        path = _path(name)
        named = self._by_stem.get(path.name) or self._by_stem.get(path.stem, [])
        folder = path.parent.name
        named = [file for file in named if not folder or _path(file).parent.name in (folder, "")]
        named = [file for file in named if _path(file).name == path.name] or named
        kinds = {(_path(file).suffix, self.clocks[file].stride) for file in named}
        lengths = [(self.clocks[file].frame_count or 0) / self.clocks[file].stride for file in named]
        return named if named and len(kinds) == len(named) and max(lengths) - min(lengths) <= 2 else []

    def recording(self, *names: str) -> str:
        """Choose among the names that a file gives its one recording."""
        return next((name for name in names if self.find(name)), self.current or names[0])

    def place(self, labels: LabelSet, *, rename: bool = True) -> LabelSet:
        """The labels under the names and on the rows of the takes at hand. Other takes stay as they are."""
        records: dict[str, TakeRecord] = {}
        targets = {name: (rename and self._meant(name, labels)) or [name] for name in labels.takes}
        for name, record in labels.takes.items():
            for file in targets[name]:
                records.setdefault(file, replace(record, clock=self._clock(file, record.clock)))
        spellings = {folded_name(action.name): action.name for action in V3DR_ACTIONS}
        actions = {name: spellings.setdefault(folded_name(name), name) for name in labels.actions}
        placed: dict[tuple[str, str], list[Span]] = defaultdict(list)
        past_the_end = []
        for (name, action), spans in lanes(labels.intervals).items():
            source = labels.takes[name].clock
            for file in targets[name]:
                target = records[file].clock
                if target and file not in self.clocks:
                    target = replace(target, frame_count=None)
                placed[file, actions[action]] += convert_all(spans, source, target) if target else spans
                if target and convert(spans[-1], source, target) is None:
                    past_the_end.append(name)
        intervals = [Interval(*lane, *span) for lane, spans in placed.items() for span in union(spans)]
        notices = labels.notices + self._not_found(name for name in records if name not in self.clocks)
        uses = Counter(actions.values())
        if respelt := [
            f"“{name}” as “{kept}”" for name, kept in actions.items() if name != kept and uses[kept] > 1
        ]:
            notices.append(f"Spellings of one action were joined: {some_of(respelt)}.")
        if past_the_end:
            notices.append(f"Labels that start after their take ends were left out: {some_of(past_the_end)}.")
        return LabelSet(list(actions.values()), intervals, records, notices)

    def short_names(self, files: Iterable[str]) -> dict[str, str]:
        """What to call each take in a label file: its stem, if no other take has the same."""
        listed = list(files)
        stems = Counter(_path(file).stem for file in {*listed, *self.clocks})
        return {
            file: PurePosixPath(file).stem
            if (file in self.clocks or _path(file).suffix in TAKE_SUFFIXES) and stems[_path(file).stem] == 1
            else file
            for file in listed
        }

    def _meant(self, name: str, labels: LabelSet) -> list[str]:
        """As `find`, except that a file which has labels of its own is never taken for its namesake."""
        suffix, clock = _path(name).suffix, labels.takes[name].clock
        if suffix in VIDEO_SUFFIXES and clock and clock.fps != MILLISECONDS.fps:
            return [file for file in self.find(name) if _path(file).suffix in VIDEO_SUFFIXES]
        return [file for file in self.find(name) if suffix not in TAKE_SUFFIXES or file not in labels.takes]

    def _clock(self, file: str, stated: Clock | None) -> Clock | None:
        if file in self.clocks:
            return self.clocks[file]
        if self.fps is None or (stated and stated.fps != MILLISECONDS.fps):
            return stated
        return Clock(self.fps, length_in(stated, Clock(self.fps)))

    def _not_found(self, names: Iterable[str]) -> list[str]:
        missing = list(names) if self.clocks else []
        unclear = [name for name in missing if len(self._by_stem.get(_path(name).stem, [])) > 1]
        notices = [f"Takes that are not at hand keep their labels: {some_of(missing)}."] if missing else []
        if unclear:
            notices.append(
                f"Several takes share a name; give their paths in the library: {some_of(unclear)}."
            )
        return notices

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self.clocks:
            files[_path(file).stem].append(file)
        return dict(files)


NO_TAKES = Catalogue()


def base_name(media: str) -> str:
    """The last part of a path or address from any system."""
    return re.split(r"[/\\]", media)[-1]


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name).casefold().replace("\\", "/"))
