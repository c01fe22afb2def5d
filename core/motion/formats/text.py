"""What the text formats share: limits, and numbers whose faults name their line."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import FileError
from ...files import read_text
from ..take import check_length

MAX_MEGABYTES = 512
MAX_JOINTS = 1000
_MAX_MAGNITUDE = 1e9
_PADDING = "\0\x1a"


def read_lines(path: Path) -> list[str]:
    if path.stat().st_size > MAX_MEGABYTES << 20:
        raise FileError(path, f"this is over the limit of {MAX_MEGABYTES} MB; split it into shorter takes")
    # These formats have no commas, other than the decimal ones that some exporters take from the locale.
    text = read_text(path).replace(",", ".").rstrip(_PADDING)
    if not text or text.isspace():
        raise FileError(path, "this file is empty; export or download it again")
    return text.splitlines()


def check_size(path: Path, joints: int, frames: int = 0) -> None:
    if joints > MAX_JOINTS:
        raise FileError(path, f"this has over {MAX_JOINTS} joints; export the body's skeleton alone")
    check_length(frames, joints)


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
