"""Where the pose model's two files are, and installing them from an archive or a folder."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..cache import download_folder
from ..errors import FileError, MotrellisError
from .unpacking import assembling, unpack

NAME = "pose-model"
FOLDER_VARIABLE = "MOTRELLIS_POSE_MODEL"

# Each file's name in Google's wheel, then in the .task bundle on its hub, then in its other packages.
_DETECTOR_NAMES = ("pose_detection.tflite", "pose_detector.tflite")
_LANDMARK_NAMES = (
    "pose_landmark_full.tflite",
    "pose_landmarks_detector.tflite",
    "pose_landmark_heavy.tflite",
    "pose_landmark_lite.tflite",
)
_TFLITE_MARK = b"TFL3"


class ModelMissing(MotrellisError):
    """The pose model has to be downloaded or chosen first."""


@dataclass(frozen=True)
class ModelFiles:
    detector: Path
    landmarks: Path


def model_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or download_folder() / NAME)


def find_model() -> ModelFiles:
    files = model_in(model_folder())
    if files:
        return files
    if os.environ.get(FOLDER_VARIABLE):
        raise ModelMissing(
            f"{FOLDER_VARIABLE} names {model_folder()}, which holds no pose model; correct it or unset it"
        )
    raise ModelMissing("the pose model is not installed; fetch it with: motrellis download pose-model")


def model_in(folder: Path) -> ModelFiles | None:
    detector, landmarks = (
        next((path for name in names for path in sorted(folder.rglob(name))), None)
        for names in (_DETECTOR_NAMES, _LANDMARK_NAMES)
    )
    return ModelFiles(detector, landmarks) if detector and landmarks else None


def install_model(source: Path) -> Path:
    """Install from a .task bundle, Google's wheel, or a folder that holds a bundle or the two files."""
    if not source.exists():
        raise FileError(source, "there is no such file or folder")
    with tempfile.TemporaryDirectory() as unpacked:
        files = model_in(source) if source.is_dir() else None
        archive = min(source.glob("pose*.task"), default=None) if source.is_dir() else source
        if not files and archive:
            unpack(archive, Path(unpacked), lambda member: member.name in _DETECTOR_NAMES + _LANDMARK_NAMES)
            files = model_in(Path(unpacked))
        if not files:
            raise FileError(
                source,
                "no pose model is here; it needs pose_landmarker_full.task, "
                f"or {_DETECTOR_NAMES[0]} and {_LANDMARK_NAMES[0]}",
            )
        with assembling(NAME) as folder:
            for path in (files.detector, files.landmarks):
                with path.open("rb") as file:
                    if file.read(8)[4:] != _TFLITE_MARK:
                        raise FileError(source, f"{path.name} is not a LiteRT model; fetch it again")
                shutil.copyfile(path, folder / path.name)
    return download_folder() / NAME
