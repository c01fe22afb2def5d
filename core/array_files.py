"""NumPy files that come from outside. Nothing is unpickled, and no header's claim sizes an allocation."""

import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from .errors import FileError

DAMAGE = (
    ValueError,
    EOFError,
    SyntaxError,
    TypeError,
    RuntimeError,
    tokenize.TokenError,
    zipfile.BadZipFile,
    zlib.error,
)
"""What NumPy and `zipfile` raise on a file that is not whole."""

_LONGEST_HEADER = 1 << 20


@contextmanager
def open_arrays(path: Path, most_gb: float, damaged: str) -> Iterator[Mapping[str, Any]]:
    """An .npz's arrays. `damaged` is also the reason given if the block meets a missing or misshapen one."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > most_gb * 1e9:
                raise FileError(path, f"it unpacks to over {most_gb:g} GB, the limit; save less in one file")
            for member in members:
                with archive.open(member) as file:
                    read_header(file, member.file_size)
        with np.load(path, allow_pickle=False) as arrays:
            yield arrays
    except (*DAMAGE, LookupError) as error:
        raise FileError(path, damaged) from error


def read_header(file: IO[bytes], size: int) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """The shape and type in an .npy of `size` bytes. A `ValueError` if it claims more than it holds."""
    first_version = np.lib.format.read_magic(file) == (1, 0)
    if not first_version and int.from_bytes(file.read(4), "little") > _LONGEST_HEADER:
        raise ValueError("its header is too long")
    file.seek(8)
    read = np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0
    shape, _, dtype = read(file)
    if min(shape, default=0) < 0 or (
        not dtype.hasobject and math.prod(shape) * max(dtype.itemsize, 1) > size - file.tell()
    ):
        raise ValueError(f"an array of shape {shape} is declared, and fewer numbers follow")
    return shape, dtype
