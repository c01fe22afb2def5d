"""The scene, solved in the background and kept up to date with the tracks and the user's choices."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from ...core.court.propagation.calibration import Calibration
from ...core.errors import Cancelled
from ...core.people.tracks import Tracks
from ...core.progress import Progress
from ...core.trellis.choices import Choices
from ...core.trellis.scene import Scene
from ...core.trellis.staging import Staging
from ...core.trellis.travel import Travel
from ..latest import Latest
from ..workbench import Workbench

if TYPE_CHECKING:
    from ...core.retrieval.library import Library
    from ...core.video.reader import Video

_JOB = "scene solve"


class Material(NamedTuple):
    tracks: Tracks
    library: "Library"
    calibration: Calibration | None
    video: "Video"


@dataclass(frozen=True, eq=False)
class Solution:
    material: Material
    choices: Choices
    scene: Scene
    travel: Travel
    staging: Staging


class Solver(QObject):
    """Once switched `on`, every edit solves again. `solution` is the last one, `current` or not."""

    changed = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        self.on = False
        self.solution: Solution | None = None
        self.problem: Exception | None = None
        self._wanted: tuple[Material, Choices] | None = None
        self._settled = True
        self._quick = Latest(bench.jobs, "scene path")

    @property
    def scene(self) -> Scene | None:
        return self.solution.scene if self.solution else None

    @property
    def current(self) -> bool:
        solution = self.solution
        if solution is None or solution.scene.pending:
            return False
        return (solution.material, solution.choices) == self._wanted

    def forget(self) -> None:
        self.wait()
        self.solution = None

    def wait(self) -> None:
        self._bench.jobs.drop(_JOB)
        self._quick.drop()
        self._wanted = self.problem = None

    def aim(self, material: Material, choices: Choices, settled: bool = True) -> None:
        """A new path shows at once. The slower refinement follows, unless a weight is still being dragged."""
        if (material, choices) == self._wanted and settled == self._settled:
            return
        self._wanted, self._settled, self.problem = (material, choices), settled, None
        self._bench.jobs.drop(_JOB)
        last = self.solution
        if not last or last.material != material or not _can_resolve(last.scene, choices):
            self._quick.drop()
            self._solve()
            return

        def work(progress: Progress) -> Solution:
            from ...core.trellis.pipeline import resolve

            return _solution(material, choices, resolve(last.scene, choices))

        self._quick.request(work, self._take_path, self._fail)

    def _take_path(self, solution: Solution) -> None:
        self.solution = solution
        if self._settled and (solution.material, solution.choices) == self._wanted and not self.current:
            self._solve()
        self.changed.emit()

    def _solve(self) -> None:
        assert self._wanted is not None
        (material, choices), previous = self._wanted, self.scene

        def work(progress: Progress) -> Solution:
            from ...core.trellis.pipeline import reconstruct

            tracks, library, calibration, video = material
            scene = reconstruct(
                tracks,
                library,
                calibration,
                choices=choices,
                size=video.size,
                video=video.path,
                previous=previous,
                progress=progress,
            )
            return _solution(material, choices, scene)

        self._bench.jobs.start(_JOB, "Solving the scene", work, self._take, self._fail)

    def _take(self, solution: Solution) -> None:
        self.solution = solution
        self.changed.emit()

    def _fail(self, problem: Exception) -> None:
        if isinstance(problem, Cancelled):
            self.on, self._wanted = False, None
        else:
            self.problem = problem
        self.changed.emit()


def _can_resolve(scene: Scene, choices: Choices) -> bool:
    from ...core.trellis.pipeline import can_resolve  # The job that made the scene has loaded it.

    return can_resolve(scene, choices)


def _solution(material: Material, choices: Choices, scene: Scene) -> Solution:
    return Solution(material, choices, scene, Travel.of(scene), Staging.of(scene))
