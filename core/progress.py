"""How long work reports progress, and how it is cancelled."""

from collections.abc import Callable

_STEPS = 1000

Progress = Callable[[int, int], None]
"""Called with (done, total); a total of 0 means unknown. It may raise `Cancelled` to stop the work."""


def no_progress(done: int, total: int) -> None:
    """The default for callers that do not watch."""


def part_of(progress: Progress, start: float, stop: float, whole: float = 100) -> Progress:
    """For a step that takes the work from `start` to `stop` of `whole`."""

    def report(done: int, total: int) -> None:
        share = done / total if total else 0
        progress(round(_STEPS * (start + share * (stop - start)) / whole), _STEPS)

    return report
