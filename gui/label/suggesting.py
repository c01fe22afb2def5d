"""Asking the model for suggestions, and answering them. They are no labels until they are accepted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.labels.intervals import overlap
from ...core.labels.labelset import Status
from ...core.progress import Progress
from ...core.project.sheet import named_intervals
from ...core.recognition.suggestions import Order, Suggestion
from .desk import Desk, Item, Kind
from .editor import Editor
from .roster import Entry, recordings_of

if TYPE_CHECKING:
    from ...core.recognition.suggester import Suggester

_PAUSE_BEFORE_LEARNING_MS = 250
_STATE = "suggesting"
_PREPARING, _LEARNING = "suggester", "suggestions"


class Suggesting(QObject):
    """Once started it learns again after every edit. What is on the current take stays put meanwhile."""

    changed = Signal()

    def __init__(self, desk: Desk, editor: Editor) -> None:
        super().__init__(desk)
        self._desk, self._editor, self._bench = desk, editor, desk.bench
        self.started = False
        action, order = self._bench.project.state.get(_STATE, (None, Order.CONFIDENT))
        self.action: str | None = action if action in desk.sheet.actions else None
        self.order = Order(order)
        self.plays = True
        self._queue: dict[str, dict[Item, float]] = {}
        self._proposed: dict[str, dict[Item, float]] = {}
        """By a recognizer, or from a file. Learning again leaves them be."""
        self._answered: dict[Item, float] = {}
        self._passed: set[str] = set()
        self._show_next = False
        self._suggester: Suggester | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_LEARNING_MS)
        self._pause.timeout.connect(self._learn)
        desk.entry_changed.connect(self._enter_take)
        desk.touched.connect(self._take_in)
        desk.reloaded.connect(self._start_over)
        self._bench.library_changed.connect(self._forget_library)

    @property
    def busy(self) -> bool:
        jobs = self._bench.jobs
        return self._pause.isActive() or jobs.is_running(_PREPARING) or jobs.is_running(_LEARNING)

    def waiting(self) -> list[tuple[Entry, Item, float]]:
        """Unanswered suggestions in order, the current take's first."""
        desk = self._desk
        here = [(desk.entry, *each) for each in desk.suggested.items() if desk.entry]
        entries = filter(None, map(desk.roster.by_name.get, self._proposed | self._queue))
        return here + [
            (entry, item, confidence)
            for entry in entries
            if entry is not desk.entry and entry.name not in self._passed
            for item, confidence in self._found(entry).items()
            if self._is_open(entry, item)
        ]

    def choose(self, action: str | None, order: Order) -> None:
        self.action, self.order = action, order
        self._bench.remember(_STATE, [action, order])
        self._start_over()

    def stop(self) -> None:
        self.started, self._proposed = False, {}
        self._start_over()

    def receive(self, proposed: dict[str, dict[Item, float]]) -> int:
        """Offer these, by take, in place of any others. Returns how many are not answered already."""
        self.started, self._proposed = False, proposed
        self._start_over()
        if waiting := self.waiting():
            self.show(*waiting[0][:2])
        return len(waiting)

    def show_next(self, start: bool = True) -> None:
        """Go to the next suggestion, passing over the selected one. With none left, `start` learning."""
        desk = self._desk
        waiting = self.waiting()
        here = list(desk.suggested)
        passed = here.index(desk.selection) + 1 if desk.selection in here else 0
        if following := waiting[passed:]:
            self.show(*following[0][:2])
        else:
            # Those that were passed over come round again.
            self._passed.clear()
            if not self.started and (waiting := self.waiting()):
                self.show(*waiting[0][:2])
            elif self.started or (start and self._bench.library):
                self.started = self._show_next = True
                self._learn()

    def show(self, entry: Entry, item: Item) -> None:
        desk = self._desk
        if desk.entry and entry is not desk.entry and desk.suggested:
            self._passed.add(desk.entry.name)
        desk.go(entry)
        if self.plays:
            desk.loop(item)
        else:
            desk.select(item, seek=True)
        self.changed.emit()

    def accept(self) -> None:
        item = self._desk.selected(Kind.SUGGESTION)
        if item and self._editor.add(item.action, item.span, "Accept"):
            self.show_next(start=False)

    def reject(self) -> None:
        desk = self._desk
        item, rejections = (
            desk.selected(Kind.SUGGESTION),
            desk.store.rejections(desk.sheet.annotator),
        )
        if item and desk.edit(
            f"Reject {item.action}", lambda recording: rejections.add(recording, {item.action: [item.span]})
        ):
            self.show_next(start=False)

    def _found(self, entry: Entry | None) -> dict[Item, float]:
        if entry is None:
            return {}
        wanted = [self.action] if self.action else self._desk.sheet.actions
        proposed = {
            item: score for item, score in self._proposed.get(entry.name, {}).items() if item.action in wanted
        }
        return proposed | self._queue.get(entry.name, {})

    def _is_open(self, entry: Entry, item: Item) -> bool:
        sheet = self._desk.sheet
        answers = (
            span
            for lanes in (sheet.lanes, sheet.rejections)
            for span in lanes.get(entry.id, {}).get(item.action, ())
        )
        # Mere contact with a neighbouring label is no answer.
        answered = any(
            2 * overlap(span, item.span) >= min(span[1] - span[0], item.span[1] - item.span[0])
            for span in answers
        )
        return not answered and sheet.review(entry.id).status is not Status.DONE

    def _offer(self, found: dict[Item, float]) -> None:
        """Answered ones are kept aside, so that an undo brings them back."""
        desk = self._desk
        entry, ordered = desk.entry, sorted(found, key=lambda item: (item.span, item.action))
        desk.suggested = {item: found[item] for item in ordered if entry and self._is_open(entry, item)}
        self._answered = {item: found[item] for item in found.keys() - desk.suggested.keys()}

    def _enter_take(self) -> None:
        self._offer(self._found(self._desk.entry))
        if self.started or self._proposed:
            self._show_next = False
            self.changed.emit()

    def _take_in(self, entry: Entry) -> None:
        # Someone who went on labelling while the model learned is not taken elsewhere.
        self._show_next = False
        if self.started or self._proposed:
            self._offer(self._answered | self._desk.suggested)
            self._pause.start()

    def _start_over(self) -> None:
        self._queue, self._passed = {}, set()
        if self.action not in self._desk.sheet.actions:
            self.action = None
        self._offer(self._found(self._desk.entry))
        self._desk.refresh()
        self._bench.jobs.drop(_LEARNING)
        if not self.started:
            self._bench.jobs.drop(_PREPARING)
        self._learn()

    def _forget_library(self) -> None:
        self._suggester = None
        self._bench.jobs.drop(_PREPARING)
        self._start_over()

    def _learn(self) -> None:
        self._pause.stop()
        library, suggester, jobs = self._bench.library, self._suggester, self._bench.jobs
        sheet, entries = self._desk.sheet.snapshot(), self._desk.roster.by_id.copy()
        actions, order = [self.action] if self.action else None, self.order

        def prepare(progress: Progress) -> "Suggester":
            from ...core.recognition.suggester import Suggester

            assert library is not None
            return Suggester(library, progress)

        def suggest(progress: Progress) -> list[Suggestion]:
            assert suggester is not None
            recordings = recordings_of(entries)
            labels, rejected = sheet.label_set(recordings), named_intervals(sheet.rejections, recordings)
            return suggester.suggest(labels, rejected, actions, order, progress=progress)

        if self.started and suggester:
            jobs.start(_LEARNING, "Learning from your labels", suggest, self._arrive, self._fail)
        elif self.started and library and not jobs.is_running(_PREPARING):
            jobs.start(
                _PREPARING, "Describing the takes for suggestions", prepare, self._prepared, self._fail
            )
        self.changed.emit()

    def _prepared(self, suggester: "Suggester") -> None:
        self._suggester = suggester
        self._learn()

    def _fail(self, error: Exception) -> None:
        self._bench.warn_of(error)
        self.stop()

    def _arrive(self, suggestions: list[Suggestion]) -> None:
        desk, show_next = self._desk, self._show_next
        self._queue = {}
        for suggestion in suggestions:
            take, action, start, stop = suggestion.interval
            self._queue.setdefault(take, {})[Item(Kind.SUGGESTION, action, (start, stop))] = (
                suggestion.confidence
            )
        if not desk.suggested:
            self._enter_take()
            desk.refresh()
        self._show_next = False
        if show_next and desk.in_front and (waiting := self.waiting()):
            self.show(*waiting[0][:2])
        self.changed.emit()
