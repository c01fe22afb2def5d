"""Starts Qt and shows the window."""

import importlib
import subprocess
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from ..core.court.template import COURT_NAMES, load_court
from ..core.diagnosis.graphics import has_display
from ..core.progress import Progress
from .faults import catch_faults
from .memory import Collector
from .panels.skeleton.opengl import opengl
from .project_view import WORKSPACES, workspace_class
from .window import Window

_SWITCH_SECONDS = 0.0001


def run_window(paths: list[str]) -> int:
    if obstacle := _obstacle(paths):
        print(obstacle, file=sys.stderr)
        return 1
    # The window's thread waits this long for a busy worker each time that Qt calls into Python.
    sys.setswitchinterval(_SWITCH_SECONDS)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Motrellis")
    window = Window()
    catch_faults(window.jobs.failed.emit, window.close)
    Collector(application)
    window.show()
    application.processEvents()
    start(window, [Path(path) for path in paths])
    return application.exec()


def start(window: Window, paths: list[Path]) -> None:
    """The workspaces and their courts take a second to load, during which the window should answer."""

    def load(progress: Progress) -> None:
        for name in WORKSPACES:
            workspace_class(name)
        for name in COURT_NAMES:
            load_court(name)
        # NumPy would import this on the window's thread, for the first quantile.
        importlib.import_module("numpy.ma")

    def begin(outcome: object) -> None:
        window.opener.start(paths)

    # Its start holds Python for a moment, which is least felt while little is being drawn.
    opengl()
    window.jobs.start("read ahead", "", _read_llvm)
    window.jobs.start("open", "Starting", load, begin, begin)


def _read_llvm(progress: Progress) -> None:
    """Loading numba's 170 MB library holds Python for as long as the disk takes, unless it was just read."""
    subprocess.run([sys.executable, "-P", "-c", "import llvmlite.binding"], capture_output=True, check=False)


def _obstacle(paths: list[str]) -> str:
    """A script with a mistyped command must not wait on a window, and Qt aborts where there is no display."""
    for path in paths:
        if not Path(path).exists():
            return f"{path}: there is no such file, folder or command; see motrellis --help"
    if not has_display():
        return "There is no display for the window. The commands need none; see motrellis --help"
    return ""
