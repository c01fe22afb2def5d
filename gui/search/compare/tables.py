"""The figures of a comparison: overall, by joint, and the worst moments."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from ...widgets import column, describe_control, plain_label, plain_tip, row, table
from .shades import SCALES, shade

if TYPE_CHECKING:
    from ....core.comparison.comparison import Comparison, Moment

_FIGURES = {
    "mpjpe_mm": ("MPJPE", "{:.0f} mm", "The mean distance of the limbs' joints, with the hips together"),
    "pa_mpjpe_mm": ("PA-MPJPE", "{:.0f} mm", "The same after each pose's best rotation, scale and shift"),
    "angle_error_deg": ("Joint angle", "{:.1f}°", "The mean error at shoulders, elbows, hips and knees"),
    "perceptual_distance": ("Perceptual", "{:.2f}", "Two people doing the same thing are about 1 apart"),
}


class ErrorTables(QWidget):
    moment_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 56)
        self.figures = {measure: plain_label(role="heading") for measure in _FIGURES}
        tiles = []
        for measure, (title, _, tip) in _FIGURES.items():
            tiles.append(column(plain_label(title, "muted"), self.figures[measure], spacing=0))
            describe_control(tiles[-1], title, tip)
        self.remarks = plain_label(role="muted", wrap=True)
        self.remarks.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.joints = table("Error by joint", ["Joint", "mm", "PA mm", "Angle °"])
        self.moments = table("Worst moments", ["Worst moments", "Frame", "Attempt", "mm"])
        self.joints.setToolTip(plain_tip("Each joint's mean error. Click a joint to go to its worst frame."))
        self.moments.setToolTip(
            plain_tip("Peaks of MPJPE, with the joint furthest off. Click one to go there.")
        )
        for view in (self.joints, self.moments):
            view.currentItemChanged.connect(self._choose)
            view.itemClicked.connect(self._choose)
        column(row(*tiles), self.remarks, self.joints, self.moments, margin=8, into=self)
        self.joints.setSizePolicy(_stretching(13))
        self.moments.setSizePolicy(_stretching(6))

    def set_comparison(self, comparison: "Comparison", shown: str, moments: list["Moment"]) -> None:
        from ....core.comparison.report import remarks, summary

        for measure, (_, form, _) in _FIGURES.items():
            self.figures[measure].setText(form.format(comparison.mean(measure)))
        self.remarks.setText(" ".join([summary(comparison), *remarks(comparison)]))
        means = {measure: comparison.by_joint(measure) for measure in SCALES}
        self.joints.clear()
        for joint in means["mpjpe_mm"]:
            cells = [f"{each[joint]:.0f}" if joint in each else "" for each in means.values()]
            measure = shown if joint in means[shown] else "mpjpe_mm"
            errors = comparison.errors[measure][:, list(means[measure]).index(joint)]
            item = _add(
                self.joints, [joint.replace("_", " "), *cells], comparison.frames[np.nanargmax(errors)]
            )
            rgb = shade(np.array(means[shown][joint]), shown).tolist() if measure == shown else (0, 0, 0, 0)
            item.setData(0, Qt.ItemDataRole.DecorationRole, QColor(*rgb))
        self.moments.clear()
        for each in moments:
            fault = f"{each.joint.replace('_', ' ')}, {each.joint_error_mm:.0f} mm"
            _add(
                self.moments,
                [fault, str(each.frame), str(each.attempt_frame), f"{each.mpjpe_mm:.0f}"],
                each.frame,
            )

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.moment_chosen.emit(item.data(0, Qt.ItemDataRole.UserRole))


def _add(view: QTreeWidget, cells: list[str], frame: int) -> QTreeWidgetItem:
    item = QTreeWidgetItem(view, cells)
    item.setData(0, Qt.ItemDataRole.UserRole, int(frame))
    for index in range(1, len(cells)):
        item.setTextAlignment(index, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item


def _stretching(share: int) -> QSizePolicy:
    policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
    policy.setVerticalStretch(share)
    return policy
