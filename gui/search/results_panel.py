"""The results, under a line that says how far to trust them, and over the name of their library."""

from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy, QToolButton

from ...core.cache import data_folder
from ..actions import ActionTable
from ..panels.placeholder import Placeholder
from ..widgets import column, describe_control, leave_on_enter, plain_label, push_button, row, set_role
from ..workbench import Workbench
from .cards import CardList
from .finder import COMPILING, INDEXING, Finder, Found

_WAITS = {
    INDEXING: "Indexing the library. That is done once, and later only for takes that change.",
    COMPILING: "Preparing the search. After installing, that takes a few seconds once.",
}


class ResultsPanel(QFrame):
    def __init__(self, bench: Workbench, finder: Finder, commands: ActionTable) -> None:
        super().__init__()
        self._bench, self._finder = bench, finder
        self._listed: Found | None = None
        self.promised = False
        """Whether a search was asked for, and waits for the query."""
        self.words = QLineEdit(finder.options.now.words, placeholderText="Only takes with these words")
        self.words.setClearButtonEnabled(True)
        describe_control(
            self.words, "Filter", "Search only takes whose name, description or labels have these words"
        )
        leave_on_enter(self.words)
        self.verdict = plain_label(wrap=True)
        self.verdict.setContentsMargins(6, 0, 6, 2)
        self.cards = CardList(bench.theme)
        right, wrong, self.marked = buttons = [QToolButton() for _ in range(3)]
        for button, name in zip(buttons, ("right", "wrong", "marked"), strict=True):
            button.setDefaultAction(commands[name])
        self.marked.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        top = row(self.words, right, wrong, margin=4, spacing=2)
        content = column(top, self.verdict, self.marked, self.cards, spacing=0)
        self.holder = Placeholder(bench.theme, content, "format-list-numbered")
        self.library = plain_label(role="muted")
        self.library.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        change = push_button("Change…", self._choose_library, tip="Search in another folder of mocap")
        change.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._foot = row(self.library, change, margin=4)
        column(self.holder, self._foot, spacing=0, into=self)

        self.words.textChanged.connect(lambda text: finder.options.change(words=text))
        self.cards.selectionModel().currentChanged.connect(lambda index: finder.select(index.row()))
        finder.selection_changed.connect(lambda: self.cards.show_rank(finder.rank))
        finder.results_changed.connect(self.refresh)

    def refresh(self) -> None:
        found, holder = self._finder.found, self.holder
        if found is not self._listed:
            self._listed = found
            self.cards.show_results(found)
        self._name_library()
        if found:
            self._judge(found)
            self._count_marks(found)
            holder.show_content()
        elif self._bench.jobs.is_running("library"):
            holder.show_hint("Reading the takes…")
        elif not self._bench.library:
            offer = "Choose a mocap folder…", self._choose_library
            holder.show_hint("Drop a folder of motion files here to search in.", offer)
        elif self._finder.busy:
            holder.show_hint(_WAITS.get(self._finder.stage, "Searching…"))
        elif self.promised:
            holder.show_hint("The search starts as soon as the query is ready.")
        else:
            holder.show_hint("Mark a range with I and O, then press Search (Enter).")

    def _choose_library(self) -> None:
        self._bench.run("open_library")

    def _name_library(self) -> None:
        """A clip that is dropped on the demo gets the demo's takes, which must not pass for real ones."""
        library = self._bench.library
        self._foot.setVisible(library is not None)
        if library:
            generated = library.folder.is_relative_to((data_folder() / "demo").resolve())
            takes = "generated demo takes" if generated else f"takes in {library.folder.name}"
            self.library.setText(f"{len(library.takes):,} {takes}")
            describe_control(self.library, "Library", str(library.folder))

    def _judge(self, found: Found) -> None:
        text = f"Frames {found.query.start}–{found.query.stop - 1}, found in {found.results.seconds:.2f} s"
        scores = [each.match.score for each in found.aligned]
        if not found.aligned:
            text = "No take has all of these words."
        elif self._finder.busy and not self._finder.quick:
            text = "Searching…"
        elif found.results.nothing_close:
            text = "Nothing close in this library. These are only the least unlike."
        elif scores != sorted(scores):
            text += "\nRanked by marks and labels too"
        self.verdict.setText(text)
        set_role(self.verdict, "warning" if found.results.nothing_close else "muted")

    def _count_marks(self, found: Found) -> None:
        marks = found.guidance.judgements
        right = sum(mark.right for mark in marks)
        way = "back to all" if found.guidance.marked_only else "list them"
        self.marked.defaultAction().setIconText(f"{right} right, {len(marks) - right} wrong: {way}")
        self.marked.setVisible(bool(marks))
