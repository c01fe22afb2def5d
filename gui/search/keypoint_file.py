"""A keypoint file as the query, with its video or without."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF

from ...core.arrays import Floats
from ...core.errors import FileError
from ...core.geometry.timing import mean_rate
from ...core.people.files import read_tracks, video_beside
from ...core.people.tracks import Tracks
from ...core.video.reader import Video, open_video
from ..panels.video.panel import VideoPanel


@dataclass(frozen=True, eq=False)
class KeypointFile:
    path: Path
    tracks: Tracks
    video: Video | None

    @classmethod
    def read(cls, path: Path, video: Path | None, fps: float | None) -> "KeypointFile":
        """With `video`, or else with the one beside the file. `fps` counts only if there is neither."""
        video = video or video_beside(path)
        opened = open_video(video) if video else None
        try:
            tracks = read_tracks(path, opened, fps=None if opened else fps)
            if not tracks.names:
                raise FileError(
                    path, "it holds boxes but no joints; open its video, and import them in Scene"
                )
        except BaseException:
            if opened:
                opened.close()
            raise
        return cls(path, tracks, opened)

    @property
    def fps(self) -> float:
        return mean_rate(self.tracks.times)

    @property
    def rate_is_assumed(self) -> bool:
        return self.video is None and self.path.suffix.lower() != ".npz"

    def close(self) -> None:
        if self.video:
            self.video.close()


class QueryPicture(VideoPanel):
    """With no video, it frames the keypoints on an empty ground."""

    _extent: QRectF | None = None

    def frame_keypoints(self, keypoints: Floats | None) -> None:
        self._extent = None
        if keypoints is not None and not self.video:
            points = keypoints[..., :2][np.isfinite(keypoints[..., :2]).all(axis=-1)]
            low, high = np.percentile(points, [0.2, 99.8], axis=0)
            margin = 0.1 * (high - low).max() + 1
            self._extent = QRectF(*(low - margin), *(high - low + 2 * margin))
            self.fit()

    def fit(self) -> None:
        super().fit()
        if self._extent and not self.video:
            self.view_box.setRange(self._extent, padding=0)
