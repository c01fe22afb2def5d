"""What a person clicked: a pixel on a frame, and where on the court it is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import FileError, MotrellisError
from ..tables import Row, read_table, write_table
from .template import Court

_REQUIRED = ("frame", "x_px", "y_px")
_PLACES = ("court_x_m", "court_y_m", "landmark", "line")


@dataclass(frozen=True)
class Click:
    """Exactly one of `landmark`, `position` (court metres) and `line` says what was clicked."""

    frame: int
    x: float
    y: float
    landmark: str | None = None
    position: tuple[float, float] | None = None
    line: str | None = None

    def __post_init__(self) -> None:
        if sum(place is not None for place in (self.landmark, self.position, self.line)) != 1:
            raise ValueError("A click needs exactly one of landmark, position and line.")

    @property
    def pixel(self) -> Floats:
        return np.array([self.x, self.y], float)

    def moved_to(self, pixel: Floats) -> "Click":
        return replace(self, x=round(float(pixel[0]), 3), y=round(float(pixel[1]), 3))

    def on_court(self, court: Court) -> Floats | None:
        """Where the click is in court metres; None if it is only somewhere along a line."""
        if self.landmark is not None:
            return court.landmarks[court.landmark_named(self.landmark)]
        return None if self.position is None else np.array(self.position, float)

    def nearest_on_court(self, court: Court, to: Floats) -> Floats:
        """The click's court position or, for a line, the point of it that is nearest `to`."""
        if (position := self.on_court(court)) is not None:
            return position
        offset, normal = court.lines[court.line_named(self.line or "")].offsets(to)
        return to - offset * normal

    def title(self, court: Court) -> str:
        if self.position is None:
            return self.landmark or f"on {self.line}"
        return court.landmark_at(np.array(self.position)) or "({:g}, {:g}) m".format(*self.position)


def by_frame(clicks: Iterable[Click]) -> dict[int, list[Click]]:
    """The clicks of each clicked frame, frames in order."""
    frames: dict[int, list[Click]] = {}
    for click in sorted(clicks, key=lambda click: click.frame):
        frames.setdefault(click.frame, []).append(click)
    return frames


def read_clicks(path: Path, court: Court) -> list[Click]:
    """Columns frame, x_px, y_px, and then court_x_m and court_y_m, or landmark, or line."""
    table = read_table(path, _REQUIRED, _PLACES)
    if not ({"court_x_m", "court_y_m"} <= set(table.columns) or {"landmark", "line"} & set(table.columns)):
        raise FileError(path, "add the columns court_x_m and court_y_m, or landmark, to say what was clicked")
    if not table.rows:
        raise FileError(path, "there are no clicks below the header")
    # A row pasted twice would vouch for itself when the other copy is left out.
    return list(dict.fromkeys(_click(row, court) for row in table))


def write_clicks(path: Path, clicks: Sequence[Click], inputs: Iterable[Path] = ()) -> None:
    rows = [(c.frame, c.x, c.y, *(c.position or (None, None)), c.landmark, c.line) for c in clicks]
    write_table(path, _REQUIRED + _PLACES, rows, inputs)


def _click(row: Row, court: Court) -> Click:
    frame, x, y = row.integer("frame"), row.number("x_px"), row.number("y_px")
    if frame < 0:
        raise row.error(f"frame {frame} is negative; frames count from 0")
    if row.text("court_x_m") or row.text("court_y_m"):
        position = (row.number("court_x_m"), row.number("court_y_m"))
        _check_position(row, court, position)
        return Click(frame, x, y, position=position)
    if bool(row.text("landmark")) == bool(row.text("line")):
        raise row.error("give either court_x_m and court_y_m, or a landmark, or a line")
    try:
        if row.text("landmark"):
            return Click(frame, x, y, landmark=court.landmark_named(row.text("landmark")))
        return Click(frame, x, y, line=court.line_named(row.text("line")))
    except MotrellisError as error:
        raise row.error(str(error)) from error


def _check_position(row: Row, court: Court, position: tuple[float, float]) -> None:
    """Feet, or metres from a corner, would fit perfectly and put the court in the wrong place."""
    margin = 0.2 * max(court.size)
    if (position < court.bounds[0] - margin).any() or (position > court.bounds[1] + margin).any():
        raise row.error(
            "({:g}, {:g}) is far off the {:g} × {:g} m court; ".format(*position, *court.size)
            + "give metres from the centre spot, with X along the length"
        )
    try:
        named = court.landmark_named(row.text("landmark"))
    except MotrellisError:
        return  # Beside a position, any other name is the writer's own note.
    if np.linalg.norm(court.landmarks[named] - position) > 0.01 * max(court.size):
        raise row.error(f"the position is not that of '{named}'; correct one of them, or leave one out")
