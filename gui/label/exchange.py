"""Importing and exporting labels. The table of formats is imported late, because it is slow to load."""

import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...core.labels.labelset import LabelSet, some_of
from ...core.progress import Progress
from ...core.project.placing import changed_in_length, find_placements, place
from ...core.project.project import SUFFIX
from ...core.project.recordings import Recording
from .. import dialogs
from ..workspace import Workspace
from .controls import counted
from .desk import Desk
from .roster import recordings_of

_AtHand = dict[str, Recording]
_TURN_SECONDS = 0.02


class Exchange:
    def __init__(self, desk: Desk, parent: Workspace) -> None:
        self._desk, self._bench, self._parent = desk, desk.bench, parent
        self._sources: list[Path] = []

    def open_path(self, path: Path) -> bool:
        """A dropped label file becomes the user's own only if they have no labels to mix it up with."""
        if path.suffix.lower() not in {suffix for each in _kinds().values() for suffix in each} and not any(
            path.glob("*.eaf")
        ):
            return False
        if self._desk.sheet.lanes:
            self.merge(path)
        else:
            self.import_labels(path)
        return True

    def ask_import(self) -> None:
        if path := dialogs.ask_file(self._parent, "Add labels to mine", _with_all(_kinds())):
            self.import_labels(path)

    def ask_merge(self) -> None:
        kinds = _with_all({"Projects": (SUFFIX,), **_kinds()})
        if path := dialogs.ask_file(self._parent, "Merge another annotator's file", kinds):
            self.merge(path)

    def import_labels(self, path: Path) -> None:
        desk, annotator = self._desk, self._desk.sheet.annotator

        def add(found: dict[str, LabelSet], at_hand: _AtHand) -> None:
            if len(found) > 1:
                self._add_annotators(path, found, at_hand)
            elif annotator in desk.annotators:
                (labels,) = found.values()
                if self._bench.edit(
                    f"Import {path.name}", lambda: desk.store.add(labels, annotator, at_hand)
                ):
                    self._tell(f"Added {_summary(labels)} from {path.name}.", labels.notices)

        self._read(path, add)

    def merge(self, path: Path) -> None:
        self._read(path, partial(self._add_annotators, path))

    def export_mine(self) -> None:
        self._desk.leaving.emit()
        self._export("Export my labels", self._stem(self._my_name), self._desk.sheet.snapshot().label_set)

    def export_take(self) -> None:
        self._desk.leaving.emit()
        sheet, recording = self._desk.sheet.snapshot(), self._desk.recording
        sheet.lanes = {recording: self._desk.lanes}
        sheet.reviews = {recording: self._desk.review}
        take = self._desk.entry.title.rpartition("/")[2] if self._desk.entry else ""
        self._export("Export this take's labels", self._stem(self._my_name, take), sheet.label_set)

    def export_agreed(self) -> None:
        self._desk.leaving.emit()
        if comparison := self._desk.comparison:
            self._export("Export the agreed labels", self._stem("agreed"), comparison.snapshot().agreed)

    def place_labels(self, also_uncertain: bool) -> None:
        """Put labels that came before their takes onto them. Other files' labels move only when asked."""
        desk = self._desk
        stored, takes = desk.store.recordings.all() if self._bench.library else {}, desk.roster.catalogue()
        found, remarks = find_placements(desk.store, stored, takes), []
        chosen = [each for each in found if each.certain or also_uncertain]
        if chosen:
            at_hand = {file: desk.roster.by_name[file].recording() for each in chosen for file in each.files}
            if self._bench.edit(
                "Place labels on the library's takes", lambda: place(desk.store, chosen, at_hand)
            ):
                self._bench.notify(
                    f"The labels of {counted(len(chosen), 'take')} are now on this library's takes."
                )
        elif also_uncertain:
            self._bench.notify("No other labels have a take of their name in this library.")
        if left := len(found) - len(chosen):
            remarks.append(
                f"This library has namesakes of {counted(left, 'labelled take')} at the end of the list. "
                "If they are the same motions, choose Label ▸ Place labels on namesakes."
            )
        if changed := [
            name for each, name in changed_in_length(stored, takes).items() if each in desk.sheet.lanes
        ]:
            remarks.append(f"Check the labels of takes whose length has changed since: {some_of(changed)}.")
        if remarks:
            desk.told.emit(" ".join(remarks))

    def _read(self, path: Path, then: Callable[[dict[str, LabelSet], _AtHand], None]) -> None:
        desk = self._desk
        roster, takes, take = desk.roster, desk.roster.catalogue(), desk.entry.name if desk.entry else None

        entries = roster.at_hand()

        def read(progress: Progress) -> tuple[dict[str, LabelSet], _AtHand]:
            from ...core.project.merging import read_annotators

            found = read_annotators(path, takes, take)
            names = {name for labels in found.values() for name in labels.takes}
            return found, {entry.name: entry.recording() for entry in entries if entry.name in names}

        def register(found: dict[str, LabelSet], at_hand: _AtHand) -> None:
            if self._bench.edit("", lambda: desk.store.recordings.register_files(at_hand.values())):
                self._next_turn(f"labels {path}", lambda: arrive(found, at_hand))

        def arrive(found: dict[str, LabelSet], at_hand: _AtHand) -> None:
            # The labels were put on the rows of the takes that were at hand then.
            if desk.roster is not roster and desk.roster.catalogue() != takes:
                self._read(path, then)
                return
            self._sources.append(path)
            desk.leaving.emit()
            then(found, at_hand)

        self._bench.jobs.start(
            f"labels {path}", f"Reading {path.name}", read, lambda result: register(*result)
        )

    def _next_turn(self, key: str, step: Callable[[], object]) -> None:
        """Storing thousands of takes is done in steps, between which the window paints and answers."""
        self._bench.jobs.start(key, "", lambda progress: time.sleep(_TURN_SECONDS), lambda _: step())

    def _add_annotators(self, path: Path, found: dict[str, LabelSet], at_hand: _AtHand) -> None:
        """Always as someone new, so that nobody's labels are changed."""
        from ...core.project.merging import same_work

        desk, store = self._desk, self._desk.store
        sizes = {len(labels.intervals) for labels in found.values()}
        present = [store.label_set(each) for each in desk.annotators if store.interval_count(each) in sizes]
        new = {
            name: labels
            for name, labels in found.items()
            if not any(same_work(labels, each) for each in present)
        }
        added: list[int] = []

        def add() -> None:
            for name, labels in new.items():
                added.append(store.annotators.add(store.annotators.unused_name(name)))
                store.add(labels, added[-1], at_hand)
            self._bench.project.state["compared annotator"] = added[-1]

        def show(outcome: str, notices: list[str]) -> None:
            desk.annotator_merged.emit()
            self._tell(outcome, notices)

        if not new:
            self._bench.notify(f"The project already has everything in {path.name}.")
        elif self._bench.edit(f"Merge {path.name}", add):
            told = (
                f"{desk.annotators[each]} ({_summary(labels)})"
                for each, labels in zip(added, new.values(), strict=True)
            )
            outcome = f"Added as another annotator: {', '.join(told)}."
            notices = [notice for each in new.values() for notice in each.notices]
            self._next_turn(f"merged {path}", lambda: show(outcome, notices))

    @property
    def _my_name(self) -> str:
        desk = self._desk
        return desk.annotators[desk.sheet.annotator] if len(desk.annotators) > 1 else ""

    def _stem(self, whose: str, take: str = "") -> str:
        """A different file name for each kind of export, so that one does not replace another."""
        words = take or self._bench.project.path.stem, whose, "labels"
        return re.sub(r'[\\/:*?"<>|]', "_", " ".join(filter(None, words)))

    def _export(self, title: str, stem: str, gather: Callable[[dict[int, Recording]], LabelSet]) -> None:
        from ...core.labels.files import FORMATS, LOSSLESS, WRITABLE, write_labels

        desk, project = self._desk, self._bench.project.path
        formats = {FORMATS[name].title: name for name in (LOSSLESS, *WRITABLE)}
        chosen = dialogs.ask_output(
            self._parent,
            title,
            stem,
            {each: FORMATS[name].suffixes for each, name in formats.items()},
        )
        if chosen is None:
            return
        path, entries, takes, inputs = (
            chosen[0],
            desk.roster.by_id.copy(),
            desk.roster.catalogue(),
            [project, *self._sources],
        )

        def write(progress: Progress) -> tuple[str, list[str]]:
            labels = gather(recordings_of(entries))
            notices = write_labels(labels, path, formats[chosen[1]], takes, inputs)
            return f"Exported {_summary(labels)} as {path.name}.", labels.notices + notices

        self._bench.write(path, write, lambda told: self._tell(*told))

    def _tell(self, outcome: str, notices: list[str]) -> None:
        if notices:
            self._desk.told.emit(" ".join([outcome, *notices]))
        else:
            self._bench.notify(outcome)


def _kinds() -> dict[str, tuple[str, ...]]:
    from ...core.labels.files import FORMATS

    return {entry.title: entry.suffixes for entry in FORMATS.values()}


def _with_all(kinds: dict[str, tuple[str, ...]]) -> dialogs.Kinds:
    return {"Labels": sorted({suffix for suffixes in kinds.values() for suffix in suffixes}), **kinds}


def _summary(labels: LabelSet) -> str:
    return f"{counted(len(labels.intervals), 'interval')} on {counted(len(labels.takes), 'take')}"
