"""The features that an index can hold, by name. Light enough for the window to import at start."""

from functools import cache

from ..errors import MotrellisError
from .feature import Feature

FEATURES = {
    "encoder": "Learned encoder",
    "pose": "Relational pose",
    "trajectories": "Trajectories",
    "pose+trajectories": "Pose and trajectories",
}
DEFAULT_FEATURE = "encoder"

_THESIS_LETTERS = {"p": "pose", "t": "trajectories", "p+t": "pose+trajectories"}


@cache
def load_feature(name: str) -> Feature:
    name = _THESIS_LETTERS.get(name.lower(), name.lower())
    if name == "encoder":
        from .encoder import EncoderFeature

        return EncoderFeature()
    if name == "pose":
        from .pose import PoseFeature

        return PoseFeature.load()
    if name == "trajectories":
        from .trajectory_feature import TrajectoryFeature

        return TrajectoryFeature.load()
    if name == "pose+trajectories":
        from .joined import JoinedFeature

        return JoinedFeature((load_feature("pose"), load_feature("trajectories")))
    raise MotrellisError(f"there is no feature {name!r}; choose from {', '.join(FEATURES)}")
