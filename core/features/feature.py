"""What the index and the search need of a feature."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..arrays import Floats, Ints
from ..geometry.view import View
from ..progress import Progress

THESIS_VIEWS = tuple(
    View(azimuth, polar) for polar in (45.0, 67.5, 90.0) for azimuth in map(float, range(0, 360, 60))
)


@dataclass(frozen=True, eq=False)
class Footage:
    """The video that keypoints were found in."""

    path: Path
    boxes: Floats | None
    """(the video's frames, 4): the person's x, y, width and height, NaN where unknown. None: everything."""
    frames: Ints
    """(samples,): the frame of each row of keypoints."""


@dataclass(frozen=True, eq=False)
class Projection:
    """The (samples, 15, 3) body that keypoints are a view of."""

    body: Floats
    view: View


@dataclass(frozen=True, eq=False)
class Clip:
    """A query, as a feature sees it."""

    keypoints: Floats
    """(samples, 15, 3): x, y and confidence."""
    origin: Footage | Projection | None = None
    mirrored: bool = False
    """Whether the keypoints are the mirror image of the origin."""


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

    def describe_clip(self, clip: Clip, progress: Progress) -> Floats:
        """(samples, dimensions); zero where nothing can be said."""
