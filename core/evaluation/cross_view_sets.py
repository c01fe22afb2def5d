"""Labelled clips of several subjects from several cameras: IXMAS, Northwestern-UCLA, or HDM05 rendered."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ..errors import FileError
from ..motion.loading import find_takes
from ..progress import Progress
from ..recognition.clips import Clip, read_clip
from ..recognition.examples import Source
from .cross_view_ixmas import ixmas_sources
from .cross_view_nucla import read_nucla
from .cross_view_studio import CAMERAS, filmed, true_keypoints

_NUCLA_NAME = re.compile(r"a\d+_(?P<subject>s\d+)_e\d+_v(?P<camera>\d+)")
_HDM05_NAME = re.compile(r"HDM_(?P<subject>[a-z]+)_(?P<action>[A-Za-z]\w*)_\d+")


@dataclass(frozen=True)
class Shot:
    subject: str
    camera: int
    action: str
    source: Source
    read: Callable[[Source, bool, bool, Progress], Clip] = read_clip


@dataclass(frozen=True)
class CrossViewSet:
    name: str
    folder: Path
    shots: list[Shot]
    inputs: str
    """What the methods are given."""


def open_set(folder: Path, cuts: int | None = None, true_joints: bool = False) -> CrossViewSet:
    """The set is told by its file names. Only HDM05 takes the other arguments.

    `cuts` is the most takes of one action by one actor. With `true_joints` no pose model is run.
    """
    if not folder.is_dir():
        raise FileError(folder, "this is not a folder; give the one that holds the set")
    if shots := list(_hdm05(folder, cuts, true_joints)):
        keypoints = "the true joints" if true_joints else "keypoints that are tracked in it"
        return CrossViewSet("HDM05", folder, shots, f"Optical flow in rendered video, and {keypoints}.")
    if cuts or true_joints:
        raise FileError(folder, "it holds no HDM05 cuts to render; leave out --cuts and --true-joints")
    if shots := list(_nucla(folder)):
        inputs = "Kinect skeletons projected into their own camera: surface trajectories, and 2D joints."
        return CrossViewSet("Northwestern-UCLA", folder, shots, inputs)
    if shots := [Shot(*found) for found in ixmas_sources(folder)]:
        return CrossViewSet(
            "IXMAS", folder, shots, "Optical flow in video, and keypoints that are tracked in it."
        )
    raise FileError(
        folder,
        "this is no set that is known; give IXMAS (alba1_png/cam0/ and alba1_truth.txt, or "
        "alba1_01_check-watch_cam0_frames_0053_0097.avi), Northwestern-UCLA (ACTION/a01_s01_e00_v01.json) "
        "or HDM05 (HDM_bd_squat1Reps_001.bvh)",
    )


def _nucla(folder: Path) -> Iterator[Shot]:
    for path in sorted(folder.rglob("*.json")):
        if name := _NUCLA_NAME.fullmatch(path.stem):
            named = path.parent != folder and not path.parent.name.startswith(("view", "all_sqe"))
            action = path.parent.name if named else path.stem.partition("_")[0]
            yield Shot(name["subject"], int(name["camera"]), action, Source(path), read_nucla)


def _hdm05(folder: Path, cuts: int | None, true_joints: bool) -> Iterator[Shot]:
    groups = defaultdict(list)
    for path in sorted(find_takes(folder)):
        if name := _HDM05_NAME.fullmatch(path.stem):
            groups[name["subject"], name["action"]].append(path)
    for (subject, action), paths in groups.items():
        # Neighbouring cuts are repetitions within one recording, so the choice is spread out.
        for place in np.linspace(0, len(paths) - 1, min(cuts or len(paths), len(paths))).round():
            for camera in range(len(CAMERAS)):
                read = partial(_read_rendered, camera, true_joints)
                yield Shot(subject, camera, action, Source(paths[int(place)]), read)


def _read_rendered(
    camera: int, true_joints: bool, source: Source, keypoints: bool, trajectories: bool, progress: Progress
) -> Clip:
    take = read_clip(source, False, False)
    assert take.body is not None
    tracked, clip = keypoints and not true_joints, Clip(source, take.bounds)
    if tracked or trajectories:
        clip = read_clip(Source(filmed(take.body, camera)), tracked, trajectories, progress)
    return replace(clip, keypoints=true_keypoints(take.body, camera)) if true_joints else clip
