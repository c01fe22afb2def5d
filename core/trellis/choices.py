"""What a user decides about a reconstruction. Light to import, and plain enough to store as JSON."""

import math
from dataclasses import asdict, dataclass, replace

from ..errors import MotrellisError

METHODS = {
    "refined": "Trellis, then refined",
    "trellis": "Trellis alone",
    "published": "As published, by pose",
    "published+trajectories": "As published, by pose and trajectories",
}
"""The first two take their candidates from the encoder's index, and the others from the thesis's features."""

ABLATIONS = {
    "full": "Full",
    "unary": "Unary terms",
    "path": "Path only",
    "top": "Top match",
    "true-2d": "True 2D",
}
"""Gupta 2016, section 5.3.4. The last is the full model for keypoints that are exact: none is doubted."""

MAX_WEIGHT = 1000.0


@dataclass(frozen=True)
class Weights:
    """How much each term counts. The defaults are the thesis's; `terms.py` gives the units."""

    matching: float = 1.2
    pose: float = 1.0
    path: float = 0.25
    transition: float = 1.2

    def __post_init__(self) -> None:
        for name, weight in asdict(self).items():
            if not (math.isfinite(weight) and 0 <= weight <= MAX_WEIGHT):
                raise MotrellisError(f"a {name} weight of {weight:g} is not usable; give 0 to {MAX_WEIGHT:g}")


# From benchmarks/trellis_tuning.py.
_TUNED = {"encoder": Weights(0.3, 1.0, 0.06, 0.3), "pose": Weights(0.3, 1.0, 0.25, 1.2)}
_FEATURES = {"published": "pose", "published+trajectories": "pose+trajectories"}


@dataclass(frozen=True)
class Pick:
    """A candidate, named by frames so that it outlives the trellis that offered it."""

    person: int
    frame: int
    """The video's frame in the middle of the window."""
    file: str
    """The take's path in the library."""
    take_frame: int
    """The take's row on that frame."""
    mirrored: bool = False


@dataclass(frozen=True)
class Choices:
    method: str = "refined"
    ablation: str = "full"
    weights: Weights | None = None
    """None means those tuned for the method."""
    pins: tuple[Pick, ...] = ()
    """Of two pins in one window, the later counts."""
    bans: tuple[Pick, ...] = ()

    def __post_init__(self) -> None:
        for kind, name, known in (("method", self.method, METHODS), ("ablation", self.ablation, ABLATIONS)):
            if name not in known:
                raise MotrellisError(f"there is no {kind} {name!r}; choose from {', '.join(known)}")

    @property
    def features(self) -> str:
        """What candidates are retrieved by."""
        return _FEATURES.get(self.method, "encoder")

    @property
    def exact(self) -> bool:
        return self.ablation == "true-2d"

    @property
    def shown_weights(self) -> Weights:
        """The weights before the ablation."""
        return self.weights or _TUNED["encoder" if self.features == "encoder" else "pose"]

    @property
    def used_weights(self) -> Weights:
        return {
            "top": Weights(1, 0, 0, 0),
            "path": Weights(0, 0, 1, 0),
            "unary": replace(self.shown_weights, transition=0),
        }.get(self.ablation, self.shown_weights)

    def using(self, method: str, ablation: str) -> "Choices":
        """Weights that were set for one kind of feature mean nothing for another, so those go."""
        chosen = replace(self, method=method, ablation=ablation)
        return chosen if chosen.features == self.features else replace(chosen, weights=None)

    def pinning(self, pick: Pick) -> "Choices":
        """With `pick` pinned in place of any other pin on its frame."""
        others = tuple(pin for pin in self.pins if (pin.person, pin.frame) != (pick.person, pick.frame))
        return replace(self.without(pick), pins=(*others, pick))

    def banning(self, pick: Pick) -> "Choices":
        rest = self.without(pick)
        return replace(rest, bans=(*rest.bans, pick))

    def without(self, *picks: Pick) -> "Choices":
        """With `picks` neither pinned nor banned."""
        return replace(
            self,
            pins=tuple(pin for pin in self.pins if pin not in picks),
            bans=tuple(ban for ban in self.bans if ban not in picks),
        )
