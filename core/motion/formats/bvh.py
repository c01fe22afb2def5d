"""Reads Biovision Hierarchy files: any channels on any joint, in any order."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import FileError
from ..conventions import Recording
from ..skeleton import Skeleton
from ..take import Take, check_length
from .channels import Channel, displacements_from, rotations_from
from .text import numbers, quoted, read_lines, usable

_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)", re.IGNORECASE)
_COMMON_RATES = (24, 30, 48, 60, 90, 120, 180, 240)
_COMMENTS = ("#", "//")
_BRACE = re.compile(r"([{}])")


def read_bvh(path: Path) -> Recording:
    lines = read_lines(path)
    statements = _statements(lines)
    hierarchy = _Hierarchy(path)
    skeleton = hierarchy.read(statements)
    declared, declared_on = _setting(statements, "Frames", path)
    frame_time, last_header_line = _setting(statements, "Frame Time", path)
    rows = _rows(lines, last_header_line, path)
    check_length(len(rows), len(skeleton.names))

    # Exporters often miscount by one, and live recorders leave the count at 0. Far fewer rows is damage.
    if len(rows) < declared - 1:
        raise FileError(
            path,
            f"{declared:.0f} frames are declared but {len(rows)} follow; "
            "the file may be cut short, so copy it again or correct this count",
            declared_on,
        )
    values = _frames(rows, hierarchy.columns, path)
    notes = () if len(values) == declared else (f"{declared:.0f} frames declared, {len(values)} found",)
    rotations = rotations_from(values, hierarchy.channels, len(skeleton.names), math.pi / 180)
    translations = _translations(values, hierarchy.channels, skeleton)
    return Recording(Take(skeleton, rotations, translations, _rate(frame_time)), notes=notes)


def _statements(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and words, with a brace always standing alone."""
    for number, line in enumerate(lines, start=1):
        for part in _BRACE.split(line):
            words = part.split()
            if words and words[0].startswith(_COMMENTS):
                break
            if words:
                yield number, words


class _Hierarchy:
    def __init__(self, path: Path) -> None:
        self.channels: list[Channel] = []
        self.columns = 0
        self._path = path
        self._names: list[str] = []
        self._parents: list[int] = []
        self._offsets: dict[int, list[float]] = {}
        self._end_sites: set[int] = set()
        self._open: list[int] = []
        self._awaits_brace = False

    def read(self, statements: Iterator[tuple[int, list[str]]]) -> Skeleton:
        line = None
        for line, (word, *rest) in statements:
            keyword = word.upper()
            if self._awaits_brace:
                if keyword != "{":
                    raise self._fault(f"a {{ is missing before {quoted(word)}; add it", line)
                self._awaits_brace = False
            elif keyword == "ROOT" and self._names:
                raise self._fault("a second ROOT starts here; export one skeleton a file", line)
            elif keyword == "ROOT" or (keyword in ("JOINT", "END") and self._open):
                self._begin_joint(" ".join(rest), is_end_site=keyword == "END")
            elif keyword == "OFFSET" and self._open:
                self._offsets[self._open[-1]] = numbers(rest, 3, "OFFSET", self._path, line)
            elif keyword == "CHANNELS" and self._open:
                self._add_channels(rest, line)
            elif keyword == "}" and self._open:
                if (joint := self._open.pop()) not in self._offsets:
                    raise self._fault(f"{quoted(self._names[joint])} ends without an OFFSET; add one", line)
            elif keyword == "MOTION" and self._open:
                raise self._fault(f"the }} of {quoted(self._names[self._open[-1]])} is missing; add it", line)
            elif keyword == "MOTION" and self.channels:
                offsets = np.array([self._offsets[joint] for joint in range(len(self._names))], np.float32)
                return Skeleton(tuple(self._names), tuple(self._parents), offsets, frozenset(self._end_sites))
            elif keyword != "HIERARCHY":
                remedy = "check the braces and spelling" if self._names else "this is not a BVH file"
                raise self._fault(f"{quoted(word)} does not belong here; {remedy}", line)
        raise self._fault("the file ends before MOTION; it may be cut short, so copy it again", line)

    def _begin_joint(self, name: str, is_end_site: bool) -> None:
        joint, parent = len(self._names), self._open[-1] if self._open else -1
        check_length(0, joint + 1)
        if is_end_site:
            self._end_sites.add(joint)
        self._names.append(f"{self._names[parent]}_end" if is_end_site else name or f"joint{joint}")
        self._parents.append(parent)
        self._open.append(joint)
        self._awaits_brace = True

    def _add_channels(self, words: list[str], line: int) -> None:
        if not words or words[0] != str(len(words) - 1):
            raise self._fault("CHANNELS must give a count and then that many names; correct it", line)
        for word in words[1:]:
            if not (named := _CHANNEL.fullmatch(word)):
                raise self._fault(f"{quoted(word)} is not a channel such as Xposition or Zrotation", line)
            joint, axis, kind = self._open[-1], named[1].upper(), named[2].lower()
            if kind != "scale":
                self.channels.append(
                    Channel(self.columns, joint, "position" if kind == "position" else "rotation", axis)
                )
            self.columns += 1

    def _fault(self, reason: str, line: int | None) -> FileError:
        return FileError(self._path, reason, line)


