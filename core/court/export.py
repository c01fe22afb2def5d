"""Writing a calibration as JSON, CSV or npz, and players' paths in metres."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..files import check_suffix, replacing
from ..tables import write_table
from .camera import FrameCalibration, facing
from .ground_paths import ground_path
from .plain_homography import plain_homography
from .propagation.calibration import Calibration
from .template import Court
from .viewpoint import viewpoint_at

SHAPES = {
    "homography": (3, 3),
    "K": (3, 3),
    "R": (3, 3),
    "t": (3,),
    "distortion": (5,),
    "position": (3,),
    "error_px": (),
    "undistorted_homography": (3, 3),
    "lens": (5,),
}
_PATH_COLUMNS = ("frame", "time_s", "person", "x_m", "y_m", "elevation_deg", "azimuth_deg")

Inputs = Iterable[Path]


def export_calibration(calibration: Calibration, court: Court, path: Path, inputs: Inputs = ()) -> None:
    """The suffix of `path` chooses among `CALIBRATION_FORMATS`. None of `inputs` is ever overwritten."""
    check_suffix(path, CALIBRATION_FORMATS, "a calibration")
    _WRITERS[path.suffix.lower()](calibration, court, path, inputs)


def export_paths(
    calibration: Calibration, people: Sequence[int], boxes: Floats, path: Path, inputs: Inputs = ()
) -> None:
    """A CSV row for each person and frame on which `boxes` (P, T, 4) and the court are both known."""
    check_suffix(path, [".csv"], "paths")
    paths = ground_path(calibration.frames, boxes)
    rows = []
    for number, frame in enumerate(calibration.frames[: boxes.shape[1]]):
        present = np.flatnonzero(np.isfinite(paths[:, number, 0]))
        if frame is not None and len(present):
            table = np.column_stack([paths[present, number], *viewpoint_at(frame, paths[present, number])])
            time = round(float(calibration.times[number]), 6)
            rows += [
                (number, time, people[row], *own)
                for row, own in zip(present.tolist(), table.round(3).tolist(), strict=True)
            ]
    write_table(path, _PATH_COLUMNS, rows, inputs)


def calibration_json(calibration: Calibration, court: Court) -> str:
    """A line for each frame, so that the file can be searched and compared as text."""
    summary = {
        "court": court.name,
        "court_size_m": [round(side, 6) for side in court.size],
        "width": calibration.size[0],
        "height": calibration.size[1],
        "fps": calibration.fps,
        "shots": [asdict(shot) for shot in calibration.shots],
        "warnings": calibration.warnings,
    }
    lines = []
    for number, frame in enumerate(calibration.frames):
        known = {
            name: np.asarray(value).tolist() for name, value in _fields(frame, court, calibration).items()
        }
        record = {
            "frame": number,
            "time_s": float(calibration.times[number]),
            **dict.fromkeys(SHAPES),
            **known,
        }
        lines.append(json.dumps(record, allow_nan=False))
    return json.dumps(summary)[:-1] + ', "frames": [\n' + ",\n".join(lines) + "\n]}\n"


def _fields(frame: FrameCalibration | None, court: Court, whole: Calibration) -> dict[str, Any]:
    """Those of `SHAPES` that are known."""
    if frame is None:
        return {}
    fields: dict[str, Any] = {"homography": _scaled(frame.homography), "error_px": frame.error_px}
    if (camera := frame.camera) is not None:
        distortion = [camera.k1, camera.k2, 0.0, 0.0, 0.0]
        fields |= {
            "K": camera.K,
            "R": camera.R,
            "t": camera.t,
            "distortion": distortion,
            "position": camera.position,
        }
    if (lens := frame.distortion) is not None:
        fields |= {
            "homography": _scaled(plain_homography(frame, court, whole.size)),
            "undistorted_homography": fields["homography"],
            "lens": [*lens.centre, lens.radius, lens.k1, lens.k2],
        }
    return fields


def _scaled(homography: Floats) -> Floats:
    """With ±1 as its last number, and a positive third coordinate for what is in front of the camera."""
    signed = facing(homography)
    return np.asarray(signed / (abs(signed[2, 2]) or 1))


def _arrays(calibration: Calibration, court: Court) -> dict[str, Any]:
    arrays = {name: np.full((len(calibration.frames), *shape), np.nan) for name, shape in SHAPES.items()}
    for number, frame in enumerate(calibration.frames):
        for name, value in _fields(frame, court, calibration).items():
            arrays[name][number] = value
    return arrays


def _write_json(calibration: Calibration, court: Court, path: Path, inputs: Inputs) -> None:
    with replacing(path, inputs) as partial:
        partial.write_text(calibration_json(calibration, court), encoding="utf-8")


def column_names(name: str) -> list[str]:
    """The CSV's columns for one of `SHAPES`."""
    return [f"{name}_{''.join(map(str, index))}" if index else name for index in np.ndindex(SHAPES[name])]


def _write_csv(calibration: Calibration, court: Court, path: Path, inputs: Inputs) -> None:
    header = [column for name in SHAPES for column in column_names(name)]
    columns = [array.reshape(len(array), -1) for array in _arrays(calibration, court).values()]
    table = np.column_stack([calibration.times, *columns])
    rows = ([number, *row.tolist()] for number, row in enumerate(table))
    write_table(path, ["frame", "time_s", *header], rows, inputs)


def _write_npz(calibration: Calibration, court: Court, path: Path, inputs: Inputs) -> None:
    with replacing(path, inputs) as partial, partial.open("wb") as file:
        np.savez_compressed(
            file,
            frame=np.arange(len(calibration.frames)),
            time_s=calibration.times,
            size=calibration.size,
            fps=calibration.fps,
            **_arrays(calibration, court),
        )


_WRITERS: dict[str, Callable[[Calibration, Court, Path, Inputs], None]] = {
    ".json": _write_json,
    ".csv": _write_csv,
    ".npz": _write_npz,
}
CALIBRATION_FORMATS = tuple(_WRITERS)
