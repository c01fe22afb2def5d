"""Videos of the solid figure before a patterned wall, whose true motion is known."""

import cv2
import numpy as np

from motrellis.core.features.feature import Footage
from motrellis.core.geometry.body import PELVIS
from motrellis.core.geometry.timing import MATCH_FPS, interpolate
from motrellis.core.geometry.view import project
from motrellis.core.motion.drawing import draw_figure
from motrellis.core.people.tracks import boxes_around
from motrellis.core.video.writer import write_video

SIZE = (320, 240)
PIXELS_PER_METRE = 90


def render(path, body, view, fps=MATCH_FPS, pan=(0, 0)):
    """Film a 24 fps body. The camera pans by `pan` pixels a sample. Returns the footage and 2D joints."""
    times = np.arange(0, len(body) - 1 + 1e-9, MATCH_FPS / fps)
    poses, centre = interpolate(body, times), body[:, PELVIS].mean(axis=0)
    shifts = np.array(SIZE) / 2 - (times[:, None] - times.mean()) * pan
    noise = np.random.default_rng(0).uniform(60, 200, (48, 64, 3)).astype(np.uint8)
    wall = cv2.resize(noise, SIZE, interpolation=cv2.INTER_CUBIC)

    def picture(pose, shift):
        moved = np.column_stack([np.eye(2), shift])
        drawn = cv2.warpAffine(wall, moved, SIZE, borderMode=cv2.BORDER_REFLECT)
        draw_figure(drawn, pose, lambda at: PIXELS_PER_METRE * (at - centre) @ view.axes().T + [*shift, 0])
        return drawn

    write_video(path, map(picture, poses, shifts), fps)
    joints = PIXELS_PER_METRE * project(poses - centre, view) + shifts[:, None]
    frames = np.rint(np.arange(len(body)) * fps / MATCH_FPS).astype(int).clip(max=len(poses) - 1)
    return Footage(path, boxes_around(joints), frames), joints
