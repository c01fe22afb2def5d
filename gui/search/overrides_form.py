"""The form on which a user corrects how a take is read."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QWidget

from ...core.motion.take import MAX_FPS, MIN_FPS, UNITS, UP_AXES, Overrides
from ..widgets import choice, describe_control, leave_on_enter, show_choice

_AUTOMATIC = "Automatic"


class OverridesForm(QWidget):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(3)
        self.unit = self._choice("Unit", UNITS, "What the file's lengths are in")
        self.up_axis = self._choice(
            "Up axis", {axis: axis for axis in UP_AXES}, "Which of its axes points up"
        )
        self.t_pose = self._choice("Row 0", {"A T-pose": True, "Motion": False}, "A T-pose is left out")
        self.fps = QDoubleSpinBox(decimals=3, maximum=MAX_FPS)
        describe_control(self.fps, "Rate", "The true frame rate, if the file states a wrong one")
        leave_on_enter(self.fps)
        self.fps.setSpecialValueText(_AUTOMATIC)
        self.fps.editingFinished.connect(self._announce)
        self._form.addRow("Rate (fps)", self.fps)

    def show_overrides(self, overrides: Overrides) -> None:
        show_choice(self.unit, overrides.unit_m)
        show_choice(self.up_axis, overrides.up_axis)
        show_choice(self.t_pose, overrides.leading_t_pose)
        self.fps.setValue(overrides.fps or 0)

    def _choice(self, title: str, values: Mapping[str, object], tip: str) -> QComboBox:
        box = choice(title, {_AUTOMATIC: None, **values}, tip)
        box.activated.connect(self._announce)
        self._form.addRow(title, box)
        return box

    def _announce(self) -> None:
        fps = max(self.fps.value(), MIN_FPS) if self.fps.value() else None
        self.edited.emit(
            Overrides(self.unit.currentData(), self.up_axis.currentData(), self.t_pose.currentData(), fps)
        )
