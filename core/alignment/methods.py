"""The alignment methods, by name. This module is light enough for the window to import at start."""

from dataclasses import dataclass

from ..errors import MotrellisError


@dataclass(frozen=True)
class Correlation:
    """One shift for the whole query. With `regulariser`, the query's spectrum is flattened first."""

    regulariser: float | None = None


@dataclass(frozen=True)
class Warping:
    """A path through the distance matrix, in steps of (1, 1), (1, 0) and (0, 1)."""

    free_ends: bool = True
    """The path may start and end anywhere in the take."""
    local_mean: bool = False
    """Each cell keeps the predecessor that gives the least mean cost, rather than the least sum."""
    bend_weight: float = 1.0
    """What a step off the diagonal multiplies the cost so far by."""
    exact_mean: bool = False
    """The path is the one of least mean cost among all paths."""


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str
    rule: Correlation | Warping
    refinement: Warping | None = None
    """Redraws the path, near the one that `rule` gave, and leaves the score as it was."""


METHODS = {
    method.name: method
    for method in (
        Method(
            "sln-dtw-refined",
            "SLN-DTW, refined",
            "The best stretch at a steady speed, with its path then free to follow the query",
            Warping(local_mean=True, bend_weight=1.15),
            refinement=Warping(local_mean=True),
        ),
        Method(
            "sln-dtw",
            "SLN-DTW",
            "Any stretch of a take, at any speed, by mean cost",
            Warping(local_mean=True),
        ),
        Method(
            "sln-dtw-smooth",
            "SLN-DTW, smoothed",
            "Any stretch of a take, at a steady speed near the query's",
            Warping(local_mean=True, bend_weight=1.15),
        ),
        Method("ss-dtw", "SS-DTW", "Any stretch of a take, at any speed, by total cost", Warping()),
        Method(
            "exact",
            "Exact normalised DTW",
            "The true least mean cost, which SLN-DTW approximates; slower",
            Warping(exact_mean=True),
        ),
        Method("dtw", "DTW", "The whole query against the whole take", Warping(free_ends=False)),
        Method("cc", "Cross-correlation", "Any stretch of a take, at the query's own speed", Correlation()),
        Method(
            "cte",
            "Circulant temporal encoding",
            "Cross-correlation with sharper peaks",
            Correlation(regulariser=10.0),
        ),
    )
}
DEFAULT_METHOD = "sln-dtw-refined"


def find_method(name: str) -> Method:
    """The method of that name, whatever its case and punctuation."""
    for method in METHODS.values():
        if _letters(method.name) == _letters(name):
            return method
    raise MotrellisError(f"there is no alignment method {name!r}; choose from {', '.join(METHODS)}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
