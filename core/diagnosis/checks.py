"""Every check, each shielded from the others' failures."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from ..errors import MotrellisError
from . import graphics, packages, storage
from .finding import Finding

_CHECKS: dict[str, Callable[[], Iterator[Finding]]] = {
    "Versions": packages.versions,
    "OpenCV build": packages.opencv_builds,
    "Extras": packages.extras,
    "System libraries": graphics.system_libraries,
    "OpenGL": graphics.display_and_opengl,
    "Pose model": storage.pose_model,
    "Built-in models": storage.own_models,
    "Cache": storage.cache_size,
    "Data folder": storage.data_folder,
}


def diagnose() -> list[Finding]:
    """The state of this installation, with a remedy for whatever is absent or broken."""
    with ThreadPoolExecutor(len(_CHECKS)) as pool:
        return [finding for findings in pool.map(_shielded, _CHECKS) for finding in findings]


def _shielded(name: str) -> list[Finding]:
    try:
        return list(_CHECKS[name]())
    except MotrellisError as error:
        detail, _, remedy = str(error).rpartition("; ")
        return [Finding(name, "problem", detail, remedy)]
    except Exception as error:
        remedy = "mend any other problem here, then run this again"
        return [
            Finding(name, "problem", f"it could not be checked ({type(error).__name__}: {error})", remedy)
        ]
