"""Clips with 3D truth, read from the folders of HumanEva-I, OpenCap and Pose2Sim."""

import json
import tomllib
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.linalg
from scipy.spatial.transform import Rotation

from ..arrays import Bools, Floats
from ..comparison.distances import LIMB_JOINTS, LIMBS
from ..comparison.metric import PoseMetric
from ..comparison.posture import with_trunk
from ..court.camera import Camera, homogeneous
from ..errors import FileError
from ..geometry.body import (
    BONES,
    HEAD,
    JOINTS,
    LEFT_HIP,
)
from ..motion.formats.trc import read_trc
from ..people.tracks import Tracks, boxes_around
from ..progress import Progress, no_progress
from .pose_scores import Errors, Motion, measure

_HUMANEVA_ORDER = [14, 1, 0, *range(2, 14)]
_FPS = 60
"""Of all three sets."""
_HUMANEVA_SIZE = (640, 480)
_LEG_BONES = np.array([bone for bone in BONES if bone[0] >= LEFT_HIP])
_SOUND_BONE_M = 0.08


@dataclass(frozen=True, eq=False)
class Clip:
    """One person seen by one fixed camera."""

    name: str
    view: str
    """Clips of one view are pooled before the mean over views is taken."""
    truth: Floats
    """(T, 15, 3) in metres, Z up. Row i is frame i; the head may be NaN."""
    times: Floats
    scored: Bools
    """(T,): the frames in which the truth can be trusted."""
    camera: Camera | None
    """The true one, for scoring; no method is given it. Without it, one rotation is fitted to the clip."""
    size: tuple[int, int]
    true_2d: Floats
    """(T, 15, 2)."""
    video: Path | None = None

    def true_tracks(self) -> Tracks:
        confidences = np.where(np.isfinite(self.true_2d[..., :1]), 1, np.nan)
        keypoints = np.concatenate([self.true_2d, confidences], axis=-1)[None].astype(np.float32)
        return Tracks((1,), boxes_around(keypoints), keypoints, JOINTS, self.times)

    def tracks(self, progress: Progress = no_progress) -> Tracks:
        """What a method starts from: the tracker's 2D where there is a video, and else the true 2D."""
        if self.video is None:
            return self.true_tracks()
        from ..people.tracking import track_video  # The pose model takes a second to import.

        return track_video(self.video, progress=progress)

    def errors(self, estimate: Motion, metric: PoseMetric | None = None) -> Errors:
        """The estimate is on the video's frames, of which there may be more or fewer than true rows."""
        count = min(len(self.times), len(estimate.poses))
        cut = Motion(estimate.poses[:count], None if estimate.world is None else estimate.world[:count])
        world = self.truth[:count]
        truth = Motion.seen_by(world, self.camera) if self.camera else Motion.turned_like(world, cut.poses)
        return measure(cut, truth, self.times[:count], self.scored[:count], metric)


def find_sets(folder: Path, split: str = "Validate") -> dict[str, list[Clip]]:
    """The sets in a folder or in its subfolders, known by their files. All those with video count as one."""
    sets: dict[str, list[Clip]] = {"video": [], "humaneva": []}
    for each in [folder, *sorted(path for path in folder.iterdir() if path.is_dir())]:
        try:
            if (each / "humaneva_3d.npz").exists():
                sets["humaneva"] += humaneva(each, split)
            elif any(each.glob("*.toml")):
                sets["video"] += pose2sim(each)
            elif any(each.glob("*/cam*.json")):
                sets["video"] += opencap(each)
        except (ValueError, LookupError, TypeError, zipfile.BadZipFile, EOFError) as error:
            raise FileError(each, f"this set is damaged or incomplete ({error}); unpack it again") from error
    if not any(sets.values()):
        raise FileError(
            folder, "it holds no HumanEva, OpenCap or Pose2Sim set; give the folder of one, or a take"
        )
    return {name: clips for name, clips in sets.items() if clips}


