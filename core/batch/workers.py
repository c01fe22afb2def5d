"""What local workers and a cluster share: keeping them fed, and a second try after a crash."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Self, TypeVar

from .executor import Outcome, attempt

T = TypeVar("T")

_WAIT_SECONDS = 0.1
_CRASHED = "its worker died each time that it was tried; the file may be damaged, or need more memory"


class Workers(ABC):
    def run(
        self, calls: Sequence[Callable[[], T]], waiting: Callable[[], None] = lambda: None
    ) -> Iterator[Outcome[T]]:
        crashed = []
        for place, outcome in self._feed(calls, range(len(calls)), waiting):
            if outcome:
                yield outcome
            else:
                crashed.append(place)
        # Alone, a call has all the memory, and cannot be blamed for a neighbour's crash.
        for place in sorted(crashed):
            [(_, outcome)] = self._feed(calls, [place], waiting)
            yield outcome or Outcome(place, error=_CRASHED)

    def _feed(
        self, calls: Sequence[Callable[[], T]], places: Sequence[int], waiting: Callable[[], None]
    ) -> Iterator[tuple[int, Outcome[T] | None]]:
        """Only a few calls are out at once, so that results never pile up in memory."""
        left = deque(places)
        out: dict[Future[Outcome[T]], int] = {}
        finished: list[tuple[int, Outcome[T] | None]] = []
        while left or out or finished:
            while left and len(out) < self._room():
                place = left.popleft()
                out[self._submit(partial(attempt, place, calls[place]), len(places))] = place
            yield from finished
            waiting()
            done = wait(out, _WAIT_SECONDS, FIRST_COMPLETED).done
            finished = [(out.pop(future), self._result(future)) for future in done]
            if not done:
                self._check()

    @abstractmethod
    def _room(self) -> int:
        """How many calls may be out at once."""

    @abstractmethod
    def _submit(self, call: Callable[[], T], among: int) -> Future[T]:
        """Start one of `among` calls."""

    @abstractmethod
    def _result(self, future: Future[T]) -> T | None:
        """None if the worker died."""

    def _check(self) -> None:  # noqa: B027
        """Raises if waiting longer is of no use."""

    @abstractmethod
    def close(self) -> None:
        """Abandon whatever is still running."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
