"""Asking the model for suggestions, and answering them. They are no labels until they are accepted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from ...core.errors import Cancelled
from ...core.labels.intervals import overlap
from ...core.labels.labelset import Status
from ...core.progress import Progress
from ...core.project.sheet import named_intervals
from ...core.recognition.suggestions import Order, Suggestion
from ..jobs import failure_text
from .editor import Editor
from .roster import Entry, recordings_of
from .session import Item, Kind, Session

if TYPE_CHECKING:
    from ...core.recognition.suggester import Suggester

_PAUSE_BEFORE_LEARNING_MS = 250
_PREPARING, _LEARNING = "suggester", "suggestions"


class Suggesting(QObject):
    """Once started it learns again after every edit. What is on the current take stays put meanwhile."""

    changed = Signal()

    def __init__(self, session: Session, editor: Editor) -> None:
        super().__init__(session)
        self._session, self._editor, self._bench = session, editor, session.bench
        self.started = False
        self.action: str | None = None
        self.order = Order.CONFIDENT
        self.plays = True
        self._queue: dict[str, dict[Item, float]] = {}
        self._answered: dict[Item, float] = {}
        self._passed: set[str] = set()
        self._show_next = False
        self._suggester: Suggester | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_LEARNING_MS)
        self._pause.timeout.connect(self._learn)
        session.entry_changed.connect(self._enter_take)
        session.touched.connect(self._take_in)
        session.reloaded.connect(self._start_over)
        self._bench.library_changed.connect(self._forget_library)

    @property
    def busy(self) -> bool:
        jobs = self._bench.jobs
        return self._pause.isActive() or jobs.is_running(_PREPARING) or jobs.is_running(_LEARNING)

    def waiting(self) -> list[tuple[Entry, Item, float]]:
        """Unanswered suggestions in order, the current take's first."""
        session = self._session
        here = [(session.entry, *each) for each in session.suggested.items() if session.entry]
        entries = filter(None, map(session.roster.by_name.get, self._queue))
        return here + [
            (entry, item, confidence)
            for entry in entries
            if entry is not session.entry and entry.name not in self._passed
            for item, confidence in self._queue[entry.name].items()
            if self._is_open(entry, item)
        ]

    def choose(self, action: str | None, order: Order) -> None:
        self.action, self.order = action, order
        self._start_over()

    def stop(self) -> None:
        self.started = False
        self._start_over()

    def show_next(self) -> None:
        """Go to the next suggestion, passing over the selected one."""
        session = self._session
        waiting = self.waiting()
        here = list(session.suggested)
        passed = here.index(session.selection) + 1 if session.selection in here else 0
        if following := waiting[passed:]:
            self.show(*following[0][:2])
        else:
            # Those that were passed over come round again.
            self._passed.clear()
            self.started = self._show_next = True
            self._learn()

    def show(self, entry: Entry, item: Item) -> None:
        session = self._session
        if session.entry and entry is not session.entry and session.suggested:
            self._passed.add(session.entry.name)
        session.go(entry)
        if self.plays:
            session.loop(item)
        else:
            session.select(item, seek=True)
        self.changed.emit()

    def accept(self) -> None:
        item = self._session.selected(Kind.SUGGESTION)
        if item and self._editor.add(item.action, item.span, "Accept"):
            self.show_next()

    def reject(self) -> None:
        session = self._session
        item, rejections = (
            session.selected(Kind.SUGGESTION),
            session.store.rejections(session.sheet.annotator),
        )
        if item and session.edit(
            f"Reject {item.action}", lambda recording: rejections.add(recording, {item.action: [item.span]})
        ):
            self.show_next()

    def _is_open(self, entry: Entry, item: Item) -> bool:
        sheet = self._session.sheet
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
        session = self._session
        entry, ordered = session.entry, sorted(found, key=lambda item: (item.span, item.action))
        session.suggested = {item: found[item] for item in ordered if entry and self._is_open(entry, item)}
        self._answered = {item: found[item] for item in found.keys() - session.suggested.keys()}

    def _enter_take(self) -> None:
        entry = self._session.entry
        self._offer(self._queue.get(entry.name, {}) if entry else {})
        if self.started:
            self._show_next = False
            self.changed.emit()

    def _take_in(self, entry: Entry) -> None:
        if self.started:
            self._offer(self._answered | self._session.suggested)
            self._pause.start()

    def _start_over(self) -> None:
        self._queue, self._passed = {}, set()
        self._offer({})
        self._session.refresh()
        if self.action not in self._session.sheet.actions:
            self.action = None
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
        sheet, entries = self._session.sheet.snapshot(), self._session.roster.by_id.copy()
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
        if not isinstance(error, Cancelled):
            self._bench.warn(failure_text(error))
        self.stop()

    def _arrive(self, suggestions: list[Suggestion]) -> None:
        session, show_next = self._session, self._show_next
        self._queue = {}
        for suggestion in suggestions:
            take, action, start, stop = suggestion.interval
            self._queue.setdefault(take, {})[Item(Kind.SUGGESTION, action, (start, stop))] = (
                suggestion.confidence
            )
        if not session.suggested:
            self._enter_take()
            session.refresh()
        self._show_next = False
        if show_next and session.in_front and (waiting := self.waiting()):
            self.show(*waiting[0][:2])
        self.changed.emit()
