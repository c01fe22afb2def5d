"""The moving pictures on the result cards. Each frame is drawn once, and never many in one go."""

import time

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap, QPixmapCache

from ...core.geometry.timing import MATCH_FPS
from ..panels.skeleton.painting import paint_figure
from ..theme import Theme
from .aligned import Aligned

THUMBNAIL_FPS = 12

_DRAWING_SECONDS = 0.015


class Thumbnails:
    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._library = ""
        self._last: dict[int, QPixmap] = {}
        self._seconds_left = _DRAWING_SECONDS
        self._due: set[int] = set()
        self._refused: set[int] = set()

    def reset(self, library_state: str) -> None:
        self._library, self._last = library_state, {}

    def tick(self) -> None:
        self._seconds_left, self._due, self._refused = _DRAWING_SECONDS, self._refused, set()

    def picture(self, rank: int, aligned: Aligned, size: QSize, ratio: float) -> QPixmap | None:
        """This moment's frame or, once this tick's time for drawing is spent, the card's last one."""
        match, stride = aligned.match, round(MATCH_FPS / THUMBNAIL_FPS)
        first, last = (round(aligned.sample(frame)) for frame in match.path[[0, -1], 1])
        samples = range(first, last + 1, stride)
        sample = samples[int(time.monotonic() * THUMBNAIL_FPS) % len(samples)]
        key = repr((self._library, match.file, match.mirrored, match.view, sample, self._theme.dark, ratio))
        picture = QPixmap()
        if not QPixmapCache.find(key, picture):
            if not self._may_draw(rank):
                return self._last.get(rank)
            started, picture = time.perf_counter(), QPixmap(size * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                paint_figure(
                    painter,
                    QRect(0, 0, size.width(), size.height()),
                    aligned.body[sample],
                    match.view,
                    self._theme,
                )
            QPixmapCache.insert(key, picture)
            self._seconds_left -= time.perf_counter() - started
        self._last[rank] = picture
        return picture

    def _may_draw(self, rank: int) -> bool:
        """Cards that went without last time come first, or those lower down would never move."""
        if self._seconds_left > 0 and (rank in self._due or not self._due):
            self._due.discard(rank)
            return True
        if rank in self._due or not self._due:
            self._refused.add(rank)
        return False
