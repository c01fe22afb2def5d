"""What the commands that take many inputs share: options, progress, the summary and the exit status."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..core.batch.collection import Collection, Work
from ..core.batch.executor import open_executor
from ..core.batch.inputs import Kind, inputs_in
from ..core.batch.stamps import anywhere
from ..core.errors import FileError, MotrellisError
from ..core.progress import no_progress
from .console import printable, progress_bar, warn

_PANEL = "Many inputs"
WorkersOption = Annotated[
    int | None, typer.Option(min=1, help="Worker processes; by default one a core.", rich_help_panel=_PANEL)
]
ClusterOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.", rich_help_panel=_PANEL),
]
AgainOption = Annotated[
    bool, typer.Option("--again", help="Redo what an earlier run finished.", rich_help_panel=_PANEL)
]
ToOption = Annotated[
    str | None,
    typer.Option("--to", metavar="FORMAT", help="The format of outputs in a folder.", rich_help_panel=_PANEL),
]

_INTERRUPTED = 130
_LISTED_FAILURES = 20


class Batch:
    """One input and an output file, or any inputs and an output folder.

    `formats` are the suffixes that the command writes; a folder gets the one that `to` names, or the first.
    """

    def __init__(
        self, inputs: Sequence[Path], kind: Kind, output: Path, formats: Sequence[str], to: str | None = None
    ) -> None:
        suffix = f".{to.lower().lstrip('.')}" if to else formats[0]
        if suffix not in formats:
            raise MotrellisError(f"--to {to} is not a format of this command; give {', '.join(formats)}")
        self._first, self._output = inputs[0], output
        self.many = is_many(inputs, kind) or output.is_dir() or bool(to and not output.suffix)
        if self.many and output.suffix.lower() in formats and not output.is_dir():
            raise FileError(output, "many inputs need a folder for their outputs; name one, and use --to")
        if not self.many and to and output.suffix.lower() != suffix:
            raise FileError(output, f"this is not the format that --to {to} names; leave --to out")
        self._collection = Collection(inputs, kind, output, suffix) if self.many else None

    def companion(
        self, source: Path, given: Path | None, suffixes: Sequence[str], shared: bool = False
    ) -> Path | None:
        """An input's own file from an option that names a folder of them, such as --tracks.

        An option that names a file serves many inputs only if it can be `shared`.
        """
        if given is None:
            return None
        if not self._collection:
            return given
        if not given.is_dir():
            if shared or len(self._collection.sources) == 1:
                return given
            raise FileError(given, "this can belong to one input only; give a folder with a file for each")
        if found := self._collection.companions.find(source, given, suffixes):
            return found
        raise FileError(source, f"{given} has no file for it; add {source.stem}{suffixes[0]}")

    def run(
        self,
        title: str,
        plan: Callable[[Path], Work],
        workers: int | None = None,
        cluster: str | None = None,
        again: bool = False,
        read: Sequence[Path] = (),
    ) -> None:
        """Do `plan(source)(source, output, progress)` for each input, and print the remarks that it returns.

        `plan` runs here, and returns a `partial` of a module's function, which may run on another machine.
        `read` are files that `plan` reads, which no output may replace.
        """
        if self._collection is None:
            for remark in self._run_one(title, plan(self._first), cluster):
                warn(remark)
            return
        with (
            tally(len(self._collection.sources)) as count,
            open_executor(workers, cluster) as executor,
            progress_bar(title) as progress,
            closing(self._collection.run(plan, executor, progress, again, read)) as results,
        ):
            for each in results:
                if each.resumed:
                    count.resumed += 1
                else:
                    count.add(str(each.source), each.error, ", ".join(map(str, each.files)), each.remarks)

    def _run_one(self, title: str, work: Work, cluster: str | None) -> Sequence[str]:
        with progress_bar(f"{title} {self._first.name}") as progress:
            if cluster is None:
                return work(self._first, self._output, progress)
            call = anywhere(partial(work, self._first, self._output, no_progress))
            with open_executor(None, cluster) as executor:
                [outcome] = executor.run([call])
        if outcome.error is not None:
            raise MotrellisError(outcome.error)
        return outcome.value or ()


def is_many(inputs: Sequence[Path], kind: Kind) -> bool:
    return len(inputs) > 1 or inputs_in(inputs[0], kind) != [inputs[0]]


class Tally:
    """A line for each input as it ends, which is all the progress that a log file can show."""

    def __init__(self, total: int) -> None:
        self.total, self.done, self.resumed = total, 0, 0
        self.failures: list[str] = []
        self._started = time.monotonic()

    @property
    def ended(self) -> int:
        return self.done + self.resumed + len(self.failures)

    def add(self, name: str, error: str | None, result: str = "", remarks: Sequence[str] = ()) -> None:
        if error is None:
            self.done += 1
            line = f"{name} -> {result}" if result else name
        else:
            self.failures.append(error if error.startswith(name) else f"{name}: {error}")
            line = f"Failed: {self.failures[-1]}"
        warn(
            printable(
                [
                    f"[{self.ended}/{self.total}] {line}",
                    *("  " + remark.removeprefix(f"{name}: ") for remark in remarks),
                ]
            )
        )

    def summary(self) -> str:
        counts = {
            "done": self.done,
            "done earlier": self.resumed,
            "failed": len(self.failures),
            "left": self.total - self.ended,
        }
        said = ", ".join(
            f"{count:,} {word}" for word, count in counts.items() if count or word in ("done", "failed")
        )
        spent = timedelta(seconds=round(time.monotonic() - self._started))
        lines = [f"{self.total:,} input{'s' * (self.total != 1)} in {spent}: {said}."]
        lines += [f"  {failure}" for failure in self.failures[:_LISTED_FAILURES]]
        if len(self.failures) > _LISTED_FAILURES:
            lines.append(f"  and {len(self.failures) - _LISTED_FAILURES:,} more, named above")
        if counts["left"]:
            lines.append("Run the same command again to go on.")
        return printable(lines)


@contextmanager
def tally(total: int) -> Iterator[Tally]:
    """Ends with the summary, and with exit status 1 if an input failed or 130 after Ctrl+C."""
    count = Tally(total)
    try:
        yield count
    except KeyboardInterrupt:
        warn(f"Interrupted. {count.summary()}")
        raise typer.Exit(_INTERRUPTED) from None
    except Exception:
        if count.ended:
            warn(count.summary())
        raise
    warn(count.summary())
    if count.failures:
        raise typer.Exit(1)