def _setting(statements: Iterator[tuple[int, list[str]]], name: str, path: Path) -> tuple[float, int]:
    line, words = next(statements, (None, []))
    label, _, value = " ".join(words).partition(":")
    if line is None or label.replace(" ", "").lower() != name.replace(" ", "").lower():
        raise FileError(path, f"'{name}:' is missing after MOTION; add it", line)
    return numbers(value.split(), 1, f"'{name}:'", path, line)[0], line


def _rows(lines: list[str], skipped: int, path: Path) -> list[tuple[int, str]]:
    numbered = enumerate(map(str.strip, lines[skipped:]), skipped + 1)
    rows = [(number, line) for number, line in numbered if line and not line.startswith(_COMMENTS)]
    if not rows:
        raise FileError(path, "no frames follow; export it again with its motion", skipped)
    return rows


def _frames(rows: list[tuple[int, str]], columns: int, path: Path) -> Floats:
    # A file that was cut short ends inside a row.
    numbers(rows[-1][1].split(), columns, f"frame {len(rows) - 1}", path, rows[-1][0])
    try:
        values = np.loadtxt([line for _, line in rows], dtype=np.float32, comments=None, ndmin=2)
        if values.shape[1] == columns and usable(values):
            return values
    except ValueError:
        pass
    # Something is wrong, and only a second pass can say on which line.
    parsed = (
        numbers(line.split(), columns, f"frame {frame}", path, at) for frame, (at, line) in enumerate(rows)
    )
    return np.fromiter(parsed, np.dtype((np.float32, (columns,))))


def _translations(values: Floats, channels: list[Channel], skeleton: Skeleton) -> Floats:
    """Position channels take the place of the offset, except in tools that fill unused ones with zeros."""
    displacements = displacements_from(values, channels, len(skeleton.names))
    offsets = skeleton.offsets.copy()
    for channel in channels:
        if channel.kind == "position" and displacements[:, channel.joint].any():
            offsets[channel.joint, "XYZ".index(channel.axis)] = 0
    displacements += offsets
    return displacements


def _rate(frame_time: float) -> float:
    """Files round or cut the frame time, so 0.0083 means 120 fps. 29.97 stays what it is."""
    if frame_time <= 1e-9:
        return 0.0
    whole = round(1 / frame_time)
    if math.isclose(whole * frame_time, 1, rel_tol=1e-4):
        return float(whole)
    for fps in _COMMON_RATES:
        for digits in range(3, 7):
            if frame_time in (round(1 / fps, digits), 10**digits // fps / 10**digits):
                return float(fps)
    return 1 / frame_time
