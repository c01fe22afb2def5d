"""How a label file says what rate its frames count at."""

from ...errors import MotrellisError
from ...tables import Row
from ..clock import MILLISECONDS, RATES, Clock, is_rate
from ..labelset import LabelSet, some_of

RATE_COLUMNS = ("fps", "file_fps")


def read_clock(row: Row, frame_count: int | None = None) -> Clock | None:
    fps, file_fps = (row.number(column) if row.text(column) else None for column in RATE_COLUMNS)
    if any(rate is not None and not is_rate(rate) for rate in (fps, file_fps)):
        raise row.error(f"the frame rate should be from {RATES}")
    return Clock(fps, frame_count, file_fps=file_fps) if fps else None


def rate_columns(labels: LabelSet) -> list[str]:
    corrected = any(record.clock and record.clock.file_fps for record in labels.takes.values())
    return list(RATE_COLUMNS[: 1 + corrected])


def rate_cells(clock: Clock | None, columns: list[str]) -> list[str]:
    rates = (clock.fps, clock.file_fps) if clock else (None, None)
    # Four decimals, because three could be mistaken for a group of thousands.
    return [f"{rate:.4f}".removesuffix(".0000") if rate else "" for rate in rates[: len(columns)]]


def stated_rates(clock: Clock) -> dict[str, float | None]:
    """What lets a file in seconds give back the very same frames. Uneven frames have no such rate."""
    even = clock.times is None and clock.fps != MILLISECONDS.fps
    return {"fps": clock.fps, "file_fps": clock.file_fps} if even else {}


def require_clocks(labels: LabelSet, *, of_frames: bool = False) -> dict[str, Clock]:
    """The clock of each take that was looked at, for formats that cannot be written without it."""
    looked_at = labels.looked_at()
    clocks = {take: record.clock for take, record in labels.takes.items() if take in looked_at}
    known = {
        take: clock
        for take, clock in clocks.items()
        if clock and not (of_frames and clock.fps == MILLISECONDS.fps)
    }
    if unknown := [take for take in clocks if take not in known]:
        raise MotrellisError(f"the frame rate of {some_of(unknown)} is unknown; give the library or the rate")
    return known
