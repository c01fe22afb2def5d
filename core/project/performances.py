"""All that a project holds about one side of a comparison, read at once so that any thread can open it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..comparison.performance import Performance
from ..motion.take import Overrides
from ..progress import Progress, no_progress, part_of
from ..trellis.choices import Choices
from .keypoint_readings import KeypointReading
from .scene_inputs import SceneInputs

if TYPE_CHECKING:
    from ..retrieval.library import Library
    from .project import Project


@dataclass(frozen=True)
class PerformanceInputs:
    path: Path
    frames: tuple[int, int] | None = None
    person: int | str | None = None
    overrides: Overrides = Overrides()  # noqa: RUF009
    scene: SceneInputs | None = None
    """For a video of the project: its boxes, corrections and court."""
    choices: Choices | None = None
    reading: KeypointReading = KeypointReading()  # noqa: RUF009

    @classmethod
    def of(
        cls,
        project: "Project | None",
        path: Path,
        frames: tuple[int, int] | None = None,
        person: int | str | None = None,
    ) -> Self:
        inputs, library = cls(path, frames, person), project and project.library
        if project is None or not path.exists():
            return inputs
        if library and path.resolve().is_relative_to(library):
            file = path.resolve().relative_to(library).as_posix()
            inputs = replace(inputs, overrides=project.overrides.all().get(file, Overrides()))
        if path.resolve() in project.media.videos():
            return replace(inputs, scene=SceneInputs.of(project, path), choices=project.scene.choices(path))
        return replace(inputs, reading=KeypointReading.of(project, path))

    def open(self, library: "Library | None", progress: Progress = no_progress) -> Performance:
        # The reconstruction's libraries take a second to import.
        from ..comparison.sources import open_performance, picture_size, reconstructed

        if self.scene is None:
            own = self.path, self.frames, self.person, library, self.overrides, progress
            return open_performance(*own, video=self.reading.video, fps=self.reading.fps)
        scene = replace(self.scene, frames=self.frames or self.scene.frames)
        calibration = scene.calibrate(part_of(progress, 0, 20))
        tracks = scene.track(calibration, part_of(progress, 20, 70))
        about = self.path, tracks, picture_size(self.path), self.frames, self.person, library, calibration
        return reconstructed(*about, self.choices, part_of(progress, 70, 100))
