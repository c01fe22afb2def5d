"""The warp panel with its controls: the second method, and the pins."""

from ...core.alignment.methods import METHODS
from ..panels.placeholder import Placeholder
from ..panels.warp import WarpPanel
from ..widgets import choice, column, describe_control, plain_label, row, show_choice
from ..workbench import Workbench
from .finder import Detail, Finder


class AlignmentPanel(Placeholder):
    def __init__(self, bench: Workbench, finder: Finder) -> None:
        self.warp = WarpPanel(bench.theme)
        methods = {"none": None} | {method.title: name for name, method in METHODS.items()}
        self.compared = choice("Second method", methods, "A second method, whose path is drawn dashed", 12)
        show_choice(self.compared, finder.compared_method)
        header = row(plain_label("Dashed path", "muted"), self.compared, None, margin=4)
        hint = self.remark = plain_label(role="muted", wrap=True)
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
            self.remark.setText(_remark(detail))
            self.show_content()
        else:
            self.show_hint(
                "After a search, this shows which frame of the take goes with each frame of the query."
            )


def _remark(detail: Detail) -> str:
    if detail.other_path is not None:
        first, last = detail.other_path[[0, -1], 1]
        if last < detail.match.start or first >= detail.match.stop:
            return f"The dashed path is at take frames {first}–{last}."
    return "Drag to scrub, Shift-drag to pin."
