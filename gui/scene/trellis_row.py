"""The trellis as a timeline row: windows across, candidates down by cost, and the chosen path."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from ...core.arrays import Floats, Ints
from ...core.trellis.trellis import Trellis
from ..images import to_image
from ..panels.sketch import INK
from ..panels.timeline.row import Axis, Row
from ..theme import Colours
from .editor import Editor
from .state import SceneState

_EVEN_RANKS = 3.0
"""Below about this rank, rows shrink as a logarithm does: all fit, and the best are large enough to pick."""
_MOST_RULED = 50
_RANK_MARKS = (1, 5, 20, 100, 500)
_SHADES = pg.colormap.get("viridis").getLookupTable(1.0, 0.0, 256, alpha=False)
_LEAST_COST = 1e-3
_PIN_COLOUR = "#e69f00"


class TrellisRow(Row):
    """A click pins a candidate, and a right click bans it."""

    def __init__(self, state: SceneState, editor: Editor) -> None:
        super().__init__("Trellis", 90, grows=True)
        self._state, self._editor = state, editor
        self._trellis: Trellis | None = None
        self.order: Ints = np.empty((0, 0), int)
        """(W, N): each window's candidates, the cheapest first."""
        self.ranks: Ints = self.order
        self._spans: Floats = np.empty((0, 2))
        self._shades: Ints = self.order
        self._rect = QRect()
        self._hovering = False
        state.changed.connect(self._take_trellis)
        state.previewed.connect(self.changed)

    def place_of(self, window: int, candidate: int, axis: Axis) -> QPointF:
        return self._cell(window, candidate, axis).center()

    def step(self, ranks: int) -> None:
        """Preview a dearer or a cheaper candidate of the window at the playhead."""
        state, trellis = self._state, self._trellis
        if trellis and (window := trellis.window_at(state.frame)) is not None:
            here = state.preview is not None and state.preview.window == window
            candidate = state.preview.candidate if state.preview and here else trellis.path[window]
            rank = np.clip(self.ranks[window, candidate] + ranks, 0, len(trellis.windows[window].terms) - 1)
            state.show_candidate((window, int(self.order[window, rank])))

    def hover(self, position: QPointF | None, axis: Axis) -> None:
        if position is not None or self._hovering:
            self._hovering = position is not None
            self._state.show_candidate(None if position is None else self._under(position, axis))

    def press(self, event: QMouseEvent, axis: Axis) -> bool:
        place = self._under(event.position(), axis)
        if place is None or event.modifiers():
            return False
        # The second press of a double click would take the first back.
        if event.type() != QMouseEvent.Type.MouseButtonDblClick:
            if self._trellis and self._trellis.window_at(self._state.frame) != place[0]:
                self._state.go_to(int(axis.frame_at(event.position().x())))
            self._editor.toggle_pick(*place, ban=event.button() == Qt.MouseButton.RightButton)
        return True

    def cursor_at(self, x: float, axis: Axis) -> Qt.CursorShape:
        return (
            Qt.CursorShape.PointingHandCursor
            if self._trellis and x >= axis.left
            else Qt.CursorShape.ArrowCursor
        )

    def paint_title(self, painter: QPainter, rect: QRect, colours: Colours) -> None:
        self._rect = rect
        super().paint_title(painter, rect.adjusted(0, 0, -22, 0), colours)
        line = painter.fontMetrics().height()
        for rank in (each for each in _RANK_MARKS if each <= self.order.shape[1]):
            top = min(max(self._y_of(rank - 0.5) - line / 2, rect.top()), rect.bottom() - line + 2)
            painter.drawText(QRectF(0, top, rect.width() - 5, line), Qt.AlignmentFlag.AlignRight, str(rank))

    def paint(self, painter: QPainter, rect: QRect, axis: Axis, colours: Colours) -> None:
        self._rect, trellis = rect, self._trellis
        if trellis is None:
            painter.setPen(QColor(colours.muted))
            hint = "Once solved, the library's candidates for the selected person show here."
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, hint)
            return
        shown = np.flatnonzero(
            (self._spans[:, 1] > axis.first) & (self._spans[:, 0] < axis.first + axis.span)
        )
        ranks = self._rank_at(rect.top() + np.arange(rect.height()) + 0.5)
        image = to_image(np.ascontiguousarray(_SHADES[self._shades[:, ranks].T]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for window in shown.tolist():
            left, right = map(axis.x_of, self._spans[window])
            height = self._y_of(len(trellis.windows[window].terms)) - rect.top()
            column = QRectF(left, rect.top(), right - left - (right - left > 6), height)
            painter.drawImage(column, image, QRectF(window, 0, 1, height))
        painter.setPen(QPen(QColor(0, 0, 0, 40), 1))
        tops = np.array([self._y_of(rank) for rank in range(min(self.order.shape[1], _MOST_RULED) + 1)])
        painter.drawLines(
            [QLineF(rect.left(), y, rect.right(), y) for y in tops[1:][np.diff(tops) >= 3].tolist()]
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_path(painter, trellis, axis)
        self._paint_marks(painter, trellis, axis)

    def _paint_path(self, painter: QPainter, trellis: Trellis, axis: Axis) -> None:
        places = [self.place_of(*chosen, axis) for chosen in enumerate(trellis.path.tolist())]
        joins = [
            QLineF(places[at - 1], places[at])
            for at, window in enumerate(trellis.windows)
            if at and window.joined
        ]
        for colour, width in ((INK, 4.0), ("white", 2.0)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawLines(joins)
        for window, place in enumerate(places):
            pinned = trellis.pinned[window, trellis.path[window]]
            painter.setPen(QPen(QColor(INK), 1.3))
            painter.setBrush(QColor(_PIN_COLOUR if pinned else "white"))
            if pinned:
                painter.drawRect(QRectF(-5.5, -5.5, 11, 11).translated(place))
            else:
                painter.drawEllipse(place, 4, 4)

    def _paint_marks(self, painter: QPainter, trellis: Trellis, axis: Axis) -> None:
        crosses = [
            QLineF(-4, -side, 4, side).translated(self.place_of(window, candidate, axis))
            for window, candidate in np.argwhere(trellis.banned).tolist()
            for side in (-4, 4)
        ]
        preview = self._state.preview
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, width in (("white", 4.0), (INK, 1.8)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawLines(crosses)
            if preview and preview.window < len(self.order):
                painter.drawRect(self._cell(preview.window, preview.candidate, axis).adjusted(1, -1, -2, 1))

    def _cell(self, window: int, candidate: int, axis: Axis) -> QRectF:
        rank, (left, right) = self.ranks[window, candidate], map(axis.x_of, self._spans[window])
        return QRectF(QPointF(left, self._y_of(rank)), QPointF(right, self._y_of(rank + 1)))

    def _y_of(self, rank: float) -> float:
        share = np.log1p(rank / _EVEN_RANKS) / np.log1p(self.order.shape[1] / _EVEN_RANKS)
        return float(self._rect.top() + share * self._rect.height())

    def _rank_at(self, y: Floats) -> Ints:
        share = (y - self._rect.top()) / max(self._rect.height(), 1)
        ranks = _EVEN_RANKS * np.expm1(share * np.log1p(self.order.shape[1] / _EVEN_RANKS))
        return np.asarray(ranks.astype(int).clip(0, self.order.shape[1] - 1))

    def _under(self, position: QPointF, axis: Axis) -> tuple[int, int] | None:
        """A mark is larger than its cell, so a pointer on one means that mark's candidate."""
        frame, trellis = axis.frame_at(position.x()), self._trellis
        holding = np.flatnonzero((self._spans[:, 0] <= frame) & (frame < self._spans[:, 1]))
        if trellis is None or position.x() < axis.left or not len(holding):
            return None
        window = int(holding[0])
        marked = [int(trellis.path[window]), *np.flatnonzero(trellis.banned[window]).tolist()]
        off = {each: (self.place_of(window, each, axis) - position).manhattanLength() for each in marked}
        if min(off.values()) < 7:
            return window, min(off, key=off.__getitem__)
        rank = int(self._rank_at(np.array([position.y()]))[0])
        return (window, int(self.order[window, rank])) if rank < len(trellis.windows[window].terms) else None

    def _take_trellis(self) -> None:
        trellis = self._state.trellis
        if trellis is self._trellis:
            return
        self._trellis = trellis if trellis and trellis.windows else None
        if trellis and trellis.windows:
            self.order = np.argsort(trellis.costs, axis=1, kind="stable")
            self.ranks = np.argsort(self.order, axis=1)
            costs = np.take_along_axis(trellis.costs, self.order, axis=1)
            # By ratio, so that the differences among the best still show beside costs many times theirs.
            logs = np.log(np.maximum(costs, 0) + _LEAST_COST)
            low, high = np.quantile(logs[np.isfinite(logs)], (0, 0.9))
            self._shades = (255 * np.nan_to_num((logs - low) / (high - low or 1)).clip(0, 1)).astype(int)
            self._spans = np.array([(window.start, window.stop) for window in trellis.windows], float)
            overlap = np.flatnonzero(self._spans[1:, 0] < self._spans[:-1, 1])
            middles = np.array([window.middle for window in trellis.windows])
            self._spans[overlap, 1] = self._spans[overlap + 1, 0] = (
                middles[overlap] + middles[overlap + 1] + 1
            ) / 2
        else:
            self.order, self._spans = np.empty((0, 0), int), np.empty((0, 2))
        self.changed.emit()
