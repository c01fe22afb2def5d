"""The models, and the user's folders."""

import os
import shutil
import tempfile
from collections.abc import Iterator

from .finding import Finding, trial

_LOW_DISK_BYTES = 1e9
_POSE_TRIAL = """
import sys
from ai_edge_litert.interpreter import Interpreter
for path in sys.argv[1:]:
    Interpreter(model_content=open(path, "rb").read()).allocate_tensors()
"""


def pose_model() -> Iterator[Finding]:
    from ..downloads import pose_model as model

    fetch = "motrellis download pose-model"
    files, folder = model.model_in(model.model_folder()), model.model_folder()
    if not files and os.environ.get(model.FOLDER_VARIABLE):
        detail = f"{model.FOLDER_VARIABLE} names {folder}, which holds none"
        yield Finding("Pose model", "problem", detail, f"correct or unset {model.FOLDER_VARIABLE}")
    elif not files:
        yield Finding("Pose model", "note", "not installed; tracking people in a video needs it", fetch)
    elif (tried := trial(_POSE_TRIAL, str(files.detector), str(files.landmarks))).passed:
        yield Finding("Pose model", "ok", str(folder))
    else:
        yield Finding("Pose model", "problem", f"{folder} does not load: {tried.fault}", f"{fetch} --again")


def own_models() -> Iterator[Finding]:
    import zipfile

    from ..files import RESOURCES

    damaged = []
    names = sorted({"encoder.npz", *(path.name for path in RESOURCES.glob("*.npz"))})
    for name in names:
        try:
            with zipfile.ZipFile(RESOURCES / name) as archive:
                damaged += [name] if archive.testzip() else []
        except Exception:
            damaged.append(name)
    if damaged:
        yield Finding(
            "Built-in models", "problem", f"{', '.join(damaged)}: damaged", "install Motrellis again"
        )
    else:
        yield Finding("Built-in models", "ok", ", ".join(names))


def cache_size() -> Iterator[Finding]:
    from .. import cache

    try:
        tempfile.TemporaryFile(dir=cache.download_folder().parent).close()
    except OSError as error:
        detail = f"{cache.root()} cannot be written ({error.strerror})"
        yield Finding("Cache", "problem", detail, "set MOTRELLIS_CACHE_DIR to a folder that can")
        return
    size, limit, free = cache.size(), cache.limit_bytes(), shutil.disk_usage(cache.root()).free
    yield Finding(
        "Cache",
        "note" if size > limit or free < _LOW_DISK_BYTES else "ok",
        f"{size / 1e9:.2f} GB of {limit / 1e9:g} GB used and {free / 1e9:.1f} GB free, in {cache.root()}",
        "motrellis doctor --clear-cache empties it; MOTRELLIS_CACHE_GB and MOTRELLIS_CACHE_DIR change it",
    )


def data_folder() -> Iterator[Finding]:
    from .. import cache

    try:
        tempfile.TemporaryFile(dir=cache.data_folder()).close()
    except OSError as error:
        detail = f"it cannot be written ({error})"
        yield Finding("Data folder", "problem", detail, "set MOTRELLIS_DATA_DIR to a folder that can")
    else:
        yield Finding("Data folder", "ok", str(cache.data_folder()))
