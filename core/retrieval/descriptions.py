"""What each take shows, from a table in or beside the library's folder."""

import unicodedata
from pathlib import Path

from ..tables import read_table

FILE_NAMES = ("descriptions.csv", "cmu-mocap-index.csv")

_OTHER_TITLES = {"take": ("file", "motion"), "description": ("description from CMU web database",)}
# CMU's table says this where it has no description.
_NO_DESCRIPTION = "unknown"


def find_descriptions(folder: Path) -> Path | None:
    places = (parent / name for parent in (folder, folder.parent) for name in FILE_NAMES)
    return next((path for path in places if path.is_file()), None)


class Descriptions:
    """A row names a take by its path in the library, its file name or its stem, in any case."""

    def __init__(self, path: Path | None = None) -> None:
        self._texts: dict[str, str] = {}
        for row in read_table(path, ("take", "description"), aliases=_OTHER_TITLES) if path else ():
            name, text = row.text("take"), " ".join(row.text("description").split())
            if not name or text.casefold() in ("", _NO_DESCRIPTION):
                continue
            if self._texts.setdefault(_key(name), text) != text:
                raise row.error(f"{name} has another description above; keep one of them")

    def of(self, file: str) -> str:
        file = _key(file)
        name = file.rpartition("/")[2]
        for spelling in (file, file.rpartition(".")[0], name, name.rpartition(".")[0]):
            if text := self._texts.get(spelling):
                return text
        return ""


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").casefold()
