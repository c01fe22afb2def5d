"""Train on one camera and test on each other, leaving out the subject who is tested (Gupta 2016, 3.5.1)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import FileError, MotrellisError
from ..files import fingerprint
from ..labels.labelset import some_of
from ..progress import Progress, no_progress, part_of
from ..recognition.augmenting import Pool
from ..recognition.clips import Clip
from ..recognition.confusion import NOT_READ, Confusion, Outcome
from ..recognition.lessons import check_library, describe_whole, lessons
from ..recognition.methods import Method
from ..retrieval.library import Library
from .cross_view_sets import CrossViewSet, Shot


@dataclass(frozen=True)
class Trial:
    trained_on: int
    shot: Shot
    outcome: Outcome


@dataclass(frozen=True)
class Report:
    data: CrossViewSet
    trials: dict[str, list[Trial]]
    """By method."""

    def of_subjects(self, subjects: Collection[str]) -> "Report":
        trials = self.trials.items()
        return Report(
            self.data, {name: [t for t in own if t.shot.subject in subjects] for name, own in trials}
        )

    def by_pair(self, method: str) -> dict[tuple[int, int], float]:
        """The accuracy for each camera trained on and camera tested."""
        pairs: dict[tuple[int, int], list[bool]] = {}
        for trial in self.trials[method]:
            right = trial.outcome.predicted == trial.shot.action
            pairs.setdefault((trial.trained_on, trial.shot.camera), []).append(right)
        return {pair: float(np.mean(pairs[pair])) for pair in sorted(pairs)}

    def accuracy(self, method: str) -> float:
        """The mean over pairs of cameras."""
        return float(np.mean(list(self.by_pair(method).values())))

    def confusion(self, method: str) -> Confusion:
        actions = dict.fromkeys(shot.action for shot in self.data.shots)
        return Confusion.of((trial.outcome for trial in self.trials[method]), actions)

    def table(self) -> list[list[str]]:
        """Accuracy in per cent."""
        columns = [self.by_pair(method) for method in self.trials]
        rows = [[f"{a} to {b}", *(f"{100 * each[a, b]:.1f}" for each in columns)] for a, b in columns[0]]
        means = [f"{100 * self.accuracy(method):.1f}" for method in self.trials]
        return [["cameras", *self.trials], *rows, ["mean", *means]]

    def record(self) -> dict[str, object]:
        def of(method: str) -> dict[str, object]:
            pairs = self.by_pair(method).items()
            confusion = self.confusion(method)
            return {
                "accuracy": self.accuracy(method),
                "pairs": [{"train": a, "test": b, "accuracy": accuracy} for (a, b), accuracy in pairs],
                "actions": confusion.actions,
                "answers": confusion.answers,
                "counts": confusion.counts().tolist(),
            }

        tested = sorted({trial.shot.subject for own in self.trials.values() for trial in own})
        head = {"set": self.data.name, "inputs": self.data.inputs, "clips": len(self.data.shots)}
        return head | {"subjects": tested, "methods": {method: of(method) for method in self.trials}}


def evaluate_cross_view(
    data: CrossViewSet,
    methods: Sequence[Method],
    library: Library | None = None,
    subjects: Collection[str] = (),
    progress: Progress = no_progress,
) -> Report:
    """Only `subjects` are tested, or else all. A clip in which the encoder has nobody counts as wrong."""
    pool, shots = Pool(library) if library else None, data.shots
    check_library(methods, pool)
    _check(data, library, subjects)
    wanted = any(each.trains_on_keypoints for each in methods), any(each.words for each in methods)
    clips: list[Clip] = [
        shot.read(shot.source, *wanted, part_of(progress, done, done + 1, 2 * len(shots)))
        for done, shot in enumerate(shots)
    ]
    actions = list(dict.fromkeys(shot.action for shot in shots))
    labels: Ints = np.array([actions.index(shot.action) for shot in shots])
    who, where = np.array([shot.subject for shot in shots]), np.array([shot.camera for shot in shots])
    cameras, trials = np.unique(where).tolist(), {method.name: list[Trial]() for method in methods}
    for done, camera in enumerate(cameras):
        report = part_of(progress, len(cameras) + done, len(cameras) + done + 1, 2 * len(cameras))
        taught = np.flatnonzero(where == camera)
        tested = np.flatnonzero((where != camera) & np.isin(who, list(subjects) or who))
        described: dict[object, Floats] = {}
        made = lessons(methods, [clips[each] for each in taught], pool, report) if len(tested) else ()
        for method, lesson in zip(methods, made, strict=False):
            if lesson.describer not in described:
                described[lesson.describer] = describe_whole(
                    lesson.describer, [clips[each] for each in tested]
                )
            for subject in np.unique(who[tested]):
                own = who[tested] == subject
                machine = lesson.fit(labels[taught], len(actions), who[taught] != subject)
                rows = described[lesson.describer][own]
                for each, row, scores in zip(tested[own], rows, machine.scores(rows), strict=True):
                    answer = actions[scores.argmax()] if method.words or row.any() else NOT_READ
                    outcome = Outcome(shots[each].source, shots[each].action, answer, float(scores.max()))
                    trials[method.name].append(Trial(camera, shots[each], outcome))
    return Report(data, trials)


def _check(data: CrossViewSet, library: Library | None, subjects: Collection[str]) -> None:
    known = sorted({shot.subject for shot in data.shots})
    if unknown := set(subjects) - set(known):
        raise MotrellisError(
            f"there is no subject {some_of(sorted(unknown))}; choose from {', '.join(known)}"
        )
    seen = {shot.camera: set[str]() for shot in data.shots}
    for shot in data.shots:
        seen[shot.camera].add(shot.subject)
    if len(seen) < 2 or min(map(len, seen.values())) < 2:
        raise FileError(data.folder, "the protocol needs two cameras, each with two subjects; add the rest")
    if library:
        files = {fingerprint(path) for path in {shot.source.path for shot in data.shots} if path.is_file()}
        if shared := [take.file for take in library.takes if take.fingerprint in files]:
            raise FileError(
                library.folder,
                f"it holds {some_of(shared)} of the set itself; give unrelated mocap as the library",
            )
