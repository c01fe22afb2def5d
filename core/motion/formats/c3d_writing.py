"""Writes the canonical joints as the markers of a C3D file."""

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...errors import MotrellisError
from ..performers import Performer, as_markers

_BLOCK = 512
_MOST_IN_A_BYTE = 255
_MOST_IN_A_WORD = 65_535


def write_c3d(performers: Sequence[Performer], path: Path) -> None:
    """In millimetres with Z up, as laboratories have them. An absent marker has a residual of -1."""
    labels, positions = as_markers(performers)
    frames, fps = len(positions), performers[0].take.fps
    points = np.zeros((frames, len(labels), 4), "<f4")
    points[..., :3] = np.nan_to_num(positions * 1000)
    points[..., 3] = np.where(np.isnan(positions[..., 0]), -1, 0)
    subjects = [each.name for each in performers] if len(performers) > 1 else []

    blocks = -(-(4 + len(_parameters(labels, subjects, frames, fps, 0))) // _BLOCK)
    if blocks > _MOST_IN_A_BYTE:
        raise MotrellisError("C3D has no room for this many people; export glTF, CSV or npz")
    last = min(frames, _MOST_IN_A_WORD)
    header = struct.pack("<BBHHHHHfHHf", 2, 80, len(labels), 0, 1, last, 0, -1.0, blocks + 2, 0, fps)
    parameters = bytes([1, 80, blocks, 84]) + _parameters(labels, subjects, frames, fps, blocks + 2)
    with path.open("wb") as file:
        for part in (header, parameters, points.tobytes()):
            file.write(part)
            file.write(bytes(-len(part) % _BLOCK))


def _parameters(labels: list[str], subjects: list[str], frames: int, fps: float, data_block: int) -> bytes:
    def words(*values: int) -> bytes:
        shape = [1, len(values)] if len(values) > 1 else [0]
        return bytes([2, *shape]) + struct.pack(f"<{len(values)}H", *values)

    def real(value: float) -> bytes:
        return bytes([4, 0]) + struct.pack("<f", value)

    def text(value: str) -> bytes:
        return bytes([255, 1, len(value)]) + value.encode()

    def texts(values: list[str]) -> bytes:
        encoded = [value.encode() for value in values]
        width = max(map(len, encoded))
        return bytes([255, 2, width, len(encoded)]) + b"".join(each.ljust(width) for each in encoded)

    point = {
        "USED": words(len(labels)),
        "FRAMES": words(min(frames, _MOST_IN_A_WORD)),
        "LONG_FRAMES": real(frames),
        "DATA_START": words(data_block),
        "SCALE": real(-1),
        "RATE": real(fps),
        "UNITS": text("mm"),
        "X_SCREEN": text("+X"),
        "Y_SCREEN": text("+Z"),
    }
    for part, start in enumerate(range(0, len(labels), _MOST_IN_A_BYTE), 1):
        own, number = labels[start : start + _MOST_IN_A_BYTE], part if part > 1 else ""
        point |= {f"LABELS{number}": texts(own), f"DESCRIPTIONS{number}": texts([" "] * len(own))}
    groups = {
        "POINT": point,
        "ANALOG": {"USED": words(0), "RATE": real(0), "GEN_SCALE": real(1)},
        "FORCE_PLATFORM": {"USED": words(0)},
        "TRIAL": {
            "ACTUAL_START_FIELD": words(1, 0),
            "ACTUAL_END_FIELD": words(frames & 0xFFFF, frames >> 16),
        },
    }
    if 0 < len(subjects) <= _MOST_IN_A_BYTE:
        groups["SUBJECTS"] = {
            "USED": words(len(subjects)),
            "USES_PREFIXES": words(1),
            "NAMES": texts(subjects),
            "LABEL_PREFIXES": texts([f"{name}:" for name in subjects]),
        }

    def record(group: int, name: str, content: bytes) -> bytes:
        step = struct.pack("<H", len(content) + 3)
        return struct.pack("bb", len(name), group) + name.encode() + step + content + b"\0"

    records = []
    for number, (group, members) in enumerate(groups.items(), 1):
        records += [record(-number, group, b""), *(record(number, *member) for member in members.items())]
    return b"".join(records) + b"\0\0"
