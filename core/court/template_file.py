"""The JSON format of court templates, described in docs/court-templates.md."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..arrays import Floats
from .lines import Line
from .template import Court, spelling_key

LARGEST_M = 2000.0
MOST_ENTRIES = 500

_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "in": 0.0254, "yd": 0.9144}
_TERM = r"(?:end|side|half|\d+\.?\d*|\.\d+)"
_ARC_STEP_DEG = 1.5

Figure = float | str
Positive = Annotated[float, Field(gt=0)]
Width = Annotated[float, Field(ge=0)]
Entry = TypeVar("Entry")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _LineEntry(_Strict):
    name: str
    start: tuple[Figure, Figure] | None = Field(None, alias="from")
    to: tuple[Figure, Figure] | None = None
    centre: tuple[Figure, Figure] | None = None
    radius: Figure | None = None
    degrees: tuple[float, float] = (0, 360)
    width: Width | None = None


class _Template(_Strict):
    name: str = ""
    title: str = ""
    note: str = ""
    unit: Literal["m", "cm", "mm", "ft", "in", "yd"]
    length: Positive
    width: Positive
    smallest: tuple[Positive, Positive] | None = None
    line_width: Width = 0
    seen_from: Literal["side", "end"] = "side"
    landmarks: dict[str, tuple[Figure, Figure]] = Field({}, max_length=MOST_ENTRIES)
    lines: list[_LineEntry] = Field([], max_length=MOST_ENTRIES)
    fixtures: dict[str, Annotated[list[tuple[Figure, Figure, Figure]], Field(min_length=2)]] = Field(
        {}, max_length=MOST_ENTRIES
    )

    def metres(self, figures: Sequence[Figure], owner: str) -> Floats:
        """Figures are numbers, or sums of numbers and the words end, side and half."""
        words = {"end": self.length / 2, "side": self.width / 2, "half": self.line_width / 2}
        values = []
        for figure in figures:
            if isinstance(figure, str):
                text = "".join(figure.lower().split())
                if not re.fullmatch(rf"[+-]?{_TERM}(?:[+-]{_TERM})*", text):
                    raise ValueError(f"{owner}: '{figure}' is not a number or a sum such as 'end-5.5+half'")
                figure = sum(
                    (words[term] if term in words else float(term)) * (-1 if sign == "-" else 1)
                    for sign, term in re.findall(rf"([+-]?)({_TERM})", text)
                )
            values.append(figure * _METRES[self.unit])
        if max(map(abs, values)) > LARGEST_M:
            raise ValueError(f"{owner}: figures may be at most {LARGEST_M:g} m; check the unit")
        return np.array(values)

    def mirrored(self, name: str) -> Iterator[tuple[str, Floats]]:
        """Each name that {end} and {side} stand for, with the signs of its X and Y."""
        ends, sides = ("left", "right"), ("near", "far")
        if self.seen_from == "end":
            ends, sides = ("near", "far"), ("right", "left")
        for end, x in zip(ends, (-1, 1), strict=True) if "{end}" in name else [("", 1)]:
            for side, y in zip(sides, (-1, 1), strict=True) if "{side}" in name else [("", 1)]:
                yield name.replace("{end}", end).replace("{side}", side), np.array([x, y], float)


def parse_template(text: str, default_name: str, size: tuple[float, float] | None) -> Court:
    """Raises ValueError, naming the entry at fault."""
    try:
        template = _Template.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = " > ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        raise ValueError(f"not a court template: {place}{': ' if place else ''}{first['msg']}") from error
    # JSON parsers keep the last of two equal keys, so a landmark copied and not renamed would vanish.
    json.loads(text, object_pairs_hook=_by_name)
    template.name = template.name or default_name
    if size is not None:
        _resize(template, size)
    if not template.landmarks and not template.lines:
        raise ValueError("the template has no landmarks and no lines; add some")
    length, width = template.metres([template.length, template.width], "the size").tolist()
    landmarks: list[tuple[str, Floats]] = [
        (name, template.metres(at, pattern) * signs + 0.0)
        for pattern, at in template.landmarks.items()
        for name, signs in template.mirrored(pattern)
    ]
    return Court(
        name=template.name,
        size=(length, width),
        source=json.dumps(template.model_dump(by_alias=True, exclude_defaults=True)),
        title=template.title or template.name,
        adjustable=template.smallest is not None,
        seen_from_end=template.seen_from == "end",
        landmarks=_by_name(landmarks),
        lines=_by_name([(line.name, line) for entry in template.lines for line in _lines(template, entry)]),
        fixtures=tuple(
            np.array([template.metres(point, pattern) for point in outline]) * np.r_[signs, 1]
            for pattern, outline in template.fixtures.items()
            for _, signs in template.mirrored(pattern)
        ),
    )


def _resize(template: _Template, size: tuple[float, float]) -> None:
    wanted = np.array(size) / _METRES[template.unit]
    if np.allclose(wanted, (template.length, template.width)):
        return
    if template.smallest is None:
        raise ValueError("this court has a fixed size; leave the size out, or use the rectangle")
    if not (wanted >= template.smallest).all():
        length, width = template.metres(template.smallest, "smallest")
        raise ValueError(f"this court must be at least {length:g} m long and {width:g} m wide")
    template.length, template.width = wanted.tolist()


def _lines(template: _Template, entry: _LineEntry) -> Iterator[Line]:
    centre = None
    if entry.start and entry.to and entry.centre is None and entry.radius is None:
        points = np.array([template.metres(end, entry.name) for end in (entry.start, entry.to)])
    elif entry.centre and entry.radius is not None and entry.start is None and entry.to is None:
        centre = template.metres(entry.centre, entry.name)
        sweep = (entry.degrees[1] - entry.degrees[0]) % 360 or 360
        angles = np.radians(entry.degrees[0] + np.linspace(0, sweep, int(sweep / _ARC_STEP_DEG) + 2))
        radius = max(template.metres([entry.radius], entry.name)[0], 0)
        points = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        raise ValueError(f"{entry.name}: give either 'from' and 'to', or 'centre' and 'radius'")
    if np.ptp(points, axis=0).max() < 1e-6:
        raise ValueError(f"{entry.name}: the line has no length; check its figures")
    width = template.metres([template.line_width if entry.width is None else entry.width], entry.name)[0]
    for name, signs in template.mirrored(entry.name):
        yield Line(name, points * signs, float(width), None if centre is None else centre * signs)


def _by_name(entries: list[tuple[str, Entry]]) -> dict[str, Entry]:
    seen = set()
    for name, _ in entries:
        if spelling_key(name) in seen or not spelling_key(name):
            raise ValueError(f"the name '{name}' is empty or used twice; give each entry its own")
        seen.add(spelling_key(name))
    return dict(entries)
