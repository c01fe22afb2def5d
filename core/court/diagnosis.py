"""Naming the likely culprit among clicks that no view fits, and the correction that would help."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..progress import Progress
from .adjustment import studentised_px
from .camera import FrameCalibration
from .camera_recovery import recover_camera
from .clicks import Click
from .constraints import UNKNOWNS, Constraints
from .fitting import Fault, UnusableClicks, fit_homography, strays
from .symmetry import reflected
from .template import Court

_MOST_MISS = 0.009
"""Of the picture's diagonal: 13 px at 720p."""
_SWAPS_TRIED_UP_TO = 10
_MOST_CULPRITS = 3


@dataclass(frozen=True)
class Problem:
    fault: Fault | Literal["weak", "no camera"]
    message: str
    culprits: tuple[int, ...] = ()
    """Indices into the clicks."""
    remedy: str = ""
    """The title of a correction, whose result is `corrected`. It is only ever offered."""
    corrected: tuple[Click, ...] = ()

    @property
    def blocking(self) -> bool:
        return self.fault not in ("weak", "no camera")


def agree(constraints: Constraints, calibration: FrameCalibration, size: tuple[int, int]) -> bool:
    """Whether the clicks miss a calibration by no more than hasty clicking would."""
    misses = studentised_px(
        constraints.misses, calibration.homography, calibration.distortion, constraints.pixels
    )
    return bool(misses.max() <= _MOST_MISS * np.hypot(*size))


def diagnose(
    error: UnusableClicks, clicks: Sequence[Click], court: Court, size: tuple[int, int], progress: Progress
) -> Problem:
    suspects = _Suspects(list(clicks), court, size, progress)
    problem = Problem(error.fault, str(error))
    if error.fault == "outside":
        outside = np.flatnonzero(strays(Constraints(clicks, court).pixels, size))
        return suspects.blame(problem, tuple(outside.tolist()), "See {}.")
    if error.fault == "collinear":
        return suspects.collinear(problem)
    if error.fault not in ("mirrored", "mismatched"):
        return problem
    if error.fault == "mirrored" and (mirrored := suspects.mirrored(problem)):
        return mirrored
    problem = Problem("mismatched", "The clicks are mismatched: no view fits them all.")
    # A homography has a degree of freedom more than a camera, so even four points tell explanations apart.
    explained = [*suspects.swaps(problem), *suspects.misnamed(problem)]
    if explained:
        return min(explained, key=lambda each: each[0])[1]
    return suspects.strangers(problem)


