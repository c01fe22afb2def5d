"""Where the `labels` commands get labels and takes: files, projects and their annotators."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.errors import FileError, MotrellisError
from ..core.labels.catalogue import Catalogue
from ..core.labels.clock import RATES, is_rate
from ..core.labels.files import read_labels
from ..core.labels.intervals import Interval
from ..core.labels.labelset import LabelSet
from ..core.project.project import Project, is_project, reading_project
from ..core.retrieval.library import Library
from .console import warn
from .libraries import open_library


@dataclass(frozen=True)
class LabelSources:
    project: Project | None
    library: Library | None
    takes: Catalogue

    def read(self, path: Path | None, annotator: str | None = None) -> LabelSet:
        """A file's labels or, with no path, the project's, on the rows of the takes at hand."""
        if path is None or is_project(path):
            with reading_project(path) as other:
                project = other or self.project
                assert project
                labels = self.takes.place(project.labels.label_set(_annotator(project, annotator)))
        elif annotator:
            raise FileError(path, "only a project has annotators; leave out --annotator")
        else:
            labels = read_labels(path, self.takes)
        for notice in labels.notices:
            warn(notice)
        return labels

    def side(self, name: str) -> LabelSet:
        """An annotator of the project, or else a file."""
        is_annotator = (
            self.project
            and (name in self.project.labels.annotators.all().values() or not Path(name).suffix)
            and not Path(name).is_dir()
        )
        return self.read(None, name) if is_annotator else self.read(Path(name))

    def two_annotators(self) -> list[str]:
        assert self.project
        store = self.project.labels
        names = [name for each, name in store.annotators.all().items() if store.label_set(each).looked_at()]
        if len(names) != 2:
            raise FileError(
                self.project.path,
                f"name two annotators to compare; those with labels: {', '.join(names) or 'none'}",
            )
        return names

    def rejected(self, annotator: str | None) -> list[Interval]:
        assert self.project
        return self.project.labels.rejected(_annotator(self.project, annotator))

    def required_library(self) -> Library:
        return self.library or open_library(None, self.project)


@contextmanager
def label_sources(
    project: Path | None, folder: Path | None, fps: float | None = None, take: str | None = None
) -> Iterator[LabelSources]:
    if fps is not None and not is_rate(fps):
        raise MotrellisError(f"--fps {fps:g} is no frame rate; give {RATES}")
    with reading_project(project) as opened:
        # A project's labels can be read and written while its takes are missing.
        at_hand = folder or (opened and opened.library and opened.library.is_dir())
        library = open_library(folder, opened) if at_hand else None
        takes = replace(Catalogue.of(library.takes if library else ()), fps=fps, current=take)
        if library and take and not takes.find(take):
            raise MotrellisError(f"--take {take} is not one take of {library.folder}; give its path there")
        yield LabelSources(opened, library, takes)


def _annotator(project: Project, name: str | None) -> int | None:
    return project.labels.annotators.named(name) if name else None
