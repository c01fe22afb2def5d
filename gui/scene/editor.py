"""The user's edits to people and to the trellis, each as one undo step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core.arrays import Floats
from ...core.people.corrections import (
    Correction,
    Corrections,
    Deletion,
    JointFix,
    Merge,
    Name,
    Split,
    Swap,
    covers,
    wrong_side,
)
from ...core.people.tracks import Box, intersection_over_union
from ...core.project.marking import add_boxes
from ...core.project.scene_inputs import SceneInputs
from ...core.trellis.choices import Choices, Pick
from .state import SceneState

_SAME_BODY, _SAME_BOX = 0.45, 0.75
"""A new box is somebody's if it overlaps the tracker's box of them this much, or else the user's own."""


class Editor:
    def __init__(self, state: SceneState) -> None:
        self._state, self._bench, self._people = state, state.bench, state.people
        self._store, self._boxes = state.bench.project.scene, state.bench.project.search

    @property
    def own_box(self) -> Box | None:
        """The one that the user gave the selected person on the frame in view."""
        state = self._state
        return (
            None if state.selected is None else self._people.marked.get(state.selected, {}).get(state.frame)
        )

    def unused_person(self) -> int:
        return self._inputs.corrections.unused_person(self._inputs.boxes, self._people.numbers)

    def choose(self, person: int) -> None:
        """A click on somebody, in any panel: it ends a swap or a merge, or else selects them."""
        state, mode, first = self._state, self._state.mode, self._state.selected
        if mode not in ("swap", "merge") or first is None:
            state.select(person)
        elif person != first:
            state.set_mode("")
            (self.swap if mode == "swap" else self.merge)(first, person)

    def draw_box(self, area: Floats) -> None:
        """On a new person while marking, and otherwise on the selected one."""
        state, person = self._state, self._state.selected
        if state.mode == "mark" or person is None:
            shown = self._people.boxes_on(state.frame)
            overlaps = {each: float(intersection_over_union(box, area)) for each, box in shown.items()}
            drawn = {each for each, own in self._people.marked.items() if state.frame in own}
            same = [each for each in shown if overlaps[each] > (_SAME_BOX if each in drawn else _SAME_BODY)]
            person = max(same, key=overlaps.__getitem__, default=self.unused_person())
        known = person in self._people.numbers
        title = "Fix a box" if known else "Mark a person"
        self._bench.notify(f"{self._people.label(person)} {'has a new box' if known else 'is marked'}.")
        self.add_boxes(title, [Box(state.frame, person, *area.tolist())])
        state.select(person)
        if state.mode == "redraw":
            state.set_mode("")

    def add_boxes(self, title: str, boxes: Sequence[Box]) -> None:
        if video := self._state.video:
            added, self._state.doubt = [*self._keeping_unmarked(boxes), *boxes], None
            self._bench.edit(title, lambda: add_boxes(self._bench.project, video, added))

    def remove_box(self) -> None:
        if box := self.own_box:
            self._correct("Remove a box", self._inputs.corrections, removed=[box])

    def fix_joint(self, person: int, joint: str, pixel: Floats) -> None:
        self._step("Fix a joint", JointFix(self._state.frame, person, joint, *pixel.tolist()))

    def name(self, person: int, name: str) -> None:
        if (name := " ".join(name.split())) != self._people.label(person):
            self._step("Name a person", Name(person, name))

    def swap(self, person: int, other: int) -> None:
        step = Swap(person, other, *self._range(person, other))
        self._exchange("Swap two people", step)
        self._tell(f"Swapped {self._people.label(person)} and {self._people.label(other)}", step)

    def split(self, person: int) -> None:
        step = Split(person, self.unused_person(), *self._range(person))
        self._exchange("Split a track", step)
        self._tell(f"{self._people.label(person)} is now Person {step.other}", step)

    def merge(self, person: int, other: int) -> None:
        message = f"{self._people.label(other)} now fills the gaps of {self._people.label(person)}."
        corrections = self._inputs.corrections.then(Merge(person, other))
        self._correct(
            "Merge two tracks", corrections, whose=lambda pick: {other: person}.get(pick.person, pick.person)
        )
        self._bench.notify(message)

    def delete(self, person: int) -> None:
        """Within the marks, if there are any."""
        marks, label, inputs = self._bench.playhead.marks, self._people.label(person), self._inputs
        step = Deletion(person, *marks) if marks else Deletion(person)
        tracks = self._people.tracks
        followed = tracks is not None and person in tracks.people
        if marks or followed or inputs.corrections.steps:
            # Their boxes stay, so that nobody else is followed again, or takes their body.
            self._step("Delete a track", step)
        else:
            self._correct(
                "Delete a track", inputs.corrections, removed=list(self._people.marked[person].values())
            )
        self._tell(f"Deleted {label}", step)

    def replace_people(self, title: str, packed_tracks: bytes | None = None) -> None:
        self._edit(title, lambda video: self._store.replace_people(video, packed_tracks))

    def set_range(self, frames: tuple[int, int] | None) -> None:
        self._edit("Choose the frames to solve", lambda video: self._store.set_range(video, frames))

    def set_choices(self, title: str, choices: Choices) -> None:
        self._edit(title, lambda video: self._store.set_choices(video, choices))
        self._state.try_choices(None)

    def toggle_pick(self, window: int, candidate: int, ban: bool) -> None:
        """Pin or ban a candidate of the selected person, or take that back."""
        trellis, choices, word = self._state.trellis, self._state.choices, "ban" if ban else "pin"
        if trellis is None:
            return
        pick = trellis.pick(window, candidate)
        marks = (pick, *trellis.marks.get((window, candidate), ()))
        rest = choices.without(*marks)
        if set(marks) & set(choices.bans if ban else choices.pins):
            self.set_choices(f"Remove a {word}", rest)
        else:
            self.set_choices(f"{word.title()} a candidate", rest.banning(pick) if ban else rest.pinning(pick))

    def clear_picks(self) -> None:
        choices, person = self._state.choices, self._state.selected
        own = (pick for pick in (*choices.pins, *choices.bans) if pick.person == person)
        self.set_choices("Remove pins and bans", choices.without(*own))

    @property
    def _inputs(self) -> SceneInputs:
        assert self._people.inputs is not None
        return self._people.inputs

    def _range(self, *people: int) -> tuple[int, int | None]:
        return self._bench.playhead.marks or wrong_side(self._state.frame, people, self._inputs.boxes)

    def _keeping_unmarked(self, boxes: Sequence[Box]) -> list[Box]:
        """Somebody who was followed without a box would be lost once there are boxes, so they get one."""
        tracked = self._people.tracked
        if not tracked or not tracked.automatic or self._inputs.boxes:
            return []
        tracks, kept = tracked.tracks, []
        for person in set(tracks.people) - {box.person for box in boxes}:
            clearness = np.nan_to_num(tracks.keypoints[tracks.row(person), :, :, 2]).sum(axis=1)
            if clearness[frame := int(clearness.argmax())]:
                kept.append(Box(frame, person, *tracks.boxes[tracks.row(person), frame].tolist()))
        return kept

    def _exchange(self, title: str, step: Swap | Split) -> None:
        """Boxes, pins and bans stay on their bodies, so those in the range change numbers too."""
        partners = {step.person: step.other, step.other: step.person}
        inside = [box for box in self._inputs.boxes if box.person in partners and covers(step, box.frame)]
        renumbered = [replace(box, person=partners[box.person]) for box in inside]

        def whose(pick: Pick) -> int:
            return partners.get(pick.person, pick.person) if covers(step, pick.frame) else pick.person

        self._correct(title, self._inputs.corrections.then(step), renumbered, inside, whose)

    def _step(self, title: str, step: Correction) -> None:
        self._correct(title, self._inputs.corrections.then(step))

    def _correct(
        self,
        title: str,
        corrections: Corrections,
        added: Sequence[Box] = (),
        removed: Sequence[Box] = (),
        whose: Callable[[Pick], int] = lambda pick: pick.person,
    ) -> None:
        choices = self._state.choices
        pins, bans = (
            tuple(replace(pick, person=whose(pick)) for pick in picks)
            for picks in (choices.pins, choices.bans)
        )

        def write(video: Path) -> None:
            self._boxes.remove_boxes(video, removed)
            self._boxes.set_boxes(video, added)
            self._store.set_corrections(video, corrections)
            self._store.set_choices(video, replace(choices, pins=pins, bans=bans))

        self._edit(title, write)

    def _edit(self, title: str, write: Callable[[Path], object]) -> None:
        if inputs := self._people.inputs:
            self._bench.edit(title, lambda: write(inputs.video))

    def _tell(self, what: str, step: Swap | Split | Deletion) -> None:
        last = min(step.stop or self._bench.playhead.length, self._bench.playhead.length) - 1
        self._bench.notify(f"{what} on frames {step.start} to {last}. Marks (I and O) set another range.")
