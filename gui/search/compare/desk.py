"""What is being compared, and the work of comparing it."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from ....core.comparison.options import Options
from ....core.errors import Cancelled
from ....core.progress import Progress, part_of
from ....core.project.project import Project
from ....core.project.search_store import source_kind
from ...faults import failure_text
from ...playhead import Range
from ...workbench import Workbench

if TYPE_CHECKING:
    from ....core.comparison.comparison import Comparison
    from ....core.comparison.performance import Performance
    from ....core.project.performances import PerformanceInputs
    from ....core.retrieval.library import Library
    from ....core.video.reader import Video

ROLES = ("Reference", "Attempt")

_STATE = "comparison"


@dataclass(frozen=True)
class Side:
    path: Path
    frames: Range | None = None
    person: int | None = None


@dataclass(frozen=True, eq=False)
class Opened:
    inputs: "PerformanceInputs"
    library: "Library | None"
    """What it was reconstructed with."""
    performance: "Performance"
    video: "Video | None"


class Desk(QObject):
    changed = Signal()
    """The sides, the options, or the state of the work."""
    compared = Signal()

    def __init__(self, bench: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self._bench = bench
        stored = bench.project.state.get(_STATE) or {}
        self.sides: list[Side | None] = [
            _side(bench.project, each) for each in stored.get("sides", (None, None))
        ]
        self.options = Options(**stored.get("options", {}))
        self.opened: list[Opened] = []
        self.comparison: Comparison | None = None
        self.problem = ""
        self._asked: object = None

    @property
    def busy(self) -> bool:
        return self._bench.jobs.is_running("compare")

    def set_side(self, role: int, side: Side | None) -> None:
        """Choosing the same again reads it again, since the file may have been saved anew."""
        same, self.sides[role] = self.sides[role] == side, side
        if same:
            self.retry()
        else:
            self.refresh()

    def set_both(self, reference: Side, attempt: Side, mirror: bool) -> None:
        """Two stretches that a search has already matched end to end."""
        self.sides = [reference, attempt]
        self.change(mirror=mirror, timing="whole")

    def swap(self) -> None:
        self.sides.reverse()
        self.refresh()

    def change(self, **options: Any) -> None:
        self.options = replace(self.options, **options)
        self.refresh()

    def retry(self) -> None:
        """Also reads the files again."""
        self._asked = None
        self._show([], None)
        self.refresh()

    def _store(self) -> None:
        project = self._bench.project
        sides = [
            side and {**asdict(side), "path": project.media.register(side.path, source_kind(side.path))}
            for side in self.sides
        ]
        project.state[_STATE] = {"sides": sides, "options": asdict(self.options)}

    def refresh(self) -> None:
        """Compare again if anything that the result depends on has changed."""
        from ....core.project.performances import PerformanceInputs

        self._bench.note(self._store)
        project, library, options, known = self._bench.project, self._bench.library, self.options, self.opened
        wanted = [PerformanceInputs.of(project, s.path, s.frames, s.person) for s in self.sides if s]

        def work(progress: Progress) -> tuple[list[Opened], "Comparison"]:
            from ....core.comparison.comparison import compare

            opened = [
                _opened(inputs, library, known, part_of(progress, 45 * role, 45 * (role + 1)))
                for role, inputs in enumerate(wanted)
            ]
            reference, attempt = (each.performance for each in opened)
            return opened, compare(reference, attempt, options, progress=part_of(progress, 90, 100))

        if (wanted, library, options) != self._asked:
            self._asked, self.problem = (wanted, library, options), ""
            if len(wanted) == len(ROLES):
                self._bench.jobs.start(
                    "compare", "Comparing", work, lambda done: self._show(*done), self._fail
                )
            else:
                self._bench.jobs.drop("compare")
                self._show([], None)
        self.changed.emit()

    def release(self) -> None:
        self._close(self.opened)

    def _show(self, opened: list[Opened], comparison: "Comparison | None") -> None:
        before, self.opened, self.comparison = self.opened, opened, comparison
        self.compared.emit()
        self.changed.emit()
        self._close([each for each in before if each not in opened])

    def _fail(self, error: Exception) -> None:
        self.problem = "Comparing was cancelled." if isinstance(error, Cancelled) else failure_text(error)
        self._show(self.opened, None)

    @staticmethod
    def _close(opened: list[Opened]) -> None:
        for each in opened:
            if each.video:
                each.video.close()


def _side(project: Project, stored: dict[str, Any] | None) -> Side | None:
    if stored is None or (path := project.media.path(stored["path"])) is None:
        return None
    frames = stored["frames"]
    return Side(path, frames and (frames[0], frames[1]), stored["person"])


def _opened(
    inputs: "PerformanceInputs", library: "Library | None", known: list[Opened], progress: Progress
) -> Opened:
    from ....core.comparison.motion_files import is_motion
    from ....core.people.files import is_track_file, video_beside
    from ....core.video.reader import open_video

    path = inputs.path
    library = None if is_motion(path) else library
    for each in known:
        if each.inputs == inputs and each.library is library:
            return each
    performance = inputs.open(library, progress)
    video = None if is_motion(path) else path
    if is_track_file(path):
        video = inputs.reading.video or video_beside(path)
    return Opened(inputs, library, performance, open_video(video) if video else None)
