"""Where a library's bodies and indexes are cached, and finding them again after its folder has moved."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pydantic

from .. import cache
from ..files import replacing

_KIND, _ORIGIN = "library", "origin.json"
_SAMPLED_FILES = 16


class _Origin(pydantic.BaseModel):
    folder: bytes
    files: list[bytes]

    model_config = pydantic.ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")


def cache_entry(folder: Path) -> Path:
    """One entry holds a library's bodies and its indexes, so that trimming the cache never parts them."""
    return cache.entry(_KIND, hashlib.sha256(os.fsencode(folder)).hexdigest()[:24])


def adopt_moved(folder: Path, entry: Path) -> None:
    """Give a new entry what was cached for a folder whose files are now in this one.

    A wrong guess costs only time: files are still checked by their stamps, and features stored by content.
    """
    if any(entry.iterdir()):
        return
    for note in entry.parent.glob(f"*/{_ORIGIN}"):
        with suppress(OSError, pydantic.ValidationError):
            origin = _Origin.model_validate_json(note.read_bytes())
            was, files = Path(os.fsdecode(origin.folder)), list(map(os.fsdecode, origin.files))
            moved = sum((folder / file).exists() and not (was / file).exists() for file in files)
            if 2 * moved > len(files):
                for part in note.parent.iterdir():
                    part.rename(entry / part.name)
                return


def note_origin(folder: Path, entry: Path, files: Sequence[str]) -> None:
    sample = files[:: len(files) // _SAMPLED_FILES + 1]
    text = _Origin(folder=os.fsencode(folder), files=list(map(os.fsencode, sample))).model_dump_json()
    note = entry / _ORIGIN
    if not note.is_file() or note.read_bytes() != text.encode():
        with replacing(note) as partial:
            partial.write_bytes(text.encode())
