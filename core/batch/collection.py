"""Turns each of many inputs into files in one folder, and goes on from where an earlier run stopped.

Work writes in a staging folder of its own, and its files move into place once all are whole. The worker
reports its progress there too, and stops if the folder has gone, so a cluster needs no other channel.
"""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..errors import EXPECTED_FAILURES, FileError, MotrellisError, describe
from ..progress import Progress, no_progress
from ..video.reader import VIDEO_SUFFIXES
from .companions import Companions
from .executor import Executor, Outcome
from .inputs import Kind, find_inputs, whole
from .journal import sole_use
from .outputs import RECORDS, OutputFolder
from .stamps import Stamps, anywhere, files_of, paths_in

Work = partial[Sequence[str]]
"""Called with (source, output, progress). It writes `output`, or files beside it, and returns remarks."""

_STEPS = 1000
_REPORT_SECONDS = 0.5
_SHARE = ".share"


@dataclass(frozen=True)
class Finished:
    source: Path
    files: Sequence[Path] = ()
    remarks: Sequence[str] = ()
    error: str | None = None
    resumed: bool = False
    """Whether an earlier run's result still held."""


@dataclass(frozen=True)
class _Job:
    source: Path
    output: Path
    work: Work
    stamp: str
    stage: Path


class Collection:
    def __init__(self, given: Sequence[Path], kind: Kind, folder: Path, suffix: str) -> None:
        if folder.is_file():
            raise FileError(folder, "this is a file, and many inputs need a folder; name one for the outputs")
        self._kind, self._folder, self._suffix = kind, folder, suffix
        earlier = OutputFolder(folder)
        named = set(given)
        self.sources = [path for path in find_inputs(given, kind) if path in named or not earlier.holds(path)]
        self.companions = Companions(self.sources, given)

    def run(
        self,
        plan: Callable[[Path], Work],
        executor: Executor,
        progress: Progress = no_progress,
        again: bool = False,
        read: Sequence[Path] = (),
    ) -> Generator[Finished]:
        """`plan` gives each source's work. Its arguments, and the files they name, decide what is redone."""
        with sole_use(self._folder / RECORDS, self._folder):
            stages = whole(self._folder / RECORDS / "staging")
            shutil.rmtree(stages, ignore_errors=True)
            stages.mkdir(exist_ok=True)
            try:
                yield from self._run(plan, executor, progress, again, {*read, *self.sources}, stages)
            finally:
                shutil.rmtree(stages, ignore_errors=True)

    def _run(
        self,
        plan: Callable[[Path], Work],
        executor: Executor,
        progress: Progress,
        again: bool,
        read: set[Path],
        stages: Path,
    ) -> Iterator[Finished]:
        outputs = OutputFolder(self._folder)
        stamps, jobs = Stamps(outputs.holds), []
        for source, output in outputs.outputs_for(self.companions.names, self._suffix).items():
            progress(0, 0)
            try:
                self._check(source)
                work = anywhere(plan(source))
                beside = [file for file in _tracks_beside(source) if not outputs.holds(file)]
                stamp = stamps.of(work, [whole(source), *beside])
            except EXPECTED_FAILURES as error:
                yield Finished(source, error=describe(error))
                continue
            read.update(paths_in(work), beside)
            if outputs.is_current(output, stamp) and not again:
                yield Finished(source, [output], resumed=True)
            else:
                jobs.append(_Job(source, output, work, stamp, stages / uuid.uuid4().hex))
        inputs = {
            os.path.realpath(file)
            for path in read
            for file in files_of(path)
            if file == path or not outputs.holds(file)
        }
        left = len(jobs)

        def report() -> None:
            progress(round((len(jobs) - left + _shares(stages)) * _STEPS), len(jobs) * _STEPS)

        calls = [partial(_staged, job.work, whole(job.source), job.stage / job.output.name) for job in jobs]
        for outcome in executor.run(calls, report):
            left -= 1
            yield _settle(jobs[outcome.place], outcome, outputs, inputs)

    def _check(self, source: Path) -> None:
        if not source.exists():
            raise FileError(source, "there is no such file or folder")
        if source.is_dir() and not self._kind.pick(source, list(source.iterdir())):
            raise FileError(source, f"this folder holds no {self._kind.plural}")


def _tracks_beside(source: Path) -> list[Path]:
    """They are used in place of tracking the video, so they are as much an input as it is."""
    file = whole(source).with_suffix(".npz")
    return [file] if source.suffix.lower() in VIDEO_SUFFIXES and file.is_file() else []


def _settle(job: _Job, outcome: Outcome[Sequence[str]], outputs: OutputFolder, inputs: set[str]) -> Finished:
    def as_named(text: str) -> str:
        text = text.replace(str(job.stage), str(job.output.parent))
        return text.replace(str(whole(job.source)), str(job.source))

    try:
        if outcome.error is not None:
            return Finished(job.source, error=as_named(outcome.error))
        staged = [path for path in sorted(job.stage.iterdir()) if not path.name.startswith(".")]
        files = [job.output.with_name(path.name) for path in staged]
        for file in files:
            if os.path.realpath(file) in inputs:
                raise FileError(file, "this is also an input; choose another folder for the outputs")
            if not outputs.is_free(file.relative_to(outputs.folder), job.source):
                raise FileError(file, "this is another input's output; rename one of the two inputs")
        job.output.parent.mkdir(parents=True, exist_ok=True)
        for path, file in zip(staged, files, strict=True):
            path.replace(file)
        outputs.record(job.source, job.output, job.stamp, files)
        return Finished(job.source, files, [as_named(remark) for remark in outcome.value or ()])
    except EXPECTED_FAILURES as error:
        return Finished(job.source, error=as_named(describe(error)))
    finally:
        shutil.rmtree(job.stage, ignore_errors=True)


def _staged(work: Work, source: Path, output: Path) -> Sequence[str]:
    """Runs in the worker."""
    stage, reported_at = output.parent, time.monotonic()
    gone = MotrellisError("the worker cannot see the output folder; every machine needs it at the same path")
    if not stage.parent.is_dir():
        raise gone
    stage.mkdir(exist_ok=True)

    def progress(done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at > _REPORT_SECONDS:
            reported_at = time.monotonic()
            if not stage.is_dir():
                raise gone
            (stage / _SHARE).write_text(str(done / total if total else 0))

    return work(source, output, progress)


def _shares(stages: Path) -> float:
    """How much of the running jobs is done."""
    total = 0.0
    for stage in stages.iterdir():
        with suppress(OSError, ValueError):
            total += float((stage / _SHARE).read_text())
    return total
