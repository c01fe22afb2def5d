"""A source as recognition reads it: one person's keypoints and trajectories at 24 fps."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..errors import FileError, MotrellisError
from ..features.encoder_inputs import usable
from ..features.feature import Footage
from ..features.surface import Surface
from ..features.trajectories import Trajectories
from ..features.trajectories_mocap import surface_trajectories
from ..geometry.body import JOINTS
from ..geometry.timing import sample_frames_at
from ..geometry.view import project
from ..labels.intervals import Span
from ..motion.loading import is_take, load_person
from ..people.files import is_track_file, read_tracks
from ..people.tracks import Tracks
from ..progress import Progress, no_progress, part_of
from ..retrieval.query import NobodySeen, checked_range, three_quarter_view
from ..video.reader import open_video
from .examples import Source

# A body gives several times as many, which tell no more and would only take longer.
_TRAJECTORIES_PER_SAMPLE = 64


@dataclass(frozen=True, eq=False)
class Clip:
    source: Source
    bounds: Ints
    """(samples + 1,): the source frame of each sample, and the frame after the last."""
    keypoints: Floats | None = None
    """(samples, 15, 3): x, y and confidence, NaN where unseen. None if they were not asked for."""
    trajectories: Trajectories | None = None
    body: Floats | None = None
    """(samples, 15, 3), for a take."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def frames(self, first: int, last: int) -> Span:
        """The source frames of a half-open range of samples."""
        return int(self.bounds[first]), int(max(self.bounds[last], self.bounds[last - 1] + 1))

    def part(self, first: int, last: int) -> "Clip":
        keypoints, body = (None if each is None else each[first:last] for each in (self.keypoints, self.body))
        trajectories = self.trajectories and self.trajectories.within(first, last)
        return Clip(self.source, self.bounds[first : last + 1], keypoints, trajectories, body)

    def with_trajectories(self, trajectories: Trajectories) -> "Clip":
        return replace(self, trajectories=trajectories.thinned(_TRAJECTORIES_PER_SAMPLE * len(self)))

    def check_seen(self) -> None:
        if self.keypoints is not None and not usable(self.keypoints).any():
            where = " in frames {}:{}".format(*self.frames(0, len(self)))
            raise NobodySeen(self.source.path, f"nobody was found{where}; mark the person with a box")


def read_clip(source: Source, keypoints: bool, trajectories: bool, progress: Progress = no_progress) -> Clip:
    """A video is tracked and its flow followed only where that is wanted. Both are cached."""
    if not source.path.exists():
        raise FileError(source.path, "there is no such file")
    if is_track_file(source.path):
        if trajectories:
            raise FileError(source.path, "keypoints have no trajectories; give the video, or use the encoder")
        tracks = read_tracks(source.path, fps=source.fps)
        bounds = _bounds(source, tracks.times)
        return Clip(source, bounds, _keypoints(source, tracks, bounds))
    if is_take(source.path):
        return _take_clip(source, trajectories)
    return _video_clip(source, keypoints, trajectories, progress)


def _take_clip(source: Source, trajectories: bool) -> Clip:
    take = load_person(source.path, source.person, source.overrides)
    bounds = _bounds(source, np.arange(take.frame_count) / take.fps, take.first_frame)
    body = take.body(bounds[:-1])
    view = three_quarter_view(body)
    clip = Clip(source, bounds, np.insert(project(body, view), 2, 1, axis=-1), body=body)
    return clip.with_trajectories(surface_trajectories(Surface.of(body), view)[0]) if trajectories else clip


def _video_clip(source: Source, keypoints: bool, trajectories: bool, progress: Progress) -> Clip:
    # The decoder and the pose model take a second to import, which the other kinds are spared.
    from ..features.trajectories_video import video_trajectories
    from ..people.tracking import track_video

    with open_video(source.path) as video:
        bounds = _bounds(source, np.arange(video.frame_count) / source.fps if source.fps else video.times)
    clip, boxes = Clip(source, bounds), None
    chosen = source.track is not None or source.person is not None
    if keypoints or chosen:
        frames, report = clip.frames(0, len(clip)), part_of(progress, 0, 60 if trajectories else 100)
        tracks = (
            source.track(frames, report) if source.track else track_video(source.path, (), frames, report)
        )
        clip = replace(clip, keypoints=_keypoints(source, tracks, bounds))
        boxes = tracks.boxes[tracks.row(source.person)] if chosen and tracks.people else None
    if trajectories:
        footage, report = Footage(source.path, boxes, bounds[:-1]), part_of(progress, 60 * keypoints, 100)
        clip = clip.with_trajectories(video_trajectories(footage, report, source.fps)[0].within(0, len(clip)))
    return clip


def _bounds(source: Source, times: Floats, first: int = 0) -> Ints:
    start, stop = checked_range(source.path, source.frames, first, len(times))
    return np.append(start + sample_frames_at(times[start:stop]), stop)


def _keypoints(source: Source, tracks: Tracks, bounds: Ints) -> Floats:
    if not tracks.people:
        return np.full((len(bounds) - 1, len(JOINTS), 3), np.nan, np.float32)
    try:
        return tracks.body(source.person)[bounds[:-1]]
    except MotrellisError as error:
        raise FileError(source.path, str(error)) from error
