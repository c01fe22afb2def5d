"""One person's trellis: windows across, candidates down, and the path through them. Light to import."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.body import PELVIS
from ..geometry.timing import interpolate
from .choices import Pick

if TYPE_CHECKING:
    from .snippets import Snippets

TERMS = ("matching", "pose", "path")


@dataclass(frozen=True, eq=False)
class Window:
    """Its N candidates are in the order of retrieval. N can differ between windows."""

    samples: slice
    """Its part of the person's 24 fps samples."""
    frames: Ints = field(repr=False)
    """The video's frame for each of those."""
    joined: bool
    """Whether it overlaps the window before, which it does not after an absence or a cut."""
    snippets: "Snippets" = field(repr=False)
    terms: Floats = field(repr=False)
    """(N, 3): each of `TERMS`, before its weight."""

    @property
    def start(self) -> int:
        return int(self.frames[0])

    @property
    def stop(self) -> int:
        return int(self.frames[-1]) + 1

    @property
    def middle(self) -> int:
        return int(self.frames[len(self.frames) // 2])


@dataclass(frozen=True, eq=False)
class Trellis:
    person: int
    windows: tuple[Window, ...] = field(repr=False)
    costs: Floats = field(repr=False)
    """(W, N): each candidate's weighted terms; NaN beyond a window's last candidate."""
    path: Ints
    """(W,): the chosen candidate of each window."""
    total: float
    """The path's cost, transitions included."""
    pinned: Bools = field(repr=False)
    banned: Bools = field(repr=False)
    """Both (W, N)."""
    marks: dict[tuple[int, int], tuple[Pick, ...]] = field(repr=False)
    """The pins and bans that fall on each (window, candidate), to be given to `Choices.without`."""
    body: Floats = field(repr=False)
    """(samples, 15, 3): the path's snippets, blended, in the scene's world."""
    size: float
    """The person's size beside the common skeleton's."""
    unmet: tuple[str, ...] = ()
    """Pins and bans that could not be followed, and why."""

    def window_at(self, frame: int) -> int | None:
        """The window that has most say on a frame of the video."""
        return window_at(self.windows, frame)

    def pick(self, window: int, candidate: int) -> Pick:
        """What names a candidate, to pin or ban it or to say where it is from."""
        chosen = self.windows[window]
        file, rows, mirrored = chosen.snippets.source(candidate)
        return Pick(self.person, chosen.middle, file, int(rows[len(rows) // 2]), mirrored)

    def preview(self, window: int, candidate: int) -> Floats:
        """(stop - start, 15, 3): a candidate on its window's frames, standing where the person does."""
        chosen = self.windows[window]
        poses = chosen.snippets.poses(np.array([candidate]))[0]
        poses = (poses - poses[:, PELVIS, None]) * self.size
        poses += self.body[chosen.samples, PELVIS, None]
        at = np.interp(np.arange(chosen.start, chosen.stop), chosen.frames, np.arange(len(poses)))
        return interpolate(poses, at)


def window_at(windows: tuple[Window, ...], frame: int) -> int | None:
    holding = [number for number, window in enumerate(windows) if window.start <= frame < window.stop]
    return min(holding, key=lambda number: abs(windows[number].middle - frame), default=None)
