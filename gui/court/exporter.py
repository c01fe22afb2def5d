"""Asks where to export something made from a video, and keeps the export off all that it came from."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...core.progress import Progress
from .. import dialogs
from ..workbench import Workbench

CSV_KINDS = {"CSV": [".csv"]}
VIDEO_KINDS = {"MP4 video": [".mp4"], "GIF animation": [".gif"]}

Writer = Callable[[Path, list[Path], Progress], list[Path] | None]
"""Takes the output and the inputs, of which the video is the first. It may name the files that it wrote."""


class Exporter:
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        self._bench, self._parent = bench, parent
        self.read: set[Path] = set()
        """The files that people came from."""

    def export(self, what: str, kinds: dialogs.Kinds, write: Writer) -> None:
        video, project = self._bench.video, self._bench.project
        assert video is not None
        inputs = [video.path, project.path, *project.media.videos(), *self.read]
        chosen = dialogs.ask_output(self._parent, f"Export the {what}", f"{video.path.stem} {what}", kinds)
        if not chosen:
            return
        path = chosen[0]

        def done(files: list[Path] | None) -> None:
            first, *others = files or [path]
            self._bench.notify(f"Wrote {first}" + f" and {len(others)} more beside it" * bool(others))

        self._bench.write(path, lambda progress: write(path, inputs, progress), done)
