"""Unpacks archives safely, into a folder that appears only once it is whole."""

import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath

import filelock

from ..cache import download_folder
from ..errors import FileError, MotrellisError
from ..progress import Progress, no_progress

MAX_UNPACKED_BYTES = 10 * 10**9
MAX_MEMBERS = 100_000

_CLASHING_NAMES = (FileExistsError, IsADirectoryError, NotADirectoryError)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, *_CLASHING_NAMES)


@contextmanager
def assembling(name: str) -> Iterator[Path]:
    """Yield an empty folder that becomes the download `name` if the block succeeds."""
    with scratch_folder(f"{name}-assembly") as scratch:
        new, target = scratch / "new", download_folder() / name
        new.mkdir()
        yield new
        if target.exists():
            target.rename(scratch / "old")
        new.rename(target)


@contextmanager
def scratch_folder(name: str) -> Iterator[Path]:
    """A hidden folder beside the downloads, for one process at a time. What a killed one left is cleared."""
    folder = download_folder() / f".{name}"
    try:
        lock = filelock.FileLock(download_folder() / f".{name}.lock").acquire(blocking=False)
    except filelock.Timeout as error:
        raise MotrellisError("this is already being downloaded; wait for that to finish") from error
    with lock:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def unpack(
    archive: Path, folder: Path, wanted: Callable[[PurePosixPath], bool], progress: Progress = no_progress
) -> list[Path]:
    """Write the wanted members of a zip file under `folder` as plain files, and return them."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = [
                member
                for member in opened.infolist()
                if not member.is_dir() and wanted(_checked_name(member, archive))
            ]
            total = sum(member.file_size for member in members)
            if total > MAX_UNPACKED_BYTES or len(members) > MAX_MEMBERS:
                raise FileError(
                    archive, "it would unpack to over 10 GB or 100,000 files, so it is not the right file"
                )
            written, done = [], 0
            for member in members:
                written.append(Path(opened.extract(member, folder)))
                done += member.file_size
                progress(done, total)
            return written
    except _DAMAGE as error:
        raise FileError(archive, "this archive is damaged or incomplete; fetch it again") from error


def _checked_name(member: zipfile.ZipInfo, archive: Path) -> PurePosixPath:
    # Windows' reading of a name is the stricter one: it knows drives and both kinds of slash.
    name = PureWindowsPath(member.filename)
    if name.anchor or ".." in name.parts:
        raise FileError(
            archive, f"it names a file outside its own folder ({member.filename}), so it is refused"
        )
    return PurePosixPath(member.filename)
