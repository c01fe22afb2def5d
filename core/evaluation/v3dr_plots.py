"""The plots of a report, after the thesis's figures 4.9 and 4.10. The window and the files share them."""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from .v3dr_protocols import Scores, depth
from .v3dr_report import Report
from .v3dr_statistics import bootstrap_interval

_MOST_NUMBERED_ACTIONS = 16


@dataclass(frozen=True)
class Ink:
    paper: str = "#ffffff"
    text: str = "#1e242c"
    muted: str = "#626c79"
    grid: str = "#e3e7ec"
    accent: str = "#0b7f78"
    second: str = "#c2690a"


def plot(report: Report, name: str, protocol: str, ink: Ink, inches: tuple[float, float]) -> Figure:
    """One of `PLOTS`. Nothing global is touched, so any thread may call this."""
    figure = Figure(inches, facecolor=ink.paper, layout="constrained")
    heading = PLOTS[name](figure, report, protocol, ink)
    figure.suptitle(f"{heading}: {protocol} ({report.title})", color=ink.text, fontsize=10)
    for axes in figure.axes:
        axes.set_facecolor(ink.paper)
        axes.set_axisbelow(True)
        axes.tick_params(colors=ink.muted, labelsize=9, length=0)
        axes.spines[:].set_visible(False)
    return figure


def _precision(figure: Figure, report: Report, protocol: str, ink: Ink) -> str:
    actions, precisions, axes = report.by_action(protocol), report.precisions(protocol), figure.subplots()
    rows = [(each.action, each.scores, each.chance, [each.action]) for each in actions]
    rows.append(("mean", *report.means(protocol), [each.action for each in actions]))
    for place, (_, scores, chance, own) in enumerate(rows):
        axes.barh(place, scores.average_precision, 0.6, color=ink.accent, label="AP")
        axes.vlines(chance.average_precision, place - 0.4, place + 0.4, ink.second, lw=2.5, label="chance")
        if interval := bootstrap_interval([pair for pair in precisions if pair[0] in own]):
            axes.plot(interval, [place, place], "|-", color=ink.text, lw=1, label="95% interval")
    axes.set_yticks(range(len(rows)), [name for name, *_ in rows], parse_math=False)
    axes.set(xlim=(0, 1.005), ylim=(len(rows) - 0.4, -0.6))
    axes.grid(axis="x", color=ink.grid)
    _legend(figure, axes, ink)
    return "Average precision"


def _recall(figure: Figure, report: Report, protocol: str, ink: Ink) -> str:
    actions, ranks = report.by_action(protocol), np.arange(1, len(report.v3dr.takes) + 1)
    ideals = [np.minimum(ranks / each.takes, 1) for each in actions]
    curves: list[tuple[str, Scores, Scores]] = [(each.action, each.scores, each.chance) for each in actions]
    curves.append(("mean", *report.means(protocol)))
    ideals.append(np.mean(ideals, axis=0))
    rows = round(math.sqrt(len(curves) / 1.5))
    columns = math.ceil(len(curves) / rows)
    for place, ((name, scores, chance), ideal) in enumerate(zip(curves, ideals, strict=True)):
        axes = figure.add_subplot(rows, columns, place + 1, xscale="log", ylim=(-0.01, 1.02))
        axes.plot(ranks, ideal, ":", color=ink.muted, lw=1, label="ideal")
        axes.plot(ranks, chance.recall, "--", color=ink.second, lw=1, label="chance")
        axes.plot(ranks, scores.recall, color=ink.accent, lw=1.8, label="recall")
        axes.set_title(name, color=ink.text, fontsize=9, parse_math=False)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlim(1, max(len(ranks), 2))
        axes.set_yticks([0, 0.5, 1])
        axes.grid(color=ink.grid)
    _legend(figure, axes, ink)
    return "Recall among the first N takes"


def _confusion(figure: Figure, report: Report, protocol: str, ink: Ink) -> str:
    actions, wanted, axes = report.by_action(protocol), report.v3dr.actions, figure.subplots()
    recalls = np.array([each.scores.confusion for each in actions])
    top = max(float(np.nanmax(recalls)), 0.01)
    shades = LinearSegmentedColormap.from_list("recall", [ink.paper, ink.accent])
    axes.pcolormesh(range(len(wanted)), range(len(actions)), recalls, cmap=shades, vmin=0, vmax=top)
    if len(wanted) <= _MOST_NUMBERED_ACTIONS:
        for row, column in np.argwhere(~np.isnan(recalls)):
            value, own = recalls[row, column], actions[row].action == wanted[column]
            colour, weight = ink.paper if value > 0.7 * top else ink.text, "bold" if own else "normal"
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", c=colour, weight=weight, size=9)
    axes.set_xticks(range(len(wanted)), wanted, rotation=25, ha="right", parse_math=False)
    axes.set_yticks(range(len(actions)), [each.action for each in actions], parse_math=False)
    axes.invert_yaxis()
    axes.set_xlabel("The takes' action", color=ink.text, fontsize=9)
    axes.set_ylabel("The query's action", color=ink.text, fontsize=9)
    return f"Recall@{depth(report.v3dr)} of each action"


def _legend(figure: Figure, axes: Axes, ink: Ink) -> None:
    entries = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(
        entries.values(),
        entries,
        loc="outside lower center",
        ncols=len(entries),
        frameon=False,
        labelcolor=ink.text,
        fontsize=9,
    )


PLOTS = {"precision": _precision, "recall": _recall, "confusion": _confusion}
