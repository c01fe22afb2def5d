"""Film batches of mocap as a detector would see them in video. Arrays are (samples, clips, …)."""

from dataclasses import dataclass

import numpy as np

from motrellis.core.features.encoder_motion import ARMS, BONE_LENGTHS, CHAINS, HIPS, LEGS, SHOULDERS
from motrellis.core.geometry import body as joints
from motrellis.core.geometry.view import View, heading

_NOISE = np.float32([0.8, 0, 0, *2 * [0.8, 1.3, 1.8], *2 * [1, 1.3, 1.6]])
_BUILD_SPREAD = np.float32([0.06, 0.15, *2 * [0.12, 0.06, 0.07], *2 * [0.17, 0.06, 0.06]])
_BONE_PAIRS = [0, 1, 2, 3, 4, 2, 3, 4, 5, 6, 7, 5, 6, 7]
_OCCLUDABLE = np.isin(np.arange(15), ARMS + LEGS)
# Where a detector puts legs that it cannot see: below the hips, in metres.
_HANGING = np.float32([0.34, 0.63, 0.34, 0.63])


@dataclass(frozen=True)
class Footage:
    keypoints: np.ndarray
    """(samples, clips, 15, 3): x, y and confidence."""
    pose: np.ndarray
    """(samples, clips, 15, 3): the truth about the pelvis: right, down and away from the camera."""
    axes: np.ndarray
    """(clips, 3, 3): rows are those axes in the world."""
    misses: np.ndarray
    """(samples, clips, 15): the detector's errors in metres, apart from its steady offsets."""

    @property
    def up(self):
        """(clips, 3): the vertical in the camera's axes."""
        return self.axes[:, :, 2]


def film(
    directions, path, rng, cropped_share=0.35, clean_share=0.35, guessing_share=0.3, lengths=BONE_LENGTHS
):
    """Footage of unit bones and pelvis paths. Clean clips show the whole of a well-lit person.

    `guessing_share` of the detectors make up the joints that are out of the picture; the rest give none.
    """
    samples, clips = path.shape[:2]
    clean = rng.random(clips) < clean_share
    build = np.exp(_BUILD_SPREAD * _normal(rng, clips, 8)[:, _BONE_PAIRS])
    pose = (CHAINS * (lengths * build)[:, None]) @ directions
    axes = _camera_axes(pose, rng)
    pose = _to_camera(pose, axes)
    # Detectors and marker sets disagree about where a joint is, and do so steadily.
    marked = pose + _uniform(rng, 0.002, 0.024, clips, 1, 1) * _normal(rng, clips, 15, 3)
    ideal, size = _photograph(marked, _to_camera(path - path.mean(axis=0), axes), rng)
    confidence = 1 - _uniform(rng, 0, 1, clips, 1) ** 3 * _uniform(rng, 0, 0.4, clips, 15)
    confidence = confidence * _unhidden(marked, rng)
    noise = np.where(clean, _uniform(rng, 0, 0.014, clips), 0.008 * np.exp(_uniform(rng, 0, 1.5, clips)))
    errors = _drift(rng, samples, 9, clips, 15) + _uniform(rng, 0.15, 0.8, clips, 1) * _drift(
        rng, samples, 2, clips, 15
    )
    spread = noise[:, None] * _NOISE * (3 - 2 * confidence)
    points = ideal + size * spread * errors
    cropped = ~clean & (rng.random(clips) < cropped_share / (1 - clean_share))
    points, confidence = _crop(points, confidence, size, cropped, guessing_share, rng)
    points, confidence = _blunder(points, confidence, size, ~clean, rng)
    for middle, pair in ((joints.NECK, SHOULDERS), (joints.PELVIS, HIPS)):
        points[..., middle] = points[..., pair].mean(axis=-1)
        confidence[..., middle] = confidence[..., pair].mean(axis=-1)
    keypoints = np.stack([points.real, points.imag, confidence], axis=-1)
    return Footage(keypoints, pose, axes, np.abs(points - ideal) / size)


