"""Choosing one of the people or animations that a file holds."""

from collections.abc import Sequence

from ...errors import MotrellisError

_LISTED = 8


def choose_part(kind: str, names: Sequence[str], wanted: str, usual: int = 0) -> tuple[int, tuple[str, ...]]:
    """Its index, and a note if there are others. `wanted` is a name, or empty for the usual one."""
    listed = ", ".join(names[:_LISTED]) + (", …" if len(names) > _LISTED else "")
    if wanted and wanted not in names:
        raise MotrellisError(f"it has no {kind} {wanted!r}; choose from {listed}")
    index = names.index(wanted) if wanted else usual
    return index, (f"the {kind} {names[index]!r} was read, of {listed}",) * (len(names) > 1)


def choose_subject(labels: Sequence[str], wanted: str) -> tuple[list[int], tuple[str, ...]]:
    """The markers of one person, where labels are "subject:marker". The usual one has the most markers."""
    subjects: dict[str, list[int]] = {}
    for column, label in enumerate(labels):
        subjects.setdefault(label.rpartition(":")[0], []).append(column)
    named = {name: columns for name, columns in subjects.items() if name and len(columns) >= 12}
    if not named:
        choose_part("subject", ["the only one"], wanted)
        return list(range(len(labels))), ()
    sizes = [len(columns) for columns in named.values()]
    index, notes = choose_part("subject", list(named), wanted, sizes.index(max(sizes)))
    return list(named.values())[index], notes
