"""Brings one file here: from a web address, or from the package index."""

import hashlib
import queue
import re
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ..errors import MotrellisError
from ..progress import Progress

MAX_BYTES = 4 * 10**9
_TIMEOUT_SECONDS = 20
_CHUNK_BYTES = 1 << 18


class TransferFailed(MotrellisError):
    """A host could not be reached, or what it sent was not the whole file."""


@dataclass(frozen=True)
class Wheel:
    requirement: str
    platform: str
    python: str
    sha256: str


def fetch_file(url: str, folder: Path, progress: Progress) -> Path:
    import pooch  # Slow to import, and the window lists the downloads as it starts.

    address = urlsplit(url)
    path = folder / Path(address.path).name
    downloader = pooch.HTTPDownloader(
        _Meter(url, progress), chunk_size=_CHUNK_BYTES, timeout=_TIMEOUT_SECONDS
    )
    progress(0, 0)
    try:
        downloader(url, path, None)
    except OSError as error:
        if not hasattr(error, "response"):  # The disk's failure, not the network's.
            raise
        status = getattr(error.response, "status_code", None)
        cause = f"answered with status {status}" if status else "could not be reached, or broke off"
        raise TransferFailed(
            f"{url}: {address.hostname} {cause}; check the connection and try again"
        ) from error
    with path.open("rb") as file:
        start = file.read(64).lstrip()
    if not start or start.startswith(b"<"):
        raise TransferFailed(f"{url}: a web page or nothing came instead; does this network need a sign-in?")
    return path


def fetch_wheel(wheel: Wheel, folder: Path, progress: Progress) -> Path:
    """Download it with pip, which knows the user's mirror and proxy. It is neither installed nor run."""
    command = [
        *(sys.executable, "-P", "-m", "pip", "download", wheel.requirement, "--dest", str(folder)),
        # One platform's wheel serves everyone, so that one checksum pins it.
        *("--no-deps", "--only-binary=:all:", "--platform", wheel.platform, "--python-version", wheel.python),
        *("--progress-bar=raw", "--no-input", "--disable-pip-version-check", "--retries=2"),
    ]
    status, last_line = _run_pip(command, progress)
    path = next(folder.glob("*.whl"), None)
    if status != 0 or path is None:
        raise TransferFailed(
            f"pip could not fetch {wheel.requirement} ({last_line}); check pip's index settings"
        )
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != wheel.sha256:
            raise TransferFailed(
                f"{path.name} has the wrong checksum, so it was not used; try another mirror"
            )
    return path


def _run_pip(command: list[str], progress: Progress) -> tuple[int, str]:
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, errors="replace", **pipes) as pip:  # type: ignore[call-overload]

        def listen() -> None:
            for line in pip.stdout:
                lines.put(line.strip())
            lines.put(None)

        # Reading on another thread lets a cancellation through while pip is silent.
        listener = threading.Thread(target=listen)
        listener.start()
        done, total, last_line = 0, 0, ""
        try:
            while True:
                progress(done, total)
                try:
                    line = lines.get(timeout=0.2)
                except queue.Empty:
                    continue
                if line is None:
                    return pip.wait(), last_line
                if found := re.fullmatch(r"Progress (\d+) of (\d+)", line):
                    done, total = int(found[1]), int(found[2])
                last_line = line or last_line
        finally:
            pip.kill()
            listener.join()


class _Meter:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, url: str, progress: Progress) -> None:
        self.total = 0
        self._done = 0
        self._url = url
        self._progress = progress

    def update(self, count: int) -> None:
        self._done += count
        if max(self._done, self.total) > MAX_BYTES:
            raise TransferFailed(
                f"{self._url}: this is over {MAX_BYTES // 10**9} GB, so it is not the right file"
            )
        self._progress(min(self._done, self.total or self._done), self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        """There is nothing on a screen to close."""
