"""What the index and the search need of a feature."""

from typing import Protocol

from ..arrays import Floats
from ..geometry.view import View

THESIS_VIEWS = tuple(
    View(azimuth, polar) for polar in (45.0, 67.5, 90.0) for azimuth in map(float, range(0, 360, 60))
)


class Feature(Protocol):
    """Describes each 24 fps sample by a direction, so that mocap and video can be compared by dot product."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the descriptions do, which makes every index start again."""

    @property
    def shape(self) -> tuple[int, int]:
        """(views, dimensions) for one sample of a take."""

    @property
    def context(self) -> int:
        """How many samples to either side a description depends on."""

    @property
    def close_distance(self) -> float:
        """A match whose mean distance is greater than this is not close."""

    def describe_body(self, body: Floats) -> Floats:
        """(samples, views, dimensions) for a (samples, 15, 3) body. Only the rows' directions count."""

    def describe_keypoints(self, keypoints: Floats) -> Floats:
        """(samples, dimensions) for (samples, 15, 3) x, y and confidence; zero where nothing can be said."""
