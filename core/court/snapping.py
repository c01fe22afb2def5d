"""Pulling the whole drawn court onto the paint."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Picture
from ..errors import MotrellisError
from .adjustment import adjust, warp_slopes, warped
from .camera import FrameCalibration
from .camera_recovery import camera_from_homography
from .clicks import Click
from .constraints import UNKNOWNS
from .distortion import Distortion
from .fitting import fit_clicks
from .paint import STEP_PX, Paint, Profiles, find_paint, picture_scale, profiles, stations_in_view
from .template import Court

# Pixels at 720p; larger pictures scale them.
_REACH_PX = 16.0
_CLICK_NOISE_PX = 3.0
_SPACING_PX = 8.0
_BLURS_PX = (5.0, 3.0, 2.0, 1.2)
_ON_PAINT_PX = 1.5

_STARTS = 32
_FEWEST_STATIONS = 12
_LEAST_SHARE = 0.15


def snap_clicks(picture: Picture, clicks: Sequence[Click], court: Court) -> list[Click]:
    """Move one frame's clicks to where they put the whole court on the paint."""
    rough = fit_clicks(clicks, court, (picture.shape[1], picture.shape[0]))
    snapped = snap_court(picture, rough, court, rough.to_court(np.array([click.pixel for click in clicks])))
    places = [click.nearest_on_court(court, snapped.to_court(click.pixel)) for click in clicks]
    return [click.moved_to(snapped.to_pixels(place)) for click, place in zip(clicks, places, strict=True)]


def snap_court(
    picture: Picture, calibration: FrameCalibration, court: Court, anchors: Floats | None = None
) -> FrameCalibration:
    """Refine a calibration that is a few pixels off. Where the paint says nothing, it stays as it was
    at the court positions `anchors`, by default all over the view.
    """
    size = (picture.shape[1], picture.shape[0])
    scale = picture_scale(picture)
    stations = stations_in_view(calibration, court, size, _SPACING_PX * scale)
    _require_paint(len(stations.pixels), 0)
    if anchors is None:
        anchors = stations.positions[:: len(stations.pixels) // 8]
    held = calibration.to_pixels(anchors)
    snapped = _consensus(profiles(picture, stations, _REACH_PX * scale), calibration, held, scale)
    for reach in (5, 3):
        paint = find_paint(picture, snapped, court, reach * scale, _SPACING_PX * scale)
        _require_paint(len(paint.pixels), paint.searched)
        for _ in range(3):
            snapped = _reweighted(snapped, paint, anchors, held, size, scale)
    misses = np.abs(paint.misses(snapped.to_pixels(paint.positions)))
    on_paint = misses < _ON_PAINT_PX * scale
    _require_paint(int(on_paint.sum()), paint.searched)
    camera = camera_from_homography(
        snapped.homography, size, paint.positions[on_paint][::4], snapped.distortion
    )
    return replace(snapped, camera=camera, error_px=float(np.sqrt((misses[on_paint] ** 2).mean())))


def share_on_paint(picture: Picture, calibration: FrameCalibration, court: Court) -> float:
    """The share of the lines in view that lie on paint: a check that does not depend on the clicks."""
    scale = picture_scale(picture)
    paint = find_paint(picture, calibration, court, 4 * scale)
    on_paint = np.abs(paint.misses(calibration.to_pixels(paint.positions))) < _ON_PAINT_PX * scale
    return float((on_paint & (paint.strengths > 0.25)).sum() / max(paint.searched, 1))


def _require_paint(found: int, searched: int) -> None:
    if found < max(_FEWEST_STATIONS, _LEAST_SHARE * searched):
        raise MotrellisError("Too little paint was found near the drawn court. Move the clicks closer first.")


def _consensus(
    found: Profiles, calibration: FrameCalibration, held: Floats, scale: float
) -> FrameCalibration:
    """The small warp that puts most stations on paint.

    Double lines and logos make false optima, so many starts climb the profiles from blurred to sharp.
    """
    stations = found.stations
    slopes = np.einsum("nx,nxa->na", stations.normals, warp_slopes(stations.pixels, held))
    moves = warp_slopes(held, held).reshape(-1, UNKNOWNS) / (_CLICK_NOISE_PX * scale)
    prior = moves.T @ moves + 1e-6 * np.eye(UNKNOWNS)
    warps = np.random.default_rng(0).multivariate_normal(np.zeros(UNKNOWNS), np.linalg.inv(prior), _STARTS)
    warps[0] = 0
    rows, scores = np.arange(len(slopes)), found.scores**2
    for blur in np.array(_BLURS_PX) * scale:
        kernel = np.exp(-0.5 * ((found.offsets[:, None] - found.offsets) / blur) ** 2) * STEP_PX
        masses, moments = scores @ kernel, (scores * found.offsets) @ kernel
        for _ in range(4):
            predicted = np.rint((warps @ slopes.T - found.offsets[0]) / STEP_PX).astype(int)
            columns = np.clip(predicted, 0, len(found.offsets) - 1)
            mass = np.where(columns == predicted, masses[rows, columns], 0)
            weights = mass / (mass + 0.5 * scale)
            targets = moments[rows, columns] / np.maximum(mass, 1e-6)
            normal = (slopes.T * weights[:, None]) @ slopes / blur**2 + prior
            warps = np.linalg.solve(normal, ((weights * targets) @ slopes / blur**2)[..., None])[..., 0]
    merit = weights.sum(axis=1) - 0.5 * np.einsum("sa,ab,sb->s", warps, prior, warps)
    return FrameCalibration(
        warped(calibration.homography, warps[merit.argmax()], held), None, calibration.distortion
    )


def _reweighted(
    calibration: FrameCalibration,
    paint: Paint,
    anchors: Floats,
    held: Floats,
    size: tuple[int, int],
    scale: float,
) -> FrameCalibration:
    off = paint.misses(calibration.to_pixels(paint.positions)) / (_ON_PAINT_PX * scale)
    weights = np.nan_to_num(paint.strengths / (1 + off**2))
    positions = np.vstack([paint.positions, anchors])

    def misses(homography: Floats, distortion: Distortion | None) -> Floats:
        pixels = FrameCalibration(homography, None, distortion).to_pixels(positions)
        on_lines = weights * paint.misses(pixels[: len(weights)])
        return np.append(on_lines, (pixels[len(weights) :] - held) / _CLICK_NOISE_PX)

    fit = adjust(misses, calibration.homography, calibration.distortion, paint.pixels, size)
    return FrameCalibration(fit.homography, None, fit.distortion)
