"""Small generated libraries, and keypoints filmed from their takes."""

from functools import cache
from pathlib import Path

import numpy as np

from motrellis.core.demo.performances import perform
from motrellis.core.geometry.body import JOINTS
from motrellis.core.geometry.view import View, project
from motrellis.core.motion.loading import save_take
from motrellis.core.people.tracks import Tracks, boxes_around
from motrellis.core.retrieval.query import Query

PIXELS_PER_METRE = 200
SEQUENCES = {
    "kick": ("walk", "kick"),
    "pick": ("pick up", "turn"),
    "punch": ("turn", "punch"),
    "sit": ("sit down", "get up"),
    "throw": ("throw overhead", "walk"),
}


@cache
def performance(name, seed=0, **manner):
    """Another seed is another person."""
    return perform(SEQUENCES[name], np.random.default_rng([seed, len(name), ord(name[-1])]), **manner)


def span(performed, action):
    return next((start, stop) for name, start, stop in performed.spans if name == action)


def write_library(folder, names=SEQUENCES):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        save_take(performance(name).take, folder / f"{name}.bvh")
    return folder


def filmed(take, view=View(40, 80)):  # noqa: B008
    """The tracks of a video with the take's own frames."""
    keypoints = np.insert(PIXELS_PER_METRE * project(take.body(), view) + 400, 2, 1.0, axis=-1)[None].astype(
        np.float32
    )
    return Tracks((0,), boxes_around(keypoints), keypoints, JOINTS, np.arange(take.frame_count) / take.fps)


def query_of(tracks, frames=None):
    return Query.from_tracks(Path("clip.mp4"), tracks, frames=frames)
