"""One person's part of a scene: their trellis, and what its path gives on each frame of the video."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.body import BONES, JOINTS
from ..geometry.timing import interpolate
from ..motion.posing import bone_lengths
from .candidates import Offer
from .choices import Choices
from .poor_evidence import poor_evidence
from .refinement.points import with_lengths
from .solving import Transitions, solve_person
from .trellis import Trellis


@dataclass(frozen=True, eq=False)
class Solved:
    offers: tuple[Offer, ...]
    choices: Choices
    """Those that bear on this person."""
    trellis: Trellis
    positions: Floats
    """(T, 15, 3), before any refinement."""
    takes: Ints
    """(T,): indices into the library's takes, or -1."""
    rows: Ints
    pinned: Bools
    poor: Bools

    def moves_as(self, other: "Solved") -> bool:
        return (
            np.array_equal(self.positions, other.positions, equal_nan=True)
            and (self.pinned == other.pinned).all()
        )


def solved(
    person: int,
    offers: tuple[Offer, ...],
    choices: Choices,
    frame_count: int,
    transitions: Transitions,
    earlier: Solved | None,
) -> Solved:
    """`earlier` is returned if nothing has changed for it."""
    own = replace(
        choices,
        pins=tuple(pin for pin in choices.pins if pin.person == person),
        bans=tuple(ban for ban in choices.bans if ban.person == person),
    )
    windows = [offer.window for offer in offers]
    if earlier and earlier.choices == own and [offer.window for offer in earlier.offers] == windows:
        return earlier
    trellis, seen = solve_person(person, offers, own, transitions), offers[0].question.seen

    sources = np.empty((len(seen.at), 4), int)
    for number, (window, chosen) in enumerate(zip(trellis.windows, trellis.path.tolist(), strict=True)):
        # A snippet takes over half-way through the overlap, where its share of the blend passes a half.
        shared = trellis.windows[number - 1].samples.stop - window.samples.start if window.joined else 0
        rows = window.snippets.source(chosen)[1]
        part = slice(window.samples.start + shared // 2, window.samples.stop)
        sources[part, 0], sources[part, 3] = window.snippets.takes[chosen], trellis.pinned[number].any()
        sources[part, 1], sources[part, 2] = (
            rows[shared // 2 :],
            np.diff(rows, append=rows[-1])[shared // 2 :],
        )

    frames = np.concatenate([np.arange(each.frames.start, each.frames.stop) for each in seen.stretches])
    places = np.concatenate([seen.places(stretch) for stretch in seen.stretches])
    positions = np.full((frame_count, len(JOINTS), 3), np.nan, np.float32)
    positions[frames] = rigid(interpolate(trellis.body, places))
    take, row, rows_a_sample, pin = sources[(places + 1e-6).astype(int)].T
    takes, take_rows, pinned = np.full(frame_count, -1), np.full(frame_count, -1), np.zeros(frame_count, bool)
    takes[frames], pinned[frames] = take, pin
    take_rows[frames] = row + np.rint(rows_a_sample * ((places + 1e-6) % 1))
    return Solved(offers, own, trellis, positions, takes, take_rows, pinned, poor_evidence(seen, positions))


def rigid(body: Floats) -> Floats:
    """(T, 15, 3) poses with constant bones, so that rotations on a skeleton give them back exactly."""
    return with_lengths(body, bone_lengths(body)[[child for _, child in BONES]])
