"""Downloads from the window: the real library, its labels and the pose model."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.downloads.catalogue import DOWNLOADS, V3DR_LABELS, download
from ..core.downloads.pose_model import install_model
from ..core.progress import Progress
from . import dialogs
from .actions import Action

if TYPE_CHECKING:
    from .window import Window


class Fetcher:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def records(self) -> list[Action]:
        action = partial(
            Action, menu="File/Download", enabled=lambda: not self._window.jobs.is_running("download")
        )
        return [
            action("download_all", "Everything", partial(self._download, list(reversed(DOWNLOADS)))),
            *(
                action(f"download_{name}", entry.title, partial(self._download, [name]))
                for name, entry in DOWNLOADS.items()
            ),
            action("choose_model", "Take the pose model from a folder…", self._choose_model, group="own"),
        ]

    def _download(self, names: list[str], fetched: dict[str, Path] | None = None) -> None:
        """One after another, so that each has its own progress, and a failure keeps those before it."""
        fetched = fetched or {}
        if not names:
            self._offer(fetched)
            return

        def work(progress: Progress) -> Path:
            return download(names[0], progress)

        def go_on(folder: Path) -> None:
            if names[0] == "pose-model":
                self._announce_model()
            self._download(names[1:], fetched | {names[0]: folder})

        self._window.jobs.start(
            "download", f"Downloading: {DOWNLOADS[names[0]].title}", work, go_on, lasting=True
        )

    def _offer(self, fetched: dict[str, Path]) -> None:
        """The user may be deep in other work by now, so nothing opens unasked."""
        library, labels = fetched.get("cmu"), fetched.get("v3dr")

        def open_library(folder: Path) -> None:
            self._window.note.hide()
            self._window.opener.open([folder], lambda: self._offer({"v3dr": labels} if labels else {}))

        if library:
            self._window.note.say(
                "The CMU library is downloaded.", ("Open it", partial(open_library, library))
            )
        elif labels:
            offer = "Import them into this project", partial(self._import_labels, labels / V3DR_LABELS)
            self._window.note.say("The V3DR labels are downloaded.", offer)

    def _import_labels(self, path: Path) -> None:
        self._window.note.hide()
        self._window.opener.open([path])

    def _choose_model(self) -> None:
        if folder := dialogs.ask_folder(self._window, "Choose the folder that holds the pose model"):
            self._window.jobs.start(
                "download",
                "Installing the pose model",
                lambda _: install_model(folder),
                lambda _: self._announce_model(),
                lasting=True,
            )

    def _announce_model(self) -> None:
        self._window.remark("The pose model is installed.")
        if self._window.view:
            self._window.view.bench.model_installed.emit()
