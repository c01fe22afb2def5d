"""What the Label workspace is showing: whose labels, on which take, and which of them is selected."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ...core.labels.intervals import Span
from ...core.labels.labelset import TakeRecord
from ...core.project.comparison import Comparison, Dispute
from ...core.project.label_store import RECORDING_TABLES
from ...core.project.lanes import Lanes
from ...core.project.sheet import Sheet
from ..workbench import Workbench
from .roster import Entry, Roster

DEFAULT_TOLERANCE_S = 0.1
_FEW_RECORDINGS = 20


class Kind(Enum):
    LABEL = auto()
    SUGGESTION = auto()
    DISPUTE = auto()


class Item(NamedTuple):
    """Something on a lane of the current take."""

    kind: Kind
    action: str
    span: Span


class Desk(QObject):
    roster_changed = Signal()
    leaving = Signal()
    """The last moment to store what is unfinished on the current take, or by the current annotator."""
    entry_changed = Signal()
    """Another take is current."""
    reloaded = Signal()
    """The annotator, the actions or the labels of many takes are different."""
    touched = Signal(Entry)
    """Something stored about this one take changed."""
    annotator_merged = Signal()
    told = Signal(str)
    """Something to read that is no fault, but too important for the status bar."""
    changed = Signal()
    """What is drawn on the current take's lanes changed, if only the selection."""

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self.bench = bench
        self.store = bench.project.labels
        self.roster = Roster(bench.project, bench.library)
        self.entry: Entry | None = None
        self.selection: Item | None = None
        self.suggested: dict[Item, float] = {}
        """The current take's suggestions, with their confidences."""
        self.disputes: dict[Item, Dispute] = {}
        self.in_front = False
        self._editing = False
        self._looped: Span | None = None
        self._load_sheets()
        bench.edited.connect(self._take_in)

    @property
    def lanes(self) -> Lanes:
        return self.sheet.lanes.get(self.recording, {})

    @property
    def other_lanes(self) -> Lanes:
        return self.comparison.second.lanes.get(self.recording, {}) if self.comparison else {}

    @property
    def compared(self) -> bool:
        """Whether there is a second opinion to show on this take."""
        return self.comparison is not None and self.comparison.second.looked_at(self.recording)

    @property
    def review(self) -> TakeRecord:
        return self.sheet.review(self.recording)

    @property
    def recording(self) -> int:
        return self.entry.id if self.entry else 0

    @property
    def blind(self) -> bool:
        return self.sheet.annotator in self.bench.project.state.get("blind annotators", [])

    def length(self, entry: Entry) -> int:
        """The frames to show. Labels past the end of a file that was shortened stay in reach."""
        sheets = [self.sheet, *([self.comparison.second] if self.comparison else [])]
        stops = (spans[-1][1] for sheet in sheets for spans in sheet.lanes.get(entry.id, {}).values())
        return max([(entry.clock and entry.clock.frame_count) or 0, *stops])

    def items(self) -> list[Item]:
        """The current take's labels and suggestions, in order of frame."""
        labels = (Item(Kind.LABEL, action, span) for action, spans in self.lanes.items() for span in spans)
        return sorted([*labels, *self.suggested], key=lambda item: (item.span, item.action))

    def has(self, item: Item | None) -> bool:
        return item in self.disputes or item in self.items()

    def selected(self, *kinds: Kind) -> Item | None:
        return self.selection if self.selection and self.selection.kind in kinds else None

    def select(self, item: Item | None, seek: bool = False) -> None:
        """Marks that were looping the selection move on with it. A list may still name what has gone."""
        playhead = self.bench.playhead
        item = item if self.has(item) else None
        if self._looped and playhead.marks == self._looped:
            self._looped = item.span if item else None
            playhead.set_marks(self._looped)
        self.selection = item
        if item and seek:
            playhead.seek(item.span[0])
        self.changed.emit()

    def loop(self, item: Item) -> None:
        playhead = self.bench.playhead
        self._looped = item.span
        playhead.set_marks(item.span)
        playhead.set_looping(True)
        self.select(item, seek=True)
        playhead.play()

    def loop_selection(self) -> None:
        """Start looping the selection, or stop."""
        playhead = self.bench.playhead
        if self.selection and playhead.playing and playhead.marks == self.selection.span:
            playhead.pause()
            playhead.set_marks(None)
        elif self.selection:
            self.loop(self.selection)

    def select_in_time(self, direction: int) -> None:
        """The neighbour of the selection or, with none, the first interval that way from the playhead."""
        items, frame = self.items()[::direction], self.bench.playhead.frame
        if self.selection in items:
            items = items[items.index(self.selection) + 1 :]
        else:
            items = [
                item for item in items if (item.span[1] > frame if direction > 0 else item.span[0] <= frame)
            ]
        if items:
            self.select(items[0], seek=True)

    def select_across(self, direction: int) -> None:
        """The next interval up or down the lanes, of those at the playhead."""
        frame = self.bench.playhead.frame
        items = [item for item in self.items() if item.span[0] <= frame < item.span[1]]
        items = sorted(items, key=lambda item: self.sheet.actions.index(item.action))[::direction]
        if items:
            self.select(
                items[(items.index(self.selection) + 1) % len(items) if self.selection in items else 0]
            )

    def go(self, entry: Entry | None) -> None:
        if entry is not self.entry:
            self.leaving.emit()
            self.entry, self.selection, self.suggested = entry, None, {}
            self.entry_changed.emit()
            self.refresh()

    def edit(self, title: str, make: Callable[[int], object], then_select: Item | None = None) -> bool:
        """One undo step on the current take. `make` gets the id of its recording."""
        entry = self.entry
        if entry is None:
            return False

        def register_and_make() -> None:
            recording = entry.id or self.store.recordings.register(entry.recording())
            self.store.recordings.set_clock(recording, entry.clock)
            make(recording)

        self._editing = True
        try:
            made = self.bench.edit(title, register_and_make)
        finally:
            self._editing = False
        self.select(then_select if made and then_select else self.selection)
        return made

    def choose(self, key: str, value: object) -> None:
        """Change who is labelling, or what they see. It is not an undo step."""
        self.leaving.emit()
        self.bench.remember(key, value)
        self._reload()

    def set_blind(self, blind: bool) -> None:
        others = set(self.bench.project.state.get("blind annotators", [])) - {self.sheet.annotator}
        self.choose("blind annotators", sorted(others | {self.sheet.annotator} if blind else others))

    def list_again(self) -> None:
        """Read the library, the videos and the stored recordings again, staying on the same take."""
        old, self.roster = self.entry, Roster(self.bench.project, self.bench.library)
        if old and old.is_video and old.place:
            self.entry = self.roster.video_at(old.place)
            if self.entry:
                self.entry.clock = old.clock
        elif old:
            self.entry = self.roster.by_name.get(old.name) or self.roster.by_id.get(old.id)
        self.roster_changed.emit()

    def refresh(self) -> None:
        found = (
            self.comparison.disputes(self.recording, self.entry.fps) if self.comparison and self.entry else []
        )
        self.disputes = {Item(Kind.DISPUTE, dispute.action, dispute.span): dispute for dispute in found}
        if not self.has(self.selection):
            self.selection = None
        if not self._editing:
            self.changed.emit()

    def _load_sheets(self) -> None:
        state = self.bench.project.state
        self.actions = self.store.actions.all()
        self.hidden_lanes: set[str] = set(state.get("hidden lanes", []))
        self.only_used_lanes = bool(state.get("only used lanes"))
        self.annotators = self.store.annotators.all()
        self.sheet = Sheet(self.store, self.store.annotators.current)
        self.comparison: Comparison | None = None
        others = [each for each in self.annotators if each != self.sheet.annotator]
        if others and not self.blind:
            other = state["compared annotator"] if state.get("compared annotator") in others else others[0]
            tolerance_s = state.get("edge tolerance", DEFAULT_TOLERANCE_S)
            self.comparison = Comparison(self.store, self.sheet, Sheet(self.store, other), tolerance_s)

    def _reload(self) -> None:
        self._load_sheets()
        self.reloaded.emit()
        self.refresh()

    def _take_in(self, tables: frozenset[str]) -> None:
        if not tables & {"actions", "annotators", *RECORDING_TABLES}:
            return
        touched = self.store.last_touched()
        before = [self.roster.by_id.get(recording) for recording in touched]
        in_bulk = len(touched) > _FEW_RECORDINGS or bool(tables & {"actions", "annotators"})
        if in_bulk:
            self._load_sheets()
        else:
            self.sheet.refresh(self.store, touched)
            if self.comparison:
                self.comparison.refresh(self.store, touched)
        if "recordings" in tables and (in_bulk or not all(map(self.roster.follow, touched))):
            self.list_again()
            before = [None] * len(touched)
        if in_bulk:
            self.reloaded.emit()
        else:
            entries = [self.roster.by_id.get(each, old) for each, old in zip(touched, before, strict=True)]
            for entry in filter(None, entries):
                self.touched.emit(entry)
            # An undo is shown where it happens.
            if self.in_front and not self._editing and len(entries) == 1 and entries[0]:
                self.go(entries[0])
        self.refresh()
