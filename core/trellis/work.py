"""All that a reconstruction has computed, and the scene that it makes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.body import JOINTS, PELVIS
from ..progress import Progress
from ..retrieval.library import Library
from .choices import Choices
from .observing import Observed
from .person import Solved, rigid
from .poor_evidence import poor_evidence
from .refinement.evidence import Evidence
from .refinement.refine import Refined, solve
from .refinement.settings import Settings
from .scene import Scene
from .solving import Transitions


@dataclass(frozen=True, eq=False)
class Refinement:
    evidence: Evidence
    settings: Settings
    people: Mapping[int, Solved]
    """What it started from."""
    result: Refined
    shown: Mapping[int, tuple[Floats, Bools]]
    """Each person's positions, and their frames of poor evidence."""


@dataclass(frozen=True, eq=False)
class Work:
    observed: Observed
    library: Library
    searched: tuple[object, ...]
    """What the candidates depend on, beside the people."""
    transitions: Transitions
    people: Mapping[int, Solved]
    choices: Choices
    refinement: Refinement | None


def refined(work: Work, settings: Settings, before: Refinement | None, progress: Progress) -> Refinement:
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
        previous=before.result if before else None,
        progress=progress,
    )
    shown = {}
    for person in work.people:
        positions = result.positions[people.index(person)].astype(np.float32)
        present = np.isfinite(positions).all(axis=(1, 2))
        positions[present] = rigid(positions[present])
        shown[person] = positions, poor_evidence(work.observed.samples[person], positions)
    return Refinement(evidence, settings, work.people, result, shown)


def _pending(work: Work, refinement: Refinement | None) -> tuple[int, ...]:
    done = refinement.people if refinement and refinement.evidence is work.observed.evidence else {}
    return tuple(
        person
        for person, each in work.people.items()
        if person not in done or not each.moves_as(done[person])
    )


def assembled(work: Work, labels: tuple[str, ...]) -> Scene:
    seen, refinement = work.observed, work.refinement
    if work.choices.method != "refined" or (refinement and refinement.evidence is not seen.evidence):
        refinement = None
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
            if refinement:
                # Until they are refined again they stay where they were: a pin changes the pose alone.
                positions[row, ..., :2] += (refinement.shown[person][0] - each.positions)[:, PELVIS, None, :2]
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
        tuple(refinement.result.cameras if refinement else seen.evidence.cameras),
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
