"""The camera and the floor of a video with no court, from the people alone.

People stand upright on one plane and travel as their limbs say. That gives the camera's tilt, roll, height
and focal length. If no fixed camera explains their travel, then the camera moved.
"""

from dataclasses import dataclass, fields

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from ...arrays import Bools, Floats, Ints
from ...court.camera import Camera, intrinsics
from ...geometry.timing import MATCH_FPS, interpolate
from ...geometry.view import heading
from .equations import forgiven
from .points import ANKLE_HEIGHT, SIZE_SPREAD
from .sightings import Sighting, averaged, axes_towards

_USUAL_FOCAL = 0.95
"""In the picture's longer sides: about a phone's main camera."""
_FOCAL_SPREAD, _FOCAL_RANGE = 0.5, (0.35, 8)
_PACE_SPREAD, _PACE_RANGE = 0.1, (0.8, 1.25)
_SIZES = slice(5, None)
_STEP = MATCH_FPS // 2
_MOST_ROWS = 400
_UP_SIGMA = np.radians(4)
_SPEED_SIGMA, _TURNING_SIGMA = 0.2, 0.2
_MOVING = 1.0
"""The misfit of a fixed camera, in sigmas, from which on it is taken to move."""


def usual_camera(size: tuple[int, int]) -> Camera:
    return Camera.looking_at(np.zeros(3), np.array([0, 1, 0]), _USUAL_FOCAL * max(size), size)


@dataclass(frozen=True, eq=False)
class _Rows:
    """One for each person and sample, as `usual_camera` sees them. Vectors are in the lifter's axes."""

    person: Ints
    sample: Ints
    offset: Floats
    """From the camera to the pelvis, in the usual camera's world."""
    moved: Floats
    """How that changes over the `_STEP` samples around, which take `seconds`."""
    seconds: Floats
    travel: Floats
    travel_doubt: Floats
    up: Floats
    foot: Floats
    height: Floats
    """Of that foot above the floor."""
    height_doubt: Floats
    turning: Floats
    """The heading's rate in radians a second."""

    def __getitem__(self, rows: Bools) -> "_Rows":
        return _Rows(*(getattr(self, field.name)[rows] for field in fields(self)))