@dataclass
class _Suspects:
    clicks: list[Click]
    court: Court
    size: tuple[int, int]
    progress: Progress

    def blame(self, problem: Problem, culprits: tuple[int, ...], sentence: str) -> Problem:
        names = [f"{index + 1} ({self.clicks[index].title(self.court)})" for index in culprits[:4]]
        listed = f"click {names[0]}" if len(names) == 1 else f"clicks {', '.join(names[:-1])} and {names[-1]}"
        said = sentence.replace("{}", listed, 1)
        return replace(problem, message=f"{problem.message} {said[0].upper()}{said[1:]}", culprits=culprits)

    def trial(self, clicks: Sequence[Click]) -> tuple[float, FrameCalibration | None]:
        """Pixels by which the clicks miss an ordinary camera, and their calibration if they agree."""
        self.progress(0, 0)
        constraints = Constraints(clicks, self.court)
        try:
            fit = fit_homography(constraints, self.size)
        except UnusableClicks:
            return np.inf, None
        calibration = FrameCalibration(fit.homography)
        recovery = recover_camera(fit.homography, self.size, calibration.to_court(constraints.pixels))
        cost = float(np.hypot(np.sqrt(fit.squares / len(clicks)), recovery.misfit_px))
        # Points that only just suffice agree whatever they are, so then the camera must vouch for them.
        vouched = recovery.fits or constraints.equations > UNKNOWNS + 1
        return cost, calibration if vouched and agree(constraints, calibration, self.size) else None

    def without(self, left_out: Sequence[int]) -> list[Click]:
        return [click for index, click in enumerate(self.clicks) if index not in left_out]

    def collinear(self, problem: Problem) -> Problem:
        constraints = Constraints(self.clicks, self.court)
        if constraints.rank() == UNKNOWNS:
            return problem
        for first, second in itertools.combinations(range(len(constraints.points)), 2):
            if np.allclose(constraints.positions[first], constraints.positions[second], atol=0.01):
                return self.blame(problem, (first, second), "{} name the same spot.")
        points = constraints.positions

        def thickness(index: int) -> float:
            rest = np.delete(points, index, axis=0)
            return float(np.linalg.svd(rest - rest.mean(axis=0), compute_uv=False)[1])

        odd = min(range(len(points)), key=thickness)
        in_line = tuple(index for index in range(len(points)) if index != odd)
        return self.blame(problem, in_line, "Add a landmark that is off the line through {}.")

    def mirrored(self, problem: Problem) -> Problem | None:
        """Either reflection cures it. Offer the one that puts the camera on the side that is called near."""
        options = []
        for axis in (0, 1):
            corrected = reflected(self.clicks, self.court, axis)
            if corrected and (calibration := self.trial(corrected)[1]):
                down = np.diff(
                    calibration.to_court(self.clicks[0].pixel + np.array([(0, 0), (0, 1)])), axis=0
                )
                near_axis = 0 if self.court.seen_from_end else 1
                words = "near and far" if axis == near_axis else "left and right"
                options.append((float(down[0, near_axis]), words, tuple(corrected)))
        if not options:
            return None if len(self.clicks) > 4 else problem
        _, words, best = min(options)
        message = f"The clicks are mirrored: they show the court from below. Probably {words} are swapped."
        return Problem("mirrored", message, (), f"Swap {words}", best)

    def swaps(self, problem: Problem) -> list[tuple[float, Problem]]:
        """Pairs of clicks that agree with the rest once they exchange names."""
        indices = list(range(len(self.clicks)))
        if len(indices) > _SWAPS_TRIED_UP_TO:
            indices = list(self.worst(2))
        found = []
        for pair in itertools.combinations(indices, 2):
            corrected = list(self.clicks)
            for one, other in (pair, pair[::-1]):
                corrected[one] = replace(self.clicks[other], x=self.clicks[one].x, y=self.clicks[one].y)
            cost, calibration = self.trial(corrected)
            if calibration:
                blamed = self.blame(problem, pair, "{} are probably swapped.")
                found.append((cost, replace(blamed, remedy="Swap them", corrected=tuple(corrected))))
        return found

    def misnamed(self, problem: Problem) -> list[tuple[float, Problem]]:
        """Clicks that the others place on another landmark."""
        names = list(self.court.landmarks)
        places = np.array(list(self.court.landmarks.values())).reshape(-1, 2)
        indices = range(len(self.clicks)) if len(self.clicks) <= _SWAPS_TRIED_UP_TO else self.worst(1)
        found = []
        for index in indices if names else ():
            click, others = self.clicks[index], self.trial(self.without([index]))[1]
            if others is None or click.line is not None:
                continue
            distances = np.linalg.norm(others.to_pixels(places) - click.pixel, axis=1)
            name = names[int(np.argmin(np.nan_to_num(distances, nan=np.inf)))]
            corrected = list(self.clicks)
            corrected[index] = Click(click.frame, click.x, click.y, landmark=name)
            cost, calibration = self.trial(corrected)
            if calibration:
                blamed = self.blame(problem, (index,), f"{{}} looks like the {name}.")
                found.append((cost, replace(blamed, remedy="Rename it", corrected=tuple(corrected))))
        return found

    def worst(self, most: int) -> tuple[int, ...]:
        """Leave out whichever click helps most, again and again, until the rest agree."""
        left_out: list[int] = []
        for _ in range(most):
            kept = [index for index in range(len(self.clicks)) if index not in left_out]
            trials = {index: self.trial(self.without([*left_out, index])) for index in kept}
            best = min(kept, key=lambda index: trials[index][0])
            if np.isinf(trials[best][0]):
                break
            left_out.append(best)
            if trials[best][1]:
                break
        return tuple(sorted(left_out))

    def strangers(self, problem: Problem) -> Problem:
        culprits = self.worst(_MOST_CULPRITS)
        if not culprits or self.trial(self.without(culprits))[1] is None:
            return replace(
                problem,
                message=f"{problem.message} Check their names, the court and its size. "
                "A wide-angle lens may need more clicks, or some along the lines.",
            )
        blamed = self.blame(problem, culprits, "The others agree without {}.")
        remedy = "Remove it" if len(culprits) == 1 else "Remove them"
        return replace(blamed, remedy=remedy, corrected=tuple(self.without(culprits)))
