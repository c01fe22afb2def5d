"""Work off the window's thread: it shows progress, can be cancelled, and is dropped if superseded."""

import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, QThreadPool, QTimer, Signal

from ..core.errors import Cancelled
from ..core.progress import Progress
from .faults import failure_text
from .turns import in_own_turn

Result = TypeVar("Result")

# More than the cores, so that a short job never queues behind long ones.
_THREADS = 8
_NICENESS = 10


@dataclass(eq=False)
class Job:
    key: str
    title: str
    work: Callable[[Progress], Any]
    on_done: Callable[[Any], object]
    on_failure: Callable[[Exception], object] | None
    lasting: bool
    done: int = 0
    total: int = 0
    cancelled: bool = False
    superseded: bool = False
    result: Any = None
    error: Exception | None = None

    def report(self, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.done, self.total = done, total


class Jobs(QObject):
    """One job runs for each key. Callbacks run on the window's thread."""

    changed = Signal()
    failed = Signal(str)
    remarked = Signal(str)
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None, at_once: bool = False) -> None:
        """With `at_once`, jobs wait for no turn to start or to report: frames would fall behind."""
        super().__init__(parent)
        self._at_once = at_once
        self._pool = QThreadPool(self, maxThreadCount=_THREADS)
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}
        self._ended.connect(
            self._deliver if at_once else self._queue_delivery, Qt.ConnectionType.QueuedConnection
        )

    def start(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = lambda result: None,
        failed: Callable[[Exception], object] | None = None,
        lasting: bool = False,
    ) -> None:
        """Run `work`, which must touch no widget and no project, in place of any job with this key.

        An empty `title` keeps a short job out of the status bar. Errors are shown to the user, unless
        `failed` takes them; it also gets `Cancelled` when the user stops the job. A job that was
        superseded calls nothing. A `lasting` one outlives its project, and a stray Esc.
        """
        job = Job(key, title, work, done, failed, lasting)
        self.drop(key)
        if key in self._running:
            self._waiting[key] = job
        else:
            self._launch(job)
        self.changed.emit()

    def later(self, key: str, call: Callable[[], object]) -> None:
        """A step of the window's own, in a turn to itself. Like a job, it is dropped with its project."""
        self.start(key, "", lambda progress: None, lambda _: call())

    def drop(self, key: str) -> None:
        """Stop a job whose result is no longer wanted. It calls nothing."""
        self._waiting.pop(key, None)
        if job := self._running.get(key):
            job.cancelled = job.superseded = True

    def cancel_shown(self, lasting_too: bool = False) -> None:
        """The user's Cancel."""
        for job in self.shown():
            job.cancelled = lasting_too or not job.lasting
        self.changed.emit()

    def shown(self) -> list[Job]:
        jobs = [*self._running.values(), *self._waiting.values()]
        return [job for job in jobs if job.title and not job.cancelled]

    def is_running(self, key: str) -> bool:
        job = self._waiting.get(key) or self._running.get(key)
        return job is not None and not job.cancelled

    @property
    def idle(self) -> bool:
        return not self._running

    def drop_all(self) -> None:
        for job in self._running.values():
            if not job.lasting:
                self.drop(job.key)
        self.changed.emit()

    def shut_down(self) -> None:
        """Waits for lasting jobs to finish."""
        self.drop_all()
        self._pool.waitForDone()

    def _launch(self, job: Job) -> None:
        def run() -> None:
            try:
                _give_way_to_the_window()
                job.report(0, 0)
                job.result = job.work(job.report)
            except Exception as error:
                job.error = error
            self._ended.emit(job)

        self._running[job.key] = job
        if job.lasting or self._at_once:
            self._pool.start(run)
        else:
            # What the window's thread is doing ends first, and need not share Python with the job.
            QTimer.singleShot(0, self, lambda: self._pool.start(run))

    def _queue_delivery(self, job: Job) -> None:
        in_own_turn(self, lambda: self._deliver(job))

    def _deliver(self, job: Job) -> None:
        del self._running[job.key]
        if successor := self._waiting.pop(job.key, None):
            self._launch(successor)
        try:
            if job.superseded:
                return
            error = Cancelled() if job.cancelled else job.error
            if error is None:
                job.on_done(job.result)
            elif job.on_failure:
                job.on_failure(error)
            elif not job.cancelled:
                self.failed.emit(failure_text(error))
        finally:
            _let_go(job.error)
            job.error = None
            self.changed.emit()


def _let_go(error: BaseException | None) -> None:
    """An error's traceback holds all that the work was using, such as networks and decoded frames."""
    while error is not None and error.__traceback__ is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def _give_way_to_the_window() -> None:
    """Lowers the priority of this thread, and of those that it starts. Qt's way does nothing on Linux."""
    if sys.platform == "linux":
        window = os.getpriority(os.PRIO_PROCESS, os.getpid())
        os.setpriority(os.PRIO_PROCESS, 0, max(window + _NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
    else:
        QThread.currentThread().setPriority(QThread.Priority.LowPriority)
