"""The thesis's table 4.1 on the real video queries, and the default's ratio to the baseline.

The first run tracks the videos, which needs the pose model, and takes about ten minutes to index and
scan the thesis's features. All of that is cached. Name some of T, P and P+T as arguments to run only those.
"""

import sys

from shared_scan import ALIGNMENTS, rankings, with_interval

from motrellis.core.evaluation.v3dr import V3dr, read_query_list
from motrellis.core.evaluation.v3dr_protocols import PROTOCOLS, chance_scores, ranking_scores
from motrellis.core.evaluation.v3dr_report import Outcome, Report
from motrellis.core.evaluation.v3dr_run import evaluate_list
from motrellis.core.evaluation.v3dr_statistics import mean_average_precision
from motrellis.core.features.choices import load_feature
from motrellis.core.retrieval.index import open_index
from motrellis.core.retrieval.library import Library
from motrellis.core.retrieval.query import NobodySeen
from motrellis.core.retrieval.sources import open_query
from support import real_data, report

BASELINES = ("P, sln-dtw", "P+T, sln-dtw")


def query_or_none(listed):
    try:
        return open_query(listed.source, listed.frames)
    except NobodySeen:
        return None


def thesis_reports(library, v3dr, path, letters):
    listed = read_query_list(path)
    queries = [query_or_none(entry) for entry in listed]
    index = open_index(library, feature=load_feature(letters), only=v3dr.takes)
    found = rankings(index, queries, v3dr.takes)
    for method in ALIGNMENTS:
        outcomes = []
        for entry, query, ranked in zip(listed, queries, found, strict=True):
            chance = chance_scores(v3dr, entry.action, v3dr.takes)
            scores = ranked and ranking_scores(v3dr, index, query, entry.action, ranked[method], method)
            outcomes.append(Outcome(entry, scores or chance, chance, problem="" if scores else "nobody seen"))
        about = len(library.takes), index.feature.name, method, True
        yield f"{letters}, {method}", Report(path, v3dr, *about, outcomes, listed.outside)


def print_table(reports, protocol):
    def row(title, cells):
        print(f"| {title:<20} | {' | '.join(cells)} |")

    def figures(values):
        return (f"{value:.3f}" for value in values)

    default = reports["default"]
    actions = default.by_action(protocol)
    print(f"\nAverage precision, {protocol}")
    row("", [*(each.action for each in actions), "mAP (95%)", "recall@100", "queries at chance"])
    row("takes", [*(str(each.takes) for each in actions), "", "", ""])
    row("queries", [*(str(each.queries) for each in actions), "", "", ""])
    chances = [*(each.chance for each in actions), default.means(protocol)[1]]
    row("chance", [*figures([*(each.average_precision for each in chances), chances[-1].recall[99]]), ""])
    for title, each in reports.items():
        precisions = figures(action.scores.average_precision for action in each.by_action(protocol))
        recall, failed = each.means(protocol)[0].recall[99], sum(bool(one.problem) for one in each.outcomes)
        row(title, [*precisions, with_interval(each.precisions(protocol)), f"{recall:.3f}", str(failed)])


def main():
    library, path = Library.open(real_data() / "mocap/cmu"), real_data() / "video/queries/queries.csv"
    v3dr, reports = V3dr.read(real_data() / "mocap/v3dr", library), {}
    for letters in sys.argv[1:] or ("T", "P", "P+T"):
        reports.update(thesis_reports(library, v3dr, path, letters))
    reports["encoder, sln-dtw"] = evaluate_list(path, library, v3dr, "encoder", "sln-dtw")
    reports["default"] = evaluate_list(path, library, v3dr)
    print(*reports["default"].remarks(), sep="\n")
    for protocol in PROTOCOLS:
        print_table(reports, protocol)
        if set(BASELINES) <= set(reports):
            candidates = {title: reports[title].precisions(protocol) for title in BASELINES}
            better = max(candidates, key=lambda title: mean_average_precision(candidates[title]))
            ratio = with_interval(reports["default"].precisions(protocol), candidates[better])
            target = "1.5, with a goal of 2" if protocol == "detection" else ""
            report(f"default / baseline ({better}), paired 95% interval", ratio, target)


if __name__ == "__main__":
    main()
