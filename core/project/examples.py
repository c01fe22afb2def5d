"""A project's labels and marked people, as recognition takes them."""

import statistics
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ..errors import FileError
from ..labels.intervals import Span, subtract
from ..labels.labelset import Status
from ..motion.loading import AUTOMATIC
from ..people.tracks import Tracks
from ..progress import Progress
from ..recognition.examples import NO_ACTION, Example, Source
from .project import Project
from .scene_inputs import SceneInputs
from .sheet import Sheet


class ProjectSources:
    """Make and call it on the project's thread. What it gives can go to any thread."""

    def __init__(self, project: Project) -> None:
        self._project, library = project, project.library
        self._overrides = {library / file: own for file, own in project.overrides.all().items() if library}
        self._videos = set(project.media.videos())

    def source(self, path: Path, frames: Span | None = None, person: int | None = None) -> Source:
        """With the project's overrides of a take, or its boxes, tracks and corrections of a video."""
        place = path if path in self._overrides or path in self._videos else path.resolve()
        source = Source(path, frames, person, self._overrides.get(place, AUTOMATIC))
        if place not in self._videos:
            return source
        inputs = SceneInputs.of(self._project, place)
        if not (inputs.boxes or inputs.packed_tracks or inputs.corrections.steps):
            return source

        def track(frames: Span | None, progress: Progress) -> Tracks:
            return replace(inputs, frames=frames).track(None, progress)

        return replace(source, track=track)

    def examples(self, annotator: int | None = None, person: int | None = None) -> list[Example]:
        """Each label, and examples of no action from the unlabelled stretches of what is done."""
        store = self._project.labels
        sheet, recordings = Sheet(store, annotator or store.annotators.current), store.recordings.all()
        examples, gaps, seconds = [], [], []
        for number, recording in recordings.items():
            if recording.path is None or recording.clock is None or not sheet.looked_at(number):
                continue
            place = recording.path
            whole = self.source(place, person=person) if recording.is_video else self._take(place)
            lanes, clock = sheet.lanes.get(number, {}), recording.clock
            labelled = [span for spans in lanes.values() for span in spans]
            examples += [Example(replace(whole, frames=span), name) for name in lanes for span in lanes[name]]
            seconds += [(stop - start) / clock.fps for start, stop in labelled]
            if sheet.review(number).status is Status.DONE and clock.frame_count:
                free = subtract([(clock.first_frame, clock.frame_count)], labelled)
                gaps += [(whole, clock.fps, span) for span in free]
        if not examples:
            raise FileError(
                self._project.path, "no take or video that is at hand has a label; label some first"
            )
        examples.sort(key=lambda example: sheet.actions.index(example.action))
        return examples + _idle(gaps, statistics.median(seconds), len(examples))

    def _take(self, path: Path) -> Source:
        return Source(path, overrides=self._overrides.get(path, AUTOMATIC))


def _idle(gaps: list[tuple[Source, float, Span]], seconds: float, most: int) -> list[Example]:
    """Pieces about as long as a usual label, evenly chosen."""
    pieces = []
    for source, fps, (start, stop) in gaps:
        count = round((stop - start) / (seconds * fps))
        edges = [start + (stop - start) * place // max(count, 1) for place in range(count + 1)]
        pieces += [(source, span) for span in pairwise(edges)]
    chosen = pieces[:: -(-len(pieces) // most) or 1]
    return [Example(replace(source, frames=span), NO_ACTION) for source, span in chosen]
