"""Known cameras over courts, the clicks that they would give, and plain pictures of what they see."""

from dataclasses import replace

import cv2
import numpy as np

from motrellis.core.court.camera import Camera, FrameCalibration
from motrellis.core.court.clicks import Click
from motrellis.core.court.template import load_court

SIZE = (1280, 720)
NBA = load_court("nba")
BROADCAST = Camera.looking_at(np.array([0.5, -30, 12]), np.array([-8.0, 0, 0]), 2000, SIZE)
ACTION = replace(
    Camera.looking_at(np.array([-8.0, -11, 6]), np.array([-7.0, -2, 0]), 640, SIZE), k1=-0.25, k2=0.06
)
SPREAD = [
    "far left corner",
    "near left corner",
    "near left hash at sideline",
    "far left hash at sideline",
    "far left lane corner",
    "near left lane at baseline",
    "left three-point top",
]


def pixels_of(camera, positions):
    return FrameCalibration.of_camera(camera).to_pixels(np.asarray(positions, float))


def in_view(pixels, size=SIZE):
    return ((pixels >= 0) & (pixels <= np.subtract(size, 1))).all(axis=-1)


def landmark_clicks(camera, names=None, court=NBA, noise=0.0, seed=0, frame=0):
    """Clicks on the named landmarks, or on all that are in view."""
    random = np.random.default_rng(seed)
    names = names or [name for name, at in court.landmarks.items() if in_view(pixels_of(camera, at))]
    pixels = pixels_of(camera, [court.landmarks[name] for name in names])
    pixels += random.normal(0, noise, pixels.shape)
    return [Click(frame, x, y, landmark=name) for name, (x, y) in zip(names, pixels.tolist(), strict=True)]


def line_clicks(camera, name, count, court=NBA, noise=0.0, seed=0):
    pixels = pixels_of(camera, court.lines[name].sampled(0.05))
    pixels = pixels[in_view(pixels)]
    pixels = pixels[(np.linspace(0.05, 0.9, count) * len(pixels)).astype(int)]
    pixels += np.random.default_rng(seed).normal(0, noise, pixels.shape)
    return [Click(0, x, y, line=name) for x, y in pixels.tolist()]


def court_error_px(calibration, camera, court=NBA, size=SIZE):
    """The mean distance between the true and the calibrated lines, over what is in view."""
    positions = court.fine_points[0]
    true = pixels_of(camera, positions)
    return np.linalg.norm(calibration.to_pixels(positions) - true, axis=1)[in_view(true, size)].mean()


def court_picture(camera, court=NBA, size=SIZE, floor=(196, 150, 100), paint=(245, 245, 245), players=0):
    """Painted lines on a grainy floor, with upright blobs for players."""
    fine = 3
    cover = np.zeros((size[1] * fine, size[0] * fine), np.uint8)
    for line in court.lines.values():
        along = line.sampled(0.25)
        side = line.offsets(along)[1] * max(line.width, 0.04) / 2
        edges = (pixels_of(camera, [along - side, along + side]) + 0.5) * fine - 0.5
        for quad in np.stack([edges[0, :-1], edges[0, 1:], edges[1, 1:], edges[1, :-1]], axis=1):
            if np.abs(quad).max() < 30000:
                cv2.fillConvexPoly(cover, np.rint(quad * 16).astype(np.int32), 255, cv2.LINE_8, 4)
    cover = cv2.resize(cover, size, interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
    picture = np.float32(floor) + cover * np.subtract(paint, floor, dtype=np.float32)
    random = np.random.default_rng(0)
    for x, y in random.uniform((0, 0), size, (players, 2)).astype(int).tolist():
        cv2.ellipse(picture, (x, y), (14, 55), 0, 0, 360, random.uniform(0, 255, 3).tolist(), -1)
    picture = cv2.GaussianBlur(picture, (0, 0), 0.6) + 3 * random.standard_normal(cover.shape, np.float32)
    return np.clip(picture, 0, 255).astype(np.uint8)
