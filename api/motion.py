"""Takes: reading, writing and converting."""

from pathlib import Path

from ..core.motion import loading, retime
from ..core.motion.take import Overrides, Take, check_rate
from .common import PathLike


def load_take(path: PathLike, *, overrides: Overrides = loading.AUTOMATIC, part: str = "") -> Take:
    """Read a motion file of any format, into metres with Z up.

    `part` names the person or animation in a file that has several.
    """
    return loading.load_take(Path(path), overrides, part)


def save_take(take: Take, path: PathLike) -> None:
    """Write a take in the format that the suffix names."""
    loading.save_take(take, Path(path))


def convert(
    source: PathLike,
    output: PathLike,
    *,
    fps: float | None = None,
    mirror: bool = False,
    overrides: Overrides = loading.AUTOMATIC,
    part: str = "",
) -> Take:
    """Write a motion file in another format, and return what was written. It never replaces its source."""
    take = load_take(source, overrides=overrides, part=part)
    if fps is not None:
        check_rate(fps)
        take = retime.at_rate(take, fps)
    take = retime.mirror(take) if mirror else take
    loading.save_take(take, Path(output), loading.take_files(Path(source)))
    return take
