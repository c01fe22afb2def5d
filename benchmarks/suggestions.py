"""How much viewing the label suggestions save on V3DR, how well they score frames, and their speed."""

import statistics

from motrellis.core.evaluation.annotation import AnnotationTrial
from motrellis.core.labels.catalogue import Catalogue
from motrellis.core.labels.files import read_labels
from motrellis.core.recognition.suggester import Suggester
from motrellis.core.retrieval.library import Library
from motrellis.core.tables import read_table
from support import empty_user_folders, median_seconds, real_data, report, seconds

ACTIONS = ("sit down", "get up", "punch", "kick", "pick up", "throw overhead")
SEEDS = 10
FOLDS = 5


def viewing(trial):
    print(
        f"Takes viewed to find 90% of the rest, of {len(trial.takes):,} distinct ones; mean of {SEEDS} starts"
    )
    savings = []
    for action in ACTIONS:
        replays = [trial.replay(action, seed) for seed in range(SEEDS)]
        viewed = [replay.viewed for replay in replays]
        mean, shuffled, perfect = statistics.fmean(viewed), replays[0].shuffled, replays[0].perfect
        savings.append(shuffled / mean)
        report(
            f"{action}: {mean:.0f} ({min(viewed)}–{max(viewed)}); shuffled {shuffled:.0f}, perfect {perfect}",
            f"{savings[-1]:.1f}× fewer; worst start {shuffled / max(viewed):.1f}×, "
            f"ceiling {shuffled / perfect:.0f}×",
            "5×, goal 10×",
        )
    report("geometric mean", f"{statistics.geometric_mean(savings):.1f}× fewer")


def precision(trial, listing):
    groups = {
        row.name("take"): row.integer("subject_group")
        for row in read_table(listing, ("take", "subject_group"))
    }
    order = sorted(set(groups.values()))
    folds = {take.file: order.index(groups[take.name]) % FOLDS for take in trial.takes}
    print(f"\nFrame-level AP, {FOLDS} folds of whole subject groups")
    results = {action: trial.frame_precision(action, folds, range(FOLDS)) for action in ACTIONS}
    for action, (value, chance) in results.items():
        report(action, f"{value:.3f}; chance {chance:.4f}")
    report("mean", f"{statistics.fmean(value for value, _ in results.values()):.3f}")


def test_groups(trial, listing):
    splits = {row.name("take"): row.name("split") for row in read_table(listing, ("take", "split"))}
    folds = {take.file: int(splits[take.name] == "test") for take in trial.takes}
    print("\nFrame-level AP on CMU's test groups alone")
    for action in ACTIONS:
        if count := sum(folds[take] for take in {interval.take for interval in trial.intervals(action)}):
            value, chance = trial.frame_precision(action, folds, [1])
            report(f"{action}, in {count} of their takes", f"{value:.3f}; chance {chance:.4f}")


def speed(library, labels):
    print(f"\nSpeed on all {len(library.takes):,} takes")
    report("first preparation", f"{seconds(lambda: Suggester(library)):.1f} s")
    report("preparation from the cache", f"{seconds(lambda: Suggester(library)):.1f} s")
    suggester = Suggester(library)
    report(
        "learn and rank one action",
        f"{median_seconds(lambda: suggester.suggest(labels, actions=['kick'])):.2f} s",
    )
    count = len(suggester.learnable(labels))
    report(
        f"learn and rank {count} actions", f"{median_seconds(lambda: suggester.suggest(labels)):.2f} s", "1 s"
    )


def main():
    mocap = real_data() / "mocap"
    with empty_user_folders():
        library = Library.open(mocap / "cmu")
        labels = read_labels(mocap / "v3dr/cmu-annotation-24fps.csv", Catalogue.of(library.takes))
        speed(library, labels)
        trial = AnnotationTrial(library, labels)
        print()
        viewing(trial)
        precision(trial, mocap / "cmu_takes.csv")
        test_groups(trial, mocap / "cmu_takes.csv")


if __name__ == "__main__":
    main()
