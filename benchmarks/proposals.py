"""How well proposals find V3DR's labelled intervals in other subjects' takes, seen from another camera."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from motrellis.core.evaluation.v3dr import V3dr
from motrellis.core.geometry.body import JOINTS
from motrellis.core.geometry.view import View, project
from motrellis.core.labels.intervals import by_take, overlap, subtract
from motrellis.core.people.tracks import Tracks, boxes_around, save_tracks
from motrellis.core.recognition.examples import NO_ACTION, Example, Source
from motrellis.core.recognition.training import train
from motrellis.core.retrieval.library import Library
from motrellis.core.tables import read_table
from support import real_data, report

ACTIONS = ("sit down", "get up", "punch", "kick", "pick up", "throw overhead")
EXAMPLES, TAKES, LEAST_IOU = 15, 60, 0.3
TRAINING_VIEW, OTHER_VIEW = View(0, 85), View(110, 60)


def filmed(body, view, path):
    keypoints = np.insert(100 * project(body, view), 2, 1, axis=-1)[None]
    save_tracks(Tracks((1,), boxes_around(keypoints), keypoints, JOINTS, np.arange(len(body)) / 24), path)
    return path


def matched(found, truth):
    """How many proposals find a label of their own."""
    free = list(truth)
    for each in sorted(found, key=lambda each: -each.confidence):
        for label in free:
            shared = overlap(each.interval.span, label.span)
            joined = max(each.interval.stop, label.stop) - min(each.interval.start, label.start)
            if label.action == each.interval.action and shared >= LEAST_IOU * joined:
                free.remove(label)
                break
    return len(truth) - len(free)


def accuracy(split, scratch):
    mocap, random = real_data() / "mocap", np.random.default_rng(0)
    library = Library.open(mocap / "cmu")
    splits = {
        row.text("take"): row.text("split") for row in read_table(mocap / "cmu_takes.csv", ("take", "split"))
    }
    labels = [each for each in V3dr.read(mocap / "v3dr", library).intervals if each.action in ACTIONS]
    labels = [each for each in labels if library.take(each.take).copy_of is None]

    def source(file, view, span=None):
        take, path = library.take(file), scratch / f"{Path(file).stem}.npz"
        if not path.exists():
            filmed(
                library.body(take)[np.maximum(np.arange(take.frame_count) - take.first_frame, 0)], view, path
            )
        return Source(path, span)

    examples, idle, own = [], [], by_take(labels)
    for action in ACTIONS:
        known = [each for each in labels if each.action == action and splits[Path(each.take).stem] == "train"]
        for each in (known[place] for place in random.permutation(len(known))[:EXAMPLES]):
            examples.append(Example(source(each.take, TRAINING_VIEW, each.span), action))
            gaps = subtract(
                [(1, library.take(each.take).frame_count)], (other.span for other in own[each.take])
            )
            starts = [start for first, last in gaps for start in range(first, last - 30, 30)]
            for start in random.permutation(starts)[:1].tolist():
                idle.append(Example(source(each.take, TRAINING_VIEW, (start, start + 30)), NO_ACTION))
    files = [file for file in own if splits[Path(file).stem] == split][:TAKES]
    wanted = sum(len(own[file]) for file in files)
    for name, taught in (("actions alone", examples), ("with examples of no action", examples + idle)):
        model = train(taught).model
        found = {file: model.propose(source(file, OTHER_VIEW), 0.2) for file in files}
        for threshold in (0.3, 0.4, 0.5, 0.6, 0.7) if split == "validation" else (model.threshold,):
            kept = {file: [each for each in found[file] if each.confidence >= threshold] for file in files}
            right, count = sum(matched(kept[file], own[file]) for file in files), sum(map(len, kept.values()))
            figure = f"recall {right / wanted:.2f}, precision {right / max(count, 1):.2f}"
            report(f"{name}, {wanted} labels in {len(files)} takes, at {threshold}", figure)
    return model, np.concatenate([library.body(library.take(file)) for file in files])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", nargs="?", choices=["validation", "test"], default="test")
    with tempfile.TemporaryDirectory() as scratch:
        split = parser.parse_args().split
        model, bodies = accuracy(split, Path(scratch))
        for minutes in (0.5, 5) if split == "test" else ():
            body = bodies[np.arange(int(minutes * 60 * 24)) % len(bodies)]
            source = Source(filmed(body, OTHER_VIEW, Path(scratch, "long.npz")))
            started, cpu = time.perf_counter(), time.process_time()
            model.propose(source)
            spent = f"{time.perf_counter() - started:.2f} s, {time.process_time() - cpu:.2f} s of CPU"
            report(f"proposing in {minutes} minutes of keypoints", spent)


if __name__ == "__main__":
    main()
