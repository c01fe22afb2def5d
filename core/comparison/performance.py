"""One person's motion in 3D, whatever it was read or reconstructed from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats
from ..errors import FileError
from ..geometry.body import HEAD, NECK, mirrored
from ..geometry.timing import interpolate, mean_rate
from ..motion.take import Take
from .distances import complete
from .posture import with_trunk


@dataclass(frozen=True, eq=False)
class Performance:
    source: Path
    body: Floats = field(repr=False)
    """(T, 15, 3) in metres, Z up, NaN where the person is absent."""
    times: Floats = field(repr=False)
    start: int = 0
    """The frame of the source that the first row is."""
    notes: tuple[str, ...] = ()
    """What was assumed in reading it."""

    @staticmethod
    def of_take(source: Path, take: Take) -> "Performance":
        frames = np.arange(take.first_frame, take.frame_count)
        body = take.body(frames)
        if take.reading and take.reading.bridged is not None:
            body = np.where(take.reading.bridged[frames, None, None], np.nan, body)
        return Performance(
            source, body, frames / take.fps, take.first_frame, take.reading.notes if take.reading else ()
        )

    @property
    def stop(self) -> int:
        return self.start + len(self.times)

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    @property
    def fps(self) -> float:
        return mean_rate(self.times)

    @cached_property
    def present(self) -> Bools:
        return complete(self.body)

    @cached_property
    def filled(self) -> Floats:
        """`body` with its gaps bridged, and with a head even if the source has none."""
        seen = np.flatnonzero(self.present)
        rows = np.interp(self.times, self.times[seen], np.arange(len(seen)))
        body = interpolate(with_trunk(self.body[seen]), rows)
        body[:, HEAD] = np.where(np.isfinite(body[:, HEAD]), body[:, HEAD], body[:, NECK])
        return body

    def within(self, frames: tuple[int, int] | None = None) -> "Performance":
        """These frames of the source, without those at either end that lack the person."""
        start, stop = frames or (self.start, self.stop)
        seen = np.flatnonzero(self.present)
        if not seen.size:
            raise FileError(
                self.source, "no frame has all the limbs of a person; choose another file or person"
            )
        chosen = seen[(seen >= start - self.start) & (seen < stop - self.start)]
        if not chosen.size:
            whole = f"{self.start + seen[0]}:{self.start + seen[-1] + 1}"
            raise FileError(self.source, f"the range holds none of its motion; choose one within {whole}")
        rows = slice(chosen[0], chosen[-1] + 1)
        return replace(self, body=self.body[rows], times=self.times[rows], start=self.start + int(chosen[0]))

    def remarks(self) -> list[str]:
        return [f"{self.source.name}: {note}." for note in self.notes]

    def mirrored(self) -> "Performance":
        return replace(self, body=mirrored(self.body))

    def rows_at(self, times: Floats) -> Floats:
        """The fractional row of each of some times."""
        return np.asarray(np.interp(times, self.times, np.arange(len(self.times))).round(6))
