"""How to search. The project remembers it."""

from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...core.project.search_options import SearchOptions
from ..workbench import Workbench


class Options(QObject):
    changed = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self.now = SearchOptions.of(bench.project.state)

    def change(self, **values: Any) -> None:
        options = replace(self.now, **values)
        if options != self.now:
            self.now = options
            self._bench.remember(SearchOptions.STATE, asdict(options))
            self.changed.emit()

    def toggle(self, name: str) -> None:
        self.change(**{name: not self.is_on(name)})

    def is_on(self, name: str) -> bool:
        return bool(getattr(self.now, name))
