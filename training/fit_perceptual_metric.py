"""Fit resources/perceptual_metric.npz on CMU's training split. It takes under a minute.

CMU has no cut repetitions. Takes by different people with the same description stand in for them, if they
align closely enough to be the same movement and not only the same theme.
"""

from collections import defaultdict

import numpy as np
from cmu_splits import Cmu

from motrellis.core.comparison.metric import WEIGHTS_FILE, learn_metric, read_pairs, some_pairs
from motrellis.core.comparison.time_map import map_time
from motrellis.core.progress import no_progress

LONGEST_SECONDS = 30
# Nine in ten pairs of repetitions by two HDM05 actors (bd and mm) align at a lower cost.
HIGHEST_COST = 0.25
NO_ACTION = {"", "unknown", "motorcycle", "motorcycle pose"}


def main():
    cmu, by_description = Cmu(), defaultdict(list)
    for take in cmu.takes("train"):
        description = take.description.strip().lower()
        if description not in NO_ACTION and 1 <= take.frame_count / take.fps <= LONGEST_SECONDS:
            by_description[description].append((cmu.group(take), cmu.library.path(take)))
    actions = read_pairs([some_pairs(takes) for takes in by_description.values()], no_progress)
    actions = [[pair for pair in pairs if map_time(*pair).cost < HIGHEST_COST] for pairs in actions]
    actions = [pairs for pairs in actions if pairs]
    origin = f"{sum(map(len, actions))} pairs of CMU takes, of {len(actions)} actions"
    metric = learn_metric(actions, origin)
    np.savez_compressed(WEIGHTS_FILE, within=metric.within, origin=np.array(origin))
    print(origin)


if __name__ == "__main__":
    main()
