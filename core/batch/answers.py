"""For work whose result is printed: answers come in the order asked, and outlast an interruption."""

import itertools
import shutil
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import filelock

from .. import cache
from ..files import replacing
from ..progress import Progress
from .executor import Executor, Outcome
from .stamps import Stamps, digest


def answers(
    calls: Sequence[partial[str]], executor: Executor, progress: Progress, again: bool = False
) -> Generator[tuple[Outcome[str], bool]]:
    """Each outcome, and whether an interrupted run gave it. A run that ends keeps nothing."""
    stamps = Stamps()
    names = [f"{place}-{stamps.of(call)}" for place, call in enumerate(calls)]
    with _own_folder(cache.entry("answers", digest([call.args for call in calls]))) as folder:
        yield from _in_order(calls, [folder / name for name in names], executor, progress, again)


@contextmanager
def _own_folder(entry: Path) -> Iterator[Path]:
    """The first that no other run is using. It stays if the block is interrupted."""
    for number in itertools.count():
        try:
            lock = filelock.FileLock(entry / f"{number}.lock").acquire(blocking=False)
        except filelock.Timeout:
            continue
        with lock:
            folder = entry / str(number)
            folder.mkdir(exist_ok=True)
            yield folder
            shutil.rmtree(folder, ignore_errors=True)
        return


def _in_order(
    calls: Sequence[partial[str]], files: list[Path], executor: Executor, progress: Progress, again: bool
) -> Iterator[tuple[Outcome[str], bool]]:
    earlier = set() if again else {place for place, file in enumerate(files) if file.is_file()}
    left = [place for place in range(len(calls)) if place not in earlier]
    errors: dict[int, str | None] = dict.fromkeys(earlier)
    outcomes = executor.run([calls[place] for place in left], lambda: progress(len(errors), len(calls)))
    for place, file in enumerate(files):
        while place not in errors:
            outcome = next(outcomes)
            if outcome.value is not None:
                with replacing(files[left[outcome.place]]) as partial_file:
                    partial_file.write_bytes(outcome.value.encode(errors="surrogatepass"))
            errors[left[outcome.place]] = outcome.error
        text = file.read_bytes().decode(errors="surrogatepass") if errors[place] is None else None
        yield Outcome(place, text, errors[place]), place in earlier
