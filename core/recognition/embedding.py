"""A clip as one row, from the encoder; and the rows of the same clip as other cameras would see it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints, unit
from ..features.encoder_model import Model, load_model
from ..features.encoder_network import layer
from ..features.lifting import lift
from ..geometry.body import mirrored
from ..geometry.timing import MATCH_FPS
from ..geometry.view import View
from ..progress import Progress
from .clips import Clip

# Raise this when the code would describe a clip differently.
_CODE_VERSION = 1
_HARMONICS = 2
# The network's state keeps detail that a description drops. At this gain the two vary about as much.
_STATE_GAIN = 0.06
# The polar angle of each ring of cameras, and how many stand on it. The encoder was trained on no
# camera as high as the last ring, so its descriptions drift there; these examples teach how.
_RINGS = ((80.0, 5), (50.0, 3), (15.0, 6))
_POLAR_JITTER = 12.0
_DISTANCE_M = 4.0


@dataclass(frozen=True, eq=False)
class Embedding:
    model: Model = field(default_factory=load_model)

    @property
    def version(self) -> str:
        return f"{_CODE_VERSION} {self.model.fingerprint}"

    @property
    def size(self) -> int:
        return (_HARMONICS + 4) * sum(self.model.weights["description"].shape)

    def describe(self, clip: Clip, starts: Ints, length: int) -> Floats:
        """A row for the `length` samples from each of `starts`, each seen as a clip of its own."""
        assert clip.keypoints is not None
        return self._rows(clip.keypoints[np.arange(length)[:, None] + starts])

    def mirror_image(self, clip: Clip) -> Floats:
        assert clip.keypoints is not None
        return self._rows(mirrored(clip.keypoints)[:, None])

    def reprojected(self, clips: Sequence[Clip], most: int, progress: Progress) -> list[Floats]:
        """For each clip, up to `most` rows: it is lifted to 3D, unless it is a take, and filmed again."""
        random, made = np.random.default_rng(0), []
        for done, clip in enumerate(clips):
            progress(done, len(clips))
            assert clip.keypoints is not None
            body = _lifted(clip.keypoints) if clip.body is None else clip.body - clip.body.mean(axis=(0, 1))
            if not len(body):
                made.append(np.empty((0, self.size), np.float32))
                continue
            views = [
                View(first + 360 * place / count, polar + random.uniform(-1, 1) * _POLAR_JITTER)
                for (polar, count), first in zip(_RINGS, random.uniform(0, 360, len(_RINGS)), strict=True)
                for place in range(count)
            ]
            axes = random.permutation(np.array([view.axes() for view in views], np.float32))[:most]
            seen = body[:, None] @ axes.mT
            # Someone who travels far must stay in front of the camera.
            distance = _DISTANCE_M + np.abs(seen[..., 2]).max()
            made.append(self._rows(np.insert(seen[..., :2] / (1 + seen[..., 2:] / distance), 2, 1, axis=-1)))
        return made

    def _rows(self, keypoints: Floats) -> Floats:
        """For (samples, n, 15, 3): each number's mean, first harmonics in time, deviation and extremes."""
        states, seen = self.model.states(keypoints)
        descriptions = unit(layer(self.model.weights, "description", states))
        steps = np.concatenate([descriptions, _STATE_GAIN * states], axis=-1)
        counts = seen.sum(axis=0).clip(1)
        shares, times = (seen / counts)[..., None], ((seen.cumsum(axis=0) - 0.5) / counts)[..., None]
        mean = (shares * steps).sum(axis=0)
        waves = (np.sqrt(2) * np.cos(np.pi * (order + 1) * times) for order in range(_HARMONICS))
        changes = [(shares * wave * (steps - mean)).sum(axis=0) for wave in waves]
        deviation = np.sqrt((shares * (steps - mean) ** 2).sum(axis=0))
        shown = np.where(seen[..., None], steps, mean)
        return np.hstack(
            [mean, *changes, deviation, shown.max(axis=0) / 2, shown.min(axis=0) / 2], dtype=np.float32
        )


def _lifted(keypoints: Floats) -> Floats:
    """A body with Z up, about the origin, on the samples that show one."""
    lifted = lift(keypoints)
    seen = lifted.seen
    if not seen.any():
        return lifted.poses[seen]
    up = unit(lifted.up[seen].mean(axis=0))
    right = unit(np.array([1, 0, 0]) - up * up[0])
    level = np.array([right, np.cross(up, right), up]).T
    body = lifted.poses[seen] @ level
    body[..., :2] += (lifted.velocity[seen] @ level).cumsum(axis=0)[:, None, :2] / MATCH_FPS
    body[..., 2] += lifted.clearance[seen, None] - body[..., 2].min(axis=1, keepdims=True)
    return np.asarray(body - body.mean(axis=(0, 1)))
