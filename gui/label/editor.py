"""The edits to the current take's labels, whether they come from a key or the mouse."""

from dataclasses import replace

from ...core.labels.intervals import Span, overlap, union
from ...core.labels.labelset import Status, TakeRecord
from ...core.project.lanes import Lanes
from .desk import Desk, Item, Kind

START, STOP = 0, 1


class Editor:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._playhead = desk.bench.playhead

    def add(self, action: str, span: Span, title: str = "Label") -> bool:
        return self._write(
            f"{title} {action}", {action: [*self._lane(action), span]}, Item(Kind.LABEL, action, span)
        )

    def reshape(self, item: Item, action: str, span: Span) -> None:
        """Give a label other edges or another action. A suggestion stays a suggestion."""
        desk = self._desk
        if not desk.has(item):
            return  # An undo or new suggestions took it away during the drag.
        if item.kind is Kind.SUGGESTION:
            reshaped = item._replace(span=span)
            desk.suggested[reshaped] = desk.suggested.pop(item)
            desk.select(reshaped)
        else:
            lanes = {item.action: self._without(item)}
            lanes[action] = [*lanes.get(action, self._lane(action)), span]
            self._write(f"Move {item.action}", lanes, Item(Kind.LABEL, action, span))

    def nudge(self, edge: int, frames: int) -> None:
        if item := self._desk.selected(Kind.LABEL, Kind.SUGGESTION):
            self._move_edge(item, edge, item.span[edge] + frames)

    def edge_to_playhead(self, edge: int) -> None:
        if item := self._desk.selected(Kind.LABEL, Kind.SUGGESTION):
            self._move_edge(item, edge, self._playhead.frame + edge)

    def with_edge(self, item: Item, edge: int, frame: int) -> Span:
        """An item's span with one edge moved. It stops at a neighbour, and so never swallows one."""
        (start, stop), spans = item.span, self._without(item)
        if edge == START:
            return min(
                max(frame, 0, *(other[STOP] for other in spans if other[STOP] <= start)), stop - 1
            ), stop
        limits = (other[START] for other in spans if other[START] >= stop)
        return start, max(min(frame, self._playhead.length, *limits), start + 1)

    def split(self) -> None:
        """At the playhead: the selected label if it is there, or else the only one that is."""
        frame = self._playhead.frame
        here = [
            item
            for item in self._desk.items()
            if item.kind is Kind.LABEL and item.span[0] < frame < item.span[1]
        ]
        here = [item for item in here if item == self._desk.selection] or here
        if len(here) != 1:
            self._desk.bench.notify("To split an interval, select it and put the playhead inside it.")
            return
        _, action, (start, stop) = item = here[0]
        spans = [*self._without(item), (start, frame), (frame, stop)]
        self._write(f"Split {action}", {action: spans}, Item(Kind.LABEL, action, (frame, stop)))

    def merge(self) -> None:
        """Join the selected label to the nearer of its neighbours on the lane."""
        item = self._desk.selected(Kind.LABEL)
        if item is None or not self._without(item):
            self._desk.bench.notify("To merge, select an interval that has a neighbour on its lane.")
            return
        start, stop = item.span
        nearest = min(self._without(item)[::-1], key=lambda other: max(other[0] - stop, start - other[1]))
        self.add(item.action, (min(start, nearest[0]), max(stop, nearest[1])), "Merge")

    def delete(self) -> None:
        if item := self._desk.selected(Kind.LABEL):
            self._write(f"Delete {item.action}", {item.action: self._without(item)}, None)

    def set_status(self, status: Status) -> bool:
        return self.set_review(f"Mark as {status}", replace(self._desk.review, status=status))

    def toggle_status(self, status: Status) -> None:
        self._desk.leaving.emit()
        self.set_status(Status.TO_DO if self._desk.review.status is status else status)

    def set_review(self, title: str, record: TakeRecord) -> bool:
        desk = self._desk
        return record == desk.review or desk.edit(
            title, lambda recording: desk.store.set_review(desk.sheet.annotator, recording, record)
        )

    def _move_edge(self, item: Item, edge: int, frame: int) -> None:
        start, stop = self.with_edge(item, edge, frame)
        self.reshape(item, item.action, (start, stop))
        if not self._playhead.playing:
            self._playhead.seek(start if edge == START else stop - 1)

    def _lane(self, action: str) -> list[Span]:
        return self._desk.lanes.get(action, [])

    def _without(self, item: Item) -> list[Span]:
        return [span for span in self._lane(item.action) if span != item.span]

    def _write(self, title: str, lanes: Lanes, then_select: Item | None) -> bool:
        desk = self._desk
        lanes = {action: union(spans) for action, spans in lanes.items()}

        def write(recording: int) -> None:
            for action, spans in lanes.items():
                desk.store.intervals(desk.sheet.annotator).set(recording, action, spans)

        if then_select:
            joined = next(span for span in lanes[then_select.action] if overlap(span, then_select.span))
            then_select = then_select._replace(span=joined)
        if any(spans != self._lane(action) for action, spans in lanes.items()):
            return desk.edit(title, write, then_select)
        desk.select(then_select)
        return True
