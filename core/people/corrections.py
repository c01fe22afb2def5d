"""What a user enters to put tracks right. Light to import; `correcting` applies it.

Ranges are half-open, and a `stop` of None means the end of the video.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from .tracks import Box


@dataclass(frozen=True)
class JointFix:
    """Where one joint truly is on one frame, in pixels. `joint` names a keypoint or a body joint."""

    frame: int
    person: int
    joint: str
    x: float
    y: float


@dataclass(frozen=True)
class Swap:
    """Two people's tracks have each other's body over a range."""

    person: int
    other: int
    start: int
    stop: int | None = None


@dataclass(frozen=True)
class Split:
    """A range of a person's track is somebody else, who gets the unused number `other`."""

    person: int
    other: int
    start: int
    stop: int | None = None


@dataclass(frozen=True)
class Merge:
    """`other` is the same body as `person`, whose gaps it fills."""

    person: int
    other: int


@dataclass(frozen=True)
class Deletion:
    """Removes a range of a track, or by default the person."""

    person: int
    start: int = 0
    stop: int | None = None


@dataclass(frozen=True)
class Name:
    person: int
    name: str


Correction = JointFix | Swap | Split | Merge | Deletion | Name

KINDS: dict[str, type[Correction]] = {
    "joint": JointFix,
    "swap": Swap,
    "split": Split,
    "merge": Merge,
    "deletion": Deletion,
    "name": Name,
}
"""For storing: a record is its kind and `dataclasses.asdict`, and `KINDS[kind](**fields)` restores it."""


@dataclass(frozen=True)
class Corrections:
    """In the order of entry. Each speaks of the people as those before it left them."""

    steps: tuple[Correction, ...] = ()

    def then(self, step: Correction) -> Self:
        return replace(self, steps=(*self.steps, step))

    def after_box(self, box: Box) -> Self:
        """Without the deletions that would hide what a newly drawn box finds."""

        def hides(step: Correction) -> bool:
            return isinstance(step, Deletion) and step.person == box.person and covers(step, box.frame)

        return replace(self, steps=tuple(step for step in self.steps if not hides(step)))

    def unused_person(self, boxes: Iterable[Box] = (), people: Iterable[int] = ()) -> int:
        """A number for a new person that no box, track or correction has had."""
        used = {*people, *(box.person for box in boxes), *(step.person for step in self.steps)}
        used.update(step.other for step in self.steps if isinstance(step, Swap | Split | Merge))
        return max(used, default=0) + 1


NO_CORRECTIONS = Corrections()


def covers(step: Swap | Split | Deletion, frame: int) -> bool:
    return step.start <= frame and (step.stop is None or frame < step.stop)


def wrong_side(frame: int, people: Iterable[int], boxes: Iterable[Box]) -> tuple[int, int | None]:
    """The range for a swap or a split at `frame`: from there away from the people's boxes.

    A box says who is who, and people are followed both ways from it. So a slip before the first box has
    spoilt the earlier frames, and any other the later ones, up to the next box.
    """
    chosen = set(people)
    marked = [box.frame for box in boxes if box.person in chosen]
    if marked and frame < min(marked):
        return 0, frame + 1
    start = frame
    while start in marked:
        start += 1
    return start, min((each for each in marked if each > start), default=None)
