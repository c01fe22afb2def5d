"""Messages and progress, on standard error so that results alone go to standard output."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import rich.console
import rich.progress

from ..core.progress import Progress

_LOG_SECONDS = 60
_bars: list[rich.console.Console] = []


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def print_result(text: str) -> None:
    """On a terminal, this goes above a progress bar that is showing."""
    if _bars and _bars[-1].is_terminal and sys.stdout.isatty():
        _bars[-1].out(text, highlight=False)
    else:
        print(text, flush=True)


def printable(lines: Iterable[str]) -> str:
    """Names and descriptions come from files, and must not steer the terminal or fail to encode."""
    text = "\n".join(
        "".join(each if each.isprintable() or each == "\t" else "?" for each in line) for line in lines
    )
    return text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A log file gets a line a minute instead."""
    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(title, total=None)
        _bars.append(console)
        logged_at = time.monotonic()

        def report(done: int, total: int) -> None:
            nonlocal logged_at
            bar.update(task, completed=done, total=total or None)
            if total and not console.is_terminal and time.monotonic() - logged_at > _LOG_SECONDS:
                logged_at = time.monotonic()
                warn(printable([f"{title}: {done / total:.0%}"]))

        try:
            yield report
        finally:
            _bars.pop()
