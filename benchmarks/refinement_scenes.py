"""Scenes with known truth, made of CMU takes and seen through a noisy detector.

The detector is written apart from the one that the lifter was trained on.
"""

from dataclasses import dataclass

import numpy as np
from propagation_shots import NBA, SIZE, ubc_cameras
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from motrellis.core.court.camera import Camera, FrameCalibration
from motrellis.core.court.propagation.calibration import Calibration, Shot
from motrellis.core.features.encoder_motion import ARMS, BONE_LENGTHS, CHAINS, LEGS, bone_directions
from motrellis.core.geometry.body import JOINTS, MIRROR, PELVIS, stature
from motrellis.core.geometry.timing import MATCH_FPS
from motrellis.core.geometry.view import heading
from motrellis.core.people.tracks import Tracks, boxes_around
from motrellis.core.retrieval.library import Library
from motrellis.core.tables import read_table
from motrellis.core.trellis.refinement.points import ANKLE_HEIGHT, OTHER_SIDE
from motrellis.core.trellis.refinement.volumes import overlaps
from support import real_data

FPS = 30
_PIECE, _BLEND = 24, 8
_FADE = (0.5 + 0.5 * np.cos(np.pi * (np.arange(_PIECE) / _BLEND).clip(max=1)))[:, None, None]
_SPREAD_M = (4.5, 3.0)


@dataclass(frozen=True, eq=False)
class Staged:
    truth: np.ndarray
    """(people, frames, 15, 3)."""
    cameras: list[Camera]
    tracks: Tracks
    size: tuple[int, int]
    calibration: Calibration | None = None
    """The cameras, about a pixel off."""


class Cmu:
    def __init__(self, split):
        mocap = real_data() / "mocap"
        self.library = Library.open(mocap / "cmu")
        table = read_table(mocap / "cmu_takes.csv", ["take", "captured_fps", "same_as", "split"])
        rows = {row.text("take"): row for row in table}
        self.training = [take for take in self.library.takes if rows[take.name].text("split") == "train"]
        """The library for a scene: no subject group of the split is in it."""
        bodies = [
            self.library.body(take)
            for take in self.library.takes
            if (row := rows[take.name]).text("split") == split
            and not row.text("same_as")
            and row.text("captured_fps") != "60"
        ]
        self.bodies = [_standard(body) for body in bodies if len(body) > _PIECE]
        pieces = [
            body[start : start + _PIECE] for body in self.bodies for start in range(0, len(body) - _PIECE, 3)
        ]
        self.pieces = np.array([_turned(p, -heading(p[0]), p[0, PELVIS]) for p in pieces if _on_its_feet(p)])
        """Each starts at the origin, facing +X."""


def _standard(body):
    """On one figure, so that takes can be joined, with the floor at 0."""
    directions, path = bone_directions(body)
    pose, lowest = (CHAINS * BONE_LENGTHS) @ directions, body[..., 2].min(axis=1)
    path[:, 2] = (lowest - np.percentile(lowest, 20)).clip(-0.02) + ANKLE_HEIGHT - pose[..., 2].min(axis=1)
    return pose + path[:, None]


def _on_its_feet(piece):
    grounded = piece[[0, -1]][:, LEGS, 2].min(axis=1).max() < 0.13
    steps = np.linalg.norm(np.diff(piece, axis=0), axis=-1)
    return grounded and piece[:, PELVIS, 2].min() > 0.6 and steps.max() < 0.45


def _turned(body, degrees, about=(0, 0, 0), to=(0, 0, 0)):
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    return (body - np.multiply(about, (1, 1, 0))) @ turn.T + np.multiply(to, (1, 1, 0))


def _built(body, height, rng):
    """With a build of their own, and the lowest joint as far off the floor as before."""
    change = rng.normal(0, 0.05, len(BONE_LENGTHS))
    pose = (CHAINS * BONE_LENGTHS * np.exp((change + change[OTHER_SIDE]) / 2)) @ bone_directions(body)[0]
    built = pose + body[:, PELVIS, None]
    built[..., 2] += (body[..., 2].min(axis=1) - built[..., 2].min(axis=1))[:, None]
    return built * height / stature(built)


