"""The ways to recognise an action, by name. Light enough for the window to import at start."""

from dataclasses import dataclass

from ..errors import MotrellisError


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    words: bool
    """It describes a clip by its trajectory words, and not by the encoder."""
    needs_library: bool = False
    trains_on_keypoints: bool = False


METHODS = {
    method.name: method
    for method in (
        Method("encoder", "Learned encoder", words=False, trains_on_keypoints=True),
        Method("synthesis", "Words, with synthesised views", words=True, needs_library=True),
        Method(
            "retrieval", "Words, with retrieved mocap", True, needs_library=True, trains_on_keypoints=True
        ),
        Method("plain", "Words alone", words=True),
    )
}
DEFAULT_METHOD = "encoder"
MODEL_SUFFIX = ".recognizer"


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise MotrellisError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name.lower()]
