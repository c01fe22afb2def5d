"""PCP curves after the thesis's figure 5.4, and each joint's error. Any thread may draw them."""

from itertools import cycle, product

import numpy as np
from matplotlib.figure import Figure

from ..comparison.distances import LIMB_JOINTS
from .pose_run import Report
from .pose_scores import PCP_THRESHOLDS, TORSO_PX

_OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
_PARTS = ("elbow", "wrist", "knee", "ankle", "shoulder", "all")
_AXES = {
    "picture": f"distance in the picture (px, with a torso of {TORSO_PX})",
    "space": "distance in 3D, with the hips together (mm)",
}


def pcp_plot(report: Report, kind: str) -> Figure:
    figure = Figure((12, 6.4), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey=True)
    styles = cycle(product(("-", "--", ":", "-."), _OKABE_ITO))
    for score, (dashes, colour) in zip(report.scores.values(), styles, strict=False):
        shares = 100 * score.pcp(kind)
        for axes, part in zip(grid.flat, _PARTS, strict=True):
            own = [part == "all" or joint.endswith(part) for joint in LIMB_JOINTS]
            axes.plot(PCP_THRESHOLDS[kind], shares[own].mean(axis=0), linestyle=dashes, color=colour)
            axes.set(title=part, xlim=(0, PCP_THRESHOLDS[kind][-1]), ylim=(0, 101))
            axes.grid(True, color="#e3e7ec")
    # Names come from files: one that starts with _ must not vanish, nor one with $ turn into a formula.
    legend = figure.legend(grid[0, 0].lines, list(report.scores), loc="outside right center", frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    figure.suptitle(f"Correct parts: {report.name}", parse_math=False)
    figure.supxlabel(_AXES[kind], fontsize=10)
    figure.supylabel("joints within it (%)", fontsize=10)
    return figure


def joints_plot(report: Report) -> Figure:
    errors = np.array([score.by_joint() for score in report.scores.values()])
    figure = Figure((13, 2 + 0.35 * len(errors)), layout="constrained")
    for index, (axes, title) in enumerate(
        zip(figure.subplots(1, 2, sharey=True), ("MPJPE", "PA-MPJPE"), strict=True)
    ):
        highest = max(errors[:, index].max(), 1)
        axes.imshow(errors[:, index], cmap="cividis", vmin=0, vmax=highest, aspect="auto")
        for (row, column), error in np.ndenumerate(errors[:, index]):
            ink = "black" if error > 0.55 * highest else "white"
            axes.text(column, row, f"{error:.0f}", color=ink, ha="center", va="center", fontsize=8)
        axes.set_xticks(
            range(12), [joint.replace("_", " ") for joint in LIMB_JOINTS], rotation=45, ha="right"
        )
        axes.set_yticks(range(len(errors)), list(report.scores), parse_math=False)
        axes.set_title(f"{title} (mm): {report.name}", parse_math=False)
    return figure
