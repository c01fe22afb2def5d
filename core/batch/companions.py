"""Finds an input's own boxes, clicks, tracks or cameras in a folder that has them for many."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .inputs import names_of, spelling
from .outputs import OutputFolder

BOX_ENDINGS = (".boxes.csv", ".csv", ".txt", ".xml", ".json")
CLICK_ENDINGS = (".clicks.csv", ".csv")
CAMERA_ENDINGS = (".cameras.json", ".json", ".npz", ".csv")
TRACK_ENDINGS = (".tracks.npz", ".npz", ".json", ".csv", ".txt", ".xml")


class Companions:
    def __init__(self, sources: Sequence[Path], given: Sequence[Path]) -> None:
        self.names = dict(zip(sources, names_of(sources, given), strict=True))
        self._stems = Counter(spelling(name.name) for name in self.names.values())
        self._folders: dict[Path, OutputFolder] = {}

    def find(self, source: Path, folder: Path, endings: Sequence[str]) -> Path | None:
        """The file that a run made from `source`, or else one with its name that was made from no other."""
        if folder not in self._folders:
            self._folders[folder] = OutputFolder(folder)
        made = self._folders[folder]
        if (path := made.made_from(source, endings)) and path.is_file():
            return path
        name = self.names[source]
        names = [name, Path(name.name)] if self._stems[spelling(name.name)] == 1 else [name]
        for file in (Path(f"{name}{ending}") for name in names for ending in endings):
            if (folder / file).is_file() and made.is_free(file, source):
                return folder / file
        return None
