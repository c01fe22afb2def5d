"""The warp panel with its controls: the second method, and the pins."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from ...core.alignment.methods import METHODS
from ..panels.placeholder import Placeholder
from ..panels.warp import WarpPanel
from ..widgets import column, describe_control, plain_label, row
from ..workbench import Workbench
from .finder import Finder


class AlignmentPanel(Placeholder):
    def __init__(self, bench: Workbench, finder: Finder) -> None:
        self.warp = WarpPanel(bench.theme)
        self.compared = QComboBox(focusPolicy=Qt.FocusPolicy.TabFocus, minimumContentsLength=12)
        self.compared.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.compared.addItem("none", None)
        for method in METHODS.values():
            self.compared.addItem(method.title, method.name)
        self.compared.setCurrentIndex(self.compared.findData(finder.compared_method))
        describe_control(self.compared, "Second method", "A second method, whose path is drawn dashed")
        header = row(plain_label("Dashed path", "muted"), self.compared, None, margin=4)
        hint = plain_label("Drag to scrub, Shift-drag to pin.", "muted", wrap=True)
        hint.setContentsMargins(8, 4, 8, 4)
        describe_control(hint, "Hint", "Right-click a pin to remove it. Scroll to see more of the take.")
        super().__init__(
            bench.theme, column(header, self.warp, hint, spacing=0), "chart-bell-curve-cumulative"
        )
        self._finder = finder
        self.compared.activated.connect(lambda: finder.compare_with(self.compared.currentData()))
        self.warp.pin_added.connect(finder.add_pin)
        self.warp.pin_removed.connect(finder.remove_pin)
        finder.detail_changed.connect(self._show_detail)
        self._show_detail()

    def _show_detail(self) -> None:
        if detail := self._finder.detail:
            self.warp.set_alignment(detail.inspection, detail.other_path, detail.pins)
            self.show_content()
        else:
            self.show_hint(
                "After a search, this shows which frame of the take goes with each frame of the query."
            )
