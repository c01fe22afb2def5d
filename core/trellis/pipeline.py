"""From 2D tracks to a scene: the evidence, a trellis for each person, and the refinement."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..court.propagation.calibration import Calibration
from ..errors import MotrellisError
from ..features.choices import load_feature
from ..people.tracks import Tracks
from ..progress import Progress, no_progress, part_of
from ..retrieval.index import open_index
from ..retrieval.library import Library, LibraryTake
from ..threads import one_library_thread
from .candidates import offers, questions
from .choices import Choices
from .observing import observed
from .person import solved
from .refinement.settings import Settings
from .scene import Scene
from .terms import transition_errors
from .work import Work, assembled, refined

# A megabyte each: enough for one person over seven minutes, or ten over forty seconds.
_KEPT_TRANSITIONS = 400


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
    before = previous.work if previous and isinstance(previous.work, Work) else None
    seen = observed(
        tracks,
        calibration,
        size,
        choices.exact,
        before.observed if before else None,
        part_of(progress, 0, 10),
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
    work = Work(seen, library, searched, transitions, people, choices, None)
    if choices.method == "refined":
        refinement = refined(work, settings, refinement, part_of(progress, 65, 100))
    work = replace(work, refinement=refinement)
    names = tuple(tracks.label(person) for person in tracks.people)
    return assembled(work, names)


@one_library_thread()
def resolve(scene: Scene, choices: Choices) -> Scene:
    """The scene with new weights, pins or bans, at once: its candidates stay, and nothing is refined.

    People whose path changes are listed in `pending`. Give the result to `reconstruct` as `previous`.
    """
    work = scene.work
    if not isinstance(work, Work) or not can_resolve(scene, choices):
        raise MotrellisError("these choices need other candidates; reconstruct the scene again")
    people = {
        person: solved(person, each.offers, choices, scene.frame_count, work.transitions, each)
        for person, each in work.people.items()
    }
    return assembled(replace(work, people=people, choices=choices), scene.labels)


def can_resolve(scene: Scene, choices: Choices) -> bool:
    """Whether `resolve` can follow these choices: it can unless they change features or keypoints."""
    before = scene.work.choices if isinstance(scene.work, Work) else None
    return before is not None and (before.features, before.exact) == (choices.features, choices.exact)