def _camera_axes(pose, rng):
    clips = pose.shape[1]
    # People are filmed from the front more often than from behind.
    around = np.where(rng.random(clips) < 0.35, rng.normal(0, 55, clips), rng.uniform(0, 360, clips))
    polar = np.where(rng.random(clips) < 0.7, rng.normal(85, 8, clips), rng.uniform(45, 100, clips))
    views = zip(heading(pose[len(pose) // 2]) + around, polar, strict=True)
    axes = np.array([View(*view).axes() for view in views])
    roll = np.radians(rng.normal(0, np.where(rng.random(clips) < 0.85, 2.5, 10)))
    plane = (axes[:, 0] + 1j * axes[:, 1]) * np.exp(1j * roll)[:, None]
    return np.stack([plane.real, plane.imag, axes[:, 2]], axis=1).astype(np.float32)


def _to_camera(vectors, axes):
    by_clip = vectors.swapaxes(0, 1)
    return (by_clip.reshape(len(axes), -1, 3) @ axes.mT).reshape(by_clip.shape).swapaxes(0, 1)


def _photograph(pose, path, rng):
    """Points as x + iy, and the size of a metre, by a camera that may follow, shake and zoom."""
    samples, clips = path.shape[:2]
    distance = 2.2 * np.exp(_uniform(rng, 0, 2, clips, 1)) - path[..., 2].min(axis=0)[:, None]
    depth = distance + path[..., 2:]
    time = np.linspace(-1, 1, samples, dtype=np.float32)[:, None, None]
    moving = rng.random((clips, 1)) < 0.5
    size = distance / depth * np.exp(moving * time * 0.05 * _normal(rng, clips, 1))
    place = path[..., :1] + 1j * path[..., 1:2]
    lag = np.exp(-0.5 * ((np.arange(samples)[:, None] - np.arange(samples)) / 5) ** 2, dtype=np.float32)
    aim = np.tensordot(lag / lag.sum(axis=1, keepdims=True), place, 1)
    follows = (
        _uniform(rng, 0, 1.6, clips, 1).clip(max=1) * aim.real
        + 1j * _uniform(rng, -0.3, 1, clips, 1).clip(0) * aim.imag
    )
    shake = _uniform(rng, 0, 0.2, clips, 1) ** 2 * _drift(rng, samples, 8, clips, 1)
    drift = time * _normal(rng, clips, 1) * np.float32(0.003 * samples)
    place = place - moving * (follows + shake + drift)
    flat = pose[..., 0] + 1j * pose[..., 1]
    # Another shape of pixel, as when video is stretched to a screen.
    stretch = np.exp(_normal(rng, clips, 1) * np.where(rng.random((clips, 1)) < 0.25, np.float32(0.12), 0))
    points = size * (flat * depth / (depth + pose[..., 2]) + place)
    return points.real * stretch + 1j * points.imag, size


def _unhidden(pose, rng):
    """Confidence falls for the limbs on the far side of a body that is seen side on."""
    samples, clips = pose.shape[:2]
    across = pose[..., joints.LEFT_SHOULDER, 2] - pose[..., joints.RIGHT_SHOULDER, 2]
    side = np.float32([{"left": 1, "right": -1, "centre": 0}[side] for side in joints.SIDES])
    behind = 2.2 * across[..., None] * side + 1.2 * (pose[..., 2] - pose[..., joints.NECK, 2:] / 2)
    behind += 0.2 * _wander(rng, samples, 8, clips, 15) - 0.3
    strength = _uniform(rng, -0.4, 1.8, clips, 1).clip(0) * _OCCLUDABLE
    return (1 - strength * behind.clip(0)).clip(0.03, 1)


def _crop(points, confidence, size, cropped, guessing_share, rng):
    """Joints below the picture's edge, or behind furniture, are lost or guessed at."""
    samples, clips = points.shape[:2]
    neck = points[..., joints.NECK].imag
    edge = neck.mean(axis=0) + _uniform(rng, 0.3, 1.15, clips)
    edge = np.where(cropped, np.maximum(edge, neck.max(axis=0) + 0.1), np.inf)[:, None]
    out = ((points.imag - edge) / np.float32(0.12) + 0.5).clip(0, 1)
    # Without the hips to hold on to, the whole figure trembles.
    tremor = _drift(rng, samples, 2, clips, 1) + 0.7 * _drift(rng, samples, 2, clips, 15)
    points = points + size * out[..., joints.PELVIS, None] * _uniform(rng, 0, 0.025, clips, 1) * tremor
    guess = points + size * 0.06 * _drift(rng, samples, 12, clips, 15)
    upright = points[..., joints.PELVIS, None] - points[..., joints.NECK, None]
    down = (
        1j * size + _uniform(rng, 0, 2, clips, 1) * upright + 0.3 * size * _drift(rng, samples, 12, clips, 1)
    )
    reach = size * _HANGING * _uniform(rng, 0.6, 1.2, clips, 1) * down / np.abs(down)
    guess[..., LEGS] += points[..., np.repeat(HIPS, 2)] + reach - points[..., LEGS]
    # Some detectors are sure of what they make up.
    doubt = _uniform(rng, 0.2, 1, clips, 1) ** 3 * _uniform(rng, 0.2, 0.9, clips, 15)
    doubt[:, HIPS] = _uniform(rng, 0, 1, clips, 1) ** 0.7
    doubt *= rng.random((clips, 1)) < guessing_share
    return points + out * (guess - points), confidence + out * (np.minimum(doubt, confidence) - confidence)


def _blunder(points, confidence, size, hard, rng):
    """For a while: left and right change places, a limb goes astray, a joint or the whole person is lost."""
    samples, clips = points.shape[:2]

    def spell(share, longest):
        start, time = rng.uniform(-2, samples, clips), np.arange(samples)[:, None]
        chosen = rng.random(clips) < np.where(hard, share, share / 5)
        return (chosen & (time >= start) & (time < start + rng.uniform(1, longest, clips)))[..., None]

    for share, longest, group in ((0.3, 8, LEGS), (0.15, 16, LEGS), (0.08, 8, ARMS), (0.15, 20, range(15))):
        swapped = spell(share, longest) & np.isin(np.arange(15), group)
        points = np.where(swapped, points[..., joints.MIRROR], points)
        confidence = np.where(swapped, confidence[..., joints.MIRROR], confidence)
    limbs = np.zeros((4, 15), np.float32)
    np.put_along_axis(limbs, np.reshape(ARMS + LEGS, (4, 2)), np.float32([0.5, 1]), axis=1)
    for share, longest in ((0.5, 6), (0.3, 24)):
        astray = spell(share, longest) * limbs[rng.integers(4, size=clips)]
        points = points + astray * size * 0.15 * _normal(rng, clips, 2).view(np.complex64)
        confidence = confidence * (1 - astray * _uniform(rng, 0, 0.8, clips, 1))
    lost = spell(0.2, 8) | (spell(0.2, samples) & (rng.random((clips, 15)) < 0.15))
    # Many files give no confidence at all, only whether a joint was found.
    confidence = np.where(
        rng.random((clips, 1)) < np.where(hard, 0.05, 0.25)[:, None], confidence > 0.02, confidence
    )
    lost |= confidence <= 0
    return np.where(lost, np.complex64(np.nan), points), confidence


def _drift(rng, samples, period, clips, count):
    """`_wander` in the picture's plane."""
    return _wander(rng, samples, period, clips, 2 * count).view(np.complex64)


def _wander(rng, samples, period, *shape):
    """Noise of about unit size that takes `period` samples to change."""
    knots = np.arange(samples // period + 3)
    times = np.arange(samples)[:, None] / period + rng.random()
    blend = 1.2 * (1 - np.abs(times - knots)).clip(0).astype(np.float32)
    return np.tensordot(blend, _normal(rng, len(knots), *shape), 1)


def _normal(rng, *shape):
    return rng.standard_normal(shape, np.float32)


def _uniform(rng, low, high, *shape):
    return low + (high - low) * rng.random(shape, np.float32)
