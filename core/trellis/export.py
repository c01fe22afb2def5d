"""Writes a scene's people as motion files."""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import FileError
from ..files import replacing
from ..geometry.body import JOINTS
from ..geometry.timing import interpolate
from ..motion.loading import FORMATS, writer_for
from ..motion.performers import Performer
from .scene import Scene

SCENE_SUFFIXES = (".npz", ".bvh", ".glb", ".trc", ".c3d", ".csv")
_LONGEST_NAME = 40


def save_scene(scene: Scene, path: Path, fps: float | None = None, inputs: Iterable[Path] = ()) -> list[Path]:
    """Write the format that the suffix names, at `fps` or the video's rate, and return the files.

    BVH and TRC hold one person, so several people go to NAME-person.bvh and so on. They all share one
    clock and one world, and either all of the files are written or none is.
    """
    write, inputs = writer_for(path), list(inputs)
    if path.suffix.lower() == ".npz":
        with replacing(path, inputs) as partial:
            _write_arrays(scene, partial, fps)
        return [path]
    people = [person for person in scene.people if scene.present(person).any()]
    if not people:
        raise FileError(path, "nobody is in the scene; mark a person and solve it first")
    frames = scene.frames_at(fps)
    labels = [scene.labels[scene.row(person)] for person in people]
    is_table = path.suffix.lower() == ".csv"
    performers = [
        Performer(scene.take(person, fps), name, np.isfinite(_sampled(scene, person, frames)[:, 0, 0]))
        for person, name in zip(
            people, _distinct(labels if is_table else _portable(labels), people), strict=True
        )
    ]
    files = {path: performers}
    if len(performers) > 1 and not FORMATS[path.suffix.lower()].holds_many:
        files = {path.with_stem(f"{path.stem}-{each.name}"): [each] for each in performers}
    with ExitStack() as stack:
        for file, held in files.items():
            write(held, stack.enter_context(replacing(file, inputs)))
    return list(files)


def _sampled(scene: Scene, person: int, frames: Floats) -> Floats:
    """NaN unless the person is on the frames on both sides."""
    return interpolate(scene.positions[scene.row(person)], frames.round(6))


def _portable(labels: Sequence[str]) -> list[str]:
    """Names that can stand in a file's name and in a marker's label."""
    return [re.sub(r"\W+", "_", label).strip("_")[:_LONGEST_NAME] for label in labels]


def _distinct(names: Sequence[str], people: Sequence[int]) -> list[str]:
    """Where two would be one to a file system that ignores case, all get their numbers."""
    if all(names) and len({name.casefold() for name in names}) == len(names):
        return list(names)
    return [f"{name or 'person'}_{person}" for name, person in zip(names, people, strict=True)]


def _write_arrays(scene: Scene, path: Path, fps: float | None) -> None:
    """Without `fps` the rows are the video's own frames, however unevenly they are timed."""
    frames = np.arange(scene.frame_count, dtype=float) if fps is None else scene.frames_at(fps)
    nearest = np.rint(frames).astype(int)
    positions = np.array([_sampled(scene, person, frames) for person in scene.people], np.float32)
    with path.open("wb") as file:
        np.savez(
            file,
            positions=positions.reshape(len(scene.people), len(frames), len(JOINTS), 3),
            names=np.array(JOINTS),
            fps=fps or scene.fps,
            times=interpolate(np.asarray(scene.times, float), frames),
            people=np.array(scene.people, int),
            labels=np.array(scene.labels, str),
            source_files=np.array(scene.source_files, str),
            source_takes=scene.source_takes[:, nearest],
            source_frames=scene.source_frames[:, nearest],
            poor=scene.poor[:, nearest],
        )
