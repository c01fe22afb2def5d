"""What the clicks of one frame demand of a homography."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .camera import homogeneous, transform
from .clicks import Click
from .distortion import Distortion
from .lines import Line
from .template import Court

UNKNOWNS = 8
"""The degrees of freedom of a homography."""

_NEGLIGIBLE = 4e-3


class Constraints:
    """A point gives two equations, and a click along a line gives one."""

    def __init__(self, clicks: Sequence[Click], court: Court) -> None:
        self.pixels = np.array([click.pixel for click in clicks]).reshape(-1, 2)
        self.points = np.flatnonzero([click.line is None for click in clicks])
        self.positions = np.array([clicks[i].on_court(court) for i in self.points.tolist()]).reshape(-1, 2)
        self.lines: dict[Line, list[int]] = {}
        for index, click in enumerate(clicks):
            if click.line is not None:
                self.lines.setdefault(court.lines[court.line_named(click.line)], []).append(index)
        self.equations = len(clicks) + len(self.points)

    def misses(self, homography: Floats, distortion: Distortion | None) -> Floats:
        """(N, 2) pixels from each click to where it belongs; for a line, the distance and a zero."""
        misses = np.zeros_like(self.pixels)
        ideal = transform(homography, self.positions)
        misses[self.points] = (distortion.apply(ideal) if distortion else ideal) - self.pixels[self.points]
        if self.lines:
            nearby = self.pixels[:, None] + np.array([(0, 0), (0.5, 0), (0, 0.5)])
            ground = transform(
                np.linalg.pinv(homography), distortion.remove(nearby) if distortion else nearby
            )
            for line, indices in self.lines.items():
                metres = line.offsets(ground[indices])[0]
                per_pixel = 2 * np.linalg.norm(metres[:, 1:] - metres[:, :1], axis=1)
                misses[indices, 0] = metres[:, 0] / np.maximum(per_pixel, 1e-12)
        return misses

    def rank(self, arcs: bool = True) -> int:
        """How many of the homography's unknowns the clicked features fix, judged on the court alone."""
        places = [np.repeat(self.positions, 2, axis=0)]
        normals: list[Floats] = [np.tile(np.eye(2), (len(self.positions), 1))]
        for line, indices in self.lines.items():
            if arcs or line.centre is None:
                along = line.sampled(float(np.ptp(line.points, axis=0).max()) / 64)
                spread = np.linspace(0.1, 0.83, min(len(indices), 2 if line.centre is None else 5))
                places.append(along[(spread * len(along)).astype(int)])
                normals.append(line.offsets(places[-1])[1])
        at, normal = np.vstack(places), np.vstack(normals)
        if not len(at):
            return 0
        at = transform(normaliser(at), at)
        across = np.column_stack([normal, -(normal * at).sum(axis=1)])
        strengths = np.linalg.svd(_products(across, homogeneous(at)), compute_uv=False)
        return min(int((strengths > _NEGLIGIBLE * strengths[0]).sum()), UNKNOWNS)

    def features(self) -> Floats:
        """Court points that outline everything clicked."""
        return np.vstack(
            [self.positions, *(line.points[[0, len(line.points) // 2, -1]] for line in self.lines)]
        )

    def linear_solution(self) -> Floats:
        """The homography from the points and straight lines, which are linear in its inverse."""
        from_court, from_picture = normaliser(self.features()), normaliser(self.pixels)
        pixels = homogeneous(transform(from_picture, self.pixels))
        # A point is the crossing of two court lines.
        court_lines = [line for x, y in self.positions for line in ((1, 0, -x), (0, 1, -y))]
        owners = np.repeat(self.points, 2).tolist()
        for line, indices in self.lines.items():
            if line.centre is None:
                offset, normal = line.offsets(np.zeros(2))
                court_lines += [(normal[0], normal[1], offset)] * len(indices)
                owners += indices
        equations = _products(np.array(court_lines) @ np.linalg.inv(from_court), pixels[owners])
        inverse = np.linalg.svd(equations.T @ equations)[2][-1].reshape(3, 3)
        return np.asarray(np.linalg.inv(from_picture) @ np.linalg.pinv(inverse) @ from_court)


def normaliser(points: Floats) -> Floats:
    """The similarity that centres points and gives them unit spread."""
    centre = points.mean(axis=0)
    spread = max(float(np.sqrt(((points - centre) ** 2).sum(axis=1).mean())), 1e-9)
    x, y = centre / spread
    return np.array([[1 / spread, 0, -x], [0, 1 / spread, -y], [0, 0, 1]])


def _products(left: Floats, right: Floats) -> Floats:
    return (left[:, :, None] * right[:, None, :]).reshape(-1, 9)
