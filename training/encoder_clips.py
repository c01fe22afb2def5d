"""Random stretches of mocap, mirrored or not and at other speeds. No label or description is read."""

import numpy as np
from sklearn.cluster import MiniBatchKMeans

from motrellis.core.features.encoder_motion import bone_directions, traits
from motrellis.core.geometry.body import mirrored
from motrellis.core.geometry.timing import MATCH_FPS, interpolate
from motrellis.core.tables import read_table

# A group's weight is its share of a description's length. Chosen on validation takes; the others have 1.
_TRAIT_WEIGHTS = {
    "turning": 1.6,
    **dict.fromkeys(["legs", "posture", "extension", "height", "reach", "foot lift"], 1.5),
    **dict.fromkeys(["trunk", "trunk velocity", "arm effort", "leg effort"], 0.7),
}
_FASTEST_PELVIS = 12.0
_KINDS = 256


def training_bodies(cmu):
    """The distinct bodies of the training split, at their true speed."""
    rows = read_table(cmu.mocap / "cmu_takes.csv", ["take", "captured_fps", "same_as", "split"])
    # Takes captured at 60 fps were converted as if at 120, and play at double speed.
    steps = {
        row.text("take"): 0.5 if row.text("captured_fps") == "60" else 1
        for row in rows
        if row.text("split") == "train" and not row.text("same_as")
    }
    bodies = [(cmu.library.body(take), steps[take.name]) for take in cmu.library.takes if take.name in steps]
    return [
        interpolate(body, np.arange(0, len(body) - 1, step)) for body, step in bodies if len(body) > MATCH_FPS
    ]


class Clips:
    def __init__(self, bodies):
        bodies = [side for body in bodies for side in (body, mirrored(body))]
        self._directions, self._path = map(np.concatenate, zip(*map(bone_directions, bodies), strict=True))
        self._traits = np.concatenate([_joined_traits(body) for body in bodies])
        # A clip stays within a take, and clear of the glitches where the pelvis jumps.
        breaks = np.linalg.norm(np.diff(self._path, axis=0), axis=-1) * MATCH_FPS > _FASTEST_PELVIS
        breaks[np.cumsum([len(body) for body in bodies])[:-1] - 1] = True
        bounds = np.concatenate([[0], np.flatnonzero(breaks) + 1, [len(self._path)]])
        spans = np.diff(bounds)
        self._first, self._last = np.repeat(bounds[:-1], spans), np.repeat(bounds[1:] - 1, spans)
        self._centres = np.flatnonzero(self._last - self._first >= MATCH_FPS - 1)[::4]

        self.common = self._traits[self._centres]
        """A sample of the traits, in the library's own proportions."""
        self.mean = self.common.mean(axis=0, dtype=float).astype(np.float32)
        groups = {name: group.shape[1] for name, group in traits(bodies[0]).items()}
        # Walking and standing fill the library, so every kind of movement is given a more equal chance.
        kinds = MiniBatchKMeans(_KINDS, n_init=1, max_iter=2, random_state=0).fit_predict(
            self.common * _gains(self.common, groups)
        )
        self._chances = np.cumsum(np.bincount(kinds)[kinds] ** -0.6)
        self.balanced = self._traits[self._pick(np.random.default_rng(0), 100_000)]
        """A sample of the traits, in the proportions in which clips are drawn."""
        self.gains = _gains(self.balanced, groups)
        self.mirror_pairs = [
            np.vstack([_joined_traits(body) for body in bodies[side::40]]) for side in (0, 1)
        ]
        """A sample of the traits, and those of the same motion in a mirror."""

    def draw(self, rng, samples, clips):
        """(samples, clips, …) unit bones, paths, and the weighted traits of the take at its own speed."""
        centres = self._pick(rng, clips)
        first, last = self._first[centres], self._last[centres]
        spans = np.minimum(np.exp(rng.normal(0.03, 0.2, clips)) * (samples - 1), last - first)
        starts = np.clip(centres + rng.uniform(0, 4, clips) - spans / 2, first, last - spans)
        even = np.linspace(0, 1, samples)[:, None]
        times = starts + spans * (even + rng.uniform(-0.25, 0.25, clips) * even * (1 - even))
        before = np.minimum(times.astype(int), last - 1)
        share = (times - before).astype(np.float32)[..., None]
        directions, path = self._directions[before], self._path[before]
        directions += share[..., None] * (self._directions[before + 1] - directions)
        path += share * (self._path[before + 1] - path)
        return directions, path, (self._traits[np.rint(times).astype(int)] - self.mean) * self.gains

    def _pick(self, rng, count):
        return self._centres[np.searchsorted(self._chances, rng.random(count) * self._chances[-1])]


def _joined_traits(body):
    return np.hstack([*traits(body).values()])


def _gains(sample, groups):
    """For each column, the factor that gives its group the spread of its weight."""
    variances = np.split(sample.var(axis=0, dtype=float), np.cumsum(list(groups.values()))[:-1])
    gains = [
        _TRAIT_WEIGHTS.get(name, 1) / np.sqrt(part.sum())
        for name, part in zip(groups, variances, strict=True)
    ]
    return np.repeat(gains, list(groups.values())).astype(np.float32)
