"""The user's folders, and the size limit on results that can be recomputed."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from .errors import MotrellisError

DEFAULT_LIMIT_GB = 20.0

_QUICK_SECONDS, _TRIMMING_SHARE = 0.01, 0.002
_next_trims: dict[tuple[Path, float], float] = {}


def data_folder() -> Path:
    """Where untitled projects and the demo live."""
    return _made(os.environ.get("MOTRELLIS_DATA_DIR") or platformdirs.user_data_path("motrellis", False))


def download_folder() -> Path:
    """Downloads are never trimmed, because projects refer to them."""
    return _made(root() / "downloads")


def key_of(*parts: object) -> str:
    """A key for `entry`, from values whose `repr` says all about them: not from arrays, but their bytes."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def entry(kind: str, key: str) -> Path:
    """The folder for one recomputable result. `key` covers its content and version.

    Asking for an entry marks it as recently used, so `trim` removes it last.
    """
    folder = _made(_results() / kind / key)
    folder.touch()
    return folder


def size() -> int:
    """Bytes of recomputable results."""
    return _bytes_in(_results())


def trim(keep: Path) -> None:
    """Remove the least recently used entries, other than `keep`, until the cache fits its limit.

    Measuring a cache of many entries takes a while, so that is then done only now and again.
    """
    limit, started = limit_bytes(), time.thread_time()
    if time.monotonic() < _next_trims.get((_results(), limit), 0):
        return
    sizes = {folder: _bytes_in(folder) for folder in _results().glob("*/*")}
    total = sum(sizes.values())
    for folder in sorted(sizes, key=_last_used):
        if total > limit and folder != keep:
            shutil.rmtree(folder, ignore_errors=True)
            total -= sizes[folder]
    if (spent := time.thread_time() - started) > _QUICK_SECONDS:
        _next_trims[_results(), limit] = time.monotonic() + spent / _TRIMMING_SHARE


def limit_bytes() -> float:
    text = os.environ.get("MOTRELLIS_CACHE_GB") or DEFAULT_LIMIT_GB
    try:
        return float(text) * 1e9
    except ValueError:
        raise MotrellisError(f"MOTRELLIS_CACHE_GB is {text!r}; set it to a number, such as 20") from None


def clear() -> None:
    """Remove every recomputable result."""
    shutil.rmtree(_results(), ignore_errors=True)


def root() -> Path:
    """Holds the downloads and the results."""
    return Path(os.environ.get("MOTRELLIS_CACHE_DIR") or platformdirs.user_cache_path("motrellis", False))


def _results() -> Path:
    return root() / "results"


def _made(folder: Path | str) -> Path:
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Path(folder)


def _bytes_in(folder: Path) -> int:
    """Other work may be replacing or removing files meanwhile."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def _last_used(folder: Path) -> float:
    with suppress(FileNotFoundError):
        return folder.stat().st_mtime
    return 0
