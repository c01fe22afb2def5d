"""Asks which files to import or export, and does it in the background."""

import json
import re
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...core.court.clicks import by_frame, read_clicks, write_clicks
from ...core.court.template import load_court
from ...core.errors import EXPECTED_FAILURES, describe
from ...core.files import read_text, replacing
from ...core.people.files import TRACK_SUFFIXES
from ...core.progress import Progress
from ...core.tables import column_key, top_titles
from .. import dialogs
from .exporter import CSV_KINDS, VIDEO_KINDS, Exporter, Writer
from .players import Players
from .state import CourtState

_CAMERA_KINDS = {"JSON, in OpenCV's conventions": [".json"], **CSV_KINDS, "NumPy arrays": [".npz"]}


def _holds_clicks(titles: set[str]) -> bool:
    """A table of boxes may call its corner x_px too."""
    return column_key("x_px") in titles and {"w", "width", column_key("width_px")}.isdisjoint(titles)


class Transfers:
    def __init__(self, state: CourtState, players: Players, parent: QWidget) -> None:
        self._state, self._bench, self._players, self._parent = state, state.bench, players, parent
        self._exporter = Exporter(state.bench, parent)

    def ask_clicks(self) -> None:
        if path := dialogs.ask_file(self._parent, "Import clicks", CSV_KINDS):
            self.import_clicks(path)

    def import_clicks(self, path: Path) -> None:
        """They replace the clicks of the frames that the file has, and leave the other frames alone."""
        state, video = self._state, self._state.video
        assert video is not None
        try:
            frames = by_frame(read_clicks(path, state.court))
            video.check_frame(max(frames))
        except EXPECTED_FAILURES as error:
            self._bench.warn(describe(error))
            return
        merged = [click for own in (state.frames | frames).values() for click in own]
        state.store_all("Import clicks", merged, state.court)

    def import_any(self, path: Path) -> None:
        """A dropped file: a court template, tracks, or a CSV of boxes or of clicks."""
        suffix = path.suffix.lower()
        try:
            if suffix == ".json" and re.search(r'"(lines|length)"\s*:', read_text(path)):
                self._state.choose_court(load_court(path))
            elif suffix == ".csv" and _holds_clicks(top_titles(path)):
                self.import_clicks(path)
            else:
                self._players.load(path)
        except EXPECTED_FAILURES as error:
            self._bench.warn(describe(error))

    def ask_boxes(self) -> None:
        if path := dialogs.ask_file(self._parent, "Import players", {"Boxes or tracks": TRACK_SUFFIXES}):
            self._players.load(path)

    def export_clicks(self) -> None:
        clicks = self._state.all_clicks
        self._export("clicks", CSV_KINDS, lambda path, inputs, _: write_clicks(path, clicks, inputs))

    def export_template(self) -> None:
        text = json.dumps(json.loads(self._state.court.to_json()), indent=2, ensure_ascii=False)

        def write(path: Path, inputs: list[Path], progress: Progress) -> None:
            with replacing(path, inputs) as partial:
                partial.write_text(text, encoding="utf-8")

        self._export("court template", {"Court template": [".json"]}, write)

    def export_cameras(self) -> None:
        result, court = self._state.following.result, self._state.court

        def write(path: Path, inputs: list[Path], progress: Progress) -> None:
            from ...core.court.export import export_calibration

            assert result is not None
            export_calibration(result, court, path, inputs)

        self._export("cameras", _CAMERA_KINDS, write)

    def export_paths(self) -> None:
        result, people, boxes = self._state.following.result, self._players.people, self._players.boxes

        def write(path: Path, inputs: list[Path], progress: Progress) -> None:
            from ...core.court.export import export_paths

            assert result is not None
            export_paths(result, people, boxes, path, inputs)

        self._export("paths", CSV_KINDS, write)

    def export_video(self, style: str) -> None:
        result, court = self._state.following.result, self._state.court

        def write(path: Path, inputs: list[Path], progress: Progress) -> None:
            from ...core.court.export_video import export_video

            assert result is not None
            export_video(inputs[0], result, court, path, style, progress, inputs)

        self._export(f"{style} video", VIDEO_KINDS, write)

    def _export(self, what: str, kinds: dialogs.Kinds, write: Writer) -> None:
        self._exporter.read |= self._players.read
        self._exporter.export(what, kinds, write)
