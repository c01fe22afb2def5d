"""The doubts worth a user's time: each event once, the gravest first, and none that a box settles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..court.ground_paths import ground_path
from ..court.propagation.calibration import Calibration
from ..court.template import Court
from .doubts import Doubt, doubts, stretches
from .tracks import Box, Tracks

_OUTSIDE_M, _OUTSIDE_SECONDS, _BACK_SECONDS = 0.5, 0.3, 1.0
_CHECKED_SECONDS, _BRIEF_SECONDS = 1.0, 3.0
_NEAR_EDGE = 0.2
"""Of a person's height."""
_TELLS_OF = {"crossing": ("identity", "leap"), "outside": ("identity", "leap")}
"""What is only a sign of another doubt, when it befalls the same people meanwhile."""


def checklist(
    tracks: Tracks,
    size: tuple[int, int],
    boxes: Sequence[Box] = (),
    calibration: Calibration | None = None,
    court: Court | None = None,
) -> list[Doubt]:
    """Unclear joints are left out: they do not say who is who, and the scene marks them as poor evidence."""
    found = [doubt for doubt in doubts(tracks) if doubt.kind != "unclear"]
    if calibration and court:
        found += _strays(tracks, boxes, calibration, court)
    boxed = {(box.person, box.frame) for box in boxes}
    found = [doubt for doubt in found if not (_settled(doubt, boxed) or _out_of_view(doubt, tracks, size))]
    events = [doubt for doubt in found if doubt.kind in _TELLS_OF]
    listed = {doubt: doubt.severity for doubt in found}
    for event in events:
        for sign in (doubt for doubt in found if _tells_of(doubt, event)):
            listed.pop(sign, None)
            if event in listed:
                listed[event] = max(listed[event], sign.severity)
    ranked = (replace(doubt, severity=severity) for doubt, severity in listed.items())
    return _once(sorted(ranked, key=lambda doubt: (-doubt.severity, doubt.frame)), tracks.times)


def _once(ranked: Sequence[Doubt], times: Floats) -> list[Doubt]:
    """Whoever checks a person sees the second before and after, so a slighter doubt there adds nothing."""
    kept, checked = [], defaultdict[int, list[float]](list)
    for doubt in ranked:
        time = float(times[doubt.frame])
        near = (any(abs(time - other) < _CHECKED_SECONDS for other in checked[each]) for each in doubt.people)
        if doubt.kind in ("lost", "outside") or not all(near):
            kept.append(doubt)
            for person in doubt.people:
                checked[person].append(time)
    return kept


def _strays(tracks: Tracks, boxes: Sequence[Box], calibration: Calibration, court: Court) -> Iterator[Doubt]:
    places = ground_path(calibration.frames, tracks.boxes)
    outside = np.maximum(court.bounds[0] - places, places - court.bounds[1]).max(axis=-1)
    if np.isnan(outside).all():
        return
    # Tennis is mostly played from behind the lines.
    limit = _OUTSIDE_M + max(float(np.nanmedian(outside)), 0)
    first_boxes = {box.person: box.frame for box in sorted(boxes, key=lambda box: -box.frame)}
    least = round(_OUTSIDE_SECONDS * calibration.fps)
    for row, person in enumerate(tracks.people):
        for start, stop in stretches(outside[row] > limit, tracks, _BACK_SECONDS):
            frames = start + np.flatnonzero(outside[row, start:stop] > limit)
            if len(frames) > max(least, (stop - start) / 2):
                reason = f"{tracks.label(person)} is off the court, perhaps on a spectator; draw their box"
                # People are followed away from their box, and soon after a slip it is plain who was meant.
                frame = int(frames[-1 - least if stop <= first_boxes.get(person, 0) else least])
                yield Doubt(start, stop, (person,), "outside", reason, frame, 1.0)


def _settled(doubt: Doubt, boxed: set[tuple[int, int]]) -> bool:
    frames = range(doubt.start, doubt.stop)
    return doubt.kind in ("identity", "outside") and any((doubt.people[0], each) in boxed for each in frames)


def _out_of_view(doubt: Doubt, tracks: Tracks, size: tuple[int, int]) -> bool:
    """A brief loss that begins and ends at the picture's edge. In a longer one they may have come back."""
    if doubt.kind != "lost" or np.ptp(tracks.times[doubt.start : doubt.stop]) > _BRIEF_SECONDS:
        return False
    ends = [frame for frame in (doubt.start - 1, doubt.stop) if 0 <= frame < tracks.frame_count]
    boxes = tracks.boxes[tracks.row(doubt.people[0]), ends]
    room = np.minimum(boxes[:, :2], size - boxes[:, :2] - boxes[:, 2:]).min(axis=1)
    return bool(ends) and bool((room < _NEAR_EDGE * boxes[:, 3]).all())


def _tells_of(sign: Doubt, event: Doubt) -> bool:
    meanwhile = sign.start < event.stop and event.start < sign.stop
    return meanwhile and sign.kind in _TELLS_OF[event.kind] and set(sign.people) <= set(event.people)
