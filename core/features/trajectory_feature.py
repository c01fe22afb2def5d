"""The trajectory feature, T: a Fisher vector of the trajectories that end on a sample (Gupta 2016, 4.2.1)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import MotrellisError
from ..files import RESOURCES, fingerprint
from ..progress import Progress
from .feature import THESIS_VIEWS, Clip, Projection
from .fisher import Mixture
from .surface import Surface
from .trajectories import STEPS, Trajectories
from .trajectories_mocap import surface_trajectories

WEIGHTS_FILE = RESOURCES / "trajectories.npz"

# Raise this when the code would describe a body differently.
_CODE_VERSION = 1
# Each of 15 rendered validation clips had a match in V3DR at least this close.
_CLOSE_DISTANCE = 0.75


@dataclass(frozen=True, eq=False)
class TrajectoryFeature:
    shape_basis: Floats
    """(2 × STEPS, the mixture's dimensions): a PCA of descriptors, since the Gaussians are diagonal."""
    mixture: Mixture
    mean: Floats
    basis: Floats
    """(Fisher dimensions, dimensions)."""
    version: str
    name: str = "trajectories"
    context: int = STEPS
    close_distance: float = _CLOSE_DISTANCE

    @classmethod
    def load(cls, path: Path = WEIGHTS_FILE) -> "TrajectoryFeature":
        with np.load(path, allow_pickle=False) as file:
            arrays = {name: file[name].astype(np.float32) for name in file.files}
        mixture = Mixture(arrays["weights"], arrays["means"], arrays["deviations"])
        version = f"{_CODE_VERSION} {fingerprint(path)}"
        return cls(arrays["shape_basis"], mixture, arrays["mean"], arrays["basis"], version)

    @property
    def shape(self) -> tuple[int, int]:
        return len(THESIS_VIEWS), self.basis.shape[1]

    def describe(self, trajectories: Trajectories, count: int) -> Floats:
        """(count, dimensions); zero for the samples on which no trajectory ends."""
        descriptors = trajectories.descriptors() @ self.shape_basis
        vectors = self.mixture.fisher_vectors(descriptors, trajectories.ends, count)
        rows = vectors @ self.basis - self.mean @ self.basis
        rows[np.bincount(trajectories.ends, minlength=count) == 0] = 0
        return np.asarray(rows)

    def describe_body(self, body: Floats) -> Floats:
        surface = Surface.of(body)
        views = [self.describe(surface_trajectories(surface, view)[0], len(body)) for view in THESIS_VIEWS]
        return np.stack(views, axis=1)

    def describe_clip(self, clip: Clip, progress: Progress) -> Floats:
        if isinstance(clip.origin, Projection):
            found = surface_trajectories(Surface.of(clip.origin.body), clip.origin.view)[0]
            samples: Ints = np.arange(len(clip.origin.body))
        elif clip.origin is None:
            raise MotrellisError("a keypoint file has no trajectories; search with its video, or by pose")
        else:
            # An index of takes is built without the video decoder and OpenCV.
            from .trajectories_video import video_trajectories

            found, samples = video_trajectories(clip.origin, progress)
        return self.describe(found.mirrored() if clip.mirrored else found, samples[-1] + 1)[samples]
