"""Generated performances, and re-enactments of them whose true timing is known."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from motrellis.core.comparison.performance import Performance
from motrellis.core.comparison.posture import turned
from motrellis.core.geometry.body import JOINTS, LEFT_ELBOW, LEFT_SHOULDER, LEFT_WRIST
from motrellis.core.geometry.timing import interpolate
from support.libraries import performance


@cache
def performed(name="kick", seed=0):
    return Performance.of_take(Path(f"{name}.bvh"), performance(name, seed).take)


def as_performance(body, fps):
    return Performance(Path("attempt.bvh"), body, np.arange(len(body)) / fps)


def reenacted(reference, speed=1.0, fps=30.0, sway=0.0, size=1.0, turn=0.0):
    """The attempt, and for each of its frames the reference's."""
    even = np.linspace(0, 1, round(reference.duration / speed * fps) + 1)
    rows = (even + sway * np.sin(2 * np.pi * even)) * (len(reference.times) - 1)
    return as_performance(size * turned(interpolate(reference.body, rows), turn) + (3, -2, 0), fps), rows


def with_left_elbow_bent(body, frames, degrees):
    body = np.array(body, float)
    shoulder, elbow, wrist = (body[frames, joint] for joint in (LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST))
    axes = np.cross(elbow - shoulder, wrist - elbow)
    axes *= np.reshape(np.radians(degrees), (-1, 1)) / np.linalg.norm(axes, axis=1, keepdims=True)
    body[frames, LEFT_WRIST] = elbow + Rotation.from_rotvec(axes).apply(wrist - elbow)
    return body


def write_scene(path, bodies, fps, people=(1,)):
    np.savez(path, positions=np.array(bodies), names=np.array(JOINTS), fps=fps, people=np.array(people))
    return path
