"""What a person looks like, as colour histograms of the body's parts, and where a picture has those."""

import cv2
import numpy as np

from ..arrays import Floats, Picture
from .blazepose import joints

_PART_WEIGHTS = np.array([0.42, 0.2, 0.11, 0.11, 0.1, 0.06])
"""The trunk, shorts, head, arms, shins and feet. Team-mates differ only in the last four."""
_SPOTS = 32

# The bins in OpenCV's 8-bit CIELAB. Lightness changes with the light, so its bins are wide.
_BINS, _FIRST_BIN, _BIN_WIDTHS = (6, 9, 9), np.array([15, 80, 80]), np.array([45, 12, 12])
_SEARCH_PIXELS = 36
"""A body's size in the small picture that is searched for its colours."""


def colours_on(picture: Picture, keypoints: Floats, size: float) -> Floats:
    """(6, 32, 3): CIELAB at spots on each part."""

    def between(upper: str, lower: str, first: float, last: float, count: int) -> Floats:
        along = np.linspace(first, last, count)[:, None, None]
        return np.asarray(keypoints[joints(upper), :2] * (1 - along) + keypoints[joints(lower), :2] * along)

    def widened(spots: Floats, reach: float) -> Floats:
        across = np.array([reach * size, 0])
        return np.concatenate([spots - across, spots + across])

    sides, across = between("shoulder", "hip", 0.15, 0.95, 8), np.linspace(0.15, 0.85, 4)[:, None]
    turns = 2.4 * np.arange(_SPOTS)
    disc = np.sqrt(np.arange(_SPOTS) / _SPOTS)[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    parts = [
        sides[:, :1] * (1 - across) + sides[:, 1:] * across,
        widened(between("hip", "knee", 0.05, 0.6, 8), 0.015),
        keypoints[joints("ear"), :2].mean(axis=0) + 0.045 * size * disc,
        np.concatenate([between("shoulder", "elbow", 0.2, 1, 10), between("elbow", "wrist", 0.1, 0.8, 6)]),
        between("knee", "ankle", -0.1, 0.8, 16),
        widened(between("heel", "foot_index", 0, 0.8, 8), 0.005),
    ]
    spots = np.array([part.reshape(_SPOTS, 2) for part in parts])
    x, y = spots.round().clip(0, np.array(picture.shape[1::-1]) - 1).astype(int).transpose(2, 0, 1)
    return np.asarray(cv2.cvtColor(picture[y, x], cv2.COLOR_RGB2Lab), np.float32)


def histograms(colours: Floats) -> Floats:
    """(6, bins), each row summing to 1. A colour is shared among the bins round it."""
    places = ((colours - _FIRST_BIN) / _BIN_WIDTHS).clip(0, np.array(_BINS) - 1).astype(np.float32)
    light, a, b = (
        (1 - np.abs(places[..., axis, None] - np.arange(count, dtype=np.float32))).clip(0)
        for axis, count in enumerate(_BINS)
    )
    hues = (a[..., :, None] * b[..., None, :]).reshape(*colours.shape[:2], -1)
    return np.asarray((light.transpose(0, 2, 1) @ hues).reshape(len(colours), -1) / _SPOTS)


def unlikeness(first: Floats, second: Floats) -> Floats:
    """(A, B) for (A, 6, bins) and (B, 6, bins): about 0.2 for one person, and over 0.8 for another kit.

    Bhattacharyya's distance by part, so that like legs cannot make up for another shirt.
    """
    shared = np.sqrt(first).transpose(1, 0, 2) @ np.sqrt(second).transpose(1, 2, 0)
    return np.asarray(-np.tensordot(_PART_WEIGHTS, np.log(0.06 + 0.94 * shared), axes=1))


def places_like(picture: Picture, looks: Floats, centre: Floats, size: float, reach: float) -> Floats:
    """(N, 3): x, y and strength of the trunks within `reach` pixels that have these clothes, best first."""
    scale = _SEARCH_PIXELS / size
    half = round((reach + 0.7 * size) * scale)
    corner = centre - half / scale
    # Twice as finely and then averaged, so that thin lines do not alias.
    matrix = np.column_stack([np.eye(2) / (2 * scale), corner - 0.25 / scale])
    shape, flags = (4 * half + 2, 4 * half + 2), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    window = cv2.warpAffine(picture, matrix, shape, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    lab = cv2.cvtColor(
        cv2.resize(window, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2Lab
    )
    places = ((lab - _FIRST_BIN) / _BIN_WIDTHS).round().clip(0, np.array(_BINS) - 1).astype(int)
    bins = np.ravel_multi_index(tuple(places.transpose(2, 0, 1)), _BINS)
    around = np.bincount(bins.ravel(), minlength=looks.shape[1]) / bins.size
    shirt, shorts = ((part / (part + 2 * around + 1e-4))[bins].astype(np.float32) for part in looks[:2])
    below = round(0.22 * _SEARCH_PIXELS)
    both = 0.6 * shirt + 0.4 * np.pad(shorts[below:], ((0, below), (0, 0)))
    strength = cv2.GaussianBlur(both, (0, 0), 0.05 * _SEARCH_PIXELS, sigmaY=0.08 * _SEARCH_PIXELS)
    rows, columns = np.nonzero((strength == cv2.dilate(strength, np.ones((9, 5)))) & (strength > 0.2))
    found = np.column_stack([corner + np.column_stack([columns, rows]) / scale, strength[rows, columns]])
    inside = ((found[:, :2] >= 0) & (found[:, :2] < picture.shape[1::-1])).all(axis=1)
    found = found[inside & (np.linalg.norm(found[:, :2] - centre, axis=1) <= reach)]
    return np.asarray(found[np.argsort(-found[:, 2], kind="stable")[:12]])
