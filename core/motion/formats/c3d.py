"""Reads the markers of C3D files: integers or floats, from Intel, DEC and MIPS processors.

Libraries for this format loop or allocate as a damaged header tells them to, so it is parsed here.
"""

import math
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import FileError
from ..points import Points
from ..take import UNIT_SYMBOLS, UP_AXES, check_length
from .parts import choose_subject
from .text import check_bytes

_BLOCK = 512
_SIGNATURE = 0x50
_INTEL, _DEC, _MIPS = 84, 85, 86
_MOST_IN_A_WORD = 0xFFFF
# Vicon stores the outputs of its models among the points.
_NOT_POSITIONS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")


class _Numbers:
    """Decodes bytes as one kind of processor stored them."""

    def __init__(self, processor: int) -> None:
        self._processor = processor
        self.order = ">" if processor == _MIPS else "<"

    def words(self, data: NDArray[np.uint8] | bytes, kind: str = "u2") -> NDArray[Any]:
        return np.frombuffer(data, self.order + kind)

    def reals(self, data: NDArray[np.uint8] | bytes) -> NDArray[Any]:
        if self._processor != _DEC:
            return np.frombuffer(data, self.order + "f4")
        # DEC swaps the halves of a float, and its exponent is greater by 2.
        return np.asarray(np.frombuffer(data, "<u2").reshape(-1, 2)[:, ::-1].copy().view("<f4").ravel() / 4)


def read_c3d(path: Path, part: str = "") -> Points:
    size = check_bytes(path, binary=True)
    with path.open("rb") as file:
        header = file.read(_BLOCK)
        if len(header) < 2 or header[1] != _SIGNATURE or not header[0]:
            raise FileError(path, "this is not a C3D file; export it again")
        file.seek((header[0] - 1) * _BLOCK)
        section = file.read(255 * _BLOCK)
    if len(header) < _BLOCK or len(section) < 4 or section[3] not in (_INTEL, _DEC, _MIPS):
        raise FileError(path, "its parameters are missing; it may be cut short, so copy it again")
    numbers = _Numbers(section[3])
    _, count, analog, first, last, _, _, _, data_block, _ = numbers.words(header[:20]).tolist()
    scale, fps = (float(numbers.reals(header[at : at + 4])[0]) for at in (12, 20))
    start = (data_block - 1) * _BLOCK
    parameters = _parameters(section[: max(start - (header[0] - 1) * _BLOCK, 0)] or section, numbers)
    labels = [label for number in ("", *range(2, 9)) for label in _texts(parameters, f"POINT:LABELS{number}")]
    if not count or not labels:
        raise FileError(path, "it holds no labelled markers; export it again with its trajectories")
    if not (start > 0 and scale and math.isfinite(scale)):
        raise FileError(path, "its header is damaged; copy or export it again")

    width = 4 if scale < 0 else 2
    stride = (4 * count + analog) * width
    frames, stored = _frame_count(parameters, first, last), (size - start) // stride
    if not 0 < frames <= stored:
        raise FileError(
            path,
            f"{frames:,} frames are declared but {max(stored, 0):,} follow; "
            "it may be cut short, so copy it again",
        )
    derived = {label for kind in _NOT_POSITIONS for label in _texts(parameters, f"POINT:{kind}")}
    markers = [column for column, label in enumerate(labels[:count]) if label not in derived]
    chosen, notes = choose_subject([labels[column] for column in markers], part)
    columns = [markers[each] for each in chosen]
    check_length(frames, len(columns))

    rows = np.memmap(path, np.uint8, "r", start, (frames, stride))[:, : 4 * count * width]
    data = np.ascontiguousarray(rows.reshape(frames, count, -1)[:, columns])
    values = (numbers.reals(data) if scale < 0 else numbers.words(data, "i2")).reshape(frames, -1, 4)
    positions = values[..., :3].astype(np.float32) * np.float32(1 if scale < 0 else scale)
    positions[values[..., 3] < 0] = np.nan

    unit, up = ("".join(_texts(parameters, f"POINT:{name}")) for name in ("UNITS", "Y_SCREEN"))
    names = tuple(labels[column].rpartition(":")[2] for column in columns)
    up = up.upper().lstrip("+")
    return Points(
        names,
        positions,
        _tidy(fps),
        up if up in UP_AXES else "Z",
        UNIT_SYMBOLS.get(unit.lower()),
        notes=notes,
    )


def _parameters(section: bytes, numbers: _Numbers) -> dict[str, Any]:
    """By "GROUP:NAME", a list of texts or an array of numbers. A damaged record ends the list."""
    groups: dict[int, str] = {}
    members: list[tuple[int, str, Any]] = []
    at = 4
    try:
        while section[at]:
            length, group = struct.unpack_from("bb", section, at)
            link = at + 2 + abs(length)
            name = section[at + 2 : link].decode("latin-1").upper()
            (step,) = struct.unpack_from(numbers.order + "H", section, link)
            if group < 0:
                groups[-group] = name
            else:
                members.append(
                    (group, name, _value(section[link + 2 : link + step if step else None], numbers))
                )
            if not step:
                break
            at = link + step
    except (IndexError, ValueError, struct.error):
        pass
    return {f"{groups.get(group)}:{name}": value for group, name, value in members}


def _value(record: bytes, numbers: _Numbers) -> Any:
    kind, rank = struct.unpack_from("bB", record)
    shape = list(record[2 : 2 + rank])
    data = record[2 + rank :][: abs(kind) * math.prod(shape)]
    if kind == -1:
        width = max(shape[0], 1) if shape else 1
        return [
            data[at : at + width].decode(errors="replace").strip("\0 ") for at in range(0, len(data), width)
        ]
    return numbers.reals(data) if kind == 4 else numbers.words(data, "u2" if kind == 2 else "u1")


def _texts(parameters: dict[str, Any], name: str) -> list[str]:
    value = parameters.get(name)
    return value if isinstance(value, list) else []


def _frame_count(parameters: dict[str, Any], first: int, last: int) -> int:
    """The header counts in 16 bits, and makers have extended that in two ways."""

    def whole(name: str) -> int:
        value = parameters.get(name)
        if not isinstance(value, np.ndarray) or not np.isfinite(value).all():
            return 0
        return sum(int(word) << (16 * place) for place, word in enumerate(value[:2].tolist()))

    if last < _MOST_IN_A_WORD and whole("TRIAL:ACTUAL_END_FIELD") <= _MOST_IN_A_WORD:
        return last - first + 1
    if end := whole("TRIAL:ACTUAL_END_FIELD"):
        return end - whole("TRIAL:ACTUAL_START_FIELD") + 1
    return whole("POINT:LONG_FRAMES") or max(whole("POINT:FRAMES"), last - first + 1)


def _tidy(fps: float) -> float | None:
    """29.97 rather than the nearest 32-bit float."""
    return float(f"{fps:.7g}") if fps > 0 else None
