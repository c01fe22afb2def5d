"""What the model proposes. A suggestion is not a label until the user accepts it."""

from dataclasses import dataclass
from enum import StrEnum

from ..labels.intervals import Interval


class Order(StrEnum):
    CONFIDENT = "confident"
    INFORMATIVE = "informative"
    """The least certain first: their answers teach the most."""


@dataclass(frozen=True)
class Suggestion:
    interval: Interval
    confidence: float
    """From 0 to 1. It ranks suggestions; it is not a calibrated probability."""
