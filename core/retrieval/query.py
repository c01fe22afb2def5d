"""What to search for: one person over a range of a video, or a range of a take."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..errors import FileError
from ..features.feature import THESIS_VIEWS
from ..geometry.timing import MATCH_FPS, sample_frames, sample_frames_at
from ..geometry.view import View, heading, project

if TYPE_CHECKING:
    from ..motion.take import Take
    from ..people.tracks import Tracks

MAX_QUERY_SECONDS = 300

FrameRange = tuple[int, int]
"""(start, stop) in the source's own frames, half-open."""


@dataclass(frozen=True, eq=False)
class Query:
    source: Path
    frames: Ints
    """(samples,): the source frame of each 24 fps sample."""
    keypoints: Floats
    """(samples, 15, 3): x, y and confidence, NaN where the person or a joint was not seen."""
    start: int
    stop: int
    """The range of source frames that the samples stand for."""
    view: View | None = None
    """For a take, the view that gave the keypoints."""

    @classmethod
    def from_tracks(
        cls, source: Path, tracks: "Tracks", person: int | None = None, frames: FrameRange | None = None
    ) -> "Query":
        """Frames at either end that lack the person are left out. With no `person`, it is the first."""
        start, stop = _checked(source, frames, 0, tracks.frame_count)
        if not tracks.people or not (seen := start + np.flatnonzero(tracks.present(person)[start:stop])).size:
            who = "nobody was" if person is None or not tracks.people else f"person {person} was not"
            raise FileError(source, f"{who} found in frames {start}:{stop}; mark the person with a box")
        times = tracks.times[seen[0] : seen[-1] + 1]
        _check_duration(source, times[-1] - times[0])
        sampled = seen[0] + sample_frames_at(times)
        return cls(source, sampled, tracks.body(person)[sampled], int(seen[0]), int(seen[-1]) + 1)

    @classmethod
    def from_take(cls, source: Path, take: "Take", frames: FrameRange | None = None) -> "Query":
        start, stop = _checked(source, frames, take.first_frame, take.frame_count)
        # Sampling from the take's start, as the library does, lets a range match itself frame for frame.
        sampled = sample_frames(take.frame_count, take.fps, take.first_frame)
        sampled = sampled[(sampled >= start) & (sampled < stop)]
        sampled = sampled if sampled.size else np.array([start])
        return replace(cls.from_body(source, take.body(sampled), sampled), start=start, stop=stop)

    @classmethod
    def from_body(cls, source: Path, body: Floats, frames: Ints) -> "Query":
        """From (samples, 15, 3) positions at 24 fps and their source frames, as a library holds them."""
        _check_duration(source, len(body) / MATCH_FPS)
        view = _three_quarter_view(body)
        keypoints = np.insert(project(body, view), 2, 1.0, axis=-1)
        return cls(source, frames, keypoints, int(frames[0]), int(frames[-1]) + 1, view)


def _checked(source: Path, frames: FrameRange | None, first: int, frame_count: int) -> FrameRange:
    start, stop = frames or (0, frame_count)
    if not 0 <= start < stop <= frame_count:
        raise FileError(source, f"it has no frames {start}:{stop}; choose a range within 0:{frame_count}")
    if stop <= first:
        raise FileError(source, f"frames {start}:{stop} hold only the T-pose; choose later frames")
    return max(start, first), stop


def _check_duration(source: Path, seconds: float) -> None:
    if seconds > MAX_QUERY_SECONDS:
        raise FileError(
            source,
            f"a query can last {MAX_QUERY_SECONDS} s, and this one lasts {seconds:.0f} s; mark a range",
        )


def _three_quarter_view(body: Floats) -> View:
    """The indexed view nearest to half-way between front and side, where both kinds of movement show."""
    facing = np.angle(np.exp(1j * np.radians(heading(body))).sum(), deg=True)
    wanted = View(float(facing) + 45, 70.0).axes()[2]
    return max(THESIS_VIEWS, key=lambda view: float(view.axes()[2] @ wanted))
