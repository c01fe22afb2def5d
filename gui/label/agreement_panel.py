"""How well two annotators agree, by action, and the disagreement in hand."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSpinBox, QTreeWidgetItem, QWidget

from ...core.labels.actions import folded_name
from ...core.labels.agreement import Agreement, compare
from ...core.labels.intervals import Span
from ...core.progress import Progress
from ..actions import ActionTable
from ..images import swatch
from ..panels.placeholder import Placeholder
from ..widgets import column, plain_label, row, table
from .controls import chooser, command_button, counted, list_choices, set_up_spinner
from .desk import Desk
from .lane_row import frames_text
from .roster import recordings_of
from .settling import Settling

_PAUSE_BEFORE_MEASURING_MS = 500
_ACTION = Qt.ItemDataRole.UserRole


class AgreementPanel(QWidget):
    def __init__(self, desk: Desk, settling: Settling, commands: ActionTable) -> None:
        super().__init__()
        self._desk, self._settling, self._commands = desk, settling, commands
        self.other = chooser("Compare with", [], self._choose_other)
        self.tolerance = QSpinBox(prefix="± ", suffix=" ms", maximum=2000, singleStep=50)
        set_up_spinner(self.tolerance, "Edge tolerance", "Edges this close to each other are no disagreement")
        self.tolerance.valueChanged.connect(lambda value: desk.choose("edge tolerance", value / 1000))
        self.table = table("Agreement by action", ["Action", "κ", "F1", "Open"])
        tips = "Choose an action to visit only its disagreements", "Cohen's kappa over frames"
        for number, tip in enumerate([*tips, "Segment F1, at an overlap of half", "Open disagreements"]):
            self.table.headerItem().setToolTip(number, tip)
        self.table.itemClicked.connect(self._choose_action)
        self.summary = plain_label(role="muted", wrap=True)
        self.dispute = plain_label(wrap=True)
        self.dispute.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 2)
        self.dispute.setAlignment(Qt.AlignmentFlag.AlignTop)
        content = column(
            row(self.other, self.tolerance),
            self.table,
            self.summary,
            self.dispute,
            row(
                command_button(commands["keep_mine"], "Mine"),
                command_button(commands["keep_theirs"], "Theirs"),
            ),
            row(
                command_button(commands["keep_marked"], "Marked"),
                command_button(commands["next_dispute"], "Next"),
            ),
        )
        self.placeholder = Placeholder(desk.bench.theme, content, "account-multiple-check-outline")
        column(self.placeholder, margin=8, into=self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_MEASURING_MS)
        self._pause.timeout.connect(self._measure)
        desk.reloaded.connect(self._show)
        desk.touched.connect(lambda entry: self._pause.isActive() or self._pause.start())
        desk.changed.connect(self._show_dispute)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _others(self) -> dict[str, int]:
        desk = self._desk
        return {name: each for each, name in desk.annotators.items() if each != desk.sheet.annotator}

    def _choose_other(self, _index: int) -> None:
        self._desk.choose("compared annotator", self._others()[self.other.currentText()])

    def _choose_action(self, line: QTreeWidgetItem) -> None:
        self._settling.action = line.data(0, _ACTION)

    def _show(self) -> None:
        desk = self._desk
        self.table.clear()
        self.summary.clear()
        if self._settling.action not in desk.sheet.actions:
            self._settling.action = None
        if comparison := desk.comparison:
            list_choices(self.other, list(self._others()), desk.annotators[comparison.second.annotator])
            self.tolerance.blockSignals(True)
            self.tolerance.setValue(round(comparison.tolerance_s * 1000))
            self.tolerance.blockSignals(False)
            self.placeholder.show_content()
        elif desk.blind:
            offer = "Stop working blind", lambda: desk.set_blind(False)
            self.placeholder.show_hint(
                "You are working blind: others' labels and the agreement are hidden.", offer
            )
        else:
            offer = "Merge a file…", self._commands["merge_annotator"].trigger
            self.placeholder.show_hint("Merge a colleague's labels or project to see where you agree.", offer)
        self._show_dispute()
        self._measure()

    def _measure(self) -> None:
        desk = self._desk
        if desk.comparison is None or not self.isVisible():
            desk.bench.jobs.drop("agreement")
            return
        comparison, entries = desk.comparison.snapshot(), desk.roster.by_id.copy()

        def measure(progress: Progress) -> tuple[Agreement, list[str]]:
            recordings = recordings_of(entries)
            disputes = (each for found in comparison.all_disputes(recordings).values() for each in found)
            still_open = [dispute.action for dispute in disputes if dispute.settled is None]
            progress(1, 2)
            sets = (sheet.label_set(recordings) for sheet in (comparison.first, comparison.second))
            return compare(next(sets), next(sets)), still_open

        desk.bench.jobs.start("agreement", "", measure, lambda found: self._show_figures(*found))

    def _show_figures(self, agreement: Agreement, still_open: list[str]) -> None:
        actions = {folded_name(action.name): action for action in self._desk.actions}
        scrolled = self.table.verticalScrollBar().value()
        self.table.clear()
        for figures in [agreement.overall, *(each for each in agreement.actions if each.f1 is not None)]:
            action = None if figures is agreement.overall else actions[folded_name(figures.action)]
            name = action.name if action else None
            scores = ("–" if score is None else f"{score:.2f}" for score in (figures.kappa, figures.f1))
            count = still_open.count(name) if name else len(still_open)
            line = QTreeWidgetItem(self.table, [name or "All actions", *scores, f"{count:,}"])
            line.setData(0, _ACTION, name)
            line.setTextAlignment(3, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            line.setSelected(name == self._settling.action)
            if action:
                line.setIcon(0, swatch(action.colour))
        self.table.verticalScrollBar().setValue(scrolled)
        alone = len(agreement.only_first)
        self.summary.setText(
            f"On the {counted(len(agreement.takes), 'take')} that both have looked at."
            + (f" They have not seen {alone:,} of yours." if alone else "")
        )

    def _show_dispute(self) -> None:
        dispute = self._settling.selected
        if dispute is None:
            self.dispute.setText("Their labels are the thin bars under yours. Disagreements are hatched.")
        else:
            verdict = "open" if dispute.settled is None else f"settled as {_frames(dispute.settled)}"
            lines = (
                f"{dispute.action}: {verdict}",
                f"Mine: {_frames(dispute.first)}",
                f"Theirs: {_frames(dispute.second)}",
            )
            self.dispute.setText("\n".join(lines))


def _frames(spans: Sequence[Span]) -> str:
    return ", ".join(map(frames_text, spans)) or "none"
