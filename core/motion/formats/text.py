"""What the text formats share: limits, and numbers whose faults name their line."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import FileError
from ...files import read_text

MAX_MEGABYTES = 512
MAX_BINARY_MEGABYTES = 2048
_MAX_LINES = 20_000_000
# An AMC's lines, the shortest of any format, average about 25 characters.
_FEW_LINES, _SHORTEST_LINES = 1_000_000, 12
_MAX_LINE_LENGTH = 1 << 20
_MAX_MAGNITUDE = 1e9
_PADDING = "\0\x1a"


def check_bytes(path: Path, binary: bool = False) -> int:
    size, limit = path.stat().st_size, MAX_BINARY_MEGABYTES if binary else MAX_MEGABYTES
    if size > limit << 20:
        raise FileError(path, f"this is over the limit of {limit:,} MB; split it into shorter takes")
    if not size:
        raise FileError(path, "this file is empty; export or download it again")
    return size


def read_content(path: Path) -> str:
    """Text that is safe to split into lines, and a line into words."""
    check_bytes(path)
    text = read_text(path).rstrip(_PADDING)
    if not text or text.isspace():
        raise FileError(path, "this file is empty; export or download it again")
    newline = "\n" if "\n" in text else "\r"
    starts = range(0, len(text) - _MAX_LINE_LENGTH, _MAX_LINE_LENGTH)
    if any(text.find(newline, start, start + _MAX_LINE_LENGTH) < 0 for start in starts):
        raise FileError(path, "it has a line of over a million characters; this is not a motion file")
    lines = text.count(newline)
    if lines > max(_FEW_LINES, len(text) // _SHORTEST_LINES):
        raise FileError(path, "its lines are too many and too short for a motion file; export it again")
    if lines > _MAX_LINES:
        raise FileError(path, f"this is over the limit of {_MAX_LINES:,} lines; split it into shorter takes")
    return text


def read_lines(path: Path) -> list[str]:
    # These formats have no commas, other than the decimal ones that some exporters take from the locale.
    return read_content(path).replace(",", ".").splitlines()


def usable(values: Floats) -> bool:
    """False for NaN, infinity and magnitudes that only damage produces."""
    return bool(values.min(initial=0) > -_MAX_MAGNITUDE and values.max(initial=0) < _MAX_MAGNITUDE)


def numbers(words: Sequence[str], count: int, what: str, path: Path, line: int) -> list[float]:
    """Exactly `count` numbers, which the file gives for `what`."""
    if len(words) != count:
        expected = "1 number" if count == 1 else f"{count} numbers"
        raise FileError(path, f"{what} needs {expected} but has {len(words)}; correct this line", line)
    values = []
    for word in words:
        try:
            value = float(word)
        except ValueError:
            value = np.nan
        if not abs(value) < _MAX_MAGNITUDE:
            raise FileError(path, f"{quoted(word)} in {what} is not a usable number; correct it", line)
        values.append(value)
    return values


def quoted(word: str) -> str:
    return repr(word if len(word) <= 40 else word[:40] + "…")
