"""From 2D tracks to a scene: the evidence, a trellis for each person, and the refinement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats
from ..court.propagation.calibration import Calibration
from ..errors import MotrellisError
from ..features.choices import load_feature
from ..geometry.body import JOINTS
from ..people.tracks import Tracks
from ..progress import Progress, no_progress, part_of
from ..retrieval.index import open_index
from ..retrieval.library import Library, LibraryTake
from ..threads import one_library_thread
from .candidates import offers, questions
from .choices import Choices
from .doubts import poor_evidence
from .observing import Observed, observed
from .person import Solved, rigid, solved
from .refinement.evidence import Evidence
from .refinement.refine import Refined, solve
from .refinement.settings import Settings
from .scene import Scene
from .solving import Transitions
from .terms import transition_errors

# A megabyte each: enough for one person over seven minutes, or ten over forty seconds.
_KEPT_TRANSITIONS = 400


@dataclass(frozen=True, eq=False)
class _Refinement:
    evidence: Evidence
    settings: Settings
    people: Mapping[int, Solved]
    """What it started from."""
    result: Refined
    shown: Mapping[int, tuple[Floats, Bools]]
    """Each person's positions, and their frames of poor evidence."""


@dataclass(frozen=True, eq=False)
class _Work:
    observed: Observed
    library: Library
    searched: tuple[object, ...]
    """What the candidates depend on, beside the people."""
    transitions: Transitions
    people: Mapping[int, Solved]
    choices: Choices
    refinement: _Refinement | None


@one_library_thread()
def reconstruct(
    tracks: Tracks,
    library: Library,
    calibration: Calibration | None = None,
    *,
    choices: Choices = Choices(),  # noqa: B008
    size: tuple[int, int] | None = None,
    video: Path | None = None,
    takes: Sequence[LibraryTake] | None = None,
    settings: Settings = Settings(),  # noqa: B008
    previous: Scene | None = None,
    progress: Progress = no_progress,
) -> Scene:
    """Everyone in `tracks` in 3D: on the court of `calibration`, or else on a floor found from the people.

    `size` is the picture's, which a calibration knows already. Only trajectories need the `video`. Snippets
    come from `takes`, or from all of the library.
    What `previous` computed is used again wherever its inputs are the same.
    """
    if "trajectories" in choices.features and video is None:
        raise MotrellisError("trajectories are found in the video itself; give it, or choose another method")
    before = previous.work if previous and isinstance(previous.work, _Work) else None
    seen = observed(
        tracks, calibration, size, choices.exact, before and before.observed, part_of(progress, 0, 10)
    )
    index = open_index(library, part_of(progress, 10, 20), load_feature(choices.features), takes)
    wanted = {take.file for take in (library.takes if takes is None else takes)}
    # A copy would only offer its original's snippets again.
    usable = [n for n, take in enumerate(library.takes) if take.file in wanted and take.copy_of not in wanted]
    if not usable:
        raise MotrellisError("no takes were given to choose from; give some of the library's")
    longest = max(len(library.body(library.takes[number])) for number in usable)
    searched = (index.feature.name, usable, [(take.file, take.motion, take.fps) for take in library.takes])
    earlier = before.people if before and before.searched == searched else {}

    asked = {
        person: questions(samples, index, seen.evidence.cameras, longest, video)
        for person, samples in seen.samples.items()
        if person not in earlier or earlier[person].offers[0].question.seen is not samples
    }
    known = [offer for each in earlier.values() for offer in each.offers]
    answered = offers(asked, np.array(usable), known, part_of(progress, 20, 55))
    transitions = (
        before.transitions if before and earlier else lru_cache(_KEPT_TRANSITIONS)(transition_errors)
    )
    people = {}
    for done, person in enumerate(seen.samples):
        part_of(progress, 55, 65)(done, len(seen.samples))
        offered = answered.get(person) or earlier[person].offers
        people[person] = solved(
            person, offered, choices, tracks.frame_count, transitions, earlier.get(person)
        )

    refinement = before.refinement if before else None
    work = _Work(seen, library, searched, transitions, people, choices, None)
    if choices.method == "refined":
        refinement = _refined(work, settings, refinement, part_of(progress, 65, 100))
    work = replace(work, refinement=refinement)
    names = tuple(tracks.label(person) for person in tracks.people)
    return _scene(work, names)


