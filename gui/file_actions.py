"""The window's own actions: files, downloads, the cache and the theme."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ..core import cache
from ..core.errors import EXPECTED_FAILURES, describe
from ..core.progress import Progress
from ..core.project.project import SUFFIX, Project
from ..core.project.relinking import find_moved
from . import dialogs
from .actions import Action
from .fetching import Fetcher
from .key_editor import KeyEditor
from .palette import Palette

if TYPE_CHECKING:
    from .window import Window


def _kinds() -> dict[str, tuple[str, ...]]:
    from ..core.labels.files import FORMATS
    from ..core.motion.loading import TAKE_SUFFIXES
    from ..core.people.files import TRACK_SUFFIXES
    from ..core.video.reader import IMAGE_SUFFIXES, VIDEO_SUFFIXES

    return {
        "Projects": (SUFFIX,),
        "Videos": (*VIDEO_SUFFIXES, *IMAGE_SUFFIXES),
        "Takes": TAKE_SUFFIXES,
        "Keypoints": TRACK_SUFFIXES,
        "Labels": tuple(suffix for each in FORMATS.values() for suffix in each.suffixes),
    }


class FileActions:
    def __init__(self, window: "Window") -> None:
        self._window = window

    def records(self) -> list[Action]:
        window, opener, theme = self._window, self._window.opener, self._window.theme

        def has_project() -> bool:
            return window.view is not None

        def opening(name: str, title: str, run: Callable[[], object], *keys: str) -> Action:
            return Action(name, title, run, "File", keys, group="open")

        return [
            opening("new", "New project", opener.new_project, "Ctrl+N"),
            opening("open", "Open…", self._open_any, "Ctrl+O"),
            opening("open_video", "Open a video…", self._open_video),
            opening("open_library", "Open a folder of mocap or images…", self._open_folder, "Ctrl+Shift+O"),
            opening("open_demo", "Open the demo", opener.open_demo),
            Action("save_as", "Save as…", self._save_as, "File", ("Ctrl+Shift+S",), enabled=has_project),
            Action("save", "Save", self._save, "File", ("Ctrl+S",), enabled=has_project),
            Action("relink", "Find moved media…", self._relink, "File", enabled=has_project),
            *Fetcher(window).records(),
            Action("clear_cache", "Clear the cache", self._clear_cache, "File"),
            Action("quit", "Quit", window.close, "File", ("Ctrl+Q",), group="quit"),
            Action(
                "dark",
                "Dark theme",
                lambda: theme.set_dark(not theme.dark),
                "View",
                checked=lambda: theme.dark,
            ),
            Action(
                "palette",
                "Find a command…",
                lambda: Palette(window, window.tables()).show(),
                "Help",
                ("Ctrl+Shift+P", "Ctrl+K"),
            ),
            Action("keys", "Keys…", self._edit_keys, "Help", ("F1",), enabled=has_project),
        ]

    def report_missing_media(self) -> None:
        if missing := self._project.media.missing():
            others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
            self._window.problems.say(
                f"Cannot find {missing[0].path}{others}. What you entered is still here.",
                ("Look in a folder…", self._relink),
            )

    @property
    def _project(self) -> Project:
        assert self._window.view is not None
        return self._window.view.bench.project

    def _edit_keys(self) -> None:
        KeyEditor(self._window, self._window.tables(every_workspace=True)).open()

    def _open(self, path: Path | None) -> None:
        if path:
            self._window.opener.open([path])

    def _open_any(self) -> None:
        kinds = _kinds()
        everything = sorted({suffix for suffixes in kinds.values() for suffix in suffixes})
        self._open(dialogs.ask_file(self._window, "Open", {"All that Motrellis opens": everything, **kinds}))

    def _open_video(self) -> None:
        self._open(dialogs.ask_file(self._window, "Open a video", {"Videos": _kinds()["Videos"]}))

    def _open_folder(self) -> None:
        self._open(dialogs.ask_folder(self._window, "Open a folder of mocap takes, or of a video's frames"))

    def _save(self) -> None:
        if self._project.untitled:
            self._save_as()
        else:
            self._window.remark("Saved: every edit is stored as you make it.")

    def _save_as(self) -> None:
        chosen = dialogs.ask_output(
            self._window, "Move the project", self._project.path.stem, {"Project": [SUFFIX]}
        )
        if chosen:
            try:
                self._project.save_as(chosen[0])
            except EXPECTED_FAILURES as error:
                self._window.problems.say(describe(error))
            self._window.name_project()

    def _relink(self) -> None:
        missing = self._project.media.missing()
        if not missing:
            self._window.remark("No media are missing.")
        elif folder := dialogs.ask_folder(self._window, "Look for the missing media in a folder"):
            self._window.jobs.start(
                "relink",
                "Looking for media",
                lambda progress: find_moved(missing, folder, progress),
                self._take_found,
            )

    def _take_found(self, found: dict[int, Path]) -> None:
        assert self._window.view is not None
        self._project.media.move(found)
        self._window.problems.hide()
        self._window.remark(f"Found {len(found)} of the missing media.")
        self._window.view.bench.load_media()
        self.report_missing_media()

    def _clear_cache(self) -> None:
        def clear(progress: Progress) -> int:
            size = cache.size()
            cache.clear()
            return size

        def reload(size: int) -> None:
            self._window.remark(f"Freed {size / 1e6:,.0f} MB. Indexes are built again when they are needed.")
            if self._window.view:
                self._window.view.bench.load_media()

        self._window.jobs.start("clear cache", "Clearing the cache", clear, reload)
