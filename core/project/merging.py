"""Bringing in other annotators' work, from a label file or from their own project."""

from pathlib import Path

from ..errors import FileError
from ..labels.catalogue import Catalogue
from ..labels.files import read_labels
from ..labels.labelset import LabelSet
from .project import Project, is_project


def read_annotators(path: Path, takes: Catalogue, take: str | None = None) -> dict[str, LabelSet]:
    """The labels in a file by annotator, on the rows of the takes at hand. It touches no open project."""
    if not is_project(path):
        return {path.stem: read_labels(path, takes, take)}
    with Project.open(path, read_only=True) as theirs:
        names = theirs.labels.annotators.all()
        found = {name: takes.place(theirs.labels.label_set(annotator)) for annotator, name in names.items()}
    found = {f"{name} ({path.stem})": labels for name, labels in found.items() if labels.takes}
    if not found:
        raise FileError(path, "this project holds no labels; choose another file")
    return found


def same_work(first: LabelSet, second: LabelSet) -> bool:
    def records(labels: LabelSet) -> set[tuple[str, ...]]:
        return {(take, each.status, each.note, each.comment) for take, each in labels.takes.items()}

    return set(first.intervals) == set(second.intervals) and records(first) == records(second)
