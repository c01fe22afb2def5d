"""The features that an index can hold, by name. Light enough for the window to import at start."""

from functools import cache

from ..errors import MotrellisError
from .feature import Feature

FEATURES = {"pose": "Relational pose"}
DEFAULT_FEATURE = "pose"

_THESIS_LETTERS = {"p": "pose"}


@cache
def load_feature(name: str) -> Feature:
    name = _THESIS_LETTERS.get(name.lower(), name.lower())
    if name == "pose":
        from .pose import PoseFeature

        return PoseFeature.load()
    raise MotrellisError(f"there is no feature {name!r}; choose from {', '.join(FEATURES)}")
