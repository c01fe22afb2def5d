"""A scene as a video: the skeletons over the footage, the people in 3D, or both side by side."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Floats, Ints, Picture
from ..court.template import Court
from ..errors import FileError, MotrellisError
from ..geometry.body import BONES, HEAD, PELVIS, SIDE_COLOURS, SIDES
from ..geometry.lens import NEAR_M, usual_lens
from ..geometry.timing import interpolate
from ..motion.drawing import FRACTION_BITS, draw_figure, fixed_point
from ..people.colours import figure_colours, person_rgb, tag_text
from ..progress import Progress, no_progress
from ..video.reader import Video, open_video
from ..video.writer import write_video
from .scene import Scene
from .staging import Staging, court_segments, floor_outline, segments_of

MOVIE_STYLES = {"both": "Video beside 3D", "overlay": "Skeletons on the video", "3d": "3D alone"}

_HEIGHT, _WIDTH_3D, _WIDTH_BESIDE = 720, 1280, 960
_BACKDROP, _FLOOR, _PAINT, _GRID, _INK = (
    (26, 29, 35),
    (62, 70, 84),
    (214, 219, 227),
    (92, 102, 118),
    (17, 21, 26),
)
_FAR_OFF_PX = 1e5
_MOST_GRID_LINES = 60

_Rgb = tuple[int, int, int]


def save_movie(
    scene: Scene,
    path: Path,
    video: Path | None = None,
    court: Court | None = None,
    fps: float | None = None,
    style: str = "both",
    progress: Progress = no_progress,
    inputs: Iterable[Path] = (),
) -> None:
    """Write .mp4 or .gif, from the first frame with somebody on it to the last. No video gives 3D alone."""
    if style not in MOVIE_STYLES:
        raise MotrellisError(f"there is no style {style!r}; choose from {', '.join(MOVIE_STYLES)}")
    seen = np.flatnonzero(np.isfinite(scene.positions[:, :, PELVIS, 0]).any(axis=0))
    if not len(seen):
        raise FileError(path, "nobody is in the scene, so there is nothing to show; mark a person")
    frames = scene.frames_at(fps)
    frames = frames[(frames >= seen[0]) & (frames <= seen[-1])]
    shown = frames.round().astype(int)
    with ExitStack() as stack:
        panels: list[Iterator[Picture]] = []
        if video and style != "3d":
            source = stack.enter_context(open_video(video))
            if source.frame_count != scene.frame_count:
                raise FileError(video, "the scene is of another video: their numbers of frames differ")
            width = None if style == "overlay" else round(source.size[0] * _HEIGHT / source.size[1])
            panels.append(_overlays(scene, source, shown.tolist(), width))
        if not panels or style == "both":
            size = _WIDTH_BESIDE if panels else _WIDTH_3D, _HEIGHT
            panels.append(_views(scene, court if scene.on_court else None, frames, size))

        def pictures() -> Iterator[Picture]:
            for number, parts in enumerate(zip(*panels, strict=True)):
                progress(number, len(frames))
                yield np.hstack(parts)

        write_video(path, pictures(), fps or scene.fps, [*inputs, *([video] if video else [])])


def _overlays(scene: Scene, video: Video, frames: list[int], width: int | None) -> Iterator[Picture]:
    if not frames:
        return
    size = (width, _HEIGHT) if width else video.size
    scale, times_shown = np.divide(size, scene.size), np.bincount(frames)
    for frame, original in enumerate(video.frames(frames[0], frames[-1] + 1), frames[0]):
        if not times_shown[frame]:
            continue
        picture = np.asarray(cv2.resize(original, size, interpolation=cv2.INTER_AREA), np.uint8)
        if camera := scene.cameras[frame]:
            for row, joints in enumerate((camera.project(scene.positions[:, frame]) + 0.5) * scale - 0.5):
                if (np.abs(joints) < _FAR_OFF_PX).all():
                    _draw_skeleton(picture, joints)
                    _draw_name(
                        picture, scene, row, frame, joints[HEAD] - (0, 0.14 * np.ptp(joints, axis=0).max())
                    )
        yield from [picture] * times_shown[frame]


def _views(scene: Scene, court: Court | None, frames: Floats, size: tuple[int, int]) -> Iterator[Picture]:
    staging = Staging.of(scene)
    distances, by_frame = staging.distances(size), scene.positions.swapaxes(0, 1)
    area = court.bounds if court else np.array([np.floor(staging.area[0]), np.ceil(staging.area[1])])
    lines, colour = (court_segments(court), _PAINT) if court else (_grid(area), _GRID)
    backdrop = np.full((size[1], size[0], 3), _BACKDROP, np.uint8)
    for frame in frames:
        lens = usual_lens(
            interpolate(staging.focus, frame), staging.view, float(interpolate(distances, frame)), size
        )
        picture = backdrop.copy()
        if len(floor := floor_outline(area, lens)):
            cv2.fillConvexPoly(picture, cv2.convexHull(_fixed(floor)), _FLOOR, cv2.LINE_AA, FRACTION_BITS)
        _draw_lines(picture, lens.project_segments(lines), colour, 1)
        poses = interpolate(by_frame, frame)
        # Where somebody comes or goes there is nothing to blend with, so the nearer frame decides.
        poses = np.where(np.isfinite(poses), poses, by_frame[round(frame)])
        depths = lens.project(poses)[..., 2].min(axis=1)
        rows = [row for row in np.argsort(-depths) if depths[row] > 2 * NEAR_M]
        for row in rows:
            draw_figure(picture, poses[row], lens.project, 0.0, figure_colours(scene.people[row]))
        for row in rows:
            _draw_name(
                picture, scene, row, round(frame), lens.project(poses[row, HEAD] + np.array([0, 0, 0.25]))[:2]
            )
        yield picture


def _grid(area: Floats) -> Floats:
    (left, near), (right, far) = area
    xs, ys = (np.linspace(low, high, min(round(high - low) + 1, _MOST_GRID_LINES)) for low, high in area.T)
    across = [np.array([(x, near, 0), (x, far, 0)]) for x in xs]
    return segments_of([*across, *(np.array([(left, y, 0), (right, y, 0)]) for y in ys)])


def _draw_skeleton(picture: Picture, joints: Floats) -> None:
    width = int(np.clip(np.ptp(joints, axis=0).max() / 60, 2, 8))
    _draw_lines(picture, joints[np.array(BONES)], _INK, width + 2)
    for bone in BONES:
        _draw_lines(picture, joints[None, list(bone)], SIDE_COLOURS[SIDES[bone[1]]], width)


def _draw_lines(picture: Picture, segments: Floats, colour: _Rgb, width: int) -> None:
    usable = segments[(np.abs(segments) < _FAR_OFF_PX).all(axis=(1, 2))]
    cv2.polylines(picture, list(_fixed(usable)), False, colour, width, cv2.LINE_AA, FRACTION_BITS)


def _draw_name(picture: Picture, scene: Scene, row: int, frame: int, above: Floats) -> None:
    person = scene.people[row]
    text = tag_text(person, scene.labels[row], bool(scene.poor[row, frame]))
    font, size = cv2.FontFace("uni"), max(picture.shape[0] // 50, 10)
    width = cv2.getTextSize((0, 0), text, (0, 0), font, size)[2]
    left, bottom = round(above[0] - width / 2), round(above[1]) - 4
    cv2.rectangle(
        picture, (left - 4, bottom - size - 1), (left + width + 3, bottom + 4), person_rgb(person), -1
    )
    cv2.putText(picture, text, (left, bottom), _INK, font, size)


def _fixed(points: Floats) -> Ints:
    return fixed_point(points.clip(-_FAR_OFF_PX, _FAR_OFF_PX))
