"""The perceptual distance between poses (Marinoiu 2018, section 3.3.2).

It is learned by Relevant Component Analysis from repetitions of one action by different people, aligned in
time: the ways in which those differ count for little, and all other differences for more.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import FileError
from ..files import RESOURCES
from ..geometry.body import mirrored
from ..geometry.timing import interpolate
from ..motion.loading import find_takes, load_take
from ..progress import Progress, no_progress, part_of
from ..retrieval.perceptual import whitening
from .distances import LIMBS
from .performance import Performance
from .posture import best_turn, standard, turned
from .time_map import map_time

WEIGHTS_FILE = RESOURCES / "perceptual_metric.npz"

Pair = tuple[Performance, Performance]

# The rest is the Euclidean metric, which keeps directions that hardly vary from being blown up.
_LEARNED = 0.8
_MOST_PAIRS_AN_ACTION = 24
_HDM05_NAME = re.compile(r"HDM_([a-z]+)_([A-Za-z0-9]+)_\d+")


@dataclass(frozen=True, eq=False)
class PoseMetric:
    within: Floats
    """(36, 36): the covariance of the difference between two repetitions, as `standard` poses' limbs."""
    origin: str

    @cached_property
    def matrix(self) -> Floats:
        """Scaled so that two repetitions are typically 1 apart."""
        matrix = whitening(self.within, _LEARNED)
        return np.asarray(matrix / np.sqrt(np.trace(matrix.T @ self.within @ matrix)))

    def distances(self, poses: Floats, reference: Floats) -> Floats:
        """(T,) between (T, 15, 3) poses with Z up, whatever their builds and headings."""
        return np.asarray(np.linalg.norm(_flat(_differences(poses, reference)) @ self.matrix, axis=1))

    def averaged_over(self, turns: Floats) -> "PoseMetric":
        """For poses that have been turned by any of (N, 3, 3) rotations, as into a camera's axes."""
        blocks = self.within.reshape(12, 3, 12, 3)
        within = np.einsum("nax,jxky,nby->jakb", turns, blocks, turns, optimize=True) / len(turns)
        return PoseMetric(within.reshape(36, 36), self.origin)


@cache
def shipped_metric() -> PoseMetric:
    with np.load(WEIGHTS_FILE, allow_pickle=False) as arrays:
        return PoseMetric(arrays["within"], str(arrays["origin"]))


def learn_metric(
    actions: Sequence[Sequence[Pair]], origin: str, progress: Progress = no_progress
) -> PoseMetric:
    """From pairs of repetitions of each action. Every action counts alike, and so do left and right."""
    within = np.zeros((36, 36))
    for done, pairs in enumerate(actions):
        progress(done, len(actions))
        for first, second in pairs:
            found = map_time(first, second)
            apart = _differences(
                interpolate(second.filled, second.rows_at(found.attempt)),
                interpolate(first.filled, first.rows_at(found.reference)),
            )
            both = _flat(np.concatenate([apart, turned(mirrored(apart), 180)]))
            within += both.T @ both / (len(both) * len(pairs) * len(actions))
    return PoseMetric(within, origin)


def some_pairs(repetitions: Iterable[tuple[str, Path]]) -> list[tuple[Path, Path]]:
    """From (performer, take) pairs: a sample of the pairs of takes by different people."""
    pairs = [(a, b) for (one, a), (other, b) in combinations(repetitions, 2) if one != other]
    return [
        pairs[index] for index in np.random.default_rng(0).permutation(len(pairs))[:_MOST_PAIRS_AN_ACTION]
    ]


def learn_from_folder(
    folder: Path, actors: Sequence[str] = (), progress: Progress = no_progress
) -> PoseMetric:
    """From HDM05's cuts, which name their actor and action, or else from a folder for each action."""
    by_action = defaultdict(list)
    for path in find_takes(folder):
        named = _HDM05_NAME.match(path.stem)
        actor, action = named.groups() if named else (path.stem, str(path.parent))
        if not actors or actor in actors:
            by_action[action].append((actor, path))
    paired = [pairs for pairs in map(some_pairs, by_action.values()) if pairs]
    if not paired:
        who = f"of {', '.join(actors)}" if actors else "people"
        raise FileError(
            folder,
            f"no action in it is done by two {who}; "
            "give a folder for each action with a take for each person, or HDM05's cuts",
        )
    origin = f"repetitions in {folder.resolve().name}" + (f" by {', '.join(actors)}" if actors else "")
    metric = learn_metric(read_pairs(paired, part_of(progress, 0, 50)), origin, part_of(progress, 50, 100))
    if np.trace(metric.within) < 1e-6:
        raise FileError(folder, "its takes are copies of each other; give repetitions by different people")
    return metric


def read_pairs(actions: Sequence[Sequence[tuple[Path, Path]]], progress: Progress) -> list[list[Pair]]:
    paths = sorted({path for pairs in actions for pair in pairs for path in pair})
    read = {}
    for done, path in enumerate(paths):
        progress(done, len(paths))
        read[path] = Performance.of_take(path, load_take(path)).within()
    return [[(read[first], read[second]) for first, second in pairs] for pairs in actions]


def _differences(poses: Floats, reference: Floats) -> Floats:
    poses, reference = standard(poses), standard(reference)
    return turned(poses, best_turn(poses[:, LIMBS], reference[:, LIMBS], each=True)) - reference


def _flat(poses: Floats) -> Floats:
    return poses[:, LIMBS].reshape(-1, 36)
