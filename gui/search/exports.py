"""Asks where a match or the panels should go, and writes them there."""

from collections.abc import Callable, Iterator

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from ...core.geometry.timing import frames_at_even_times
from ...core.motion.loading import WRITABLE_SUFFIXES
from ...core.retrieval.snippet import export_match
from .. import dialogs
from ..workbench import Workbench
from .finder import Finder
from .movie import PanelMovie

# glTF comes first, because Blender plays a BVH at the wrong speed unless it is told otherwise.
_TITLES = {".glb": "glTF, for Blender and game engines", ".bvh": "BVH; in Blender, tick Update Scene FPS"}


class Exports:
    def __init__(self, bench: Workbench, finder: Finder, parent: QWidget) -> None:
        self._bench, self._finder, self._parent = bench, finder, parent

    def export_match(self, warped: bool) -> None:
        assert self._finder.found and self._finder.current
        library, match = self._finder.found.index.library, self._finder.current.match
        query = self._finder.found.query
        timing = f"timed to {query.source.stem}" if warped else f"{match.start}-{match.stop - 1}"
        stem = f"{match.take}{' mirrored' * match.mirrored} {timing}"
        kinds = {
            _TITLES.get(suffix, suffix[1:].upper()): [suffix] for suffix in (*_TITLES, *WRITABLE_SUFFIXES)
        }
        chosen = dialogs.ask_output(self._parent, "Export the match", stem, kinds)
        if chosen:
            self._bench.write(chosen[0], lambda _: export_match(library, query, match, chosen[0], warped))

    def export_panels(self, draw: Callable[[int], Iterator[QImage]]) -> None:
        assert self._finder.found and self._finder.current
        query, match = self._finder.found.query, self._finder.current.match
        kinds = {"MP4 video": [".mp4"], "GIF animation": [".gif"]}
        if chosen := dialogs.ask_output(
            self._parent, "Export the panels", f"{query.source.stem} {match.take}", kinds
        ):
            frames, fps = frames_at_even_times(query.times, query.start, query.stop)
            movie = PanelMovie(self._bench, draw, self._parent)
            movie.write(chosen[0], np.round(frames).astype(int), fps, query.source)
