"""Draws the solid figure into a picture with OpenCV, for clips made without a window."""

import cv2
import numpy as np

from ..arrays import Floats, Ints, Picture
from ..geometry.figure import PART_COLOURS, Projector, build_figure

FRACTION_BITS = 4
# Each part is filled several times, each layer smaller, brighter and nearer the light: (width, brightness).
_LAYERS = ((1.0, 0.52), (0.88, 0.66), (0.74, 0.79), (0.58, 0.9), (0.4, 1.0), (0.2, 1.08))
_TOWARDS_LIGHT = np.array([-0.7, -0.7])
_SHADOW_DARKNESS = 0.3


def draw_figure(
    picture: Picture, pose: Floats, project: Projector, floor: float = 0.0, colours: Ints = PART_COLOURS
) -> None:
    """Draw a (15, 3) pose in metres, and its shadow on the floor, as the camera `project` sees them.

    `colours` has an RGB row for each of `figure.PARTS`.
    """
    figure = build_figure(pose, floor)
    outlines, depths = figure.outlines(project)
    if not (np.abs(outlines) < 1e5).all():
        return
    _darken(picture, figure.shadow(project, floor))

    edges = np.roll(outlines, -1, axis=1) - np.roll(outlines, 1, axis=1)
    outward = edges[..., ::-1] * [1, -1] / (np.linalg.norm(edges, axis=-1, keepdims=True) + 1e-9)
    offsets = outlines - outlines.mean(axis=1, keepdims=True)
    thickness = (offsets * outward).sum(axis=-1).min(axis=1)[:, None, None]
    layers = [
        fixed_point(outlines + thickness * (1 - width) * (0.45 * _TOWARDS_LIGHT - outward))
        for width, _ in _LAYERS
    ]
    for part in np.argsort(-depths):
        for layer, (_, brightness) in zip(layers, _LAYERS, strict=True):
            colour = np.minimum(colours[part] * brightness, 255).tolist()
            cv2.fillConvexPoly(picture, cv2.convexHull(layer[part]), colour, cv2.LINE_AA, FRACTION_BITS)


def _darken(picture: Picture, outlines: Floats) -> None:
    blur = max(float(np.ptp(outlines, axis=(0, 1)).max()) / 60, 0.6)
    size = picture.shape[1::-1]
    left, top = np.clip(outlines.min(axis=(0, 1)) - 3 * blur, 0, size).astype(int)
    right, bottom = np.clip(outlines.max(axis=(0, 1)) + 3 * blur, 0, size).astype(int)
    region = picture[top:bottom, left:right]
    if not region.size:
        return
    mask = np.zeros(region.shape[:2], np.uint8)
    for outline in fixed_point(outlines - np.array([left, top])):
        cv2.fillConvexPoly(mask, outline, 255, cv2.LINE_AA, FRACTION_BITS)
    region[:] = region * (1 - cv2.GaussianBlur(mask, (0, 0), blur)[..., None] * (_SHADOW_DARKNESS / 255))


def fixed_point(points: Floats) -> Ints:
    """Pixels as OpenCV takes them, to draw between whole ones."""
    return np.rint(points * (1 << FRACTION_BITS)).astype(np.int32)
