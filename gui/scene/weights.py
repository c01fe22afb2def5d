"""The method, the ablation and the trellis's weights."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from ...core.trellis.choices import ABLATIONS, METHODS, Choices
from ..widgets import choice, describe_control, plain_label, show_choice
from .editor import Editor
from .state import SceneState

_TERMS = {
    "matching": "how well a candidate matched in the search",
    "pose": "how near its joints come to the 2D joints",
    "path": "how near its path on the floor comes to the person's",
    "transition": "how smoothly it joins the next window's candidate",
}
_STEPS = (
    0,
    *(scale * step for scale in (0.01, 0.1, 1, 10) for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)),
    100,
)


class WeightsPanel(QWidget):
    def __init__(self, state: SceneState, editor: Editor) -> None:
        super().__init__()
        self._state, self._editor = state, editor
        self._shown: Choices | None = None
        self.method = choice(
            "Method", {title: name for name, title in METHODS.items()}, "How the scene is solved", 8
        )
        self.ablation = choice(
            "Ablation",
            {title: name for name, title in ABLATIONS.items()},
            "Which of the trellis's terms count",
            6,
        )
        self.sliders = {term: QSlider(Qt.Orientation.Horizontal) for term in _TERMS}
        self._values = {term: plain_label(role="muted") for term in _TERMS}
        # Or it would take a share of any width that the window gains.
        self.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 32))
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 6, 8, 6)
        grid.setVerticalSpacing(4)
        grid.addWidget(self.method, 0, 0, 1, 3)
        grid.addWidget(self.ablation, 1, 0, 1, 3)
        for line, (term, slider) in enumerate(self.sliders.items(), 2):
            describe_control(slider, f"{term.title()} weight", f"The weight of {_TERMS[term]}")
            slider.setMaximum(len(_STEPS) - 1)
            slider.setPageStep(2)
            slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            slider.valueChanged.connect(partial(self._slide, term))
            slider.sliderReleased.connect(self._store_draft)
            self._values[term].setFixedWidth(self.fontMetrics().horizontalAdvance("0.000"))
            for place, widget in enumerate((plain_label(term.title()), slider, self._values[term])):
                grid.addWidget(widget, line, place)
        grid.setRowStretch(grid.rowCount(), 1)
        self.method.activated.connect(self._choose)
        self.ablation.activated.connect(self._choose)
        state.changed.connect(self._refresh)
        self.setEnabled(False)

    def _choose(self) -> None:
        chosen = self._state.choices.using(self.method.currentData(), self.ablation.currentData())
        self._shown = None  # So that an edit that fails puts the choosers back.
        self._editor.set_choices("Change the method", chosen)

    def _slide(self, term: str, step: int) -> None:
        choices = self._state.choices
        weights = replace(choices.shown_weights, **{term: round(_STEPS[step], 3)})
        self._state.try_choices(replace(choices, weights=weights))
        if not self.sliders[term].isSliderDown():
            self._store_draft()

    def _store_draft(self) -> None:
        if self._state.draft:
            self._editor.set_choices("Change a weight", self._state.draft)

    def _refresh(self) -> None:
        choices: Choices = self._state.draft or self._state.choices
        self.setEnabled(self._state.video is not None)
        if choices == self._shown:
            return
        self._shown = choices
        show_choice(self.method, choices.method)
        show_choice(self.ablation, choices.ablation)
        for term, slider in self.sliders.items():
            weight = getattr(choices.used_weights, term)
            self._values[term].setText(f"{weight:.3g}")
            # An ablation fixes the weights that do not follow the user's.
            probe = replace(choices, weights=replace(choices.shown_weights, **{term: 0.123}))
            slider.setEnabled(getattr(probe.used_weights, term) == 0.123)
            with QSignalBlocker(slider):
                slider.setValue(
                    min(range(len(_STEPS)), key=[abs(step - weight) for step in _STEPS].__getitem__)
                )
