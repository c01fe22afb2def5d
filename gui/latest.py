"""Short work that follows a drag or playback."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..core.progress import Progress
from .jobs import Jobs

Result = TypeVar("Result")
_Failed = Callable[[Exception], object] | None


class Latest:
    """Lets the running job finish and show, then runs only the newest request.

    Superseding each job with the next would show nothing for as long as the requests kept coming.
    """

    def __init__(self, jobs: Jobs, key: str) -> None:
        self._jobs, self._key = jobs, key
        self._next: tuple[Callable[[Progress], Any], Callable[[Any], object], _Failed] | None = None

    def request(
        self, work: Callable[[Progress], Result], done: Callable[[Result], object], failed: _Failed = None
    ) -> None:
        self._next = work, done, failed
        if not self._jobs.is_running(self._key):
            self._start()

    def drop(self) -> None:
        self._next = None
        self._jobs.drop(self._key)

    def _start(self) -> None:
        if self._next is None:
            return
        (work, done, failed), self._next = self._next, None

        def finish(result: Any) -> None:
            self._start()
            done(result)

        self._jobs.start(self._key, "", work, finish, failed)
