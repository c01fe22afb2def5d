"""The demo's library: the same few actions by people of many sizes, at many speeds, in many orders."""

from pathlib import Path

import numpy as np

from ..labels.clock import Clock
from ..labels.intervals import Interval
from ..labels.labelset import LabelSet, Status, TakeRecord
from ..motion.loading import save_take
from ..progress import Progress
from ..tables import write_table
from .moves import MOVES
from .performances import Performance, perform

_SEQUENCES = (
    "walk, kick",
    "sit down, get up",
    "punch, turn",
    "pick up, throw overhead",
    "run",
    "walk, turn, walk",
    "kick, punch",
    "get up, walk",
    "run, pick up",
    "throw overhead, run",
    "walk, turn, sit down",
    "turn, kick",
    "walk, punch",
    "pick up, walk",
    "run, turn, run",
    "throw overhead, sit down",
    "get up, kick",
    "punch, punch, pick up",
)
_PACES = (1.0, 0.78, 1.28, 0.92, 1.12)


def performances() -> dict[str, Performance]:
    """By file name. Each sequence is done twice, by different people."""
    takes = {}
    for number, sequence in enumerate(_SEQUENCES * 2):
        random = np.random.default_rng(number)
        actions = sequence.split(", ")
        name = f"{number + 1:02d}_{'_'.join(action.replace(' ', '-') for action in actions)}.bvh"
        takes[name] = perform(
            actions, random, _PACES[number % len(_PACES)], number % 4 == 2, random.uniform(0, 360)
        )
    return takes


def true_labels(takes: dict[str, Performance]) -> LabelSet:
    return LabelSet(
        list(MOVES),
        [Interval(name, *span) for name, each in takes.items() for span in each.spans],
        {
            name: TakeRecord(Status.DONE, clock=Clock(each.take.fps, each.take.frame_count, first_frame=0))
            for name, each in takes.items()
        },
    )


def write_library(folder: Path, takes: dict[str, Performance], progress: Progress) -> None:
    folder.mkdir()
    for done, (name, each) in enumerate(takes.items()):
        progress(done, len(takes))
        save_take(each.take, folder / name)
    rows = [(Path(name).stem, each.description) for name, each in takes.items()]
    write_table(folder / "descriptions.csv", ["take", "description"], rows)