def _rows_of(sighting: Sighting, person: int) -> tuple[Floats | Ints, ...]:
    lifted, count = sighting.lifted, len(sighting.at)
    index = np.arange(count)
    before, after = (index - _STEP // 2).clip(0), (index + _STEP // 2).clip(max=count - 1)
    seconds = (after - before).clip(1) / MATCH_FPS
    way = (lifted.velocity.cumsum(axis=0) - lifted.velocity / 2) / MATCH_FPS
    lowest = (lifted.poses @ lifted.up[..., None]).argmin(axis=1)[:, 0]
    facing = np.unwrap(np.radians(heading(sighting.poses)))
    return (
        np.full(count, person),
        sighting.samples.start + index,
        sighting.offsets,
        sighting.offsets[after] - sighting.offsets[before],
        seconds,
        way[after] - way[before],
        lifted.velocity_doubt * seconds + 0.03,
        lifted.up,
        lifted.poses[index, lowest],
        lifted.clearance + ANKLE_HEIGHT,
        lifted.clearance_doubt + lifted.pose_doubt[index, lowest, 0],
        (facing[after] - facing[before]) / seconds,
    )


class _Guess:
    """The rows in a level world, for these numbers: zoom, tilt, roll, height, pace, and each person's size.

    Pace is a factor on the lifter's speeds. Like the zoom and the sizes, it is given as a logarithm.
    """

    def __init__(self, rows: _Rows, numbers: Floats) -> None:
        self.rows, self.zoom, self.height = rows, np.exp(numbers[0]), numbers[3]
        self.turn = Rotation.from_euler("yx", [numbers[2], numbers[1]]).as_matrix()
        stretch, sizes = np.array([1, self.zoom, 1]), np.exp(numbers[_SIZES])[rows.person, None]
        self.axes = axes_towards(rows.offset * stretch) @ self.turn.T
        self.offset, self.moved = (
            sizes * (each * stretch) @ self.turn.T for each in (rows.offset, rows.moved)
        )
        self.travel, self.up = sizes * np.exp(numbers[4]) * self._placed(rows.travel), self._placed(rows.up)
        self.floor = self.offset[:, 2] + sizes[:, 0] * (self._placed(rows.foot)[:, 2] - rows.height)
        """Where each foot says that the floor is, from the camera."""
        self.range_doubt = 0.015 * np.linalg.norm(self.offset, axis=1)
        self.floor_doubt = rows.height_doubt + 2 * self.range_doubt * np.abs(self.axes[:, 2, 2]) + 0.02

    def _placed(self, vectors: Floats) -> Floats:
        return (vectors[:, None] @ self.axes)[:, 0]

    def floor_misses(self) -> Floats:
        return np.asarray((self.floor + self.height) / self.floor_doubt)

    def travel_misses(self) -> Floats:
        """(rows, 3) in the lifter's axes and in sigmas."""
        doubts = self.rows.travel_doubt[:, None] + self.range_doubt[:, None] * (0, 0, 1)
        return np.asarray((self.axes @ (self.travel - self.moved)[..., None])[..., 0] / doubts)


def _fitted(rows: _Rows, people: int, fixed: bool) -> Floats:
    rows = rows[(rows.sample - rows.sample[0]) % max(_STEP // 2, len(rows.sample) // _MOST_ROWS) == 0]
    together = rows.sample[:, None] == rows.sample
    # Whatever all people seem to do at once may be a moving camera's doing, and says little here.
    own = np.eye(len(together)) - (0 if fixed else 0.97 * together / together.sum(axis=1, keepdims=True))

    def misses(numbers: Floats) -> Floats:
        guess = _Guess(rows, numbers)
        placed = own @ np.column_stack([guess.travel_misses(), guess.floor_misses()])
        evidence = np.column_stack([placed, guess.up[:, :2] / _UP_SIGMA]).ravel()
        # Neighbouring rows share their errors, so many of them must not drown the priors.
        evidence *= np.sqrt(forgiven(evidence / 3) * min(0.5, 40 * people / len(rows.sample)))
        return np.concatenate(
            [evidence, numbers[[0, 4]] / (_FOCAL_SPREAD, _PACE_SPREAD), numbers[_SIZES] / SIZE_SPREAD]
        )

    numbers = np.zeros(_SIZES.start + people)
    up = _Guess(rows, numbers).up.mean(axis=0)
    numbers[1:3] = np.arctan2(up[1], np.hypot(up[0], up[2])), -np.arctan2(up[0], up[2])
    numbers[3] = -np.median(_Guess(rows, numbers).floor)
    bounds = np.full((2, len(numbers)), [[-np.inf], [np.inf]])
    bounds[:, 0] = np.log(np.divide(_FOCAL_RANGE, _USUAL_FOCAL))
    bounds[:, 4] = np.log(_PACE_RANGE)
    bounds[:, _SIZES] = [[-0.8], [0.4]]
    numbers = least_squares(misses, numbers, bounds=(bounds[0], bounds[1]), ftol=1e-3, max_nfev=25).x
    # The picture does not tell the scene's size, so its people are of average height between them.
    numbers[3] /= np.exp(numbers[_SIZES].mean())
    numbers[_SIZES] -= numbers[_SIZES].mean()
    return np.asarray(numbers)


def estimate_cameras(sightings: list[Sighting], times: Floats, size: tuple[int, int]) -> list[Camera | None]:
    """A camera for each frame, from sightings by `usual_camera`. The first person starts over the origin."""
    people = sorted({sighting.person for sighting in sightings})
    parts = [_rows_of(sighting, people.index(sighting.person)) for sighting in sightings]
    rows = _Rows(*map(np.concatenate, zip(*parts, strict=True)))
    usual, guess = usual_camera(size), _Guess(rows, _fitted(rows, len(people), fixed=True))
    if _misfit(guess) < _MOVING:
        turn = usual.R @ guess.turn.T
        position = np.array([*-guess.offset[0, :2], guess.height])
        return [Camera(intrinsics(usual.focal * guess.zoom, size), turn, -turn @ position)] * len(times)
    guess = _Guess(rows, _fitted(rows, len(people), fixed=False))
    angles, positions = (interpolate(each, (times - times[0]) * MATCH_FPS) for each in _camera_path(guess))
    turns = usual.R @ (Rotation.from_euler("xyz", angles).as_matrix() @ guess.turn).mT
    lens = intrinsics(usual.focal * guess.zoom, size)
    return [Camera(lens, turn, -turn @ position) for turn, position in zip(turns, positions, strict=True)]


def _over_time(rows: _Rows, values: Floats, doubts: Floats, sigma: float) -> Floats:
    """(samples, ...): what everybody's rows say on average around each sample."""
    totals = np.bincount(rows.sample, doubts**-2.0).astype(float)
    sums = np.zeros((len(totals), *values.shape[1:]))
    np.add.at(sums, rows.sample, (values.T / doubts**2).T)
    return averaged((sums.T / totals.clip(1e-12)).T, totals, sigma)


def _misfit(guess: _Guess) -> float:
    """How far everybody's travel and feet are off together, in the worst second."""
    misses = np.column_stack([guess.travel_misses(), guess.floor_misses()])
    shared = _over_time(guess.rows, misses, np.ones(len(misses)), _STEP)
    return float(np.linalg.norm(shared, axis=1).max())


def _camera_path(guess: _Guess) -> tuple[Floats, Floats]:
    """On each sample: the angles about X, Y and Z that follow `guess.turn`, and the camera's position."""
    rows = guess.rows
    leaning = _over_time(rows, guess.up, np.ones(len(guess.up)), 2 * MATCH_FPS)
    angles = np.column_stack([leaning[:, 1], -leaning[:, 0], np.zeros(len(leaning))])
    # What people seem to do less than they really do is the camera's doing.
    drift, doubts = (guess.travel - guess.moved) / rows.seconds[:, None], rows.travel_doubt
    around = np.cross((0, 0, 1), guess.offset)
    rates = _over_time(rows, (drift * around).sum(axis=1) / (around**2).sum(axis=1).clip(1), doubts, 3)
    rates *= _panned_share(rows, drift, around, rates[rows.sample])
    angles[:, 2] = (rates.cumsum() - rates / 2) / MATCH_FPS
    turns = Rotation.from_euler("xyz", angles).as_matrix()[rows.sample]
    drift -= rates[rows.sample, None] * around
    velocity = _over_time(rows, (turns @ drift[..., None])[..., 0], doubts, 3)
    positions = (velocity.cumsum(axis=0) - velocity / 2) / MATCH_FPS
    offsets = (turns @ guess.offset[..., None])[..., 0]
    positions -= positions[rows.sample[0]] + offsets[0]
    positions[:, 2] = -_over_time(rows, guess.floor + (offsets - guess.offset)[:, 2], guess.floor_doubt, 8)
    return angles, positions


def _panned_share(rows: _Rows, drift: Floats, around: Floats, rates: Floats) -> float:
    """A camera keeps up with people by turning or by going along.

    With the right mix they agree on how it went along, and they turn least themselves.
    """

    def cost(share: float) -> float:
        along = drift - share * rates[:, None] * around
        apart = along - _over_time(rows, along, rows.travel_doubt, 3)[rows.sample]
        disagreement = np.log1p((apart**2).sum(axis=1) / _SPEED_SIGMA**2).mean()
        turning = np.log1p(((rows.turning + share * rates) / _TURNING_SIGMA) ** 2).mean()
        # Where nothing tells, it turned, which is far more common.
        return float(disagreement + turning / (rows.person.max() + 1) - 0.05 * share)

    return float(min(np.linspace(0, 1, 11), key=cost))
