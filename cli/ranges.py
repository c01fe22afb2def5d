"""The --frames option."""

import re
import sys
from typing import Annotated

import typer

from ..core.errors import MotrellisError

FramesOption = Annotated[
    str | None, typer.Option(metavar="A:B", help="Frames A up to but not including B, counted from 0.")
]


def parse_range(text: str | None, option: str = "--frames") -> tuple[int, int] | None:
    if text is None:
        return None
    if found := re.fullmatch(r"\s*(\d{0,18})\s*:\s*(\d{0,18})\s*", text):
        start, stop = int(found[1] or 0), int(found[2] or sys.maxsize)
        if start < stop:
            return start, stop
    raise MotrellisError(f"{option} {text} is not a range; give A:B with A less than B, such as 10:60")
