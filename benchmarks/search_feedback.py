"""What marks, the perceptual metric, labels and descriptions add on the real V3DR queries.

V3DR's labels play the user: a result is right if its take holds the query's action. Where labels or earlier
marks are used, they lie in half of the subject groups and the other half is scored, both ways round.
Run search_accuracy.py first, which keeps the baselines' scans.
"""

import copy
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from search_accuracy import query_or_none
from shared_scan import rankings, with_interval

from motrellis.core.alignment.methods import DEFAULT_METHOD, METHODS
from motrellis.core.evaluation.v3dr import V3dr, read_query_list
from motrellis.core.evaluation.v3dr_statistics import mean_average_precision
from motrellis.core.features.choices import load_feature
from motrellis.core.retrieval.guidance import Guidance, Judgement
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.inspection import align_take
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import NobodySeen
from motrellis.core.retrieval.ranking import describe_sides, rank_sides
from motrellis.core.retrieval.search import search
from motrellis.core.retrieval.steering import steered
from motrellis.core.retrieval.stretches import stretch_space
from motrellis.core.tables import read_table
from support import real_data, report, seconds

MARKS = 10


@dataclass
class Trial:
    action: str
    query: object
    sides: object = None
    ranked: list = ()
    """Empty if nobody was found."""
    marks: list = ()


def recording(take):
    return take.copy_of or take.file


def first_round(index, v3dr, action, query, takes):
    """Search, and mark the first ten results as the window lists them, with copies folded in."""
    try:
        sides = query and describe_sides(index, query, mirror=True)
    except NobodySeen:
        sides = None
    if sides is None:
        return Trial(action, query)
    ranked, marks = rank_sides(index, sides, takes, METHODS[DEFAULT_METHOD], estimated=True), {}
    for take, _, mirrored, view in ranked:
        if len(marks) < MARKS and recording(take) not in marks:
            path = align_take(index, query, sides[int(mirrored)], take, view, DEFAULT_METHOD, ()).path
            span, right = (int(path[0, 1]), int(path[-1, 1]) + 1), bool(v3dr.holding(action, [take])[0])
            marks[recording(take)] = Judgement(take.file, *span, mirrored, right)
    return Trial(action, query, sides, ranked, list(marks.values()))


def precision(v3dr, library, trial, ranked, scored, judged):
    """AP over the `scored` files that were not judged. None if no right take is left among them."""
    gone = {recording(library.take(mark.file)) for mark in trial.marks if judged}
    takes = [found.take for found in ranked] or v3dr.takes
    left = [take for take in takes if take.file in scored and recording(take) not in gone]
    if not v3dr.holding(trial.action, left).any():
        return None
    if ranked:
        return v3dr.average_precision(trial.action, left)
    return replace(v3dr, takes=left).chance(trial.action)


def guided(index, trial, guidance):
    return trial.ranked and steered(index, trial.query, trial.sides, trial.ranked, DEFAULT_METHOD, guidance)


def show(name, precisions, baseline=None, target=""):
    ratio = f", times {with_interval(precisions, baseline)}" if baseline else ""
    report(name, with_interval(precisions) + ratio, target)


def one_round(index, v3dr, trials, baselines):
    """`baselines` has, by name, a ranking for each trial."""
    files = {take.file for take in v3dr.takes}

    def precisions(orders):
        values = [
            (trial.action, precision(v3dr, index.library, trial, ranked, files, judged=True))
            for trial, ranked in zip(trials, orders, strict=True)
        ]
        return [(action, value) for action, value in values if value is not None]

    plain = precisions(trial.ranked for trial in trials)
    without_right = sum(not any(mark.right for mark in trial.marks) for trial in trials)
    report(
        "queries; with a right take left; with no right mark", f"{len(trials)}; {len(plain)}; {without_right}"
    )
    print("mAP on the takes not yet judged (95% interval), and its ratio to the better baseline")
    scored = {name: precisions(orders) for name, orders in baselines.items()}
    for name, values in scored.items():
        show(f"  {name}, SLN-DTW", values)
    better = max(scored.values(), key=mean_average_precision, default=None)
    show("  default, marks ignored", plain, better)
    off = precisions(guided(index, trial, Guidance(trial.marks, perceptual=False)) for trial in trials)
    show("  after ten marks, perceptual metric off", off, better)
    marked = precisions(guided(index, trial, Guidance(trial.marks)) for trial in trials)
    show("  after ten marks", marked, better, "2x")
    show("  the same, as a ratio to the default with marks ignored", marked, plain)


