"""Keeps the numerical libraries' own threads out of work that is small, or is threaded already."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


@contextmanager
def one_library_thread() -> Iterator[None]:
    """Their idle threads spin, and would take cores from our own and from each other's. Also a decorator."""
    with _pools(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _pools(modules_loaded: int) -> ThreadpoolController:
    """Looking for the pools takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
