"""Scores methods on clips with 3D truth, and a user's own estimates against their own truth."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..comparison.distances import LIMBS, complete, hips
from ..comparison.metric import PoseMetric, shipped_metric
from ..comparison.performance import Performance
from ..comparison.posture import best_turn, turned
from ..errors import FileError, MotrellisError
from ..geometry.body import JOINTS
from ..geometry.timing import interpolate
from ..progress import Progress, no_progress, part_of
from ..retrieval.library import Library
from ..video.reader import open_video
from .pose_methods import METHODS, Estimator, find_methods
from .pose_scores import Errors, Motion, Score, measure
from .pose_sets import Clip


@dataclass(frozen=True, eq=False)
class Report:
    name: str
    scores: dict[str, Score]
    """By the name of a method, or of an estimate's file."""
    titles: dict[str, str]
    metric: PoseMetric
    remarks: list[str] = field(default_factory=list)
    curves: tuple[str, ...] = ("picture", "space")
    """The kinds of PCP that mean something here."""


def evaluate(
    clips: Sequence[Clip],
    methods: Sequence[str] = (),
    library: Library | None = None,
    metric: PoseMetric | None = None,
    name: str = "clips",
    progress: Progress = no_progress,
) -> Report:
    """A clip in which a method finds nobody counts, with every joint at the hips."""
    chosen, metric, remarks = find_methods(methods, library is not None), metric or shipped_metric(), []
    for method in list(chosen):
        if lacking := _lacking(method, clips):
            chosen.remove(method)
            remarks.append(f"{method} is left out: it needs {lacking}.")
    if not chosen:
        raise MotrellisError(f"no method can run on {name}. {' '.join(remarks)}")
    estimator, errors = Estimator(library, metric), defaultdict[str, list[tuple[str, Errors]]](list)
    for step, (clip, method) in enumerate((clip, method) for clip in clips for method in chosen):
        report = part_of(progress, step, step + 1, len(clips) * len(chosen))
        report(0, 1)
        # Outside the attempt, since a missing pose model or an unreadable video is no method's failure.
        estimator.tracks(clip, report)
        try:
            motion = estimator.estimate(method, clip, report)
        except FileError:
            raise
        except MotrellisError as error:
            motion = Motion(np.full((len(clip.times), len(JOINTS), 3), np.nan))
            remarks.append(f"{method} failed on {clip.name}: {error}")
        errors[method].append((clip.view, clip.errors(motion, metric)))
    scores = {method: Score.of(errors[method]) for method in chosen}
    return Report(
        name, scores, {each: METHODS[each] for each in chosen}, metric, list(dict.fromkeys(remarks))
    )


def own_clip(video: Path, truth: Performance, offset: float = 0.0) -> Clip:
    """A video whose first frame is `offset` seconds into its truth. Its camera is unknown."""
    with open_video(video) as opened:
        times, size = opened.times, opened.size
    body = _at(truth, times - times[0] + offset)
    scored = complete(body)
    if not scored.any():
        raise FileError(truth.source, f"it has no pose at any time of {video.name}; check the offset")
    return Clip(video.name, video.name, body, times, scored, None, size, body[..., :2] * np.nan, video)


def evaluate_estimates(
    truth: Performance,
    estimates: Sequence[Performance],
    offset: float = 0.0,
    turn: bool = True,
    metric: PoseMetric | None = None,
) -> Report:
    """By the clock, on the truth's frames: an estimate's row 0 is `offset` seconds after the truth's.

    With `turn`, each estimate is first turned about the vertical by one angle, as its world may be its own.
    """
    origin, truth, metric = _origin(truth), truth.within(), metric or shipped_metric()
    scores, remarks = {}, [remark for each in (truth, *estimates) for remark in each.remarks()]
    names = [each.source.name for each in estimates]
    for estimate, name in zip(estimates, names, strict=True):
        name = name if names.count(name) == 1 else str(estimate.source)
        body = _at(estimate, truth.times - origin - offset)
        both = truth.present & complete(body)
        if not both.any():
            raise FileError(
                estimate.source, f"it has no pose at any time of {truth.source.name}; check the offset"
            )
        angle = float(
            best_turn((body - hips(body))[both, LIMBS], (truth.body - hips(truth.body))[both, LIMBS])
        )
        if turn:
            body = turned(body, angle)
            remarks += [f"{name} was turned by {round(angle)}° about the vertical."] * bool(round(angle))
        errors = measure(Motion(body, body), Motion(truth.body, truth.body), truth.times, metric=metric)
        scores[name] = Score({truth.source.name: errors})
    return Report(truth.source.stem, scores, {name: name for name in scores}, metric, remarks, ("space",))


def _lacking(method: str, clips: Sequence[Clip]) -> str:
    if "trajectories" in method and not all(clip.video for clip in clips):
        return "video"
    return "the true camera" if method.endswith("true-2d") and not all(clip.camera for clip in clips) else ""


def _origin(performance: Performance) -> float:
    """The time of the file's row 0. A take's clock starts there, even if that row is a T-pose."""
    return 0.0 if performance.start else float(performance.times[0])


def _at(performance: Performance, seconds: Floats) -> Floats:
    """The body at times after row 0 of its file, NaN more than a frame beyond its ends."""
    times = seconds + _origin(performance)
    reach = 0.99 / performance.fps
    inside = (times > performance.times[0] - reach) & (times < performance.times[-1] + reach)
    return np.where(inside[:, None, None], interpolate(performance.body, performance.rows_at(times)), np.nan)
