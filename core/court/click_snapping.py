"""Moving one click onto the painted line, or the crossing of two, that is next to it."""

import numpy as np

from ..arrays import Floats, Picture
from .clicks import Click
from .paint import STEP_PX, Stations, picture_scale, responses
from .template import Court

# Pixels at 720p; larger pictures scale them.
_ARM_PX = np.array([5.0, 11, 17])
_WIDTHS_PX = (2.0, 6.0, 12.0)

_ANGLES = np.radians(np.arange(0, 360, 3))
_FAINTEST = 9.0
_SECOND_LINE_SHARE = 0.15
_NARROWEST_CROSSING = np.sin(np.radians(22))


def snap_click(picture: Picture, click: Click, court: Court, reach_px: float) -> Click:
    """The click on the centre of the paint within `reach_px`, or as it was if there is none.

    It needs no calibration. Arms are tried in every direction, so a corner or a T counts as a crossing.
    """
    position = click.on_court(court)
    lines = 1 if position is None else sum(line.passes(position) for line in court.lines.values())
    if not lines:
        return click
    # The arms start from the pixel, so a second look from the first answer sees the crossing better.
    first = _look(picture, click.pixel, reach_px, lines > 1)
    second = _look(picture, first, min(reach_px, 3.0), lines > 1)
    if np.linalg.norm(second - click.pixel) > reach_px:
        return click
    return click.moved_to(second)


def _look(picture: Picture, pixel: Floats, reach_px: float, crossing: bool) -> Floats:
    scale = picture_scale(picture)
    along = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    normals = along[:, ::-1] * (-1, 1)
    pixels = (pixel + along[:, None] * _ARM_PX[:, None] * scale).reshape(-1, 2)
    arms = []
    for width in _WIDTHS_PX:
        widths = np.full(len(pixels), width * scale)
        stations = Stations(
            pixels, pixels, np.repeat(normals, len(_ARM_PX), axis=0), widths, widths.astype(int)
        )
        offsets, stripes, _ = responses(picture, stations, reach_px)
        # A geometric mean, so that paint must run the whole length of the arm.
        arms.append(np.exp(np.log(stripes[:2] + 0.5).reshape(2, len(_ANGLES), len(_ARM_PX), -1).mean(axis=2)))
    strengths = np.stack(arms)
    # Wide filters also answer the gap between two lines, so take the narrowest that answers clearly.
    tops = strengths.max(axis=(2, 3))
    width = int(np.argmax(tops.max(axis=1) >= 0.4 * tops.max()))
    kind = int(np.argmax(tops[width]))
    first, first_offset, strength = _best_arm(strengths[width, kind], offsets)
    if strength < _FAINTEST:
        return pixel
    if crossing:
        apart = np.abs(np.sin(_ANGLES - _ANGLES[first])) > _NARROWEST_CROSSING
        second, second_offset, other = _best_arm(
            strengths[: width + 2, kind].max(axis=0) * apart[:, None], offsets
        )
        if other >= max(_FAINTEST, _SECOND_LINE_SHARE * strength):
            shift = np.linalg.solve(normals[[first, second]], [first_offset, second_offset])
            if np.linalg.norm(shift) <= reach_px:
                return np.asarray(pixel + shift)
    return np.asarray(pixel + first_offset * normals[first])


def _best_arm(strengths: Floats, offsets: Floats) -> tuple[int, float, float]:
    """The direction, offset and strength of the best peak, with a preference for nearer ones."""
    inner = strengths[:, 1:-1]
    peaks = (inner >= strengths[:, :-2]) & (inner > strengths[:, 2:])
    ranked = peaks * inner * (1 - 0.25 * (offsets[1:-1] / offsets[-1]) ** 2)
    angle, column = np.unravel_index(np.argmax(ranked), ranked.shape)
    before, peak, after = strengths[angle, column : column + 3]
    offset = offsets[column + 1] + STEP_PX * (after - before) / max(2 * (2 * peak - before - after), 1e-9)
    return int(angle), float(offset), float(ranked[angle, column])