def halves(library):
    """Two sets of files that share no subject group and no recording."""
    rows = read_table(real_data() / "mocap/cmu_takes.csv", ("take", "subject_group"))
    groups = {row.text("take"): row.text("subject_group") for row in rows}
    chosen = set(np.random.default_rng(0).permutation(sorted(set(groups.values())))[::2])
    first = {take.file for take in library.takes if groups[library.take(recording(take)).name] in chosen}
    return first, {take.file for take in library.takes} - first


def groups_apart(index, v3dr, trials):
    undescribed = copy.copy(index.library)
    undescribed.takes = [replace(take, description="") for take in undescribed.takes]
    bare, folds = replace(index, library=undescribed), halves(index.library)

    def precisions(judged, index=index, earlier=False, labels=False, **options):
        by_trial = [[] for _ in trials]
        for known, scored in folds, folds[::-1]:
            intervals = [interval for interval in v3dr.intervals if labels and interval.take in known]
            for trial, values in zip(trials, by_trial, strict=True):
                others = [other.marks for other in trials if earlier and other is not trial]
                others = [[mark for mark in marks if mark.file in known] for marks in others]
                guidance = Guidance(trial.marks if judged else (), others, intervals, **options)
                ranked = guided(index, trial, guidance)
                values.append(precision(v3dr, index.library, trial, ranked, scored, judged))
        kept = [[value for value in values if value is not None] for values in by_trial]
        return [(trial.action, np.mean(values)) for trial, values in zip(trials, kept, strict=True) if values]

    for judged in False, True:
        print(f"Subject groups apart, {'after ten marks' if judged else 'no marks'}: ratios to the first row")
        run = partial(precisions, judged)
        plain = run(perceptual=False)
        show("  no metric, labels or descriptions", plain)
        show("  metric from the other queries' marks", run(earlier=True), plain)
        show("  metric from labelled intervals", run(labels=True), plain)
        show("  that metric, and ranking by labels", run(bare, labels=True, use_labels=True), plain)
        show("  ranking by descriptions", run(use_labels=True, perceptual=False), plain)
        show("  metric, labels and descriptions", run(labels=True, use_labels=True), plain)


def speed(index, v3dr, trials):
    """The whole search again, with the paths of the best 20, after each of a query's marks."""
    earlier, found = [trial.marks for trial in trials], [trial for trial in trials if trial.ranked]
    for name, guidance in (
        ("marks alone", Guidance()),
        (f"{len(v3dr.intervals)} intervals too", Guidance((), earlier, v3dr.intervals, use_labels=True)),
    ):
        times = [
            seconds(partial(search, index, trial.query, guidance=replace(guidance, judgements=marks)))
            for trial in found[::12]
            for marks in (trial.marks[: count + 1] for count in range(MARKS))
        ]
        value = f"{1e3 * np.median(times):.0f} ms; {1e3 * np.quantile(times, 0.95):.0f} ms"
        report(f"a search after a mark, {name}: median; 95%", value, "200 ms")


def main():
    library = Library.open(real_data() / "mocap/cmu")
    index, v3dr = open_index(library), V3dr.read(real_data() / "mocap/v3dr", library)
    report("preparing the library's stretches", f"{seconds(lambda: stretch_space(library)):.1f} s")
    listed = read_query_list(real_data() / "video/queries/queries.csv")
    trials = [first_round(index, v3dr, each.action, query_or_none(each), v3dr.takes) for each in listed]
    baselines = {}
    for name in "P", "P+T":
        thesis = open_index(library, feature=load_feature(name), only=v3dr.takes)
        found = rankings(thesis, [trial.query for trial in trials], v3dr.takes)
        baselines[name] = [each["sln-dtw"] if each else [] for each in found]
    one_round(index, v3dr, trials, baselines)
    groups_apart(index, v3dr, trials)
    speed(index, v3dr, trials)


if __name__ == "__main__":
    main()
