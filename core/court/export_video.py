"""Writing a calibrated video with the court drawn on it, with the camera held still, or from above."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Floats, Picture
from ..errors import MotrellisError
from ..progress import Progress, no_progress
from ..video.reader import open_video
from ..video.writer import write_video
from .camera import FrameCalibration, facing, homogeneous
from .propagation.calibration import Calibration
from .template import Court
from .top_down import rectify

VIDEO_STYLES = {
    "overlay": "Court drawn on the video",
    "stabilised": "Camera held still",
    "top-down": "From above",
}

_LINE_COLOUR = (255, 0, 255)
_MOST_PICTURES_WIDE = 3.0
_LARGEST_SIDE = 1920

_Renderer = Callable[[Picture, FrameCalibration | None], Picture]


def export_video(
    source: Path,
    calibration: Calibration,
    court: Court,
    path: Path,
    style: str,
    progress: Progress = no_progress,
    inputs: Iterable[Path] = (),
) -> None:
    """Write .mp4 or .gif, frame for frame with `source`. A frame that is unknown is plain, or else black."""
    if style not in VIDEO_STYLES:
        raise MotrellisError(f"There is no style '{style}'. Choose one of {', '.join(VIDEO_STYLES)}.")
    render = {"overlay": _overlay, "stabilised": _stabiliser, "top-down": _top_down}[style](
        calibration, court
    )
    with open_video(source) as video:

        def pictures() -> Iterator[Picture]:
            for number, (picture, frame) in enumerate(zip(video.frames(), calibration.frames, strict=True)):
                progress(number, video.frame_count)
                yield render(picture, frame)

        write_video(path, pictures(), video.fps, [source, *inputs])


def draw_court(picture: Picture, frame: FrameCalibration | None, court: Court) -> Picture:
    """A copy of the picture, with the court's lines where the calibration puts them."""
    drawn = picture.copy()
    if frame is None:
        return drawn
    thickness = max(1, round(max(picture.shape) / 1000))
    for line in court.polylines:
        pixels = frame.to_pixels(line)
        usable = np.abs(pixels).max(axis=1) < 1e5
        segments = np.stack([pixels[:-1], pixels[1:]], axis=1)[usable[:-1] & usable[1:]]
        fixed_point = list(np.rint(segments * 16).astype(np.int32))
        cv2.polylines(drawn, fixed_point, False, _LINE_COLOUR, thickness, cv2.LINE_AA, 4)
    return drawn


def _overlay(calibration: Calibration, court: Court) -> _Renderer:
    return lambda picture, frame: draw_court(picture, frame, court)


def _top_down(calibration: Calibration, court: Court) -> _Renderer:
    side = min(max(calibration.size), 1280)
    unseen = FrameCalibration(np.diag([1.0, -1.0, 1.0]))
    black = rectify(np.zeros((2, 2, 3), np.uint8), unseen, court, side)
    return lambda picture, frame: black if frame is None else rectify(picture, frame, court, side)


def _stabiliser(calibration: Calibration, court: Court) -> _Renderer:
    """Every frame as the most central one would show it, on a canvas that holds most of the pan."""
    known = [frame for frame in calibration.frames if frame is not None]
    known = known[:: len(known) // 500 + 1]
    size = np.array(calibration.size)
    aims = np.array([np.linalg.inv(facing(frame.homography)) @ [*size / 2, 1] for frame in known])
    aims /= np.linalg.norm(aims, axis=1, keepdims=True)
    reference = facing(known[np.linalg.norm(aims - np.median(aims, axis=0), axis=1).argmin()].homography)

    def to_reference(frame: FrameCalibration) -> Floats:
        return reference @ np.linalg.inv(facing(frame.homography))

    corners = homogeneous(np.array([(0.0, 0), (1, 0), (0, 1), (1, 1)]) * size)
    mapped = np.vstack([corners @ to_reference(frame).T for frame in known])
    reached = mapped[mapped[:, 2] > 0]
    margin = (_MOST_PICTURES_WIDE - 1) / 2 * size
    reached = np.clip(reached[:, :2] / reached[:, 2:], -margin, size + margin)
    extent = np.ptp(reached, axis=0)
    scale = min(1.0, max(_LARGEST_SIDE, size.max()) / extent.max())
    x, y = (
        (low + np.arange(round(length * scale)) / scale).astype(np.float32)
        for low, length in zip(reached.min(axis=0), extent, strict=True)
    )
    canvas = np.stack(np.meshgrid(x, y), axis=2)

    def render(picture: Picture, frame: FrameCalibration | None) -> Picture:
        if frame is None:
            return np.zeros((len(y), len(x), 3), np.uint8)
        back = np.linalg.inv(to_reference(frame))
        pixels = np.asarray(cv2.perspectiveTransform(canvas, back), np.float32)
        if frame.distortion is not None:
            pixels = np.nan_to_num(frame.distortion.apply(pixels), nan=-10).astype(np.float32)
        pixels[back[2, 0] * x + (back[2, 1] * y[:, None] + back[2, 2]) <= 0] = -10
        return np.asarray(cv2.remap(picture, np.clip(pixels, -10, 32000), None, cv2.INTER_LINEAR), np.uint8)

    return render
