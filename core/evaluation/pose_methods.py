"""The ways to estimate a clip's 3D motion, by name."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..comparison.metric import PoseMetric
from ..errors import MotrellisError
from ..geometry.timing import interpolate, sample_frames_at
from ..people.tracks import Tracks
from ..progress import Progress
from ..retrieval.library import Library
from ..trellis import choices as trellis
from ..trellis.scene import Scene
from .pose_scores import Motion
from .pose_sets import Clip

if TYPE_CHECKING:
    from .pose_kde import Kde

WITHOUT_LIBRARY = {"lifter": "Lifter alone", "lifter-refined": "Lifter, then refined"}
METHODS = {
    **{
        method if ablation == "full" else f"{method}:{ablation}": (
            title if ablation == "full" else f"{title}: {kind[0].lower()}{kind[1:]}"
        )
        for method, title in trellis.METHODS.items()
        for ablation, kind in trellis.ABLATIONS.items()
    },
    **WITHOUT_LIBRARY,
    "kde-gaussian": "KDE, Gaussian kernel",
    "kde-perceptual": "KDE, perceptual kernel",
}
"""Names and titles. `METHOD:ABLATION` is any of the trellis's."""

DEFAULT_METHODS = (
    *(f"published:{ablation}" for ablation in ("top", "path", "unary")),
    "published",
    "published:true-2d",
    "trellis",
    "kde-gaussian",
    "kde-perceptual",
    *WITHOUT_LIBRARY,
    "refined",
)


def find_methods(names: Sequence[str], has_library: bool) -> list[str]:
    """With no names, the usual ones that can be run."""
    for name in (names := [name.removesuffix(":full") for name in names]):
        if name not in METHODS:
            plain = ", ".join(each for each in METHODS if ":" not in each)
            ablations = ", ".join(f":{each}" for each in trellis.ABLATIONS)
            raise MotrellisError(
                f"there is no method {name!r}; choose from {plain}; a trellis takes {ablations}"
            )
        if not has_library and name not in WITHOUT_LIBRARY:
            raise MotrellisError(f"the method {name} needs a library; name the folder that holds the takes")
    return list(dict.fromkeys(names or (DEFAULT_METHODS if has_library else WITHOUT_LIBRARY)))


class Estimator:
    """Runs methods. Those that follow each other on one clip share its tracks and candidates."""

    def __init__(self, library: Library | None, metric: PoseMetric) -> None:
        self._library, self._metric = library, metric
        self._clip: Clip | None = None
        self._tracks: Tracks | None = None
        self._scenes: dict[tuple[str, bool], Scene] = {}

    def tracks(self, clip: Clip, progress: Progress) -> Tracks:
        if clip is not self._clip or self._tracks is None:
            self._clip, self._tracks, self._scenes = clip, clip.tracks(progress), {}
        return self._tracks

    def estimate(self, method: str, clip: Clip, progress: Progress) -> Motion:
        """Of the first person, on the clip's frames."""
        tracks = self.tracks(clip, progress)
        if method == "lifter-refined":
            from ..trellis.refinement.refine import refine

            refined = refine(tracks.body()[None], tracks.times, clip.size, progress=progress)
            return Motion.seen_by(refined.positions[0], refined.cameras)
        if method == "lifter" or method.startswith("kde"):
            frames = sample_frames_at(tracks.times)
            frames = (
                np.append(frames, tracks.frame_count - 1) if frames[-1] < tracks.frame_count - 1 else frames
            )
            poses = self._poses(method, tracks.body()[frames])
            return Motion(
                interpolate(poses, np.interp(tracks.times, tracks.times[frames], np.arange(len(frames))))
            )
        name, _, ablation = method.partition(":")
        scene = self._scene(trellis.Choices(name, ablation or "full"), clip, tracks, progress)
        return Motion.seen_by(scene.positions[0], scene.cameras)

    def _poses(self, method: str, keypoints: Floats) -> Floats:
        if method == "lifter":
            from ..features.lifting import lift

            lifted = lift(keypoints)
            return lifted.poses if lifted.seen.any() else lifted.poses * np.nan
        return self._kde.estimate(keypoints, self._metric if method == "kde-perceptual" else None)

    def _scene(self, choices: trellis.Choices, clip: Clip, tracks: Tracks, progress: Progress) -> Scene:
        from ..trellis.pipeline import reconstruct

        assert self._library is not None
        # Without a video the keypoints are the true ones already, and the candidates can be shared.
        choices = trellis.Choices(choices.method) if choices.exact and not clip.video else choices
        key = choices.features, choices.exact
        self._scenes[key] = reconstruct(
            clip.true_tracks() if choices.exact else tracks,
            self._library,
            choices=choices,
            size=clip.size,
            video=clip.video,
            previous=self._scenes.get(key),
            progress=progress,
        )
        return self._scenes[key]

    @cached_property
    def _kde(self) -> "Kde":
        from .pose_kde import Kde

        assert self._library is not None
        return Kde([self._library.body(take) for take in self._library.takes if take.copy_of is None])
