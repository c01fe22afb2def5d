"""One person's path under a user's weights, pins and bans, and the motion that it gives."""

from collections.abc import Callable, Sequence
from dataclasses import astuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Bools, Floats
from ..geometry.body import PELVIS
from ..geometry.timing import nearest_samples
from .blending import blended
from .candidates import Offer
from .cheapest import cheapest_path
from .choices import Choices, Pick
from .correlation import Hits
from .samples import Samples
from .trellis import Trellis, Window, window_at

Transitions = Callable[[Window, Window], Floats]

# The snippets give the steps, and the path on the floor what is slower than this many samples.
_FOLLOWING_SIGMA = 5.0
_SIZE_RANGE = (0.5, 1.4)


def solve_person(person: int, offers: Sequence[Offer], choices: Choices, transitions: Transitions) -> Trellis:
    windows = [offer.window for offer in offers]
    unmet: list[str] = []

    def placed(picks: Sequence[Pick], kind: str) -> list[tuple[Pick, int, int, int]]:
        found = []
        for pick in (pick for pick in picks if pick.person == person):
            place = _place(pick, windows)
            if isinstance(place, str):
                unmet.append(f"the {kind} of {pick.file} on frame {pick.frame} is not used: {place}")
            else:
                found.append((pick, *place))
        return found

    marks: dict[tuple[int, int], tuple[Pick, ...]] = {}
    pins, chosen = placed(choices.pins, "pin"), {}
    for pick, number, take, start in {pin[1]: pin for pin in pins}.values():
        snippets = windows[number].snippets
        same = (snippets.takes == take) & (snippets.starts == start) & (snippets.mirrored == pick.mirrored)
        chosen[number] = int(same.argmax()) if same.any() else len(snippets)
        if not same.any():
            windows[number] = _with(offers[number], take, start, pick.mirrored)
        marks[number, chosen[number]] = tuple(pin[0] for pin in pins if pin[1] == number)

    weights = choices.used_weights
    costs = np.full((len(windows), max(len(window.snippets) for window in windows)), np.nan)
    for row, window in zip(costs, windows, strict=True):
        row[: len(window.snippets)] = window.terms @ (weights.matching, weights.pose, weights.path)
    pinned, banned = np.zeros(costs.shape, bool), np.zeros(costs.shape, bool)
    pinned[list(chosen), list(chosen.values())] = True
    for pick, number, take, start in placed(choices.bans, "ban"):
        snippets = windows[number].snippets
        # A ban holds for much the same stretch of the take, which a changed track may shift a little.
        near = (snippets.takes == take) & (2 * np.abs(snippets.starts - start) < snippets.length)
        for candidate in np.flatnonzero(near & ~pinned[number, : len(near)]).tolist():
            banned[number, candidate] = True
            marks[number, candidate] = (*marks.get((number, candidate), ()), pick)

    nodes = []
    for number, window in enumerate(windows):
        count = len(window.snippets)
        allowed: Bools = (pinned[number] if number in chosen else ~banned[number])[:count]
        if not allowed.any():
            unmet.append(
                f"every candidate for frame {window.middle} is banned, so the bans there are not used"
            )
        nodes.append(np.where(allowed | ~allowed.any(), costs[number, :count], np.inf))

    def edges(number: int) -> Floats | None:
        return transitions(windows[number - 1], windows[number]) if windows[number].joined else None

    path, total = cheapest_path(nodes, edges, weights.transition)
    body, size = _in_world(blended(windows, path), offers[0].question.seen)
    return Trellis(
        person, tuple(windows), costs, path, total, pinned, banned, marks, body, size, tuple(unmet)
    )


def _place(pick: Pick, windows: Sequence[Window]) -> tuple[int, int, int] | str:
    """The window, the take and the snippet's first sample; or why there are none."""
    number = window_at(tuple(windows), pick.frame)
    if number is None:
        return "the person is not there"
    window, library = windows[number], windows[number].snippets.library
    if pick.file not in library:
        return "the library has no such take"
    take = library.take(pick.file)
    rows = take.sample_frames()
    if len(rows) < window.snippets.length:
        return "the take is shorter than the window"
    # At a low frame rate several samples share a frame, and a pick was made on the middle one.
    middle = len(window.frames) // 2
    within = middle if pick.frame == window.middle else nearest_samples(window.frames, pick.frame)
    starts = np.arange(len(rows) - window.snippets.length + 1)
    misses = np.abs(rows[starts + within] - pick.take_frame)
    best, taken = starts[misses == misses.min()], library.takes.index(take)
    offered = np.intersect1d(best, window.snippets.starts[window.snippets.takes == taken])
    return number, taken, int(offered[0] if len(offered) else best[0])


def _with(offer: Offer, take: int, start: int, mirrored: bool) -> Window:
    """The offer's window with one more candidate, at its end."""
    both = zip(astuple(offer.hits), astuple(offer.question.hit(take, start, mirrored)), strict=True)
    return offer.question.window(Hits(*(np.concatenate(pair) for pair in both)))


def _in_world(body: Floats, seen: Samples) -> tuple[Floats, float]:
    """The body at the person's size, following their path on the floor; and that size."""
    size = float(np.clip(np.median(seen.sizes), *_SIZE_RANGE))
    body = body * np.float32(size)
    for stretch in seen.stretches:
        astray = seen.ground[stretch.samples] - body[stretch.samples, PELVIS, :2]
        body[stretch.samples, :, :2] += gaussian_filter1d(astray, _FOLLOWING_SIGMA, axis=0, mode="nearest")[
            :, None
        ]
    return body, size
