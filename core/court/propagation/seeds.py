"""The clicked frames: checked, fitted one by one, and snapped to the paint."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...errors import MotrellisError
from ..camera import FrameCalibration
from ..camera_recovery import recover_camera
from ..clicks import Click
from ..constraints import Constraints
from ..fitting import UnusableClicks, fit_homography
from ..review import review_clicks
from ..snapping import snap_court
from ..template import Court
from .graph import Group
from .growth import Seed
from .rig import Rig
from .scene import Scene
from .sighting import rescaled
from .state import PIXELS

_MISFIT_PX = 8.0


class ClickedFrames:
    """Refuses clicks that are wrong. Frames with too few for a fit of their own still count as evidence."""

    def __init__(self, clicks: dict[int, list[Click]], court: Court, size: tuple[int, int]) -> None:
        self.clicks = clicks
        self.fits: dict[int, FrameCalibration] = {}
        self.warnings: list[str] = []
        self._shortages: dict[int, str] = {}
        for frame, own in clicks.items():
            review = review_clicks(own, court, size)
            if review.problem is not None:
                message = f"Frame {frame}: {review.problem.message}"
                if review.problem.fault in ("too few", "collinear") and len(clicks) > 1:
                    self._shortages[frame] = message
                    continue
                if review.problem.blocking:
                    raise MotrellisError(message)
                self.warnings.append(message)
            assert review.calibration is not None
            self.fits[frame] = review.calibration

    def seeds(self, group: Group, scene: Scene) -> dict[int, Seed]:
        """By node, the best clicked first. With too few clicks, none, and a warning."""
        nodes = sorted(group.clicks, key=lambda node: -len(group.clicks[node]))
        frames = {node: int(group.frames[node]) for node in nodes}
        seeds = {
            node: _seed(scene, self.fits[frame], self.clicks[frame])
            for node, frame in frames.items()
            if frame in self.fits
        }
        if seeds:
            return seeds
        pooled = group.pooled_clicks(nodes[0])
        try:
            return {nodes[0]: _seed(scene, _fit_beyond_edges(pooled, scene), pooled)}
        except UnusableClicks:
            self.warnings.append(f"{self._shortages[frames[nodes[0]]]} Its shot matches no calibrated one.")
            return {}

    def warn_of_misfits(self, rig: Rig) -> None:
        if rig.loose and rig.scene.court.adjustable:
            self.warnings.append(
                "The painted lines do not quite fit {:g} × {:g} m. ".format(*rig.scene.court.size)
                + "Giving the real size would make the result more exact."
            )
        aspect, *centre = rig.states[0, PIXELS]
        if abs(aspect) > 0.05 or (np.abs(np.divide(centre, rig.scene.size) - 0.5) > 0.12).any():
            self.warnings.append(
                "The picture seems cropped or stretched. The floor is mapped correctly, but the camera's "
                "height and tilt may be off."
            )
        for node in rig.group.clicks:
            if rig.click_miss(node) > _MISFIT_PX * rig.scene.unit:
                self.warnings.append(
                    f"Frame {rig.group.frames[node]}: the clicks are {rig.click_miss(node):.0f} px from "
                    "where the painted lines and the other frames put them. Check them and the court."
                )


def _fit_beyond_edges(clicks: list[Click], scene: Scene) -> FrameCalibration:
    """Clicks carried from other frames may lie outside this one, so they are fitted in a wider picture."""
    width, height = scene.size
    shifted = [replace(click, x=click.x + width, y=click.y + height) for click in clicks]
    fit = fit_homography(Constraints(shifted, scene.court), (3 * width, 3 * height))
    return FrameCalibration(np.array([[1, 0, -width], [0, 1, -height], [0, 0, 1]]) @ fit.homography)


def _seed(scene: Scene, fit: FrameCalibration, clicks: list[Click]) -> Seed:
    positions = fit.to_court(np.array([click.pixel for click in clicks]))
    if scene.picture is not None:
        picture = scene.picture(clicks[0].frame)
        scale = picture.shape[1] / scene.size[0]
        with suppress(MotrellisError):
            fit = rescaled(snap_court(picture, rescaled(fit, scale), scene.court, positions), 1 / scale)
    return Seed(fit, recover_camera(fit.homography, scene.size, positions, fit.distortion))
