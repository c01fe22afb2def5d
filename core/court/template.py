"""A court: its named landmarks and lines, in metres from the centre spot, with X along its length."""

import difflib
import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints
from ..errors import FileError, MotrellisError
from ..files import RESOURCES, read_text
from .lines import Line

COURT_NAMES = (
    *("nba", "ncaa", "fiba", "tennis", "badminton", "volleyball"),
    *("soccer", "handball", "nhl", "rectangle"),
)


@dataclass(frozen=True)
class Court:
    """Two courts are equal when their name, size and template are."""

    name: str
    size: tuple[float, float]
    """Length and width as the rules give them. The centre of a boundary line may lie just off it."""
    source: str = field(repr=False)
    """The template at this size, as JSON."""
    title: str = field(compare=False)
    adjustable: bool = field(compare=False)
    seen_from_end: bool = field(compare=False)
    """Whether names such as 'near' and 'left' speak from behind the -X end, not from the -Y side."""
    landmarks: dict[str, Floats] = field(compare=False, repr=False)
    lines: dict[str, Line] = field(compare=False, repr=False)
    fixtures: tuple[Floats, ...] = field(compare=False, repr=False)
    """(N, 3) outlines of nets, goals and backboards, which show whether heights come out right."""

    def to_json(self) -> str:
        return self.source

    @staticmethod
    def from_json(text: str) -> "Court":
        return _parse(text, Path("court"), None)

    def resized(self, size: tuple[float, float]) -> "Court":
        return _parse(self.source, Path(self.name), (size[0], size[1]))

    @cached_property
    def polylines(self) -> list[Floats]:
        """Every line as (N, 2) points, close enough to draw through a distorting lens."""
        return [
            line.sampled(max(self.size) / 200) if line.centre is None else line.points
            for line in self.lines.values()
        ]

    @cached_property
    def fine_points(self) -> tuple[Floats, Floats, Floats, Ints]:
        """Close points along every line in turn, with each one's normal, paint width and line index."""
        lines = list(self.lines.values())
        points = [line.sampled(max(self.size) / 600) for line in lines]
        normals = [line.offsets(along)[1] for line, along in zip(lines, points, strict=True)]
        owners = np.repeat(np.arange(len(lines)), [len(along) for along in points])
        none = np.empty((0, 2))
        widths = np.array([line.width for line in lines])[owners]
        return np.vstack([none, *points]), np.vstack([none, *normals]), widths, owners

    @cached_property
    def bounds(self) -> Floats:
        """[[least x, least y], [greatest x, greatest y]] of everything on the floor."""
        half = np.array(self.size) / 2
        points = np.vstack([-half, half, *self.landmarks.values(), *self.polylines])
        return np.array([points.min(axis=0), points.max(axis=0)])

    def landmark_named(self, typed: str) -> str:
        """The landmark's own name, whatever case and separators it was typed with."""
        return _closest(typed, self.landmarks, f"landmark of the {self.name} court")

    def line_named(self, typed: str) -> str:
        return _closest(typed, self.lines, f"line of the {self.name} court")

    def landmark_at(self, position: Floats) -> str | None:
        """The landmark that a position means, allowing for a figure that gives the paint's edge."""
        paint = max((line.width for line in self.lines.values()), default=0.0)
        distances = {name: float(np.linalg.norm(at - position)) for name, at in self.landmarks.items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest is not None and distances[nearest] <= paint + 1e-6 else None


def load_court(name_or_path: str | Path, size: tuple[float, float] | None = None) -> Court:
    """A built-in court by name, or a template file. `size` (metres) resizes an adjustable one."""
    name = str(name_or_path).strip().lower()
    path = RESOURCES / "courts" / f"{name}.json" if name in COURT_NAMES else Path(name_or_path)
    if not path.is_file():
        raise MotrellisError(
            f"There is no court '{name_or_path}'. Give one of {', '.join(COURT_NAMES)}, or a template file."
        )
    return _parse(read_text(path), path, None if size is None else (size[0], size[1]))


@functools.lru_cache(maxsize=32)
def _parse(text: str, path: Path, size: tuple[float, float] | None) -> Court:
    from .template_file import parse_template  # pydantic is too slow to import with the window

    try:
        return parse_template(text, path.stem, size)
    except ValueError as error:
        raise FileError(path, str(error)) from error


def spelling_key(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold()).strip().replace("center", "centre")


def _closest(typed: str, names: Iterable[str], what: str) -> str:
    known = {spelling_key(name): name for name in names}
    key = spelling_key(typed)
    if key in known:
        return known[key]
    close = difflib.get_close_matches(key[:60], known, n=3, cutoff=0.0)
    hint = f"; the closest are: {', '.join(known[name] for name in close)}" if close else ""
    raise MotrellisError(f"{typed[:60]!r} is not a {what}{hint}")
