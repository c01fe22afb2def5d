"""The view from which a matched motion looks most like the query, finer than any index holds."""

import numpy as np

from ..arrays import Floats
from ..geometry.view import View

_VIEWS = [
    View(float(azimuth), float(polar)) for polar in np.arange(30, 106, 7.5) for azimuth in range(0, 360, 5)
]
_PICTURE_AXES = np.array([view.axes()[:2] for view in _VIEWS])
_PLANES = (_PICTURE_AXES.swapaxes(1, 2) @ _PICTURE_AXES).reshape(len(_VIEWS), -1)


def best_view(body: Floats, keypoints: Floats) -> View:
    """The least-squares orthographic view of (n, 15, 3) positions for their (n, 15, 3) weighted keypoints."""
    seen = np.isfinite(keypoints).all(axis=-1, keepdims=True)
    keypoints = np.where(seen, keypoints, 0)
    weights = keypoints[..., 2:].clip(0, 1)
    picture = _standardised(keypoints[..., :2], weights).reshape(-1, 2)
    world = _standardised(body, weights).reshape(-1, 3)
    agreement = _PICTURE_AXES.reshape(len(_VIEWS), -1) @ (picture.T @ world).ravel()
    spread = _PLANES @ (world.T @ world).ravel()
    return _VIEWS[int(np.argmax(agreement / np.sqrt(spread.clip(1e-12))))]


def _standardised(points: Floats, weights: Floats) -> Floats:
    """Each frame centred and of unit size, since the camera may pan and zoom."""
    centres = (weights * points).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True).clip(1e-12)
    weighted = np.sqrt(weights) * (points - centres)
    return np.asarray(weighted / np.linalg.norm(weighted, axis=(1, 2), keepdims=True).clip(1e-12))
