"""The kinds of evidence about cameras, as factors for the solver. Residuals are in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ..camera import FrameCalibration, picture_centre
from ..clicks import Click
from ..template import Court
from . import state
from .solver import Factor

OUTLIER_PX = 1.5
# Far more than one match's error, since the errors of a link's matches are not independent.
_MATCH_NOISE_PX = 2.0


@dataclass(frozen=True)
class Marks:
    """Court positions (N, 2) seen at `pixels`, each true only along its normal in the picture."""

    positions: Floats
    pixels: Floats
    normals: Floats
    weights: Floats

    @staticmethod
    def of_table(table: Floats) -> "Marks":
        return Marks(table[:, :2], table[:, 2:4], table[:, 4:6], table[:, 6])

    def misses(self, calibration: FrameCalibration) -> Floats:
        return np.asarray(((calibration.to_pixels(self.positions) - self.pixels) * self.normals).sum(axis=1))


def pixel_unit(size: tuple[int, int]) -> float:
    """Tolerances are given for a picture 1280 pixels wide, and multiplied by this."""
    return max(max(size) / 1280, 0.65)


def thinned(rows: Floats, most: int) -> Floats:
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def click_marks(clicks: Sequence[Click], court: Court, near: FrameCalibration, noise_px: float) -> Marks:
    """A point is two marks. A click along a line is one, at the line's nearest point as `near` sees it."""
    rows = []
    for click in clicks:
        if click.line is None:
            rows += [np.r_[click.on_court(court), click.pixel, normal] for normal in np.eye(2)]
            continue
        foot = click.nearest_on_court(court, near.to_court(click.pixel))
        across = court.lines[court.line_named(click.line)].offsets(foot)[1]
        along = near.to_pixels(foot + 1e-3 * across[::-1] * (1, -1)) - near.to_pixels(foot)
        rows.append(np.r_[foot, click.pixel, along[::-1] * (1, -1) / np.linalg.norm(along)])
    table = np.array([row for row in rows if np.isfinite(row).all()]).reshape(-1, 6)
    return Marks.of_table(np.column_stack([table, np.full(len(table), noise_px**-2)]))


def mark_factor(nodes: Sequence[int], marks: Sequence[Marks], outlier: float) -> list[Factor]:
    tables = [np.column_stack([each.positions, each.pixels, each.normals, each.weights]) for each in marks]
    kept, padded, present = _padded(np.array(nodes, int)[:, None], tables)
    if not len(kept):
        return []
    data = padded[:, :2], padded[:, 2:4], padded[:, 4:6]
    return [Factor(kept, _mark_residuals, data, present * padded[:, 6], outlier)]


def match_factor(nodes: Ints, matches: Sequence[Floats], unit: float, *, on_floor: bool) -> list[Factor]:
    """`matches` are (N, 2, 2) for each pair of `nodes`: on the floor, or else taken to show no parallax."""
    kept, padded, present = _padded(nodes, [each.reshape(-1, 4) for each in matches])
    if not len(kept):
        return []
    weights = present / (_MATCH_NOISE_PX * unit) ** 2
    residuals = _floor_residuals if on_floor else _turn_residuals
    return [Factor(kept, residuals, (padded[:, :2], padded[:, 2:]), weights, OUTLIER_PX * unit)]


def pose_factor(nodes: Ints, positions: Floats, pixels: Floats) -> Factor:
    """Court positions (B, 2, M) seen at pixels (B, 2, M)."""
    return Factor(nodes[:, None], _pose_residuals, (positions, pixels), np.ones_like(pixels[:, 0]))


def camera_prior(node: int, size: tuple[int, int], start: Floats) -> Factor:
    """What is usual of a camera, for whatever the pictures leave open. Strong evidence overrules it."""
    half_diagonal = float(np.hypot(*size)) / 2
    corner = half_diagonal / np.exp(start[3])
    wide = corner > 0.6 or bool(start[state.LENS].any())
    usual, spread = np.zeros(state.SIZE), np.full(state.SIZE, np.inf)
    usual[3], spread[3] = np.log(3 * half_diagonal), 1.0
    corner = max(corner, 0.3)
    spread[state.LENS] = np.array([0.2, 0.1, 0.01] if wide else [0.01, 0.001, 0.01]) / corner ** np.array(
        [2, 4, 0]
    )
    usual[state.PIXELS] = 0, *picture_centre(size)
    spread[state.PIXELS] = 0.003, 0.015 * half_diagonal, 0.015 * half_diagonal
    spread[state.FLOOR] = 1.0
    data = usual[None], spread[None]
    return Factor(np.array([[node]]), _prior_residuals, data, np.ones((1, state.SIZE)), 4.0)


def steadiness_prior(nodes: Ints, seconds: Floats, speed: float) -> list[Factor]:
    """A moving camera travels at about `speed` m/s at most, and zooms slowly, between pairs of `nodes`."""
    spread = np.full((len(nodes), state.SIZE), np.inf)
    spread[:, state.ZOOM], spread[:, state.POSITION] = 0.05 * seconds[:, None], speed * seconds[:, None]
    return [Factor(nodes, _change_residuals, (spread,), np.ones_like(spread), 3.0)] if len(nodes) else []


def _padded(nodes: Ints, tables: Sequence[Floats]) -> tuple[Ints, Floats, Floats]:
    """The nodes that have rows, their tables as (B, columns, M) padded by repeats, and 0 for a repeat."""
    counts = np.array([len(table) for table in tables], int)
    slots = np.arange(counts.max(initial=0))
    padded = np.array([table[slots % len(table)].T for table in tables if len(table)], float)
    return nodes[counts > 0], padded, (slots < counts[counts > 0, None]).astype(float)


def _pose_residuals(states: Floats, positions: Floats, pixels: Floats) -> Floats:
    return state.to_picture(states, state.floor_maps(states), positions) - pixels


def _mark_residuals(states: Floats, positions: Floats, pixels: Floats, normals: Floats) -> Floats:
    misses = _pose_residuals(states, positions, pixels) * normals
    return misses[..., :1, :] + misses[..., 1:, :]


def _turn_residuals(first: Floats, second: Floats, before: Floats, after: Floats) -> Floats:
    maps = state.direction_maps(second) @ np.linalg.inv(state.direction_maps(first))
    return state.to_picture(second, maps, state.to_ideal(first, before)) - after


def _floor_residuals(first: Floats, second: Floats, before: Floats, after: Floats) -> Floats:
    maps = state.floor_maps(second) @ np.linalg.inv(state.floor_maps(first))
    return state.to_picture(second, maps, state.to_ideal(first, before)) - after


def _prior_residuals(states: Floats, usual: Floats, spread: Floats) -> Floats:
    return ((states - usual) / spread)[..., None, :]


def _change_residuals(first: Floats, second: Floats, spread: Floats) -> Floats:
    return _prior_residuals(second, first, spread)
