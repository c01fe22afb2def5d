"""Calibrations kept in the cache, to the last bit, so that what was computed from one is found again too."""

import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ... import cache
from ...files import replacing
from ...progress import Progress, no_progress
from ...video.reader import open_video
from ..camera import Camera, FrameCalibration
from ..clicks import Click
from ..distortion import Distortion
from ..template import Court
from .calibration import Calibration, Shot

_VERSION = 1
_FRAME = np.dtype(
    [
        *((name, float, (3, 3)) for name in ("homography", "K", "R")),
        *((name, float, (size,)) for name, size in (("t", 3), ("k", 2), ("lens", 5))),
        ("error_px", float),
    ]
)


def remembered_calibration(
    path: Path,
    court: Court,
    clicks: Sequence[Click],
    progress: Progress = no_progress,
    *,
    use_paint: bool = True,
) -> Calibration:
    """What `calibrate_video` gives, computed only the first time."""
    with open_video(path, progress) as video:
        key = cache.key_of(_VERSION, video.fingerprint, court.source, list(clicks), use_paint)
        size, fps, times = video.size, video.fps, video.times
    file = cache.entry("calibrations", key) / "calibration.npz"
    with suppress(OSError, EOFError, ValueError, zipfile.BadZipFile), np.load(file) as stored:
        shots, warnings = json.loads(str(stored["notes"]))
        frames = [_frame(record) for record in stored["frames"]]
        return Calibration(frames, [Shot(*shot) for shot in shots], size, fps, times, tuple(warnings))

    from .calibrate import calibrate_video

    calibration = calibrate_video(path, court, clicks, progress, use_paint=use_paint)
    notes = json.dumps([[astuple(shot) for shot in calibration.shots], calibration.warnings])
    with replacing(cache.entry("calibrations", key) / file.name) as partial:
        np.savez(partial, frames=_records(calibration.frames), notes=notes)
    cache.trim(keep=file.parent)
    return calibration


def _records(frames: Sequence[FrameCalibration | None]) -> NDArray[np.void]:
    records = np.full(len(frames), np.nan, _FRAME)
    for record, frame in zip(records, frames, strict=True):
        if frame:
            record["homography"], record["error_px"] = frame.homography, frame.error_px
        if camera := frame and frame.camera:
            record["K"], record["R"], record["t"] = camera.K, camera.R, camera.t
            record["k"] = camera.k1, camera.k2
        if lens := frame and frame.distortion:
            record["lens"] = *lens.centre, lens.radius, lens.k1, lens.k2
    return records


def _frame(record: np.void) -> FrameCalibration | None:
    if np.isnan(record["homography"][0, 0]):
        return None
    (x, y, *lens), (k1, k2) = record["lens"].tolist(), record["k"].tolist()
    return FrameCalibration(
        record["homography"].copy(),
        None if np.isnan(k1) else Camera(record["K"].copy(), record["R"].copy(), record["t"].copy(), k1, k2),
        None if np.isnan(x) else Distortion((x, y), *lens),
        float(record["error_px"]),
    )