def humaneva(folder: Path, split: str = "Validate") -> Iterator[Clip]:
    """Every sequence of `Train` or `Validate`, from each of the three cameras."""
    with np.load(folder / "humaneva_3d.npz") as truths, np.load(folder / "humaneva_2d_gt.npz") as pictures:
        names = [name for name in truths.files if name.startswith(split)]
        for subject in sorted({name.split("|")[1] for name in names}):
            own = [name for name in names if name.split("|")[1] == subject]
            bodies = [truths[name][:, _HUMANEVA_ORDER].astype(float) for name in own]
            seen = [pictures[name][:, :, _HUMANEVA_ORDER].astype(float) for name in own]
            for view, points in enumerate(np.concatenate(seen, axis=1)):
                camera = _resected(np.concatenate(bodies).reshape(-1, 3), points.reshape(-1, 2))
                for name, body, picture in zip(own, bodies, seen, strict=True):
                    yield Clip(
                        f"{name}|C{view + 1}",
                        f"C{view + 1}",
                        with_trunk(body),
                        np.arange(len(body)) / _FPS,
                        np.ones(len(body), bool),
                        camera,
                        _HUMANEVA_SIZE,
                        with_trunk(picture[view]),
                    )


def opencap(folder: Path) -> Iterator[Clip]:
    """Triangulated from two views, so frames with a leg bone of the wrong length do not count."""
    for markers in sorted(folder.glob("*/*.trc")):
        truth, times = _triangulated(markers)
        legs = np.linalg.norm(truth[:, _LEG_BONES[:, 0]] - truth[:, _LEG_BONES[:, 1]], axis=-1)
        sound = (np.abs(legs - np.median(legs, axis=0)) <= _SOUND_BONE_M).all(axis=1)
        for video in sorted(markers.parent.glob("*.mov")):
            lens = json.loads(video.with_suffix(".json").read_bytes())
            turn = np.array(lens["rotation"]) @ [[-1, 0, 0], [0, 1, 0], [0, 0, -1]]
            shift = np.ravel(lens["translation"]) / 1000
            camera = Camera(np.array(lens["intrinsicMat"]), turn, shift, *lens["distortion"][0][:2])
            height, width = map(int, np.ravel(lens["imageSize"]))
            name = f"{markers.parent.name}/{video.stem}"
            yield Clip(name, name, truth, times, sound, camera, (width, height), camera.project(truth), video)


def pose2sim(folder: Path) -> Iterator[Clip]:
    for markers in sorted(folder.glob("*_filt*.trc"))[:1]:
        truth, times = _triangulated(markers)
        lenses = tomllib.loads(min(folder.glob("*.toml")).read_text("utf-8"))
        for video, lens in zip(sorted(folder.glob("videos/*")), lenses.values(), strict=False):
            turn = Rotation.from_rotvec(lens["rotation"]).as_matrix()
            camera = Camera(np.array(lens["matrix"]), turn, np.array(lens["translation"]))
            width, height = map(int, lens["size"])
            name, scored = f"{folder.name}/{video.stem}", np.ones(len(truth), bool)
            yield Clip(
                name, name, truth, times, scored, camera, (width, height), camera.project(truth), video
            )


def _triangulated(path: Path) -> tuple[Floats, Floats]:
    """The body with Z up, and its times, from a TRC file that names joints as OpenPose does."""
    points = read_trc(path)
    names, markers = points.names, points.positions
    body = np.full((len(markers), len(JOINTS), 3), np.nan)
    wanted = [joint[0].upper() + joint.split("_")[1].title() for joint in LIMB_JOINTS]
    body[:, LIMBS] = markers[:, [names.index(name) for name in wanted]]
    if "Nose" in names:
        body[:, HEAD] = markers[:, names.index("Nose")]
    return with_trunk(body[..., [2, 0, 1]]), np.arange(len(body)) / (points.fps or _FPS)


def _resected(points: Floats, pixels: Floats) -> Camera:
    """The pinhole camera that sends (N, 3) points to (N, 2) pixels, by the direct linear transform."""
    world = homogeneous(points)
    rows = np.zeros((len(points), 2, 11))
    rows[:, 0, :4] = rows[:, 1, 4:8] = world
    rows[..., 8:] = -pixels[..., None] * points[:, None]
    matrix = np.append(np.linalg.lstsq(rows.reshape(-1, 11), pixels.ravel())[0], 1).reshape(3, 4)
    lens, turn = scipy.linalg.rq(matrix[:, :3])
    signs = np.sign(np.diag(lens))
    lens, turn = lens * signs, turn * signs[:, None]
    return Camera(lens / lens[2, 2], turn, np.linalg.solve(lens, matrix[:, 3]))
