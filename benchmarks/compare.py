"""How exactly `compare` aligns, how well its measures tell actions apart, and how long it takes.

It uses HDM05's actors bk, dg and tr, on whom nothing was chosen. Give `timings` to run only the last part.
"""

import sys
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from motrellis.core.alignment.methods import Warping
from motrellis.core.alignment.paths import warp
from motrellis.core.comparison.comparison import MEASURES, compare
from motrellis.core.comparison.distances import joint_errors
from motrellis.core.comparison.motion_files import read_motion
from motrellis.core.comparison.performance import Performance
from motrellis.core.comparison.posture import turned
from motrellis.core.geometry.timing import interpolate
from support import median_seconds, real_data, report


def reenacted(reference, speed, fps, sway):
    """The same motion at another, wavering speed, and the reference's row for each of its frames."""
    even = np.linspace(0, 1, round(reference.duration / speed * fps) + 1)
    rows = (even + sway * np.sin(2 * np.pi * even)) * (len(reference.times) - 1)
    return Performance(Path("attempt"), interpolate(reference.filled, rows), np.arange(len(rows)) / fps), rows


def alignment(takes):
    random, found = np.random.default_rng(0), {"steady stretch": [], "plain DTW": [], "compare": []}
    for reference in takes.values():
        speed, fps = 2 ** random.uniform(-1, 1), random.choice([25, 30, 60])
        attempt, rows = reenacted(reference, speed, fps, random.uniform(-0.08, 0.08))
        own, frames = np.arange(len(reference.times)), np.arange(len(rows))
        distances = joint_errors(attempt.body[None], reference.body[:, None]).mean(axis=-1).astype(np.float32)
        cells = warp(distances, Warping(free_ends=False)).cells
        # Only `compare` is also given another size and heading to undo.
        moved = Performance(
            attempt.source, 1.15 * turned(attempt.body, random.uniform(0, 360)), attempt.times
        )
        comparison = compare(reference, moved)
        for name, (ours, theirs) in {
            "steady stretch": (own, np.linspace(0, frames[-1], len(own))),
            "plain DTW": cells.T,
            "compare": (comparison.frames - reference.start, comparison.attempt_frames),
        }.items():
            late = np.abs(np.interp(theirs, frames, rows) - ours).mean() / reference.fps
            error = 1000 * joint_errors(interpolate(attempt.body, theirs), reference.body[ours]).mean()
            found[name].append((1000 * late, comparison.mean("mpjpe_mm") if name == "compare" else error))
    for name, errors in found.items():
        report(
            f"{len(errors)} retimed copies, {name}",
            "{:.1f} ms off, MPJPE {:.1f} mm".format(*np.mean(errors, 0)),
        )


def separation(takes):
    pairs = [(one, other) for one, other in combinations(takes, 2) if one[0] != other[0]]
    same = np.array([one[1] == other[1] for one, other in pairs])
    comparisons = [compare(takes[one], takes[other]) for one, other in pairs]
    for measure, title in MEASURES.items():
        values = np.array([comparison.mean(measure) for comparison in comparisons])
        medians = f"same action {np.median(values[same]):.3g}, another {np.median(values[~same]):.3g}"
        report(
            f"{title}, {same.sum()} and {(~same).sum()} pairs",
            f"{medians}, AUC {roc_auc_score(~same, values):.3f}",
        )


def timings(takes):
    motion = np.concatenate([take.filled for take in takes.values()])
    for seconds in (3, 60, 590):
        rows = np.arange(seconds * 120) / 5 % (len(motion) - 1)
        reference = Performance(Path("reference"), interpolate(motion, rows), np.arange(len(rows)) / 120)
        work = partial(compare, reference, reenacted(reference, 1.2, 30, 0.02)[0])
        work()
        report(f"{seconds} s at 120 fps against 30 fps", f"{median_seconds(work, 3):.3f} s")


def main():
    paths = sorted(real_data().glob("mocap/hdm05/*.bvh"), reverse=True)
    firsts = {tuple(path.stem.split("_")[1:3]): path for path in paths}
    takes = {key: read_motion(path) for key, path in firsts.items() if key[0] not in ("bd", "mm")}
    if sys.argv[1:] != ["timings"]:
        alignment(takes)
        separation(takes)
    timings(takes)


if __name__ == "__main__":
    main()
