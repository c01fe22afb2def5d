"""Histograms of a clip from other cameras, in the thesis's two ways (Gupta 2016, 3.4 and 3.5.4)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..features.encoder_inputs import usable
from ..features.surface import Surface
from ..features.trajectories import LENGTH
from ..features.trajectories_mocap import surface_trajectories
from ..geometry.body import mirrored
from ..geometry.timing import MATCH_FPS, nearest_samples
from ..progress import Progress, part_of
from ..retrieval.index import open_index
from ..retrieval.library import Library
from ..retrieval.query import Query
from ..retrieval.search import search
from .clips import Clip
from .transitions import VIEWS, Correspondences
from .words import Codebook

_TRAJECTORIES_PER_VIEW = 1000
_LONGEST_QUERY = 20 * MATCH_FPS


@dataclass(eq=False)
class Pool:
    """Unlabelled mocap. What is learned from it is kept for the next codebook."""

    library: Library
    _correspondences: Correspondences | None = field(default=None, init=False)

    def synthesised(self, codebook: Codebook, histograms: Floats, progress: Progress) -> list[Floats]:
        """For each histogram x, (transitions, words): Nᵀx."""
        if self._correspondences is None:
            bodies = [self.library.body(take) for take in self.library.takes if take.copy_of is None]
            self._correspondences = Correspondences.of(bodies, progress)
        seen = np.stack([histograms @ each for each in self._correspondences.transitions(codebook)], axis=1)
        return [rows if rows.any() else rows[:0] for rows in seen.astype(np.float32)]

    def retrieved(self, codebook: Codebook, clips: Sequence[Clip], progress: Progress) -> list[Floats]:
        """For each clip, (views, words): the frames that it aligns with in the closest take."""
        index = open_index(self.library, part_of(progress, 0, 30))
        histograms = []
        for done, clip in enumerate(clips):
            part_of(progress, 30, 100)(done, len(clips))
            assert clip.keypoints is not None
            keypoints, rows = clip.keypoints[:_LONGEST_QUERY], []
            if usable(keypoints).any():
                query = Query(clip.source.path, 0, len(keypoints), np.arange(len(keypoints)), keypoints)
                match = search(index, query, top=1).matches[0]
                take = self.library.take(match.file)
                first, last = nearest_samples(take.sample_frames(), np.array([match.start, match.stop - 1]))
                body = self.library.body(take)[first : last + 1]
                rows = _from_every_view(codebook, mirrored(body) if match.mirrored else body)
            histograms.append(np.array(rows, np.float32).reshape(-1, len(codebook.centres)))
        return histograms


def _from_every_view(codebook: Codebook, body: Floats) -> list[Floats]:
    if len(body) < LENGTH:
        return []
    surface = Surface.of(body)
    found = (surface_trajectories(surface, view)[0].thinned(_TRAJECTORIES_PER_VIEW) for view in VIEWS)
    return [codebook.histogram(codebook.words(each.descriptors())) for each in found if len(each.ends)]
