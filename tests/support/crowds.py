"""People as coloured figures on a panning floor, and a stand-in for the pose network that reads them.

Like the real one, the stand-in answers with whichever body is most in view near the middle of its crop, so it
takes a neighbour for the person who was asked for.
"""

import cv2
import numpy as np

from motrellis.core.people.blazepose import NAMES, Pose
from motrellis.core.people.regions import Region
from motrellis.core.people.tracks import Box, boxes_around
from motrellis.core.video.writer import write_video

SIZE, FPS, TALL = (480, 240), 30, 80
RED, BLUE, WHITE = (200, 30, 30), (30, 60, 200), (240, 240, 240)

# Across and down from the hips, in heights.
_PLACES = {"shoulder": (0.1, -0.3), "elbow": (0.14, -0.15), "wrist": (0.14, 0), "hip": (0.06, 0)}
_PLACES |= {"knee": (0.06, 0.24), "ankle": (0.06, 0.46), "heel": (0.06, 0.48), "foot_index": (0.09, 0.48)}
_PLACES |= dict.fromkeys(("pinky", "index", "thumb"), (0.14, 0.03))
SHAPE = TALL * np.array(
    [
        np.multiply(_PLACES.get(name.partition("_")[2], (0.02, -0.43)), (1 if "left" in name else -1, 1))
        for name in NAMES
    ]
)


class Game:
    """`hips` are (P, T, 2) on the floor, where lower is nearer; `pan` is the camera's (T,) shift."""

    def __init__(self, path, hips, kits, monkeypatch, pan=0):
        self.path, self.kits, self.looked_at = path, kits, []
        self.hips = np.array(hips, float)
        self.pan = np.broadcast_to(pan, self.hips.shape[1])
        self.hips[..., 0] -= self.pan
        write_video(path, map(self._picture, range(self.hips.shape[1])), FPS)
        for name in ("pose_detection.tflite", "pose_landmark_full.tflite"):
            (path.parent / name).write_bytes(b"stand-in")
        monkeypatch.setenv("MOTRELLIS_POSE_MODEL", str(path.parent))
        monkeypatch.setattr("motrellis.core.people.observer.BlazePose", lambda *_, **__: self)

    def box(self, frame, body, person=None):
        return Box(
            frame, body if person is None else person, *boxes_around(SHAPE + self.hips[body, frame]).tolist()
        )

    def bodies_of(self, tracks, person):
        """(T,): whose body a track is on, or -1."""
        gaps = np.nan_to_num(np.linalg.norm(tracks.body(person)[:, 2, :2] - self.hips, axis=-1), nan=1e9)
        return np.where(gaps.min(axis=0) < 0.2 * TALL, gaps.argmin(axis=0), -1)

    def pose(self, picture, region, retouch=np.asarray):
        frame = int((picture[2, 4:64:8, 0] > 127) @ 2 ** np.arange(8))
        self.looked_at.append(frame)
        crop = retouch(region.crop(picture, 64))
        scores = np.zeros(len(self.kits))
        for body, hips in enumerate(self.hips[:, frame]):
            spots = hips + TALL * np.mgrid[-0.07:0.07:3j, -0.25:-0.05:3j].reshape(2, -1).T
            x, y = (region.from_picture(spots) * 64).astype(int).clip(0, 63).T
            seen = np.abs(crop[y, x] * 255 - self.kits[body]).max(axis=1) < 45
            for other in self.hips[:, frame]:
                seen &= (
                    (other[1] <= hips[1])
                    | (np.abs(spots[:, 0] - other[0]) > 0.11 * TALL)
                    | (other[1] > hips[1] + 40)
                )
            scores[body] = seen.mean() * (np.hypot(*(hips - (region.x, region.y))) < 0.35 * region.side)
            scores[body] *= 1 - 0.5 * np.hypot(*(hips - (region.x, region.y))) / region.side
        hips = self.hips[scores.argmax(), frame]
        keypoints = np.column_stack([SHAPE + hips, np.ones(len(SHAPE))])
        return Pose(keypoints, 0.7 * scores.max(), Region(*hips, 1.25 * TALL), np.zeros((2, 3)))

    def _picture(self, frame):
        floor = np.random.default_rng(0).uniform(100, 170, (20, 80, 1)) * (1, 0.9, 0.6)
        floor = cv2.resize(floor.astype(np.uint8), (2 * SIZE[0], SIZE[1]), interpolation=cv2.INTER_CUBIC)
        picture = np.roll(floor, -round(self.pan[frame]), axis=1)[:, : SIZE[0]].copy()
        for body in np.argsort(self.hips[:, frame, 1]):
            corners = self.hips[body, frame] + TALL * np.array([[-0.11, -0.5], [0.11, 0.5]])
            cv2.rectangle(picture, *corners.round().astype(int).tolist(), self.kits[body], -1)
        # The frame's number, in binary, for the stand-in to read.
        picture[:8, :64] = np.repeat(frame >> np.arange(8) & 1, 8)[:, None] * 255
        return picture


def walk(start, end, frames=60):
    return np.linspace(start, end, frames)
