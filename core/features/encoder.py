"""The encoder: one short description of each sample, the same from every view.

A take's descriptions are its traits, reduced by a fitted PCA. For video, the network estimates them.
"""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, unit
from ..geometry.body import mirrored
from ..progress import Progress
from .encoder_model import Model, load_model
from .encoder_motion import TRAIT_REACH, traits
from .feature import Clip, Projection

# Raise this when the code would describe a body differently.
_CODE_VERSION = 1
_CLOSE_DISTANCE = 0.45
# Common motion is fairly close to any doubtful estimate, and would push rare motion down every list. So a
# description's last number says how crowded its neighbourhood is, and an estimate's last number is negative.
_CROWD_WIDTH = 0.15
_USUAL_CROWDING = 0.2
_CROWD_GAIN = 1.5
_CROWD_PENALTY = 0.45


@dataclass(frozen=True, eq=False)
class EncoderFeature:
    model: Model = field(default_factory=load_model)
    name: str = "encoder"
    context: int = TRAIT_REACH
    close_distance: float = _CLOSE_DISTANCE

    @property
    def version(self) -> str:
        return f"{_CODE_VERSION} {self.model.fingerprint}"

    @property
    def shape(self) -> tuple[int, int]:
        return 1, self.model.weights["basis"].shape[1] + 1

    def describe_body(self, body: Floats) -> Floats:
        weights = self.model.weights
        rows = unit((np.hstack([*traits(body).values()]) - weights["mean"]) @ weights["basis"])
        closeness = np.exp(rows @ weights["crowd"].T / _CROWD_WIDTH)
        crowding = _CROWD_WIDTH * np.log(closeness.mean(axis=1, keepdims=True))
        return np.hstack([rows, _CROWD_GAIN * (crowding - _USUAL_CROWDING)], dtype=np.float32)[:, None]

    def describe_clip(self, clip: Clip, progress: Progress) -> Floats:
        if isinstance(clip.origin, Projection):
            return self.describe_body(mirrored(clip.origin.body) if clip.mirrored else clip.origin.body)[:, 0]
        return self.describe_keypoints(clip.keypoints)

    def describe_keypoints(self, keypoints: Floats) -> Floats:
        (rows,), seen = self.model.run(keypoints, "description")
        return _as_estimate(rows * seen[:, None])

    def mirror_image(self, rows: Floats) -> Floats:
        """The descriptions of the same motion in a mirror."""
        return np.hstack([rows[:, :-1] @ self.model.weights["mirror"], rows[:, -1:]])

    def blend(self, estimate: Floats, rows: Floats, share: float) -> Floats:
        """An estimate from video, moved by a share of the way towards the descriptions of real motion."""
        blended = (1 - share) * unit(estimate[:, :-1]) + share * unit(rows[:, :-1])
        return _as_estimate(blended * estimate.any(axis=1, keepdims=True))


def _as_estimate(directions: Floats) -> Floats:
    penalty = -_CROWD_PENALTY * directions.any(axis=1, keepdims=True)
    return unit(np.hstack([unit(directions), penalty]))