@one_library_thread()
def resolve(scene: Scene, choices: Choices) -> Scene:
    """The scene with new weights, pins or bans, at once: its candidates stay, and nothing is refined.

    People whose path changes are listed in `pending`. Give the result to `reconstruct` as `previous`.
    """
    work = scene.work
    if not isinstance(work, _Work) or not can_resolve(scene, choices):
        raise MotrellisError("these choices need other candidates; reconstruct the scene again")
    people = {
        person: solved(person, each.offers, choices, scene.frame_count, work.transitions, each)
        for person, each in work.people.items()
    }
    return _scene(replace(work, people=people, choices=choices), scene.labels)


def can_resolve(scene: Scene, choices: Choices) -> bool:
    """Whether `resolve` can follow these choices: it can unless they change features or keypoints."""
    before = scene.work.choices if isinstance(scene.work, _Work) else None
    return before is not None and (before.features, before.exact) == (choices.features, choices.exact)


def _refined(work: _Work, settings: Settings, before: _Refinement | None, progress: Progress) -> _Refinement:
    evidence, people = work.observed.evidence, work.observed.people
    if before and before.settings == settings and not _pending(work, before):
        return before
    initial = np.full((len(people), len(evidence.times), len(JOINTS), 3), np.nan, np.float32)
    pinned = np.zeros(initial.shape[:2], bool)
    for person, each in work.people.items():
        initial[people.index(person)], pinned[people.index(person)] = each.positions, each.pinned
    result = solve(
        evidence,
        initial,
        pinned=pinned,
        settings=settings,
        previous=before and before.result,
        progress=progress,
    )
    shown = {}
    for person in work.people:
        positions = result.positions[people.index(person)].astype(np.float32)
        present = np.isfinite(positions).all(axis=(1, 2))
        positions[present] = rigid(positions[present])
        shown[person] = positions, poor_evidence(work.observed.samples[person], positions)
    return _Refinement(evidence, settings, work.people, result, shown)


def _pending(work: _Work, refinement: _Refinement | None) -> tuple[int, ...]:
    done = refinement.people if refinement and refinement.evidence is work.observed.evidence else {}
    return tuple(
        person
        for person, each in work.people.items()
        if person not in done or not each.moves_as(done[person])
    )


def _scene(work: _Work, labels: tuple[str, ...]) -> Scene:
    seen, refinement = work.observed, work.refinement if work.choices.method == "refined" else None
    pending = _pending(work, refinement) if work.choices.method == "refined" else ()
    shape = (len(seen.people), len(seen.evidence.times))
    positions, poor = np.full((*shape, len(JOINTS), 3), np.nan, np.float32), np.zeros(shape, bool)
    takes, rows, warnings = np.full(shape, -1), np.full(shape, -1), []
    for row, (person, label) in enumerate(zip(seen.people, labels, strict=True)):
        each = work.people.get(person)
        if each is None:
            where = " where the court is known" if seen.evidence.calibrated else ""
            warnings.append(f"{label} is left out: no frame shows enough of them{where}")
            continue
        if refinement and person not in pending:
            positions[row], poor[row] = refinement.shown[person]
        else:
            positions[row], poor[row] = each.positions, each.poor
        takes[row], rows[row] = each.takes, each.rows
        warnings += [f"{label}: {unmet}" for unmet in each.trellis.unmet]
    used = np.unique(takes[takes >= 0])
    return Scene(
        seen.people,
        labels,
        positions,
        seen.evidence.times,
        seen.fps,
        seen.size,
        tuple(
            refinement.result.cameras
            if refinement and len(pending) < len(work.people)
            else seen.evidence.cameras
        ),
        seen.evidence.calibrated,
        tuple(work.library.takes[take].file for take in used),
        np.where(takes < 0, -1, np.searchsorted(used, takes)),
        rows,
        poor,
        {person: each.trellis for person, each in work.people.items()},
        pending,
        (*seen.warnings, *warnings),
        work,
    )
