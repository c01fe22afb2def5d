"""How long work reports progress, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with (done, total); a total of 0 means unknown. It may raise `Cancelled` to stop the work."""


def no_progress(done: int, total: int) -> None:
    """The default for callers that do not watch."""
