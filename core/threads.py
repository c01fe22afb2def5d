"""Keeps the numerical libraries' own threads out of work that is small, or is threaded already."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

CORES_VARIABLE = "MOTRELLIS_CORES"


def cores() -> int:
    """How many threads are worth starting. In one of several workers, that is its share of the machine."""
    return int(os.environ.get(CORES_VARIABLE) or os.cpu_count() or 1)


@contextmanager
def one_library_thread() -> Iterator[None]:
    """Their idle threads spin, and would take cores from our own and from each other's. Also a decorator."""
    with _pools(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _pools(modules_loaded: int) -> ThreadpoolController:
    """Looking for the pools takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
