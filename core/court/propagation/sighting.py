"""Looking for the painted lines in a keyframe whose calibration is roughly known."""

from dataclasses import dataclass, fields, replace

import cv2
import numpy as np

from ...arrays import Bools, Floats, Picture
from ..camera import FrameCalibration
from ..distortion import Distortion
from ..paint import Stations, profiles, stations_in_view
from ..template import Court
from .factors import Marks, pixel_unit, thinned

_MOST_MARKS = 160
_NOISE_PX = 2.0
_SPACING_PX = 14.0
_COARSE = 3
_FEWEST_ON_COARSE_LINE = 6


@dataclass(frozen=True)
class Sighting:
    marks: Marks
    share: float
    """Of the places where paint should be, the share at which it was found."""
    searched: int


NOTHING = Sighting(Marks(np.empty((0, 2)), np.empty((0, 2)), np.empty((0, 2)), np.empty(0)), 0.0, 0)


def sight_paint(
    picture: Picture, near: FrameCalibration, court: Court, size: tuple[int, int], reach: float
) -> Sighting:
    """`near` and the result are in pixels of a video of `size`, of which `picture` may be a reduced frame."""
    scale = picture.shape[1] / size[0]
    unit = pixel_unit(size) * scale
    stations = stations_in_view(rescaled(near, scale), court, picture.shape[1::-1], _SPACING_PX * unit)
    if not len(stations.lines):
        return NOTHING
    offsets, strengths = _runs(picture, stations, reach, unit)
    counts = np.bincount(stations.lines)

    def share_by_line(found: Floats) -> Floats:
        return np.asarray((np.bincount(stations.lines, found > 0) / np.maximum(counts, 1))[stations.lines])

    # A line that is not found may be smeared by a fast pan, or further off. A smaller picture shows both.
    missing = (share_by_line(strengths) < 0.35) & (counts[stations.lines] >= _FEWEST_ON_COARSE_LINE)
    if missing.any() and min(picture.shape[:2]) >= 20 * _COARSE:
        small = cv2.resize(picture, None, fx=1 / _COARSE, fy=1 / _COARSE, interpolation=cv2.INTER_AREA)
        far, faint = np.zeros((2, len(offsets)))
        far[missing], faint[missing] = _runs(np.asarray(small), _shrunk(stations, missing), reach, unit / 2)
        better = missing & (share_by_line(faint) >= 0.6)
        offsets, strengths = np.where(better, _COARSE * far, offsets), np.where(better, faint / 2, strengths)

    pixels = (stations.pixels + offsets[:, None] * stations.normals + 0.5) / scale - 0.5
    weights = strengths / (_NOISE_PX * pixel_unit(size)) ** 2
    table = thinned(
        np.column_stack([stations.positions, pixels, stations.normals, weights])[weights > 0], _MOST_MARKS
    )
    return Sighting(Marks.of_table(table), float((weights > 0).mean()), len(weights))


def rescaled(calibration: FrameCalibration, scale: float) -> FrameCalibration:
    """The floor's mapping into the same picture at `scale` times the size."""
    shift = (scale - 1) / 2
    resize = np.array([[scale, 0, shift], [0, scale, shift], [0, 0, 1]])
    lens = calibration.distortion
    if lens is not None:
        x, y = lens.centre
        lens = Distortion((x * scale + shift, y * scale + shift), lens.radius * scale, lens.k1, lens.k2)
    return FrameCalibration(resize @ calibration.homography, None, lens)


def _shrunk(stations: Stations, chosen: Bools) -> Stations:
    kept = Stations(*(getattr(stations, field.name)[chosen] for field in fields(stations)))
    return replace(kept, pixels=(kept.pixels + 0.5) / _COARSE - 0.5, widths_px=kept.widths_px / _COARSE)


def _runs(picture: Picture, stations: Stations, reach: float, unit: float) -> tuple[Floats, Floats]:
    """Each station's offset to the paint and the paint's strength, which is 0 where there is none.

    Paint runs on from station to station; a shoe or a spectator that looks like it does not.
    """
    numbered = replace(stations, positions=np.arange(len(stations.lines), dtype=float))
    paint = profiles(picture, numbered, reach * max(unit, 0.65)).paint()
    rows = paint.positions.astype(int)
    offsets, strengths, neighbours = np.full(len(stations.lines), np.nan), *np.zeros((2, len(stations.lines)))
    offsets[rows], strengths[rows] = -paint.misses(stations.pixels[rows]), paint.strengths
    for step in (1, 2):
        close = np.abs(offsets[step:] - offsets[:-step]) < (0.5 + 0.25 * step) * unit
        agree = close & (stations.lines[step:] == stations.lines[:-step])
        neighbours[step:] += agree
        neighbours[:-step] += agree
    return np.nan_to_num(offsets), strengths * (neighbours >= 2)