def _at_video_rate(body, frames):
    return CubicSpline(np.arange(len(body)) / MATCH_FPS, body)(np.arange(frames) / FPS)


def _touches(body, others, depth):
    near = (other for other in others if np.linalg.norm((body - other)[:, PELVIS], axis=-1).min() < 1.2)
    return any(overlaps(body, other).max() > depth for other in near)


def _player(pieces, goals, eagerness, others, rng):
    """Pieces that follow on from each other, chosen to chase a moving goal and to miss the other players."""
    height = rng.uniform(1.8, 2.1)
    size = height / stature(pieces[0])
    openings = np.hstack([pieces[:, 0], 2 * (pieces[:, 2] - pieces[:, 0])]).reshape(len(pieces), -1)
    liveliness = np.linalg.norm(np.diff(pieces, axis=1), axis=-1).mean(axis=(1, 2)) * MATCH_FPS
    liveliness += 6 * pieces[..., 2].min(axis=2).max(axis=1).clip(max=0.4)
    body = _turned(pieces[rng.integers(len(pieces)), :3], rng.uniform(0, 360), to=goals[0] / size)
    while len(body) < len(goals):
        start, facing, place = len(body) - 1, heading(body[-1]), body[-1, PELVIS]
        last = _turned(body[-3:], -facing, place)
        jolts = np.linalg.norm(openings - np.vstack([last[-1], 2 * (last[-1] - last[0])]).ravel(), axis=1)
        end, numbers = (
            min(start + _PIECE, len(goals)),
            rng.choice(np.argsort(jolts - 0.25 * liveliness)[:800], 300, replace=False),
        )
        turns = Rotation.from_euler("z", facing + rng.normal(0, 25, (300, 1)), degrees=True).as_matrix()
        options = pieces[numbers] @ turns.mT[:, None] + place * (1, 1, 0)
        options = (options + _FADE * (body[-1] - options[:, :1]))[:, : end - start]
        astray = np.linalg.norm((size * options[:, :, PELVIS] - goals[start:end])[..., :2], axis=-1)
        ranked = options[
            np.argsort(
                jolts[numbers] + eagerness * astray[:, -_PIECE // 2 :].mean(axis=1) - liveliness[numbers]
            )
        ]
        free = (
            piece for piece in ranked if not _touches(size * piece, [other[start:end] for other in others], 0)
        )
        body = np.concatenate([body, next(free, ranked[0])[1:]])
    return _built(body, height, rng)


def game(cmu, seed=0, players=10, frames=500):
    """Pairs of players mark each other, and follow a real camera through its widest pan."""
    rng = np.random.default_rng(seed)
    cameras = ubc_cameras(frames)
    samples = (np.arange(frames * MATCH_FPS // FPS + 2) * FPS // MATCH_FPS + FPS).clip(max=frames - 1)
    aims = np.array([cameras[frame].to_ground(np.divide(SIZE, 2), 1.0) for frame in samples])
    bodies = []
    while len(bodies) < players:
        goals = (aims + rng.uniform(-1, 1, 2) * _SPREAD_M).clip(*np.outer((-0.45, 0.45), NBA.size))
        goals = np.pad(goals, ((0, 0), (0, 1)))
        if marking := len(bodies) % 2:
            goals = bodies[-1][:, PELVIS].copy()
            goals[0, :2] += rng.normal(0, 1, 2)
        body = _player(cmu.pieces, goals, 4 if marking else 2, bodies, rng)
        if not _touches(body, bodies, 0.02):
            bodies.append(body)
    truth = np.array([_at_video_rate(body, frames) for body in bodies])
    tracks = detected(truth, cameras, SIZE, rng)
    tremors = Rotation.from_rotvec(_wander(rng, 15, frames, 3) * 0.7 / cameras[0].focal).as_matrix()
    found = [
        Camera(each.K, turn @ each.R, turn @ each.t) for each, turn in zip(cameras, tremors, strict=True)
    ]
    known = [FrameCalibration.of_camera(camera, 1.0) for camera in found]
    return Staged(
        truth, cameras, tracks, SIZE, Calibration(known, [Shot(0, frames, "fixed")], SIZE, FPS, tracks.times)
    )


PHONES = ("fixed", "hand-held", "panning", "going along", "legs cut off", "jumping, hand-held")


def phone(cmu, kind, seed, frames=150):
    """One take of one person, in an upright phone's picture."""
    rng = np.random.default_rng(seed)
    count = frames * MATCH_FPS // FPS + 1
    stretches = (
        body[start : start + count] for body in cmu.bodies for start in range(0, len(body) - count, count)
    )
    usable = [each for each in stretches if _on_its_feet(each)]
    ways = np.array([np.ptp(each[:, PELVIS], axis=0).sum() + 0.3 for each in usable])
    if kind.startswith("jumping"):
        ways = np.array([(each[..., 2].min(axis=1) > 0.3).sum() in range(4, 40) for each in usable])
    body = _built(usable[rng.choice(len(usable), p=ways / ways.sum())], rng.uniform(1.55, 1.9), rng)
    truth = _turned(_at_video_rate(body, frames), rng.uniform(0, 360), body[:, PELVIS].mean(axis=0))
    way = gaussian_filter1d(truth[:, PELVIS] * (1, 1, 0), 10, axis=0, mode="nearest")
    positions = np.array([0, way[:, 1].min() - rng.uniform(2.8, 4.5), rng.uniform(1, 1.7)])
    positions = positions + way * (kind == "going along")
    targets = (0, 0, 0.9) + way * (kind in ("panning", "going along"))
    if kind not in ("fixed", "legs cut off"):
        targets += 0.04 * _wander(rng, 10, frames, 3) + 0.005 * _wander(rng, 2, frames, 3)
    size, focal = (1920, 1080), rng.uniform(1200, 2000)
    cameras = [Camera.looking_at(*pair, focal, size) for pair in zip(positions, targets, strict=True)]
    tracks = detected(truth[None], cameras, size, rng)
    if kind == "legs cut off":
        tracks.keypoints[:, :, LEGS] = np.nan
    return Staged(truth[None], cameras, tracks, size)


def detected(truth, cameras, size, rng):
    """Errors of 2 to 4 cm, steady and drifting; three times that behind somebody else; and swapped legs."""
    people, frames = truth.shape[:2]
    pixels = np.stack([camera.project(truth[:, frame]) for frame, camera in enumerate(cameras)], axis=1)
    depths = np.stack(
        [truth[:, frame] @ camera.R[2] + camera.t[2] for frame, camera in enumerate(cameras)], axis=1
    )
    metre = (np.array([camera.focal for camera in cameras])[:, None] / depths)[..., None]
    hidden = np.zeros(depths.shape, bool)
    for other in range(people):
        for joint in (0, 1, 2, 10, 13):
            near = np.linalg.norm((pixels - pixels[other, :, joint, None]) / metre, axis=-1) < 0.18
            hidden |= near & (depths > depths[other, :, joint, None] + 0.2)
    hidden = gaussian_filter1d(hidden.astype(float), 1.5, axis=1)
    errors = 0.01 * rng.standard_normal((people, 15, 2)) + sum(
        sigma * _wander(rng, period, frames, people, 15, 2) for sigma, period in ((0.012, 6), (0.007, 0.7))
    )
    looseness = np.where(np.isin(np.arange(15), ARMS + LEGS), 1.3, 1) * (1 + 2 * hidden)
    pixels += metre * looseness[..., None] * errors.swapaxes(0, 1)
    swapped = (_wander(rng, 2, frames, people).T > 2.1)[..., None] & np.isin(np.arange(15), LEGS)
    pixels = np.where(swapped[..., None], pixels[:, :, MIRROR], pixels)
    confidence = (0.95 - 0.55 * hidden + 0.05 * rng.standard_normal(hidden.shape)).clip(0.05, 1)
    keypoints = np.concatenate([pixels, confidence[..., None]], axis=-1).astype(np.float32)
    keypoints[~((pixels >= 0) & (pixels < size)).all(axis=-1)] = np.nan
    keypoints[np.isfinite(keypoints[..., 0]).sum(axis=-1) < 8] = np.nan
    return Tracks(
        tuple(range(1, people + 1)), boxes_around(keypoints), keypoints, JOINTS, np.arange(frames) / FPS
    )


def _wander(rng, sigma, *shape):
    noise = gaussian_filter1d(rng.standard_normal(shape), sigma, axis=0)
    return noise / noise.std()
