"""Asking the user for files, kept apart from what is then done with them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from .settings import settings

Kinds = Mapping[str, Sequence[str]]
"""The suffixes of each kind of file, by the name that the dialog shows."""


def ask_file(parent: QWidget, title: str, kinds: Kinds) -> Path | None:
    filters = ";;".join([*_filters(kinds), "All files (*)"])
    return _remembered(QFileDialog.getOpenFileName(parent, title, _last_folder(), filters)[0])


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, _last_folder()))


def ask_output(parent: QWidget, title: str, stem: str, kinds: Kinds) -> tuple[Path, str] | None:
    """The file to write, and the name of the kind that the user chose."""
    filters = _filters(kinds)
    dialog = QFileDialog(parent, title, _last_folder())
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    # The dialog adds the suffix itself, so that it also asks before replacing that file.
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(kinds[filters[chosen]][0]))
    dialog.setDefaultSuffix(next(iter(kinds.values()))[0])
    dialog.selectFile(stem.replace(".", "_"))
    path = _remembered(dialog.selectedFiles()[0]) if dialog.exec() else None
    kind = filters[dialog.selectedNameFilter()]
    dialog.deleteLater()
    return (path, kind) if path else None


def _filters(kinds: Kinds) -> dict[str, str]:
    return {
        f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})": name for name, suffixes in kinds.items()
    }


def _last_folder() -> str:
    return str(settings().value("folder", str(Path.home())))


def _remembered(chosen: str) -> Path | None:
    if not chosen:
        return None
    settings().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)
