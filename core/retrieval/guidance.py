"""What a person knows that can steer a search. Light enough for the window to import at start."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..labels.intervals import Interval


@dataclass(frozen=True)
class Judgement:
    """A result that the user marked right or wrong. The frames are the take's own, half-open."""

    file: str
    start: int
    stop: int
    mirrored: bool
    right: bool


@dataclass(frozen=True)
class Guidance:
    judgements: Sequence[Judgement] = ()
    """The marks on this query's results."""
    earlier: Sequence[Sequence[Judgement]] = ()
    """The marks on other queries, a sequence for each."""
    intervals: Sequence[Interval] = ()
    """The user's labels, with each take named by its path in the library."""
    words: str = ""
    """Only takes that have every one of these in their path, description or labels are searched."""
    perceptual: bool = True
    """Learn from all the marks and intervals which differences matter."""
    use_labels: bool = False
    """Favour takes whose labels and descriptions agree with those of the best matches."""
    marked_only: bool = False
    """List this query's marked results and no others, whatever the words."""

    def __bool__(self) -> bool:
        """Whether there is anything to steer by."""
        return bool(self.judgements or self.earlier or self.intervals or self.words or self.use_labels)
