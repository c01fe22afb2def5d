"""Generated people doing a few actions, written as the files that recognition reads."""

from functools import cache

import numpy as np

from motrellis.core.demo.performances import perform
from motrellis.core.geometry.body import JOINTS
from motrellis.core.geometry.timing import MATCH_FPS, interpolate, sample_frames
from motrellis.core.geometry.view import project
from motrellis.core.people.tracks import Tracks, boxes_around, save_tracks

ACTIONS = ("kick", "pick up", "throw overhead")


@cache
def performed(person, *actions):
    """A 24 fps body that faces +X, and the samples of each action."""
    performance = perform(actions, np.random.default_rng(person))
    take = performance.take
    rows = sample_frames(take.frame_count, take.fps)
    return take.body(rows), [(name, *rows.searchsorted(span).tolist()) for name, *span in performance.spans]


def action_body(person, action):
    body, ((_, start, stop),) = performed(person, action)
    return body[start:stop]


def write_keypoints(path, body, view, fps=MATCH_FPS):
    body = interpolate(body, np.arange(0, len(body) - 1 + 1e-9, MATCH_FPS / fps))
    keypoints = np.insert(100 * project(body, view) + 300, 2, 1, axis=-1)[None]
    path.parent.mkdir(parents=True, exist_ok=True)
    save_tracks(Tracks((1,), boxes_around(keypoints), keypoints, JOINTS, np.arange(len(body)) / fps), path)
    return path


def write_examples(folder, people, view):
    for action in ACTIONS:
        for person in people:
            write_keypoints(folder / action / f"{person}.npz", action_body(person, action), view)
    return folder
