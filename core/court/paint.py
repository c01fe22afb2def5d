"""Finding the painted lines in a picture, close to where a calibration predicts them."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..arrays import Floats, Ints, Picture
from .camera import FrameCalibration
from .template import Court

STEP_PX = 0.5
"""The spacing of a profile's samples across the line."""

_FAINTEST = 5.0
_ALONG_PX = np.array([-3.0, -1.5, 0.0, 1.5, 3.0])
_WIDEST_PX = 30.0
_CLUTTER_WEIGHT = 8.0


@dataclass(frozen=True)
class Stations:
    """Evenly spaced places on the court's lines that a calibration puts inside the picture."""

    positions: Floats
    pixels: Floats
    normals: Floats
    widths_px: Floats
    lines: Ints
    """The index of each station's line among `court.lines`."""


@dataclass(frozen=True)
class Paint:
    """Court positions (N, 2), and the pixels where their paint was found, true only along `normals`."""

    positions: Floats
    pixels: Floats
    normals: Floats
    strengths: Floats
    """From 0 to 1: how much the paint here stands out, and how well it marks the line's centre."""
    lines: Ints
    searched: int
    """How many stations were in view. Those that are hidden, or have no paint, are left out."""

    def misses(self, predicted: Floats) -> Floats:
        """Signed pixels (N,) across the line, from the paint to the predicted pixels of `positions`."""
        return np.asarray(((predicted - self.pixels) * self.normals).sum(axis=-1))


@dataclass(frozen=True)
class Profiles:
    """How much each offset across each station's line looks like the centre of its paint, from 0 to 1."""

    stations: Stations
    offsets: Floats
    scores: Floats

    def paint(self) -> Paint:
        """The best peak of each profile, with a slight preference for the nearer one."""
        scores, stations = self.scores, self.stations
        inner = scores[:, 1:-1]
        peaks = (inner >= scores[:, :-2]) & (inner > scores[:, 2:])
        ranked = peaks * inner * (1 - 0.5 * (self.offsets[1:-1] / self.offsets[-1]) ** 2)
        rows = np.flatnonzero(ranked.max(axis=1, initial=0) > 0.15)
        columns = ranked[rows].argmax(axis=1) + 1
        before, peak, after = (scores[rows, columns + shift] for shift in (-1, 0, 1))
        offsets = self.offsets[columns] + STEP_PX * (after - before) / (2 * (2 * peak - before - after))
        pixels = stations.pixels[rows] + offsets[:, None] * stations.normals[rows]
        return Paint(
            stations.positions[rows], pixels, stations.normals[rows], peak, stations.lines[rows], len(scores)
        )


def find_paint(
    picture: Picture,
    calibration: FrameCalibration,
    court: Court,
    reach_px: float = 6.0,
    spacing_px: float = 12.0,
) -> Paint:
    """Look up to `reach_px` to each side of the predicted lines, in an RGB or grey picture.

    Players and logos give some false finds, so fit the result robustly.
    """
    size = (picture.shape[1], picture.shape[0])
    return profiles(picture, stations_in_view(calibration, court, size, spacing_px), reach_px).paint()


def picture_scale(picture: Picture) -> float:
    """What a distance that suits 720p is multiplied by."""
    return max(1.0, min(picture.shape[:2]) / 720)


def stations_in_view(
    calibration: FrameCalibration, court: Court, size: tuple[int, int], spacing_px: float
) -> Stations:
    fine, normals, widths, lines = court.fine_points
    pixels = calibration.to_pixels(fine)
    with np.errstate(invalid="ignore"):
        inside = ((pixels >= 2) & (pixels <= np.array(size) - 3)).all(axis=1)
    steps = np.linalg.norm(np.diff(pixels, axis=0), axis=1)
    travelled = np.cumsum(np.where(inside[1:] & inside[:-1] & (np.diff(lines) == 0), steps, 0))
    chosen = np.flatnonzero(np.diff(np.floor(travelled / spacing_px + 0.5), prepend=0))
    positions, pixels, normals = fine[chosen], pixels[chosen], normals[chosen]
    along = calibration.to_pixels(positions + 1e-4 * normals[:, ::-1] * (1, -1)) - pixels
    across = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True)
    per_metre = (
        np.abs(((calibration.to_pixels(positions + 1e-4 * normals) - pixels) * across).sum(axis=1)) / 1e-4
    )
    return Stations(positions, pixels, across, widths[chosen] * per_metre, lines[chosen])


