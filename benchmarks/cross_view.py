"""Cross-view accuracy of every method, and the time that the default takes to train."""

import argparse
import time

import numpy as np

from motrellis.core.evaluation.cross_view import evaluate_cross_view
from motrellis.core.evaluation.cross_view_sets import open_set
from motrellis.core.progress import no_progress
from motrellis.core.recognition.lessons import lessons
from motrellis.core.recognition.methods import DEFAULT_METHOD, METHODS
from motrellis.core.retrieval.library import Library
from support import real_data, report

VALIDATION = {"bd", "mm", "s01", "s02", "s03"}
CUTS = 2
OVERHEAD = 4


def accuracy(name, data, methods, library):
    run = evaluate_cross_view(data, [METHODS[method] for method in methods], library)
    others = {shot.subject for shot in data.shots} - VALIDATION
    for split, part in (("validation", run.of_subjects(VALIDATION)), ("test", run.of_subjects(others))):
        for method in methods:
            pairs, figure = part.by_pair(method), f"{part.accuracy(method):.1%}"
            if data.name == "HDM05":
                side = np.mean([value for pair, value in pairs.items() if OVERHEAD not in pair])
                into, out = (
                    np.mean([pairs[pair] for pair in pairs if pair[end] == OVERHEAD]) for end in (1, 0)
                )
                figure += f"; side to side {side:.1%}, to overhead {into:.1%}, from overhead {out:.1%}"
            report(f"{name}, {split}, {len(part.trials[method])} answers, {method}", figure)
        if {"synthesis", DEFAULT_METHOD} <= set(methods):
            ratio = (1 - part.accuracy(DEFAULT_METHOD)) / (1 - part.accuracy("synthesis"))
            report(f"{name}, {split}, the default's error over synthesis's", f"{ratio:.2f}", "at most 0.5")


def training_time(name, data):
    """On the clips of all cameras at once, with the keypoints in memory."""
    clips = [shot.read(shot.source, True, False, no_progress) for shot in data.shots]
    actions, labels = np.unique([shot.action for shot in data.shots], return_inverse=True)
    started, cpu = time.perf_counter(), time.process_time()
    (lesson,) = lessons([METHODS[DEFAULT_METHOD]], clips, None)
    lesson.fit(labels, len(actions), np.ones(len(clips), bool))
    spent = f"{time.perf_counter() - started:.1f} s, {time.process_time() - cpu:.1f} s of CPU"
    report(f"{name}, training the default on {len(clips)} clips", spent, "under 60 s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=["nucla", "hdm05", "true-joints", "timings"])
    parts = parser.parse_args().parts or ["nucla", "hdm05", "true-joints", "timings"]
    mocap = real_data() / "mocap"
    for name, cuts in (("nucla", None), ("hdm05", CUTS)):
        if name in parts:
            accuracy(name, open_set(mocap / name, cuts), list(METHODS), Library.open(mocap / "cmu"))
    if "true-joints" in parts:
        accuracy("hdm05, true joints", open_set(mocap / "hdm05", CUTS, True), [DEFAULT_METHOD], None)
    if "timings" in parts:
        training_time("nucla", open_set(mocap / "nucla"))
        training_time("hdm05, true joints", open_set(mocap / "hdm05", CUTS, True))


if __name__ == "__main__":
    main()
