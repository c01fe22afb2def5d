"""Small generated videos of a court, whose true cameras are known."""

from functools import cache

import numpy as np

from motrellis.core.court.camera import Camera
from motrellis.core.demo.arena import Arena
from motrellis.core.video.writer import write_video
from support.court_views import NBA, court_error_px, in_view, landmark_clicks, pixels_of

SIZE = (480, 270)
FPS = 10


@cache
def arena(seed=0):
    return Arena(NBA, SIZE, detail=40, players=5, seed=seed)


def aimed(x, position=(0, -24, 9), focal=650):
    """A camera that looks at the point `x` metres along the court."""
    return Camera.looking_at(np.array(position, float), np.array([x, 0.5, 0.6]), focal, SIZE)


def pan(start, stop, count, **where):
    return [aimed(x, **where) for x in np.linspace(start, stop, count)]


def pictures_from(cameras, seed=0):
    return [arena(seed).picture(camera, frame / FPS) for frame, camera in enumerate(cameras)]


def film(path, pictures):
    write_video(path, pictures, FPS)
    return path


def clicks_on(cameras, frame, noise=0.7, count=6):
    """Clicks on landmarks in view, each as far as can be from those before it."""
    pixels = {name: pixels_of(cameras[frame], at) for name, at in NBA.landmarks.items()}
    visible = [name for name, pixel in pixels.items() if in_view(pixel, SIZE)]
    names = visible[:1]
    while len(names) < count:
        names.append(max(visible, key=lambda new: min(np.hypot(*pixels[new] - pixels[old]) for old in names)))
    return landmark_clicks(cameras[frame], names, noise=noise, frame=frame)


def errors_px(calibration, cameras):
    """For each frame; NaN where it is unknown."""
    pairs = zip(calibration.frames, cameras, strict=True)
    return np.array([court_error_px(frame, true, size=SIZE) if frame else np.nan for frame, true in pairs])
