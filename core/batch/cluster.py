"""The workers of a Dask cluster. They must have Motrellis, and see the same files at the same paths."""

import importlib.metadata
import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any, TypeVar

import distributed

from .executor import ClusterError, Executor
from .workers import Workers

T = TypeVar("T")
_Client: Any = distributed.Client

_CONNECT_SECONDS = 10
_COUNT_SECONDS = 2.0
_DESERTED_SECONDS = 600.0


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        self._address = address
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(
                f"no Dask scheduler answers at {address}; give the address that 'dask scheduler' prints"
            ) from error
        self._pool = self._client.get_executor(pure=False)
        self._threads, self._counted_at, self._staffed_at = 0, -_COUNT_SECONDS, time.monotonic()
        self._checked: set[str] = set()

    def for_seconds(self, seconds: float) -> Executor:
        return self

    def _room(self) -> int:
        """Twice the threads, so that none waits for the network, and a cluster that scales sees demand."""
        self._check()
        return 2 * max(self._threads, 1)

    def _submit(self, call: Callable[[], T], among: int) -> Future[T]:
        if self._client.status != "running":
            raise self._lost()
        future: Future[T] = self._pool.submit(_call, call)
        return future

    def _result(self, future: Future[T]) -> T | None:
        try:
            return future.result()
        except distributed.KilledWorker:
            return None
        except (CancelledError, OSError) as error:
            raise self._lost() from error

    def _check(self) -> None:
        now = time.monotonic()
        if now - self._counted_at < _COUNT_SECONDS:
            return
        if self._client.status != "running":
            raise self._lost()
        try:
            threads = self._client.nthreads()
            self._check_versions(list(threads.keys() - self._checked))
        except (CancelledError, OSError) as error:
            raise self._lost() from error
        self._threads, self._counted_at = sum(threads.values()), now
        if threads:
            self._staffed_at = now
        elif now - self._staffed_at > _DESERTED_SECONDS:
            raise ClusterError(
                f"the cluster at {self._address} has had no worker for ten minutes; start some and run again"
            )

    def _check_versions(self, workers: list[str]) -> None:
        """Another version would give other results without a word."""
        if not workers:
            return
        ours = importlib.metadata.version("motrellis")
        theirs = self._client.run(importlib.metadata.version, "motrellis", workers=workers, on_error="return")
        for worker, version in theirs.items():
            if isinstance(version, str | ImportError) and version != ours:
                raise ClusterError(f"the worker at {worker} lacks Motrellis {ours}; install it there")
        self._checked.update(workers)

    def _lost(self) -> ClusterError:
        return ClusterError(f"the cluster at {self._address} was lost; start it and run this again")

    def close(self) -> None:
        with suppress(OSError):
            self._client.close()


def _call(call: Callable[[], T]) -> T:
    """Dask names a task by its function."""
    return call()
