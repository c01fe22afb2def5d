"""Reading and writing label files. `FORMATS` is the one list of formats."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import FileError, MotrellisError
from ..files import refuse_input
from ..tables import column_key, table_text, top_rows
from .catalogue import NO_TAKES, Catalogue
from .formats import audacity, babel, boris, elan, interval_table, matrix, v3dr
from .labelset import LabelSet, Status, some_of


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Path, Catalogue], LabelSet]
    write: Callable[[LabelSet, Path, Catalogue], list[str]] | None = None
    columns: tuple[str, ...] = ()
    """The titles by which a table is recognised."""
    lacks: tuple[str, ...] = ()
    """What it has no place for, as `_losses` names it."""


_TABLE = (".csv", ".tsv", ".txt")
FORMATS = {
    "intervals": Format(
        "Intervals",
        _TABLE,
        interval_table.read_intervals,
        interval_table.write_intervals,
        interval_table.COLUMNS,
        ("notes", "status", "takes with no action"),
    ),
    "intervals-full": Format(
        "Intervals with notes and status",
        _TABLE,
        interval_table.read_intervals,
        interval_table.write_full_intervals,
    ),
    "v3dr": Format(
        "V3DR",
        _TABLE,
        v3dr.read_v3dr,
        v3dr.write_v3dr,
        ("file",),
        ("unfinished status", "takes not looked at"),
    ),
    "matrix": Format(
        "Per-frame matrix",
        _TABLE,
        matrix.read_matrix,
        matrix.write_matrix,
        matrix.COLUMNS,
        ("notes", "unfinished status", "takes not looked at"),
    ),
    "babel": Format(
        "BABEL-style JSON", (".json",), babel.read_babel, babel.write_babel, lacks=("takes not looked at",)
    ),
    "elan": Format("ELAN", (".eaf",), elan.read_elan, elan.write_elan, lacks=("takes not looked at",)),
    "boris": Format("BORIS project", (".boris",), boris.read_boris_project),
    "boris-events": Format("BORIS events", _TABLE, boris.read_boris_events, columns=boris.EVENT_COLUMNS),
    "boris-aggregated": Format(
        "BORIS aggregated events", _TABLE, boris.read_boris_aggregated, columns=boris.AGGREGATED_COLUMNS
    ),
    "audacity": Format("Audacity labels", (".txt",), audacity.read_audacity),
}
WRITABLE = tuple(name for name, entry in FORMATS.items() if entry.write)
LOSSLESS = "intervals-full"


def read_labels(path: Path, takes: Catalogue = NO_TAKES, take: str | None = None) -> LabelSet:
    """Read a file in any of the formats, onto the rows of the takes at hand.

    `take` is the one that a file of a single recording is for, if the file names none that is at hand.
    """
    takes = replace(takes, current=take) if take else takes
    labels = takes.place(FORMATS[recognise(path)].read(path, takes))
    if not labels.intervals:
        labels.notices.append(f"{path.name} holds no intervals.")
    return labels


def recognise(path: Path) -> str:
    """The name of a file's format: by its suffix or, for tables, by its header."""
    if path.is_dir():
        return "elan"
    suffix = path.suffix.casefold()
    for name, entry in FORMATS.items():
        if suffix in entry.suffixes and suffix not in _TABLE:
            return name
    text = table_text(path)
    headers = [set(map(column_key, cells)) for _, _, cells in top_rows(text)]
    # The nearest format reads it even with a column missing, so that its message says which.
    found = {
        name: (
            max((len(keys.intersection(map(column_key, entry.columns))) for keys in headers), default=0),
            len(entry.columns),
        )
        for name, entry in FORMATS.items()
        if entry.columns
    }
    nearest = max(found, key=lambda name: (found[name][0], found[name][0] == found[name][1]))
    if found[nearest][0] >= min(2, found[nearest][1]):
        return nearest
    if audacity.find_separator(text):
        return "audacity"
    fault = "this is no label file that Motrellis knows" if text.strip() else "the file is empty"
    raise FileError(path, f"{fault}; a table needs a header such as {','.join(interval_table.COLUMNS)}")


def write_labels(
    labels: LabelSet,
    path: Path,
    format: str | None = None,
    takes: Catalogue = NO_TAKES,
    inputs: Iterable[Path] = (),
) -> list[str]:
    """Write in the named format, or the first that has the suffix of `path`. Returns notices for the user."""
    suffix = path.suffix.casefold()
    format = format or next((name for name in WRITABLE if suffix == FORMATS[name].suffixes[0]), "")
    entry = FORMATS.get(format)
    if entry is None or entry.write is None:
        raise MotrellisError(f"{path}: choose a format to write from {', '.join(WRITABLE)}")
    refuse_input(path, inputs)
    # A path such as out.boris or project.motrellis would be taken for something else when opened.
    if suffix and suffix not in entry.suffixes:
        raise FileError(path, f"{entry.title} files end in {entry.suffixes[0]}; choose such a name")
    placed = takes.place(labels, rename=False)
    names = takes.short_names(placed.takes)
    order = {take: position for position, take in enumerate(placed.takes)}
    intervals = sorted(placed.intervals, key=lambda item: (order[item.take], item.start, item.action))
    named = LabelSet(
        placed.actions,
        [interval._replace(take=names[interval.take]) for interval in intervals],
        {names[take]: record for take, record in placed.takes.items()},
    )
    return entry.write(named, path, takes) + _losses(named, entry)


def _losses(labels: LabelSet, entry: Format) -> list[str]:
    labelled, looked_at = {interval.take for interval in labels.intervals}, labels.looked_at()
    records = labels.takes.items()
    noted = [take for take, record in records if record.note or record.comment]
    flagged = [take for take, record in records if record.status is Status.FLAGGED]
    holders = {
        "notes": noted,
        "status": [
            take for take, record in records if take in labelled and record.status is not Status.TO_DO
        ],
        "unfinished status": [
            take for take, record in records if take in labelled and record.status is not Status.DONE
        ],
        "takes with no action": [take for take in labels.takes if take in looked_at and take not in labelled],
        "takes not looked at": [take for take in (*noted, *flagged) if take not in looked_at],
    }
    lost = [f"{part} ({some_of(holders[part])})" for part in entry.lacks if holders[part]]
    remedy = f"“{FORMATS[LOSSLESS].title}” ({LOSSLESS}) keeps everything"
    return [f"This format has no place for {' or '.join(lost)}; {remedy}."] if lost else []
