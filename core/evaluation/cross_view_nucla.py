"""A Northwestern-UCLA Kinect skeleton, as its own camera saw it."""

from typing import Annotated

import numpy as np
import pydantic

from ..errors import FileError
from ..features.surface import Surface
from ..features.trajectories_mocap import surface_trajectories
from ..geometry import body as joint
from ..geometry.timing import MATCH_FPS, interpolate
from ..geometry.view import View
from ..json_file import read_json
from ..progress import Progress
from ..recognition.clips import Clip
from ..recognition.examples import Source

# The files give no rate. At this one the walkers cover about a metre a second.
_FPS = 12
_KINECT_JOINTS = 20
_CANONICAL = [3, 2, 0, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18]


class _File(pydantic.BaseModel):
    skeletons: list[
        Annotated[
            list[tuple[float, float, float]],
            pydantic.Field(min_length=_KINECT_JOINTS, max_length=_KINECT_JOINTS),
        ]
    ]


def read_nucla(source: Source, keypoints: bool, trajectories: bool, progress: Progress) -> Clip:
    """The clip has no `body`: no method is told a depth."""
    content = read_json(source.path, _File, "a Northwestern-UCLA skeleton")
    skeletons = np.array(content.skeletons, np.float32).reshape(-1, _KINECT_JOINTS, 3)
    # The sensor writes zeros where it has lost the person.
    tracked = np.flatnonzero((skeletons[..., 2] > 0).all(axis=1) & np.isfinite(skeletons).all(axis=(1, 2)))
    if not len(tracked):
        raise FileError(source.path, "no frame holds a skeleton; remove the file")
    frames = np.arange(tracked[0], tracked[-1] + 1e-6, _FPS / MATCH_FPS)
    body = interpolate(skeletons[tracked][:, _CANONICAL], np.interp(frames, tracked, np.arange(len(tracked))))
    body[:, joint.NECK] = body[:, [joint.LEFT_SHOULDER, joint.RIGHT_SHOULDER]].mean(axis=1)
    body[:, joint.PELVIS] = body[:, [joint.LEFT_HIP, joint.RIGHT_HIP]].mean(axis=1)
    # The sensor's axes are left, up and ahead.
    seen = np.insert(-body[..., :2] / body[..., 2:], 2, 1, axis=-1)
    clip = Clip(source, np.append(frames.astype(int), tracked[-1] + 1), seen)
    if not trajectories:
        return clip
    upright = body[..., [2, 0, 1]]
    view = View.towards(-upright.mean(axis=(0, 1)))
    return clip.with_trajectories(surface_trajectories(Surface.of(upright), view)[0])
