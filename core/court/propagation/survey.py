"""The image work that does not depend on clicks: done once for a video, and kept in the cache."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from ... import cache
from ...arrays import Bools, Floats, Ints, Picture
from ...files import replacing
from ...progress import Progress, no_progress
from ...video.reader import Video
from . import flow
from .linking import Link, Linker
from .tracking import Segment, reduced_grey, split_into_segments, tracking_size

_VERSION = 3
_KEPT_SIDE = 1280


@dataclass(frozen=True)
class Tracks:
    """One keyframe's points in the frames of its segment, the keyframe first."""

    frames: Ints
    positions: Floats
    """(frames, points, 2) in the video's pixels, NaN where lost."""
    inliers: Bools

    def link(self, first: int, second: int) -> Link:
        rows = np.searchsorted(self.frames, [first, second])
        points = self.positions[rows].swapaxes(0, 1)
        found = np.isfinite(points.sum(axis=(1, 2)))
        return Link(first, second, points[found], (self.inliers[rows[0]] & self.inliers[rows[1]])[found])


@dataclass(frozen=True)
class Survey:
    folder: Path
    size: tuple[int, int]
    keyframes: Ints
    anchors: Ints
    """For each frame, the keyframe that it was registered on, or -1."""
    obscured: Bools
    """For each frame, whether it was lost within a shot and can be filled in."""
    cuts: Ints
    """The first frame of each shot."""
    links: list[Link]

    def shot_of(self, frame: int) -> int:
        return int(np.searchsorted(self.cuts, frame, side="right")) - 1

    def tracks(self, keyframe: int) -> Tracks:
        with np.load(self.folder / f"{keyframe}.npz") as stored:
            return Tracks(stored["frames"], stored["positions"], stored["inliers"])

    def picture(self, keyframe: int) -> Picture:
        """The keyframe, reduced if the video is large."""
        return _read_picture(self.folder, keyframe)


def survey_video(video: Video, progress: Progress = no_progress) -> Survey:
    """Track, cut and link a video, or fetch the result from the cache."""
    folder = cache.entry("camera-survey", f"{video.fingerprint}-{_VERSION}")
    if not (folder / "survey.npz").exists():
        _survey(video, folder, progress)
        cache.trim(keep=folder)
    with np.load(folder / "survey.npz") as file:
        stored = dict(file)
    splits = np.cumsum(stored["link_sizes"])
    parts = np.split(stored["link_points"], splits), np.split(stored["link_inliers"], splits)
    links = [Link(*ends, *part) for ends, *part in zip(stored["link_ends"].tolist(), *parts, strict=False)]
    return Survey(
        folder, video.size, stored["keyframes"], stored["anchors"], stored["obscured"], stored["cuts"], links
    )


def kept_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1.0, _KEPT_SIDE / max(size))
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _survey(video: Video, folder: Path, progress: Progress) -> None:
    size = tracking_size(video.size)
    scale = np.array(video.size) / size

    def enlarged(points: Floats) -> Floats:
        return np.asarray((points + 0.5) * scale - 0.5, np.float32)

    @lru_cache(maxsize=16)
    def load_flat(keyframe: int) -> Picture:
        return flow.flatten_lighting(reduced_grey(_read_picture(folder, keyframe), size))

    linker = Linker(load_flat)
    anchors, obscured = np.full(video.frame_count, -1), np.zeros(video.frame_count, bool)
    keyframes, cuts, links = [], [], []
    previous: Segment | None = None
    pictures = video.frames(0, video.frame_count, width=kept_size(video.size)[0])
    for segment in split_into_segments(pictures, size, video.fps):
        number = segment.keyframe.number
        progress(number, video.frame_count)
        if previous is not None and previous.frames[-1] == number:
            links.append(Link.of(previous.frames[0], number, previous.points, previous.alignments[-1]))
            linker.add(number, segment.keyframe.flat, segment.points, previous.alignments[-1].homography)
        else:
            # A stretch with nothing to track, such as a black screen, is one shot and not one a frame.
            if previous is None or _has_content(previous) or _has_content(segment):
                cuts.append(number)
            linker.add(number, segment.keyframe.flat, segment.points, None)
        keyframes.append(number)
        anchors[segment.frames], obscured[segment.obscured] = number, True
        _write_segment(folder, segment, enlarged(np.array([each.positions for each in segment.alignments])))
        previous = segment

    for before, after in linker.dissolves:
        anchors[before + 1 : after], obscured[before + 1 : after] = -1, False
        cuts = [cut for cut in cuts if not before < cut < after] + [after]
    links = [
        link
        for link in links + linker.links
        if min(anchors[link.first], anchors[link.second]) >= 0
        and (link.first, link.second) not in linker.dissolves
    ]
    with replacing(folder / "survey.npz") as partial:
        np.savez(
            partial,
            keyframes=np.array([number for number in keyframes if anchors[number] >= 0], int),
            anchors=anchors,
            obscured=obscured,
            cuts=np.unique(cuts),
            link_ends=np.array([(link.first, link.second) for link in links], int),
            link_sizes=np.array([len(link.points) for link in links], int),
            link_points=enlarged(np.concatenate([np.empty((0, 2, 2)), *(link.points for link in links)])),
            link_inliers=np.concatenate([np.empty(0, bool), *(link.inliers for link in links)]),
        )


def _has_content(segment: Segment) -> bool:
    return len(segment.frames) > 1 or len(segment.points) > 30


def _write_segment(folder: Path, segment: Segment, positions: Floats) -> None:
    number = segment.keyframe.number
    picture = cv2.cvtColor(segment.keyframe.picture, cv2.COLOR_RGB2BGR)
    with replacing(folder / f"{number}.jpg") as partial:
        partial.write_bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes())
    with replacing(folder / f"{number}.npz") as partial:
        inliers = np.array([each.inliers for each in segment.alignments])
        np.savez(partial, frames=segment.frames, positions=positions, inliers=inliers)


def _read_picture(folder: Path, keyframe: int) -> Picture:
    return np.asarray(cv2.imdecode(np.fromfile(folder / f"{keyframe}.jpg", np.uint8), cv2.IMREAD_COLOR_RGB))
