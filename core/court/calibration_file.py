"""Reading a calibration back from the JSON, CSV or npz that `export` writes, or that another tool does."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..array_files import open_arrays
from ..arrays import Floats
from ..errors import FileError
from ..files import check_suffix
from ..tables import read_table, table_text
from .camera import Camera, FrameCalibration
from .camera_recovery import camera_from_homography
from .distortion import Distortion
from .export import CALIBRATION_FORMATS, SHAPES, column_names
from .propagation.calibration import Calibration
from .template import COURT_NAMES, Court, load_court

_REMEDY = "write it with 'motrellis calibrate'"
_DAMAGED = f"this is not a calibration, or it is damaged; {_REMEDY}"
_MOST_GB = 2
_LOWEST_CAMERA_M = 0.01

_Frames = list[tuple[Any, Mapping[str, Any]]]


def read_calibration(path: Path, times: Floats, size: tuple[int, int] | None = None) -> Calibration:
    """For the video whose frames have these `times` and this `size`."""
    check_suffix(path, CALIBRATION_FORMATS, "a calibration")
    try:
        records, own_size = _READERS[path.suffix.lower()](path)
        if own_size and size and own_size != size:
            sizes = "pictures of {} × {}, but the video's are {} × {}".format(*own_size, *size)
            raise FileError(path, f"it is for {sizes}; calibrate this video")
    except json.JSONDecodeError as error:
        raise FileError(path, f"this is not JSON ({error.msg}); {_REMEDY}", error.lineno) from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise FileError(path, _DAMAGED) from error
    size = size or own_size
    if size is None:
        raise FileError(path, "it does not give the picture's size; give the video too")
    frames: dict[int, FrameCalibration | None] = {}
    for number, fields in records:
        if number not in range(len(times)):
            raise FileError(
                path,
                f"it has a frame {number:g}, but the video's are 0 to {len(times) - 1}; calibrate this video",
            )
        if number in frames:
            raise FileError(path, f"frame {number:g} is there twice; keep one")
        try:
            frames[int(number)] = _frame(fields, size)
        except (TypeError, ValueError, OverflowError) as error:
            raise FileError(
                path, f"frame {number:g} is not a view of the floor from above it; {_REMEDY}"
            ) from error
    if frames and max(frames) < len(times) - 1:
        raise FileError(
            path, f"it ends at frame {max(frames)}, but the video at {len(times) - 1}; calibrate this video"
        )
    if not any(frames.values()):
        raise FileError(path, f"no frame has a homography, or K, R and t; {_REMEDY}")
    fps = (len(times) - 1) / float(times[-1] - times[0]) if len(times) > 1 else 1.0
    return Calibration([frames.get(number) for number in range(len(times))], [], size, fps, times)


def named_court(path: Path) -> Court | None:
    """The built-in court of a calibration that has been read, at its size. Only our JSON names one."""
    whole = json.loads(table_text(path)) if path.suffix.lower() == ".json" else {}
    if whole.get("court") not in COURT_NAMES:
        return None
    court = load_court(whole["court"])
    match whole.get("court_size_m"):
        case [float() | int() as length, float() | int() as width] if not np.allclose(
            court.size, (length, width)
        ):
            return court.resized((length, width))
    return court


def _frame(fields: Mapping[str, Any], size: tuple[int, int]) -> FrameCalibration | None:
    arrays = {
        name: np.array(fields[name], float).reshape(shape)
        for name, shape in SHAPES.items()
        if fields.get(name) is not None
    }
    known = {name: array for name, array in arrays.items() if not np.isnan(array).all()}
    if not all(np.isfinite(array).all() for array in known.values()):
        raise ValueError("some numbers are missing")
    error_px = float(known.get("error_px", 0))
    if known.keys() >= {"K", "R", "t"}:
        camera = Camera(
            known["K"], known["R"], known["t"], *known.get("distortion", np.zeros(2))[:2].tolist()
        )
        turns = np.allclose(camera.R @ camera.R.T, np.eye(3), atol=0.02) and np.linalg.det(camera.R) > 0
        if not (turns and camera.K.diagonal().min() > 0 and camera.position[2] > _LOWEST_CAMERA_M):
            raise ValueError("this is no camera")
        return FrameCalibration.of_camera(camera, error_px)
    homography = known.get("undistorted_homography", known.get("homography"))
    if homography is None:
        return None
    if np.linalg.matrix_rank(homography) < 3:
        raise ValueError("the floor is seen as a line")
    x, y, *rest = known["lens"].tolist() if "lens" in known else (0, 0)
    lens = Distortion((x, y), *rest) if rest else None
    return FrameCalibration(homography, camera_from_homography(homography, size, None, lens), lens, error_px)


def _read_json(path: Path) -> tuple[_Frames, tuple[int, int] | None]:
    whole = json.loads(table_text(path))
    records = [(float(each["frame"]), each) for each in whole["frames"]]
    return records, (int(whole["width"]), int(whole["height"])) if "width" in whole else None


def _read_npz(path: Path) -> tuple[_Frames, tuple[int, int] | None]:
    with open_arrays(path, _MOST_GB, _DAMAGED) as file:
        numbers = file["frame"].tolist()
        arrays = {name: file[name].reshape(len(numbers), -1) for name in SHAPES if name in file}
        size = (int(file["size"][0]), int(file["size"][1])) if "size" in file else None
    return [
        (number, {name: arrays[name][row] for name in arrays}) for row, number in enumerate(numbers)
    ], size


def _read_csv(path: Path) -> tuple[_Frames, None]:
    columns = {name: column_names(name) for name in SHAPES}
    table = read_table(path, ["frame"], [column for own in columns.values() for column in own])
    return [
        (
            row.integer("frame"),
            {
                name: [row.number(each) if row.text(each) else np.nan for each in own]
                for name, own in columns.items()
            },
        )
        for row in table
    ], None


_READERS = {".json": _read_json, ".npz": _read_npz, ".csv": _read_csv}
