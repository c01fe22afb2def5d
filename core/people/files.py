"""Reading and writing tracks, in our own format or another detector's."""

import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path

from ..errors import FileError, MotrellisError
from ..files import refuse_input, replacing
from ..motion.take import check_rate
from ..tables import read_numbers, table_text, top_titles
from ..video.reader import VIDEO_SUFFIXES, Size, Video, find_images, open_video
from .tracks import Tracks, load_tracks, save_tracks

TRACK_SUFFIXES = (".npz", ".json", ".csv", ".txt", ".xml", ".h5")
WRITTEN_TRACK_SUFFIXES = (".npz", ".json", ".txt")


def is_track_file(path: Path) -> bool:
    """Whether this is a file of keypoints or boxes, or a folder that has one for each frame."""
    if path.is_dir():
        return bool(_frame_files(path)) and not find_images(path)
    if path.suffix.lower() == ".npz":
        try:
            with zipfile.ZipFile(path) as archive:
                return "keypoints.npy" in archive.namelist()
        except (OSError, zipfile.BadZipFile):
            return False
    return path.suffix.lower() in TRACK_SUFFIXES


def video_beside(path: Path) -> Path | None:
    """`a.mp4`, for `a/`, `a.json`, `a_keypoints.json` or DeepLabCut's `aDLC_resnet50.csv`."""
    path = path.absolute()
    name = path.name if path.is_dir() else path.stem
    videos = [
        video
        for video in path.parent.iterdir()
        if video.suffix.lower() in VIDEO_SUFFIXES
        and re.fullmatch(
            rf"{re.escape(video.stem)}(DLC.*|\.\D+|[-_](keypoints|tracks|poses?|json|labels|boxes))?", name
        )
    ]
    return max(sorted(videos), key=lambda video: len(video.stem), default=None)


def read_tracks(
    path: Path, video: Video | None = None, *, fps: float | None = None, size: Size | None = None
) -> Tracks:
    """Tracks on the frames of `video`, or else of the video beside the file.

    With no video, `fps` gives the frame rate (30 unless the file has times), and `size` scales fractions.
    """
    if not path.exists():
        raise FileError(path, "there is no such file or folder")
    if path.suffix.lower() == ".npz":
        tracks = load_tracks(path)
        if video and tracks.frame_count != video.frame_count:
            raise FileError(
                path,
                f"it has {tracks.frame_count} frames but {video.path.name} has {video.frame_count}; "
                "give the tracks of that video",
            )
        return tracks
    if fps is not None:
        check_rate(fps)
    beside = None if video or fps or size else video_beside(path)
    with open_video(beside) if beside else nullcontext(video) as filmed:
        try:
            return _read(path, filmed, fps, size)
        except FileError:
            raise
        except MotrellisError as error:
            raise FileError(path, str(error)) from error


def write_tracks(tracks: Tracks, path: Path, inputs: Iterable[Path] = (), size: Size | None = None) -> None:
    """As arrays (.npz), COCO annotations (.json) or MOT boxes (.txt). COCO records the picture's `size`."""
    from .formats.coco import write_coco
    from .formats.mot import write_mot

    writers: dict[str, Callable[[Tracks, Path, Size | None], None]] = {".json": write_coco, ".txt": write_mot}
    suffix = path.suffix.lower()
    if suffix == ".npz":
        refuse_input(path, inputs)
        save_tracks(tracks, path)
    elif suffix in writers:
        with replacing(path, inputs) as partial:
            writers[suffix](tracks, partial, size)
    else:
        raise FileError(path, "tracks are written as .npz, .json (COCO) or .txt (MOT); change the suffix")


def _read(path: Path, video: Video | None, fps: float | None, size: Size | None) -> Tracks:
    # The readers need pydantic and SciPy, which the window starts without.
    from .formats import assembly, box_table, coco, cvat, deeplabcut, mot, openpose, yolo

    suffix = path.suffix.lower()
    if path.is_dir():
        files = _frame_files(path)
        if not files:
            raise MotrellisError(
                "this folder has no .json or .txt file for each frame; give OpenPose's or YOLO's"
            )
        read = openpose.read_openpose if files[0].suffix.lower() == ".json" else yolo.read_yolo_folder
        found = read(files, video)
    elif suffix == ".h5":
        raise MotrellisError("DeepLabCut's .h5 holds pickled objects and is not read; give its .csv")
    elif suffix == ".xml":
        found = cvat.read_cvat(path, video)
    elif suffix == ".json":
        text = table_text(path)
        if text.lstrip().startswith("["):
            found = coco.read_results(path, video)
        elif re.search(r'"people"\s*:\s*\[', text):
            found = openpose.read_openpose([path], video)
        else:
            found = coco.read_coco(path, video)
    else:
        titles = top_titles(path)
        if "bodyparts" in titles:
            found = deeplabcut.read_deeplabcut(path, video)
        elif box_table.has_header(titles):
            found = box_table.read_box_detections(path)
        else:
            rows = read_numbers(path, 5)
            if not len(rows) or (suffix == ".csv" and rows.shape[1] < 7):
                raise MotrellisError(box_table.NO_HEADER)
            found = yolo.read_yolo_rows(rows, video) if yolo.is_yolo(rows) else mot.read_mot(rows)
    return assembly.assemble(found, video, fps, size)


def _frame_files(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    kinds = [[file for file in files if file.suffix.lower() == suffix] for suffix in (".json", ".txt")]
    return max(kinds, key=len)
