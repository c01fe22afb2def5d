"""Putting stored labels onto the takes of a library that arrived after them."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..labels.catalogue import Catalogue
from ..labels.clock import Clock, convert
from .label_store import LabelStore
from .recordings import Recording


@dataclass(frozen=True)
class Placement:
    source: int
    clock: Clock | None
    files: list[str]
    certain: bool
    """False where the labels belong to another file of that name, or some would fall past the take's end."""


def find_placements(store: LabelStore, stored: Mapping[int, Recording], takes: Catalogue) -> list[Placement]:
    """Labels known only by a take's name, those of other libraries, and those whose file changed its rate."""
    found = []
    for source, recording in stored.items():
        clock, own = recording.clock, recording.path is not None and recording.name in takes.clocks
        if recording.is_video or (
            own and (clock is None or clock.stride == takes.clocks[recording.name].stride)
        ):
            continue
        files = takes.find(recording.name) or takes.find(recording.name.rpartition("/")[2])
        if files:
            last = store.last_start(source)
            fits = all(convert((last, last + 1), clock, takes.clocks[file]) for file in files)
            found.append(Placement(source, clock, files, own or (fits and recording.path is None)))
    return found


def changed_in_length(stored: Mapping[int, Recording], takes: Catalogue) -> dict[int, str]:
    """Takes that were cut or replaced since their last edit, so that their labels may lie on other motion."""
    return {
        source: recording.name
        for source, recording in stored.items()
        if recording.path and not recording.is_video and (then := recording.clock) and then.frame_count
        if (now := takes.clocks.get(recording.name))
        and (then.stride == now.stride and then.frame_count != now.frame_count)
    }


def place(store: LabelStore, placements: list[Placement], at_hand: Mapping[str, Recording]) -> None:
    files = dict.fromkeys(file for placement in placements for file in placement.files)
    ids = store.recordings.register_named(at_hand[file] for file in files)
    for placement in placements:
        store.move(
            placement.source, placement.clock, {ids[file]: at_hand[file].clock for file in placement.files}
        )
