"""Drawing, dragging and snapping intervals on the lanes."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from ...core.labels.intervals import Span
from ..panels.timeline.timeline import Timeline
from .desk import Desk, Item, Kind
from .editor import START, STOP, Editor
from .lane_row import OWN_SHARE, LaneRow

_GRIP_PX = 5
_SNAP_PX = 6
_CLICK_PX = 3


@dataclass
class Drag:
    """With no `item` it draws, and with no `edge` it moves the item. With no `span` it is still a click."""

    action: str
    item: Item | None
    edge: int | None
    origin: QPointF
    origin_frame: float
    snaps: list[int]
    span: Span | None = None


class LaneMouse:
    def __init__(self, desk: Desk, editor: Editor, timeline: Timeline) -> None:
        self._desk, self._editor, self._timeline = desk, editor, timeline
        self._playhead, self._axis = desk.bench.playhead, timeline.axis
        self.dragging: Drag | None = None
        desk.leaving.connect(self.cancel)

    def press(self, lane: LaneRow, event: QMouseEvent) -> bool:
        desk, at = self._desk, event.position()
        item, edge = self._grabbed(lane, at.x())
        if at.x() < self._axis.left or (item is None and _unsnapped(event)):
            return False
        rect = self._timeline.rects()[lane]
        if item is None or at.y() > rect.top() + OWN_SHARE * rect.height():
            frame = self._axis.frame_at(at.x())
            here = (
                each
                for each in desk.disputes
                if each.action == lane.title and each.span[0] <= frame < each.span[1]
            )
            dispute = next(here, None)
        else:
            dispute = None
        desk.select(dispute or item)
        if event.type() == QEvent.Type.MouseButtonDblClick and desk.selection:
            desk.loop(desk.selection)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.dragging = Drag(lane.title, item, edge, at, self._axis.frame_at(at.x()), self._snaps(item))
        return True

    def drag(self, event: QMouseEvent) -> None:
        drag, at = self.dragging, event.position()
        if drag is None or (drag.span is None and (at - drag.origin).manhattanLength() <= _CLICK_PX):
            return
        self._playhead.pause()
        snaps = [] if _unsnapped(event) else drag.snaps
        moved, length = self._axis.frame_at(at.x()) - drag.origin_frame, self._playhead.length
        if drag.item is None:
            edges = (
                min(max(self._snapped(drag.origin_frame + each, snaps), 0), length) for each in (0, moved)
            )
            start, stop = sorted(edges)
            start = min(start, length - 1)
            drag.span = start, max(stop, start + 1)
        elif drag.edge is None:
            drag.span = self._shifted(drag.item.span, moved, snaps)
            if drag.item.kind is Kind.LABEL:
                drag.action = self._lane_at(at.y()) or drag.action
        else:
            drag.span = self._editor.with_edge(
                drag.item, drag.edge, self._snapped(drag.item.span[drag.edge] + moved, snaps)
            )
        at_stop = drag.edge == STOP or (drag.item is None and moved > 0)
        self._playhead.seek(drag.span[STOP] - 1 if at_stop else drag.span[START])
        self._desk.changed.emit()

    def drop(self) -> None:
        drag, self.dragging = self.dragging, None
        if drag is None:
            return
        if drag.span is None:
            self._playhead.pause()
            self._playhead.seek(int(drag.origin_frame))
        elif drag.item is None:
            self._editor.add(drag.action, drag.span)
        elif drag.item in self._desk.items():
            self._editor.reshape(drag.item, drag.action, drag.span)
        self._desk.changed.emit()

    def cancel(self) -> bool:
        drag, self.dragging = self.dragging, None
        if drag:
            self._desk.changed.emit()
        return drag is not None

    def cursor_at(self, lane: LaneRow, x: float) -> Qt.CursorShape:
        item, edge = self._grabbed(lane, x)
        if x < self._axis.left:
            return Qt.CursorShape.ArrowCursor
        if item is None:
            return Qt.CursorShape.CrossCursor
        return Qt.CursorShape.OpenHandCursor if edge is None else Qt.CursorShape.SizeHorCursor

    def _grabbed(self, lane: LaneRow, x: float) -> tuple[Item | None, int | None]:
        """The nearest item within reach and, if that is where the pointer is, its edge."""

        def distance(item: Item) -> float:
            return max(self._axis.x_of(item.span[START]) - x, x - self._axis.x_of(item.span[STOP]), 0)

        item = min(
            (each for each in self._desk.items() if each.action == lane.title), key=distance, default=None
        )
        if item is None or distance(item) > _GRIP_PX:
            return None, None
        left, right = map(self._axis.x_of, item.span)
        # A narrow interval keeps a middle to be moved by.
        grip = min(_GRIP_PX, (right - left) / 3)
        return item, START if x <= left + grip else STOP if x >= right - grip else None

    def _snaps(self, dragged: Item | None) -> list[int]:
        playhead = self._playhead
        spans = [item.span for item in self._desk.items() if item != dragged]
        spans += [span for lane in self._desk.other_lanes.values() for span in lane]
        spans += [(0, playhead.length)]
        # The playhead and a loop's marks often sit on the dragged edge itself, and would hold it there.
        pointers = {playhead.frame, *(playhead.marks or ())}
        own = {*dragged.span, dragged.span[STOP] - 1} if dragged else set()
        return [*(edge for span in spans for edge in span), *(pointers - own)]

    def _snapped(self, frame: float, snaps: list[int]) -> int:
        nearest = min(snaps, key=lambda snap: abs(snap - frame), default=None)
        within_reach = nearest is not None and abs(nearest - frame) * self._axis.pixels_per_frame <= _SNAP_PX
        return nearest if nearest is not None and within_reach else round(frame)

    def _shifted(self, span: Span, frames: float, snaps: list[int]) -> Span:
        length = span[STOP] - span[START]
        start = self._snapped(span[START] + frames, [*snaps, *(snap - length for snap in snaps)])
        start = min(max(start, 0), self._playhead.length - length)
        return start, start + length

    def _lane_at(self, y: float) -> str | None:
        rects = self._timeline.rects().items()
        return next(
            (
                row.title
                for row, rect in rects
                if isinstance(row, LaneRow) and rect.top() <= y <= rect.bottom() + 1
            ),
            None,
        )


def _unsnapped(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
