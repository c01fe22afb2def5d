"""Asks which files to import or export, and finds people, in the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from ...core.people.detection import find_people
from ...core.people.files import TRACK_SUFFIXES, write_tracks
from ...core.people.tracks import Box
from ...core.progress import Progress
from ...core.project.scene_inputs import read_people
from ...core.trellis.travel import save_paths
from .. import dialogs
from ..court.exporter import CSV_KINDS, VIDEO_KINDS, Exporter, Writer
from ..settings import settings
from .editor import Editor
from .state import SceneState

_MOTION_KINDS = {
    "glTF, everybody in one file": [".glb"],
    "BVH, a file for each person": [".bvh"],
    "TRC, a file for each person": [".trc"],
    "C3D": [".c3d"],
    "CSV": [".csv"],
    "NumPy arrays": [".npz"],
}
_TRACK_KINDS = {"NumPy arrays": [".npz"], "COCO keypoints": [".json"], "MOT boxes": [".txt"]}
_RATES = (1.0, 1000.0)
_RATE_DECIMALS = 3


class Transfers:
    def __init__(self, state: SceneState, editor: Editor, parent: QWidget) -> None:
        self._state, self._bench, self._editor, self._parent = state, state.bench, editor, parent
        self._exporter = Exporter(state.bench, parent)

    def ask_tracks(self) -> None:
        if path := dialogs.ask_file(
            self._parent, "Import tracks or boxes", {"Tracks or boxes": TRACK_SUFFIXES}
        ):
            self.import_people(path)

    def ask_track_folder(self) -> None:
        if path := dialogs.ask_folder(
            self._parent, "Choose the folder that has a keypoint file for each frame"
        ):
            self.import_people(path)

    def import_people(self, path: Path) -> None:
        """Boxes join those that there are. Tracks take the place of everybody."""
        video = self._state.video
        assert video is not None

        def done(found: bytes | list[Box]) -> None:
            self._exporter.read.add(path)
            if isinstance(found, list):
                self._editor.add_boxes("Import boxes", found)
                return
            replaced = bool(self._state.people.numbers)
            self._editor.replace_people("Import tracks", found)
            if replaced:
                self._bench.notify(f"The people are now those of {path.name}. Undo brings the others back.")

        self._bench.jobs.start(
            "scene import", f"Reading {path.name}", lambda _: read_people(path, video), done
        )

    def choose_detector(self) -> None:
        if folder := dialogs.ask_folder(self._parent, "Choose the folder that holds the detector"):
            settings().setValue("detector", str(folder))
            self.find_people()

    def find_people(self) -> None:
        """On the frame in view. Those who are followed already are left out."""
        state, video, frame = self._state, self._state.video, self._state.frame
        assert video is not None
        known = [Box(frame, each, *box.tolist()) for each, box in state.people.boxes_on(frame).items()]
        folder = str(settings().value("detector", ""))
        detector = folder if folder and Path(folder).is_dir() else None
        find = partial(find_people, calibration=state.calibration, court=state.court, detector=detector)

        def done(boxes: list[Box]) -> None:
            first = self._editor.unused_person()
            self._editor.add_boxes(
                "Find people", [replace(box, person=n) for n, box in enumerate(boxes, first)]
            )
            self._bench.notify(
                f"Found {len(boxes)} more on frame {frame}. Select and delete any who do not belong."
            )

        self._bench.playhead.pause()
        self._bench.jobs.start(
            "scene find",
            "Finding people",
            lambda progress: find(video.path, frame, known, progress=progress),
            done,
        )

    def drop_work(self) -> None:
        for job in ("scene import", "scene find"):
            self._bench.jobs.drop(job)

    def export_tracks(self) -> None:
        tracks, video = self._state.people.tracks, self._state.video
        assert tracks is not None and video is not None
        self._export(
            "tracks", _TRACK_KINDS, lambda path, inputs, _: write_tracks(tracks, path, inputs, video.size)
        )

    def export_paths(self) -> None:
        scene = self._state.solver.scene
        assert scene is not None
        self._export("paths", CSV_KINDS, lambda path, inputs, _: save_paths(scene, path, inputs))

    def export_motion(self) -> None:
        scene = self._state.solver.scene
        assert scene is not None

        def write(fps: float | None, path: Path, inputs: list[Path], progress: Progress) -> list[Path]:
            from ...core.trellis.export import save_scene

            return save_scene(scene, path, fps, inputs)

        self._ask_rate(lambda fps: self._export("motion", _MOTION_KINDS, partial(write, fps)))

    def export_movie(self, style: str) -> None:
        scene, court = self._state.solver.scene, self._state.court
        assert scene is not None

        def write(fps: float | None, path: Path, inputs: list[Path], progress: Progress) -> None:
            from ...core.trellis.movie import save_movie

            save_movie(scene, path, inputs[0], court, fps, style, progress, inputs)

        self._ask_rate(lambda fps: self._export("rendered video", VIDEO_KINDS, partial(write, fps)))

    def _ask_rate(self, then: Callable[[float | None], object]) -> None:
        """None stands for the video's own, which the box can only show rounded."""
        assert self._state.video is not None
        dialog = QInputDialog(self._parent)
        dialog.setWindowTitle("Export")
        dialog.setLabelText("Frames a second")
        dialog.setDoubleDecimals(_RATE_DECIMALS)
        dialog.setDoubleRange(*_RATES)
        dialog.setDoubleValue(self._state.video.fps)
        own = dialog.doubleValue()
        dialog.doubleValueSelected.connect(lambda fps: then(None if fps == own else fps))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _export(self, what: str, kinds: dialogs.Kinds, write: Writer) -> None:
        video, tracked = self._state.video, self._state.people.tracked
        if video and tracked and tracked.beside:
            self._exporter.read.add(video.path.with_suffix(".npz"))
        self._exporter.export(what, kinds, write)
