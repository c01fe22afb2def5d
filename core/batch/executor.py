"""The one interface through which work runs: in this process, in local workers or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from ..errors import EXPECTED_FAILURES, Cancelled, MotrellisError, describe

T = TypeVar("T")

_BUNDLE_SECONDS = 0.25


class ClusterError(MotrellisError):
    """No input can go on, since the workers cannot be had."""


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """What became of the call at `place`: a value, or else the line that says why there is none."""

    place: int
    value: T | None = None
    error: str | None = None


class Executor(Protocol):
    def run(
        self, calls: Sequence[Callable[[], T]], waiting: Callable[[], None] = ...
    ) -> Iterator[Outcome[T]]:
        """An outcome for each call, as they finish. One that fails, or kills its worker, stops no other.

        Calls must be picklable. `waiting` is called now and then, and may raise `Cancelled`.
        """

    def for_seconds(self, seconds: float) -> "Executor":
        """The executor for work that would take one core about this long."""


class InProcess:
    def run(
        self, calls: Sequence[Callable[[], T]], waiting: Callable[[], None] = lambda: None
    ) -> Iterator[Outcome[T]]:
        for place, call in enumerate(calls):
            waiting()
            yield attempt(place, call)

    def for_seconds(self, seconds: float) -> Executor:
        return self


IN_PROCESS = InProcess()


def attempt(place: int, call: Callable[[], T]) -> Outcome[T]:
    try:
        return Outcome(place, call())
    except Cancelled:
        raise
    except EXPECTED_FAILURES as error:
        return Outcome(place, error=describe(error))
    except Exception as error:
        # A fault of ours that one odd file brings out must not end a night's work.
        return Outcome(place, error=f"unexpected {type(error).__name__}: {error}")


def bundles(items: Sequence[T], seconds: Sequence[float]) -> list[list[T]]:
    """Small items in groups, each worth the cost of sending it to a worker."""
    groups: list[list[T]] = []
    load = _BUNDLE_SECONDS
    for item, cost in zip(items, seconds, strict=True):
        if load >= _BUNDLE_SECONDS:
            groups.append([])
            load = 0
        groups[-1].append(item)
        load += cost
    return groups


@contextmanager
def given_or_local(executor: Executor | None) -> Iterator[Executor]:
    with nullcontext(executor) if executor else open_executor() as chosen:
        yield chosen


@contextmanager
def open_executor(workers: int | None = None, cluster: str | None = None) -> Iterator[Executor]:
    """The Dask cluster at an address, or else local workers, by default one a core, started when needed."""
    if cluster is None:
        from .local import LocalWorkers

        with LocalWorkers(workers) as local:
            yield local
        return
    if workers is not None:
        raise ClusterError("a cluster has its own number of workers; give --workers or --cluster, not both")
    try:
        from .cluster import Cluster
    except ImportError as error:
        raise ClusterError(
            'a cluster needs Dask; install it with: pip install "dask[distributed]"'
        ) from error
    with Cluster(cluster) as remote:
        yield remote
