"""Each window's candidates and their errors: all that does not depend on weights, pins or bans."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..court.camera import Camera
from ..features.encoder import EncoderFeature
from ..features.feature import THESIS_VIEWS, Clip, Footage
from ..geometry.view import View
from ..progress import Progress, no_progress, part_of
from ..retrieval.index import Index
from .correlation import Hits, best_snippets
from .samples import WINDOW, Samples
from .snippets import Snippets
from .terms import THESIS_POSE_WEIGHTS, joint_weights, path_errors, pose_errors
from .trellis import Window

CANDIDATES = 500

_AZIMUTHS = 6
_POSE_WEIGHTS = joint_weights(head=0.5, shoulder=1, elbow=1, wrist=0.5, hip=1, knee=1, ankle=1)


@dataclass(frozen=True, eq=False)
class Question:
    """What one window asks of the library."""

    index: Index
    rows: Floats
    """(variants, L, dimensions): its description and, with the encoder, that of its mirror image."""
    view: View
    samples: slice
    joined: bool
    seen: Samples = field(repr=False)

    @property
    def published(self) -> bool:
        return not isinstance(self.index.feature, EncoderFeature)

    @property
    def views(self) -> slice:
        """The index's views at the nearest elevation."""
        if not self.published:
            return slice(0, 1)
        first = int(np.argmin([abs(view.polar_deg - self.view.polar_deg) for view in THESIS_VIEWS]))
        return slice(first, first + _AZIMUTHS)

    def hit(self, take: int, start: int, mirrored: bool) -> Hits:
        """A snippet that the user asks for, scored as retrieval would have."""
        source, part = self.index.library.takes[take], slice(start, start + self.rows.shape[1])
        views = np.arange(self.views.start, self.views.stop)
        rows = self.rows[min(int(mirrored), len(self.rows) - 1)]
        scores = np.array([np.vdot(self.index.features(source, view)[part], rows) for view in views])
        best = [scores.argmax()]
        return Hits(np.array([take]), np.array([start]), np.array([int(mirrored)]), views[best], scores[best])

    def window(self, hits: Hits) -> Window:
        seen, samples, length = self.seen, self.samples, self.rows.shape[1]
        unturned = Snippets(
            self.index.library, length, hits.takes, hits.starts, hits.variants > 0, np.zeros(len(hits.takes))
        )
        poses, picture = unturned.poses(), seen.picture[samples]
        if self.published:
            # Retrieval's azimuth says how the snippet is turned, and the window has one viewpoint.
            azimuths = np.array([view.azimuth_deg for view in THESIS_VIEWS])[hits.views]
            turns = np.radians(self.view.azimuth_deg - np.where(unturned.mirrored, 180 - azimuths, azimuths))
            axes = np.tile(self.view.axes(), (length, 1, 1))
            pose, _ = pose_errors(poses, picture, axes, THESIS_POSE_WEIGHTS, turns)
        else:
            pose, turns = pose_errors(
                poses, picture, seen.axes[samples], _POSE_WEIGHTS, depths=seen.depths[samples]
            )
        path = path_errors(poses, turns, seen.ground[samples])
        terms = np.column_stack([1 - hits.scores / length, pose, path])
        return Window(samples, seen.frames[samples], self.joined, replace(unturned, turns=turns), terms)

    def retrieval_key(self) -> str:
        return digest(self.rows, np.array([self.views.start]))

    def window_key(self) -> str:
        seen, samples = self.seen, self.samples
        place = np.array([samples.start, self.joined, self.view.azimuth_deg, self.view.polar_deg])
        arrays = (seen.frames, seen.picture, seen.depths, seen.axes, seen.ground)
        return digest(self.rows, place, *(array[samples] for array in arrays))


@dataclass(frozen=True, eq=False)
class Offer:
    """A question with its answer."""

    question: Question
    hits: Hits
    window: Window


def digest(*arrays: NDArray[Any]) -> str:
    return hashlib.sha256(b"".join(np.ascontiguousarray(array).tobytes() for array in arrays)).hexdigest()


def questions(
    seen: Samples, index: Index, cameras: Sequence[Camera | None], longest_take: int, video: Path | None
) -> list[Question]:
    feature = index.feature
    # The thesis's features are those of a level camera, and the encoder also reads movement in the picture.
    keypoints = seen.keypoints if isinstance(feature, EncoderFeature) else seen.picture
    clips = [
        Clip(keypoints[part], Footage(video, seen.boxes, seen.frames[part]) if video else None)
        for part in (stretch.samples for stretch in seen.stretches)
    ]
    rows = np.concatenate([feature.describe_clip(clip, no_progress) for clip in clips])
    both = np.array([rows, feature.mirror_image(rows)] if isinstance(feature, EncoderFeature) else [rows])
    asked: list[Question] = []
    for samples in seen.windows(min(WINDOW, longest_take)):
        joined = bool(asked) and asked[-1].samples.stop > samples.start
        view = seen.viewpoint(samples, cameras)
        asked.append(Question(index, both[:, samples], view, samples, joined, seen))
    return asked


def offers(
    asked: Mapping[int, Sequence[Question]], takes: Ints, earlier: Sequence[Offer], progress: Progress
) -> dict[int, tuple[Offer, ...]]:
    """Answer everyone's questions in one pass over `takes`, but for those that `earlier` has answered."""
    every = [question for own in asked.values() for question in own]
    hits = {offer.question.retrieval_key(): offer.hits for offer in earlier}
    windows = {offer.question.window_key(): offer.window for offer in earlier}
    unknown = {key: question for question in every if (key := question.retrieval_key()) not in hits}
    done = 0
    for first_view in {question.views.start for question in unknown.values()}:
        alike = {key: question for key, question in unknown.items() if question.views.start == first_view}
        one, rows = next(iter(alike.values())), [question.rows for question in alike.values()]
        watch = part_of(progress, done, done + len(alike), 2 * len(unknown))
        hits.update(
            zip(alike, best_snippets(one.index, takes, rows, one.views, CANDIDATES, watch), strict=True)
        )
        done += len(alike)
    answered = {}
    for number, question in enumerate(every):
        progress(len(every) + number, 2 * len(every))
        found = hits[question.retrieval_key()]
        answered[question] = Offer(
            question, found, windows.get(question.window_key()) or question.window(found)
        )
    return {person: tuple(answered[question] for question in own) for person, own in asked.items()}
