"""Python's packages: their versions, whether they load, and OpenCV builds that clash."""

import platform
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata

from .finding import Finding, trial

_OPENCV = "opencv-python-headless"
_OTHER_OPENCVS = ("opencv-python", "opencv-contrib-python", "opencv-contrib-python-headless")
# Those with compiled code, which can be installed and still fail to load.
_MODULES = {
    "numpy": "numpy",
    "scipy": "scipy.linalg",
    "numba": "numba",
    "scikit-learn": "sklearn",
    "pydantic": "pydantic.main",
    "av": "av",
    _OPENCV: "cv2",
    "ai-edge-litert": "ai_edge_litert.interpreter",
    "PySide6-Essentials": "PySide6.QtCore",
}
_IMPORTS = """
import importlib, sys
for name in sys.argv[1:]:
    importlib.import_module(name)
    print("loaded", flush=True)
"""
_EXTRAS = {
    "cluster": (("dask", "distributed"), "--cluster"),
    "detector": (("transformers", "torch"), "finding everybody in a picture"),
}


def versions() -> Iterator[Finding]:
    yield Finding("Motrellis", "ok", _version("motrellis") or "not installed; run from its folder")
    yield Finding(
        "Python", "ok", f"{platform.python_version()} on {platform.platform()}, at {sys.executable}"
    )
    required = _required()
    faults = _load_faults([name for name in _MODULES if _version(name)])
    for name, least in (dict.fromkeys(_MODULES, "0") | required).items():
        version, wanted = _version(name), f'"{name}>={least}"'
        if version is None:
            yield Finding(name, "problem", "not installed", f"pip install {wanted}")
        elif _numbers(version) < _numbers(least):
            yield Finding(name, "problem", f"{version} is older than {least}", f"pip install {wanted}")
        elif name in faults:
            remedy = f"pip install --force-reinstall {wanted}"
            yield Finding(name, "problem", f"{version} does not load: {faults[name]}", remedy)
        else:
            yield Finding(name, "ok", version)


def opencv_builds() -> Iterator[Finding]:
    """They all install as `cv2`, and those that are not headless bring a Qt of their own."""
    if others := [name for name in _OTHER_OPENCVS if _version(name)]:
        yield Finding(
            "OpenCV build",
            "problem",
            f"{' and '.join(others)} replaces the files of {_OPENCV}, and can stop the window from starting",
            f"pip uninstall {' '.join(others)} && pip install --force-reinstall --no-deps {_OPENCV}",
        )
    else:
        yield Finding("OpenCV build", "ok", "no other build is installed")


def extras() -> Iterator[Finding]:
    for extra, (names, use) in _EXTRAS.items():
        if all(map(_version, names)):
            yield Finding(f"Extra '{extra}'", "ok", ", ".join(f"{name} {_version(name)}" for name in names))
        else:
            wanted = [
                line.partition(";")[0].strip() for line in _requirements() if f'"{extra}"' in line
            ] or names
            remedy = "pip install " + " ".join(f'"{name}"' for name in wanted)
            yield Finding(f"Extra '{extra}'", "note", f"not installed; only {use} needs it", remedy)


def _load_faults(names: list[str]) -> dict[str, str]:
    faults = {}
    while names:
        tried = trial(_IMPORTS, *(_MODULES[name] for name in names))
        loaded = tried.lines.count("loaded")
        if loaded < len(names):
            faults[names[loaded]] = tried.fault
        names = names[loaded + 1 :]
    return faults


def _required() -> dict[str, str]:
    """The least version of each dependency."""
    found = (re.fullmatch(r"([\w.-]+)(?:>=([\d.]+))?", line) for line in _requirements())
    return {each[1]: each[2] or "0" for each in found if each}


def _requirements() -> list[str]:
    with suppress(metadata.PackageNotFoundError):
        return metadata.requires("motrellis") or []
    return []


def _version(name: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return None


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
