"""Labels: their files, agreement and suggestions."""

from collections.abc import Sequence
from pathlib import Path

from ..core.labels import agreement, files
from ..core.labels.catalogue import NO_TAKES, Catalogue
from ..core.labels.labelset import LabelSet
from ..core.progress import Progress, no_progress
from ..core.project.project import Project, is_project
from ..core.recognition.suggestions import Suggestion
from ..core.retrieval.library import Library
from .common import PathLike, library_of, needed_library


def load_labels(
    path: PathLike, library: Library | PathLike | None = None, *, annotator: str | None = None
) -> LabelSet:
    """Read a label file of any format, or an annotator's labels in a project.

    With the `library`, times become the rows of its takes. The result's `notices` say what was assumed.
    """
    path, takes = Path(path), _catalogue(library)
    if not is_project(path):
        return files.read_labels(path, takes)
    with Project.open(path, read_only=True) as project:
        store = project.labels
        return takes.place(store.label_set(store.annotators.named(annotator) if annotator else None))


def save_labels(
    labels: LabelSet, path: PathLike, library: Library | PathLike | None = None, *, format: str | None = None
) -> list[str]:
    """Write in the named format, or by the suffix. Returns notices of what the format could not hold."""
    return files.write_labels(labels, Path(path), format, _catalogue(library))


def label_agreement(
    first: LabelSet | PathLike,
    second: LabelSet | PathLike,
    library: Library | PathLike | None = None,
    *,
    iou: float = agreement.DEFAULT_IOU,
) -> agreement.Agreement:
    """Cohen's kappa and segment F1 by action, on the takes that both looked at."""
    library = library_of(library)
    return agreement.compare(_labels(first, library), _labels(second, library), _catalogue(library), iou)


def suggest_labels(
    labels: LabelSet | PathLike,
    library: Library | PathLike,
    *,
    actions: Sequence[str] | None = None,
    top: int = 20,
    progress: Progress = no_progress,
) -> list[Suggestion]:
    """Intervals in the takes that are not done, for the `top` takes of each action, learned from `labels`."""
    from ..core.recognition.suggester import Suggester

    takes = needed_library(library)
    known, suggester = _labels(labels, takes), Suggester(takes, progress)
    learnable = suggester.learnable(known, list(actions) if actions else None)
    return suggester.suggest(known, [], learnable, top=top, progress=progress)


def _labels(labels: LabelSet | PathLike, library: Library | None) -> LabelSet:
    return labels if isinstance(labels, LabelSet) else load_labels(labels, library)


def _catalogue(library: Library | PathLike | None) -> Catalogue:
    opened = library_of(library)
    return Catalogue.of(opened.takes) if opened else NO_TAKES
