"""The user's folders, and the size limit on results that can be recomputed."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import platformdirs

DEFAULT_LIMIT_GB = 20.0


def data_folder() -> Path:
    """Where untitled projects and the demo live."""
    return _made(os.environ.get("MOTRELLIS_DATA_DIR") or platformdirs.user_data_path("motrellis", False))


def download_folder() -> Path:
    """Downloads are never trimmed, because projects refer to them."""
    return _made(_cache_root() / "downloads")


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
    """Remove the least recently used entries, other than `keep`, until the cache fits its limit."""
    limit = float(os.environ.get("MOTRELLIS_CACHE_GB", DEFAULT_LIMIT_GB)) * 1e9
    sizes = {folder: _bytes_in(folder) for folder in _results().glob("*/*")}
    total = sum(sizes.values())
    for folder in sorted(sizes, key=_last_used):
        if total > limit and folder != keep:
            shutil.rmtree(folder, ignore_errors=True)
            total -= sizes[folder]


def clear() -> None:
    """Remove every recomputable result."""
    shutil.rmtree(_results(), ignore_errors=True)


def _cache_root() -> Path:
    return Path(os.environ.get("MOTRELLIS_CACHE_DIR") or platformdirs.user_cache_path("motrellis", False))


def _results() -> Path:
    return _cache_root() / "results"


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
