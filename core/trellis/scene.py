"""People in 3D on a video's frames. Light to import, so that the window can hold one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..court.camera import Camera
from ..errors import MotrellisError
from ..geometry.body import PELVIS
from ..geometry.timing import interpolate
from ..motion.posing import take_of
from ..motion.take import Take, check_length, check_rate

if TYPE_CHECKING:
    from .trellis import Trellis


@dataclass(frozen=True, eq=False)
class Scene:
    """P people on every one of a video's T frames, in metres, Z up, with the floor at 0."""

    people: tuple[int, ...]
    labels: tuple[str, ...]
    positions: Floats = field(repr=False)
    """(P, T, 15, 3), NaN where a person is absent. Each person's bones keep their lengths."""
    times: Floats = field(repr=False)
    """(T,) in seconds."""
    fps: float
    size: tuple[int, int]
    """The picture's width and height."""
    cameras: tuple[Camera | None, ...] = field(repr=False)
    """For each frame."""
    on_court: bool
    """Whether the world is a court's. If not, the cameras and the floor are estimated from the people."""
    source_files: tuple[str, ...] = field(repr=False)
    """Paths in the library."""
    source_takes: Ints = field(repr=False)
    """(P, T): an index into `source_files`, or -1. In a blend, the take with the greater share."""
    source_frames: Ints = field(repr=False)
    """(P, T): the row of that take, or -1."""
    poor: Bools = field(repr=False)
    """(P, T): where the person is hardly seen, or the result does not fit what is seen."""
    trellises: Mapping[int, "Trellis"] = field(default_factory=dict, repr=False)
    """By person."""
    pending: tuple[int, ...] = ()
    """The people whom `resolve` gave a new path, and whom `reconstruct` has yet to refine."""
    warnings: tuple[str, ...] = ()
    work: object = field(default=None, repr=False)
    """What `reconstruct` and `resolve` can use again."""

    @property
    def frame_count(self) -> int:
        return len(self.times)

    def row(self, person: int) -> int:
        if person not in self.people:
            known = ", ".join(map(str, self.people))
            raise MotrellisError(f"there is no person {person}; choose one of {known}")
        return self.people.index(person)

    def present(self, person: int) -> Bools:
        """(T,)."""
        return np.asarray(np.isfinite(self.positions[self.row(person), :, 0, 0]))

    def source(self, person: int, frame: int) -> tuple[str, int] | None:
        """The take and the row of it that a frame came from."""
        at = self.row(person), frame
        take = self.source_takes[at]
        return None if take < 0 else (self.source_files[take], int(self.source_frames[at]))

    def preview(self, person: int, window: int, candidate: int) -> Floats:
        """`Trellis.preview`, standing exactly where the scene has the person."""
        trellis = self.trellises[person]
        poses, frames = trellis.preview(window, candidate), trellis.windows[window]
        astray = self.positions[self.row(person), frames.start : frames.stop, PELVIS] - poses[:, PELVIS]
        return np.asarray(poses + astray[:, None])

    def frames_at(self, fps: float | None = None) -> Floats:
        """The video's fractional frame at each tick of an even rate, from its first frame to its last."""
        rate = self.fps if fps is None else fps
        check_rate(rate)
        ticks = (self.times[-1] - self.times[0]) * rate
        # Timestamps are rounded, so at the video's own rate a tick this near to a frame is on it.
        own = np.abs((self.times - self.times[0]) * rate - np.arange(self.frame_count)).max() < 0.1
        count = self.frame_count if own else int(ticks + 1e-6) + 1
        check_length(count, self.positions.shape[2])
        frames = np.arange(self.frame_count, dtype=float)
        return frames if own else np.interp(self.times[0] + np.arange(count) / rate, self.times, frames)

    def take(self, person: int, fps: float | None = None) -> Take:
        """Rotations on the common skeleton, with the person's own bone lengths, on `frames_at(fps)`.

        A take has no gaps: the first and last poses are held, and absences between them are bridged.
        """
        seen = np.flatnonzero(self.present(person))
        if not len(seen):
            raise MotrellisError(f"person {person} is on no frame of the scene")
        body = self.positions[self.row(person), seen]
        at = np.interp(self.frames_at(fps), seen, np.arange(len(seen)))
        return take_of(interpolate(body, at), fps or self.fps, lengths_from=body)
