"""The results, under a line that says how far they can be trusted."""

from PySide6.QtWidgets import QLineEdit, QToolButton

from ..actions import ActionTable
from ..panels.placeholder import Placeholder
from ..widgets import column, describe_control, plain_label, row, set_role
from ..workbench import Workbench
from .cards import CardList
from .finder import Finder, Found


class ResultsPanel(Placeholder):
    def __init__(self, bench: Workbench, finder: Finder, commands: ActionTable) -> None:
        self.words = QLineEdit(finder.options.now.words, placeholderText="Only takes with these words")
        self.words.setClearButtonEnabled(True)
        describe_control(
            self.words, "Filter", "Search only takes whose name, description or labels have these words"
        )
        self.verdict = plain_label(wrap=True)
        self.verdict.setContentsMargins(6, 0, 6, 2)
        self.cards = CardList(bench.theme)
        judges = [QToolButton(), QToolButton()]
        for button, name in zip(judges, ("right", "wrong"), strict=True):
            button.setDefaultAction(commands[name])
        content = column(row(self.words, *judges, margin=4, spacing=2), self.verdict, self.cards, spacing=0)
        super().__init__(bench.theme, content, "format-list-numbered")
        self.words.textChanged.connect(lambda text: finder.options.change(words=text))
        self.words.returnPressed.connect(self.words.clearFocus)
        self._bench, self._finder = bench, finder
        self._listed: Found | None = None
        self.cards.selectionModel().currentChanged.connect(lambda index: finder.select(index.row()))
        finder.selection_changed.connect(lambda: self.cards.show_rank(finder.rank))
        finder.results_changed.connect(self.refresh)

    def refresh(self) -> None:
        found = self._finder.found
        if found is not self._listed:
            self._listed = found
            self.cards.show_results(found)
        if found:
            self._judge(found)
            self.show_content()
        elif self._bench.jobs.is_running("library"):
            self.show_hint("Reading the takes…")
        elif not self._bench.library:
            offer = "Choose a mocap folder…", lambda: self._bench.run("open_library")
            self.show_hint("Drop a folder of motion files here to search in.", offer)
        elif self._finder.busy:
            self.show_hint("Searching… A library is indexed the first time, and only then.")
        else:
            self.show_hint("Mark a range with I and O, then press Search (Enter).")

    def _judge(self, found: Found) -> None:
        takes, seconds = len(found.index.library.takes), found.results.seconds
        text = f"Frames {found.query.start}–{found.query.stop - 1} in {takes:,} takes, {seconds:.2f} s"
        if not found.aligned:
            text = "No take has all of these words."
        elif self._finder.busy and not self._finder.quick:
            text = "Searching…"
        elif found.results.nothing_close:
            text = "Nothing close in this library. These are only the least unlike."
        self.verdict.setText(text)
        set_role(self.verdict, "warning" if found.results.nothing_close else "muted")
