"""The one definition of how a source's frames become the 24 fps samples that matching runs on.

Sample k lies k / 24 s after the first frame, and is the source frame nearest to that time. So the functions
return, for each sample, its source frame: index with the result to go from samples to frames.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints

MATCH_FPS = 24


def sample_frames(frame_count: int, fps: float, first_frame: int = 0) -> Ints:
    """The source frame of each sample at a constant rate, from `first_frame` to the end."""
    return first_frame + sample_frames_at(np.arange(max(frame_count - first_frame, 0)) / fps)


def sample_frames_at(times: Floats) -> Ints:
    """The index into `times` (ascending, in seconds) of each sample."""
    if len(times) < 2:
        return np.arange(len(times))
    end = times[-1] + (times[-1] - times[-2]) / 2
    count = int((end - times[0]) * MATCH_FPS - 1e-6) + 1
    # The nudge settles ties (60 fps has one at every other sample) the same way whatever the rounding.
    sample_times = times[0] + np.arange(count) / MATCH_FPS - 1e-9
    return np.asarray(np.searchsorted((times[:-1] + times[1:]) / 2, sample_times))


def nearest_samples(sampled: Ints, frames: Ints | int) -> Ints:
    """The way back: for each source frame, the index of the nearest entry of `sampled`."""
    return np.asarray(np.searchsorted((sampled[:-1] + sampled[1:]) / 2, frames))


def mean_rate(times: Floats) -> float:
    """The frames a second of rising times. A single frame has the rate of matching."""
    return (len(times) - 1) / float(times[-1] - times[0]) if len(times) > 1 else float(MATCH_FPS)


def interpolate(values: Floats, frames: Floats | float) -> Floats:
    """`values` (T, ...) at fractional frames, linearly, holding the first and last beyond the ends."""
    frames = np.clip(frames, 0, len(values) - 1)
    before = np.floor(frames).astype(int)
    after = np.ceil(frames).astype(int)
    share = np.reshape(frames - before, np.shape(frames) + (1,) * (values.ndim - 1))
    return np.asarray(values[before] + (values[after] - values[before]) * share, dtype=values.dtype)


def bridged(values: Floats, known: Bools) -> Floats:
    """`values` (T, ...) with a straight line across the rows that are not known, held beyond the ends."""
    rows = np.flatnonzero(known)
    if not rows.size:
        return values
    return interpolate(values[rows], np.interp(np.arange(len(values)), rows, np.arange(len(rows))))


def smoothed(values: Floats, reach_frames: float) -> Floats:
    """A moving mean of (T, N) values that keeps a steady motion as it is, right to its ends."""
    reach = min(round(reach_frames), len(values) - 1)
    sums = np.cumsum(np.pad(values, ((reach + 1, reach), (0, 0)), "reflect", reflect_type="odd"), axis=0)
    return np.asarray((sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1))


def frames_at_even_times(times: Floats, start: int, stop: int) -> tuple[Floats, float]:
    """For a file with one rate: as many fractional frames as the range has, evenly timed, and their rate."""
    frames = np.arange(start, stop)
    duration = float(times[stop - 1] - times[start])
    even = np.interp(np.linspace(times[start], times[stop - 1], len(frames)), times[frames], frames)
    return even, (len(frames) - 1) / duration if duration else float(MATCH_FPS)
