"""What the window needs of the system: shared libraries, a display and OpenGL."""

import importlib.util
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from .finding import Finding, trial

# Qt aborts, and drivers crash, where OpenGL is half installed. So another process tries it.
OPENGL_TRIAL = """
import sys
from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext
application = QGuiApplication(sys.argv)
print(application.platformName(), flush=True)
surface, context = QOffscreenSurface(), QOpenGLContext()
surface.create()
works = context.create() and context.makeCurrent(surface) and context.format().majorVersion() >= 2
if works:
    print("%d.%d," % context.format().version(), context.functions().glGetString(0x1F01))
sys.exit(not works or context.isOpenGLES())
"""
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
_QT_FILES = ("lib/libQt6Widgets.so.6", "lib/libQt6OpenGL.so.6", "plugins/platforms/libqxcb.so")
# Debian calls libname.so.N's package libnameN, but for these.
_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
    "libX11-xcb.so.1": "libx11-xcb1",
}


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, _DISPLAY_VARIABLES))


def system_libraries() -> Iterator[Finding]:
    spec = importlib.util.find_spec("PySide6")
    if sys.platform != "linux" or not (spec and spec.origin):
        return
    files = [Path(spec.origin).parent / "Qt" / name for name in _QT_FILES]
    listed = subprocess.run(["ldd", *files], capture_output=True, text=True, errors="replace").stdout
    missing = sorted(set(re.findall(r"(\S+) => not found", listed)))
    if not missing:
        yield Finding("System libraries", "ok", "the window has all that it needs")
        return
    packages = " ".join(dict.fromkeys(map(_debian_package, missing)))
    yield Finding(
        "System libraries",
        "problem" if has_display() else "note",
        f"the window needs {', '.join(missing)}",
        f"on Debian or Ubuntu: sudo apt install {packages}",
    )


def display_and_opengl() -> Iterator[Finding]:
    if not has_display():
        remedy = "run this on a desktop, or under xvfb-run"
        yield Finding("Display", "note", "there is none; the commands work, but not the window", remedy)
        yield Finding("OpenGL", "note", "it cannot be tried without a display", remedy)
        return
    tried = trial(OPENGL_TRIAL)
    if not tried.lines:
        remedy = f"mend any other problem here, and check {', '.join(_DISPLAY_VARIABLES)} and QT_PLUGIN_PATH"
        yield Finding("Display", "problem", f"Qt does not start: {tried.fault}", remedy)
        yield Finding("OpenGL", "note", "it cannot be tried until Qt starts", remedy)
        return
    yield Finding("Display", "ok", tried.lines[0])
    if tried.passed:
        yield Finding("OpenGL", "ok", tried.lines[-1])
    else:
        software = ", or on Debian or Ubuntu: sudo apt install libgl1 libglx-mesa0 libgl1-mesa-dri"
        yield Finding(
            "OpenGL",
            "note",
            "desktop OpenGL 2 or later is not available, so the 3D panel draws without it",
            f"install the graphics card's driver{software * (sys.platform == 'linux')}",
        )


def _debian_package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _PACKAGES.get(library, f"{name}{'-' * name[-1].isdigit()}{version}")
