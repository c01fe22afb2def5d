"""Going from one disagreement to the next, and settling them. Both annotators' labels stay as they are."""

from collections.abc import Sequence

from ...core.labels.intervals import Span
from ...core.project.comparison import Dispute
from .desk import Desk, Item, Kind


class Settling:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.action: str | None = None
        """Only this action's disagreements are visited, if one is given."""

    @property
    def selected(self) -> Dispute | None:
        item = self._desk.selected(Kind.DISPUTE)
        return self._desk.disputes.get(item) if item else None

    def show_next(self, direction: int = 1) -> None:
        """The next or previous open one, through the takes and round the end."""
        desk = self._desk
        comparison, entries, selected = desk.comparison, desk.roster.entries, self.selected
        if comparison is None or not entries:
            return
        here = entries.index(desk.entry) if desk.entry else 0
        for offset in range(len(entries) + 1):
            entry = entries[(here + direction * offset) % len(entries)]
            disputes = comparison.disputes(entry.id, entry.fps)[::direction]
            if offset == 0 and selected in disputes:
                disputes = disputes[disputes.index(selected) + 1 :]
            for dispute in disputes:
                if dispute.settled is None and self.action in (None, dispute.action):
                    desk.go(entry)
                    desk.select(Item(Kind.DISPUTE, dispute.action, dispute.span), seek=True)
                    return
        desk.bench.notify("No open disagreement is left.")

    def keep_mine(self) -> None:
        if dispute := self.selected:
            self._settle(dispute, dispute.first)

    def keep_theirs(self) -> None:
        if dispute := self.selected:
            self._settle(dispute, dispute.second)

    def keep_marked(self) -> None:
        dispute, marks = self.selected, self._desk.bench.playhead.marks
        if dispute and marks and marks[0] < dispute.span[1] and dispute.span[0] < marks[1]:
            self._settle(dispute, [marks])
        else:
            self._desk.bench.notify("Mark the right edges with I and O first, across the disagreement.")

    def reopen(self) -> None:
        if (dispute := self.selected) and dispute.settled is not None:
            self._settle(dispute, None)

    def _settle(self, dispute: Dispute, kept: Sequence[Span] | None) -> None:
        desk = self._desk
        assert desk.comparison is not None
        pair, span = desk.comparison.pair, dispute.span
        # An earlier verdict may reach past the disagreement.
        earlier = (
            min([span, *(dispute.settled or ())])[0],
            max(stop for _, stop in [span, *(dispute.settled or ())]),
        )

        def settle(recording: int) -> None:
            desk.store.settle(pair, recording, dispute.action, earlier, None)
            desk.store.settle(pair, recording, dispute.action, span, kept)

        if (
            desk.edit(f"{'Reopen' if kept is None else 'Settle'} {dispute.action}", settle)
            and kept is not None
        ):
            self.show_next()
