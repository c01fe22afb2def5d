"""Worker processes on this machine."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import Any, TypeVar

from ..threads import CORES_VARIABLE
from .executor import IN_PROCESS, Executor
from .workers import Workers

T = TypeVar("T")

# Starting workers takes about a second, so less work than this is done sooner without them.
_WORTH_SECONDS = 3.0
_WORKER_BYTES = 600e6
_THREAD_VARIABLES = (
    CORES_VARIABLE,
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


class LocalWorkers(Workers):
    """Each worker is a pool of one, so that a crash breaks only the call that was in it."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count
        self._idle: list[Any] = []
        self._busy: dict[Future[Any], Any] = {}

    def for_seconds(self, seconds: float) -> Executor:
        return self if seconds > _WORTH_SECONDS else IN_PROCESS

    def _room(self) -> int:
        if self._count is None:
            import loky
            import psutil

            fitting = int(psutil.virtual_memory().available / _WORKER_BYTES)
            self._count = max(1, min(loky.cpu_count(), fitting))
        return self._count

    def _submit(self, call: Callable[[], T], among: int) -> Future[T]:
        pool = self._idle.pop() if self._idle else _start_worker(min(among, self._room()))
        try:
            future: Future[T] = pool.submit(call)
        except BrokenExecutor:
            return self._submit(call, among)
        self._busy[future] = pool
        return future

    def _result(self, future: Future[T]) -> T | None:
        pool = self._busy.pop(future)
        if isinstance(future.exception(), BrokenExecutor):
            pool.shutdown(kill_workers=True)
            return None
        self._idle.append(pool)
        return future.result()

    def close(self) -> None:
        for pool in [*self._idle, *self._busy.values()]:
            pool.shutdown(kill_workers=True)
        self._idle, self._busy = [], {}


def _start_worker(among: int) -> Any:
    """Unlike the standard library's workers, loky's do not run the user's script again."""
    import loky

    threads = str(max(1, loky.cpu_count() // among))
    return loky.ProcessPoolExecutor(
        1, initializer=_serve, initargs=(os.getpid(),), env=dict.fromkeys(_THREAD_VARIABLES, threads)
    )


def _serve(parent: int) -> None:
    """Ctrl+C is the parent's to handle, and a parent that is killed must leave no workers behind."""
    import psutil

    def follow_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
