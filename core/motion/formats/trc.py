"""Reads Motion Analysis track files, as OpenSim, OpenCap, Pose2Sim and spreadsheets write them."""

import itertools
import math
import re
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import FileError
from ..points import Points
from ..take import UNIT_SYMBOLS, check_length
from .parts import choose_subject
from .text import numbers, quoted, read_content

_HEADER_LINES = 50
_LABELS = re.compile(r'[\s"]*frame\s*#?[\s"]*?([\t;, ])[\s"]*time\b', re.IGNORECASE)
_STARTS_WITH_NUMBER = re.compile(r'[ "]*[-+]?\d')


def read_trc(path: Path, part: str = "") -> Points:
    lines = read_content(path).splitlines()
    found = ((number, _LABELS.match(line)) for number, line in enumerate(lines[:_HEADER_LINES]))
    at, heading = next(((number, match) for number, match in found if match), (0, None))
    if heading is None:
        raise FileError(path, "no line starts with Frame# and Time; this is not a TRC file, or is cut short")
    separator = "\t" if "\t" in lines[at] else heading[1].strip() or None

    def cells(line: str) -> list[str]:
        return [cell.strip(' "') for cell in line.split(separator)]

    settings = _settings([row for line in lines[:at] if any(row := cells(line))])
    labels = [label for label in cells(lines[at])[2:] if label]
    rows = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if number > at and _STARTS_WITH_NUMBER.match(line)
    ]
    if not rows or not labels:
        raise FileError(path, "no frames follow; export it again with its markers", at + 1)
    check_length(len(rows), len(labels))
    _check_whole(path, lines, rows, settings, separator, 2 + 3 * len(labels))
    values = _values(path, rows, separator, 2 + 3 * len(labels))

    columns, notes = choose_subject(labels, part)
    positions = _on_every_frame(values[:, 0], values[:, 2:].reshape(len(rows), -1, 3)[:, columns])
    names = tuple(labels[column].rpartition(":")[2] for column in columns)
    unit = UNIT_SYMBOLS.get(settings.get("units", "").lower())
    return Points(names, positions, _rate(settings, values), "Y", unit, notes=notes)


def _settings(rows: list[list[str]]) -> dict[str, str]:
    for names, values in itertools.pairwise(rows):
        if names[0].lower() == "datarate":
            return {name.lower(): value for name, value in zip(names, values, strict=False)}
    return {}


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _check_whole(
    path: Path,
    lines: list[str],
    rows: list[tuple[int, str]],
    settings: dict[str, str],
    separator: str | None,
    width: int,
) -> None:
    declared = _number(settings.get("numframes", ""))
    if len(rows) < declared - 1:
        raise FileError(
            path,
            f"{declared:.0f} frames are declared but {len(rows)} follow; "
            "the file may be cut short, so copy it again or correct NumFrames",
        )
    counts = [len(line.split(separator)) for _, line in rows[-3:]]
    # Some programs leave out empty cells at the end of a row, but never part of a marker.
    if counts[-1] < min(width, *counts[:-1] or [width]) and (counts[-1] - 2) % 3:
        raise FileError(
            path, "the last row is cut short; copy the file again, or remove the row", rows[-1][0]
        )


def _values(path: Path, rows: list[tuple[int, str]], separator: str | None, width: int) -> Floats:
    """(T, width), NaN for an empty cell."""
    # Rows may be short, so the labels alone must not decide how much is allocated.
    if len(rows) * width > 20 * sum(len(line) for _, line in rows):
        raise FileError(
            path, "its rows are far shorter than its list of markers; export it again", rows[0][0]
        )
    values = np.full((len(rows), width), np.nan, np.float32)
    for frame, (number, line) in enumerate(rows):
        line = line.replace('"', "")
        words = (line if separator == "," else line.replace(",", ".")).split(separator)
        if any(word.strip() for word in words[width:]):
            raise FileError(
                path, f"this row has more values than {(width - 2) // 3} markers need; correct it", number
            )
        if separator is None and len(words) != width:
            numbers(words, width, "a row without tabs", path, number)
        try:
            values[frame, : len(words)] = [float(word.strip() or "nan") for word in words[:width]]
        except ValueError:
            word = next(
                word for word in words if word.strip() and math.isnan(_number(word)) and word.lower() != "nan"
            )
            raise FileError(
                path, f"{quoted(word)} is not a number; correct it or leave it empty", number
            ) from None
    return values


def _on_every_frame(frames: Floats, positions: Floats) -> Floats:
    """Rows that were left out become gaps, so that the rest keep their time."""
    steps = np.diff(frames)
    if not (
        len(steps) and steps.min() == 1 and np.median(steps) == 1 and steps.max() > 1 and steps.mean() < 2
    ):
        return positions
    rows = (frames - frames[0]).astype(int)
    check_length(rows[-1] + 1, positions.shape[1])
    spread = np.full((rows[-1] + 1, *positions.shape[1:]), np.nan, np.float32)
    spread[rows] = positions
    return spread


def _rate(settings: dict[str, str], values: Floats) -> float | None:
    """The stated rate, unless the times plainly disagree, as they do after resampling by a script."""
    stated, steps = _number(settings.get("datarate", "")), np.diff(values[:, 1].astype(float))
    if len(steps) < 2 or not (steps > 0).all():
        return stated if stated > 0 else None
    regular = steps[steps < 1.6 * np.median(steps)]
    timed = round(float(1 / regular.mean()), 2)
    return stated if abs(timed - stated) < 0.1 * stated else timed
