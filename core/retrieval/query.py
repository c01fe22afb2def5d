"""What to search for: one person over a range of a video, or a range of a take."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..errors import FileError, MotrellisError
from ..features.feature import THESIS_VIEWS, Clip, Footage, Projection
from ..geometry.body import mirrored
from ..geometry.timing import nearest_samples, sample_frames, sample_frames_at
from ..geometry.view import View, heading, project
from ..people.files import TRACK_SUFFIXES, is_track_file

if TYPE_CHECKING:
    from ..motion.take import Take
    from ..people.tracks import Tracks

MAX_QUERY_SECONDS = 300
TRACKED_WHOLE_SECONDS = 30
"""A longer video is tracked only within the range that is searched for."""

# Enough for any feature to describe the first and last sample of a take as the index does.
_SURROUNDING_SAMPLES = 25

FrameRange = tuple[int, int]
"""(start, stop) in the source's own frames, half-open."""


class NobodySeen(FileError):
    """The query's frames show no person, or too little of one."""


@dataclass(frozen=True, eq=False)
class Query:
    source: Path
    start: int
    stop: int
    """The range of source frames that the samples stand for."""
    frames: Ints
    """(samples,): the source frame of each 24 fps sample."""
    surroundings: Floats
    """`keypoints`, with what is known of the moments before and after, which tell how the ends are moving."""
    lead: int = 0
    """How many samples of `surroundings` come before the first."""
    origin: Footage | Projection | None = None
    """What `surroundings` were taken from, unless that was a keypoint file."""
    person: int = 0
    """Who is followed in a video."""
    times: Floats = field(default_factory=lambda: np.empty(0))
    """The seconds of every frame of the source."""

    @property
    def view(self) -> View | None:
        """For a take, the view that gave the keypoints."""
        return self.origin.view if isinstance(self.origin, Projection) else None

    def clip(self, mirror: bool) -> Clip:
        """The query with its surroundings, for a feature to describe."""
        return Clip(mirrored(self.surroundings) if mirror else self.surroundings, self.origin, mirror)

    @property
    def samples(self) -> slice:
        """Where the query itself lies in `surroundings`."""
        return slice(self.lead, self.lead + len(self.frames))

    @property
    def keypoints(self) -> Floats:
        """(samples, 15, 3): x, y and confidence, NaN where the person or a joint was not seen."""
        return self.surroundings[self.samples]

    @classmethod
    def from_tracks(
        cls, source: Path, tracks: "Tracks", person: int | None = None, frames: FrameRange | None = None
    ) -> "Query":
        """Frames at either end that lack the person are left out. With no `person`, it is the first."""
        start, stop = checked_range(source, frames, 0, tracks.frame_count)
        try:
            seen = start + np.flatnonzero(tracks.present(person)[start:stop])
        except MotrellisError as error:
            raise NobodySeen(source, str(error)) from error
        if not seen.size:
            raise NobodySeen(
                source, f"the person was not found in frames {start}:{stop}; mark them with a box"
            )
        start, stop = int(seen[0]), int(seen[-1]) + 1
        _check_duration(source, tracks.times[stop - 1] - tracks.times[start])
        earlier = start - sample_frames_at(-tracks.times[start::-1])
        sampled = np.concatenate(
            [earlier[earlier < start][::-1], start + sample_frames_at(tracks.times[start:])]
        )
        within, around = _samples_in(sampled, start, stop)
        keypoints = tracks.body(person)[sampled[around]]
        footage = Footage(source, tracks.boxes[tracks.row(person)], sampled[around])
        origin = None if source.suffix.lower() in TRACK_SUFFIXES or is_track_file(source) else footage
        lead, person = within.start - around.start, tracks.people[tracks.row(person)]
        return cls(source, start, stop, sampled[within], keypoints, lead, origin, person, tracks.times)

    @classmethod
    def from_take(cls, source: Path, take: "Take", frames: FrameRange | None = None) -> "Query":
        start, stop = checked_range(source, frames, take.first_frame, take.frame_count)
        _check_duration(source, (stop - start) / take.fps)
        # Sampling from the take's start, as the library does, lets a range match itself frame for frame.
        sampled = sample_frames(take.frame_count, take.fps, take.first_frame)
        within, around = _samples_in(sampled, start, stop)
        origin = Projection(take.body(sampled[around]), three_quarter_view(take.body(sampled[within])))
        keypoints = np.insert(project(origin.body, origin.view), 2, 1.0, axis=-1)
        lead, times = within.start - around.start, np.arange(take.frame_count) / take.fps
        return cls(source, start, stop, sampled[within], keypoints, lead, origin, times=times)


def _samples_in(sampled: Ints, start: int, stop: int) -> tuple[slice, slice]:
    """The samples of a range, or the nearest if it falls between two; and those with their surroundings."""
    first, last = map(int, np.searchsorted(sampled, [start, stop]))
    if first == last:
        first = int(nearest_samples(sampled, start))
        last = first + 1
    return slice(first, last), slice(max(first - _SURROUNDING_SAMPLES, 0), last + _SURROUNDING_SAMPLES)


def checked_range(source: Path, frames: FrameRange | None, first: int, frame_count: int) -> FrameRange:
    """A range may run past the end, since video headers often overstate the number of frames."""
    start, stop = frames or (0, frame_count)
    stop = min(stop, frame_count)
    if not 0 <= start < stop:
        raise FileError(source, f"the range holds none of its frames; choose one within 0:{frame_count}")
    if stop <= first:
        raise FileError(source, f"frames {start}:{stop} hold only the T-pose; choose later frames")
    return max(start, first), stop


def _check_duration(source: Path, seconds: float) -> None:
    if seconds > MAX_QUERY_SECONDS:
        raise FileError(
            source,
            f"a query can last {MAX_QUERY_SECONDS} s, and this one lasts {seconds:.0f} s; mark a range",
        )


def three_quarter_view(body: Floats) -> View:
    """The indexed view nearest to half-way between front and side, where both kinds of movement show."""
    facing = np.angle(np.exp(1j * np.radians(heading(body))).sum(), deg=True)
    wanted = View(float(facing) + 45, 70.0).axes()[2]
    return max(THESIS_VIEWS, key=lambda view: float(view.axes()[2] @ wanted))
