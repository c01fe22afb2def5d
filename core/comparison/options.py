"""What a comparison forgives. This module is light enough for the window to import at start."""

from dataclasses import dataclass, fields

from ..errors import MotrellisError

CHOICES = {
    "timing": {
        "best": "Warp time, skip a lead-in",
        "whole": "Warp time, end to end",
        "none": "Keep both clocks",
    },
    "size": {"bones": "Same bones", "height": "Same height", "none": "Own sizes"},
    "heading": {"once": "Turn once", "each-frame": "Turn on each frame", "none": "Do not turn"},
}
"""The values of each option, with their titles."""


@dataclass(frozen=True)
class Options:
    timing: str = "best"
    size: str = "bones"
    heading: str = "once"
    mirror: bool = False
    """The attempt is done as in a mirror."""

    def __post_init__(self) -> None:
        for name in (each.name for each in fields(self) if each.name in CHOICES):
            if (value := getattr(self, name)) not in CHOICES[name]:
                raise MotrellisError(f"there is no {name} {value!r}; choose from {', '.join(CHOICES[name])}")