def profiles(picture: Picture, stations: Stations, reach_px: float) -> Profiles:
    """Each line is taken to be bright, dark, or only the edge of a coloured area, whichever shows best."""
    offsets, kinds, clutter = responses(picture, stations, reach_px)
    return Profiles(stations, offsets, _scores(kinds, clutter, stations.lines))


def responses(picture: Picture, stations: Stations, reach_px: float) -> tuple[Floats, Floats, Floats]:
    """The offsets tried; (3, stations, offsets) grey levels of a bright stripe, a dark one and an edge;
    and how much each station varies along its line, as crowds, players and lettering do and paint does not.
    """
    reach = int(np.ceil(reach_px / STEP_PX)) + 1
    offsets = np.arange(-reach, reach + 1) * STEP_PX
    if not len(stations.pixels):
        return offsets, np.zeros((3, 0, len(offsets))), np.zeros(0)
    blur = picture_scale(picture)
    half_widths = np.minimum(np.nan_to_num(stations.widths_px), _WIDEST_PX) / 2
    cores = np.rint(np.maximum(half_widths - STEP_PX, STEP_PX) / STEP_PX).astype(int)
    flanks = np.rint((half_widths + 2 * blur) / STEP_PX).astype(int)
    margin = int(flanks.max()) + 3
    taps = _taps(picture, stations, reach + margin)
    colours = taps.mean(axis=0)
    clutter = np.abs(taps - colours).mean(axis=(0, 1, 3))
    sums = np.cumsum(colours, axis=-1).reshape(len(colours), -1)
    centres = margin + np.arange(len(offsets)) + colours.shape[-1] * np.arange(len(cores))[:, None]

    def mean(shifts: Ints, radii: Ints) -> Floats:
        middle, radius = centres + shifts[:, None], radii[:, None]
        total = sums.take(middle + radius, axis=1) - sums.take(middle - radius - 1, axis=1)
        return np.asarray(total / (2 * radius + 1).astype(np.float32))

    ones = np.ones_like(cores)
    core, left, right = mean(0 * ones, cores), mean(-flanks, ones), mean(flanks, ones)
    # Two sides that differ would pull the peak of a plain average towards the side that is more like paint.
    bright = np.maximum(core - np.maximum(left, right), 0)
    dark = np.maximum(np.minimum(left, right) - core, 0)
    edge = np.abs(mean(2 * ones, ones) - mean(-2 * ones, ones))
    return offsets, np.stack([bright, dark, edge]).mean(axis=1), clutter


def _taps(picture: Picture, stations: Stations, reach: int) -> Floats:
    """(steps along, channels, stations, 2 reach + 1): the colours across each line."""
    across = np.arange(-reach, reach + 1)[:, None] * STEP_PX * stations.normals[:, None]
    along = _ALONG_PX[:, None, None] * (stations.normals[:, ::-1] * (1, -1))
    grids = (stations.pixels[:, None] + across).astype(np.float32) + along[:, :, None].astype(np.float32)
    taps = [
        cv2.remap(picture, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) for grid in grids
    ]
    return np.moveaxis(np.array(taps).reshape(*grids.shape[:3], -1), 3, 1).astype(np.float32, order="C")


def _scores(kinds: Floats, clutter: Floats, lines: Ints) -> Floats:
    """Choose each line's kind of response, and scale it by what is typical of that line."""
    scores = np.zeros(kinds.shape[1:], np.float32)
    tops = kinds.max(axis=2)
    chosen = np.zeros(len(lines))
    for line in np.unique(lines):
        own = lines == line
        typical = np.median(tops[:, own], axis=1)
        # Every stripe has edges, so an edge wins only where there is hardly a stripe.
        kind = int(np.argmax(typical * (1, 1, 0.15)))
        chosen[own] = tops[kind, own]
        relative = kinds[kind, own] / max(typical[kind], 2 * _FAINTEST)
        scores[own] = np.tanh(relative) * (0.5 if kind == 2 else 1)
    return scores * np.minimum(1, chosen / (_CLUTTER_WEIGHT * clutter + 1e-6))[:, None]
