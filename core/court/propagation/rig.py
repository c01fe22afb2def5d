"""One camera's states at the nodes of a group, with the evidence for them."""

from collections.abc import Collection, Sequence

import numpy as np

from ...arrays import Floats, Ints
from ..camera import FrameCalibration
from . import factors, state
from .graph import Group
from .scene import Scene, Sighting
from .solver import Factor, plausible_changes, solve, unknowns

MATCH_NOISE_PX = 2.0
"""Far more than one match's error, since the errors of a link's matches are not independent."""
OUTLIER_PX = 1.5

_MATCHES_A_LINK = 40
_CLICK_NOISE_PX = 1.5
# A click on a frame with too few for a fit of its own was put there to overrule the solver.
_REPAIR_NOISE_PX = 0.4


class Rig:
    """A fixed rig has one position for all nodes; a moving one has a position at each."""

    def __init__(self, group: Group, scene: Scene, fitted: Collection[int], moving: bool) -> None:
        self.group, self.scene, self.moving = group, scene, moving
        self.own = state.MOVING_SLOTS if moving else state.FIXED_SLOTS
        self.states: Floats = np.zeros((len(group.frames), state.SIZE))
        self.posed = np.zeros(len(group.frames), bool)
        self.sightings: dict[int, Sighting] = {}
        self.prior: list[Factor] = []
        self._fitted = fitted
        self._matches = [factors.thinned(link.points[link.inliers], _MATCHES_A_LINK) for link in group.links]
        self._floor_matches: dict[int, Floats] = {}

    def calibration(self, node: int) -> FrameCalibration:
        return FrameCalibration.of_camera(state.cameras_of(self.states[node : node + 1])[0])

    def place(self, node: int, start: Floats) -> None:
        """Start a node at a state, keeping whatever the rig's nodes have in common."""
        if not self.posed.any():
            self.states[:] = start
        self.states[node, self.own] = start[self.own]
        self.posed[node] = True

    def turn_to(self, node: int, link: int) -> None:
        """Start a node from its neighbour across a link, as if the camera had only turned and zoomed."""
        parent, matches = self.group.oriented(link, node)
        self.place(node, self.states[parent])
        matches = factors.thinned(matches[self.group.links[link].inliers], _MATCHES_A_LINK)
        turn = factors.match_factor(np.array([[0, 1]]), [matches], 1.0, 1e6, on_floor=False)
        pair = solve(self.states[[parent, node]], unknowns(2, [1], state.FIXED_SLOTS), turn, 12)
        self.states[node] = pair[1]

    def look(self, node: int, reach: float) -> None:
        self.sightings[node] = self.scene.paint(int(self.group.frames[node]), self.calibration(node), reach)
        self.scene.step()

    def settle(self, node: int, leniency: float = 1.0) -> None:
        """Adjust one node, with its neighbours held."""
        links = [link for link in self.group.links_at[node] if self.posed[self.group.ends[link]].all()]
        evidence = self._evidence([node], links)
        # Only the nodes involved go to the solver, so that the cost does not grow with the video.
        near = np.unique(np.concatenate([[node], *(factor.nodes.ravel() for factor in evidence)]))
        local = [factor.among(near) for factor in evidence]
        columns = unknowns(len(near), np.searchsorted(near, [node]), self.own)
        self.states[near] = solve(self.states[near], columns, local, 8, leniency)

    def adjust(self, iterations: int, leniency: float = 1.0) -> None:
        """Adjust all posed nodes together, with the lens and, if fixed, the position."""
        self.states = solve(self.states, *self._whole_problem(), iterations, leniency)

    def plausible_changes(self, count: int) -> Floats:
        return plausible_changes(self.states, *self._whole_problem(), count)

    def click_miss(self, node: int) -> float:
        """The root mean square distance in pixels from a node's clicks to where the rig puts them."""
        near = self.calibration(node)
        misses = factors.click_marks(self.group.clicks[node], self.scene.court, near, 1.0).misses(near)
        return float(np.sqrt((np.nan_to_num(misses, nan=1e3) ** 2).sum() / len(self.group.clicks[node])))

    def floor_factor(self, links: Sequence[int]) -> list[Factor]:
        for link in links:
            if link not in self._floor_matches:
                near = self.calibration(self.group.ends[link, 0])
                found = self.scene.floor_matches(near, self.group.links[link].points)
                self._floor_matches[link] = factors.thinned(found, _MATCHES_A_LINK)
        matches, unit = [self._floor_matches[link] for link in links], self.scene.unit
        return factors.match_factor(
            self.group.ends[list(links)], matches, MATCH_NOISE_PX * unit, OUTLIER_PX * unit, on_floor=True
        )

    def turn_factor(self, links: Sequence[int]) -> list[Factor]:
        # Parallax spoils these for a moving camera, where they only tide it over while it sees no floor.
        scale = self.scene.unit * (10 if self.moving else 1)
        matches = [self._matches[link] for link in links]
        return factors.match_factor(
            self.group.ends[list(links)], matches, MATCH_NOISE_PX * scale, OUTLIER_PX * scale, on_floor=False
        )

    def steadiness(self, pairs: Ints, frames: Ints) -> list[Factor]:
        """The prior on a moving camera between `pairs` (B, 2) of places in `frames`."""
        seconds = np.abs(np.diff(self.scene.times[frames[pairs]], axis=1))[:, 0]
        return factors.steadiness_prior(pairs, np.maximum(seconds, 0.05), 0.05 * max(self.scene.court.size))

    def _whole_problem(self) -> tuple[Ints, list[Factor]]:
        nodes = np.flatnonzero(self.posed)
        links = np.flatnonzero(self.posed[self.group.ends].all(axis=1))
        columns = unknowns(len(self.states), nodes, self.own, share_rest=True)
        return columns, self._evidence(nodes.tolist(), links.tolist()) + self.prior

    def _evidence(self, nodes: Sequence[int], links: Sequence[int]) -> list[Factor]:
        unit, court = self.scene.unit, self.scene.court
        seen = [node for node in nodes if node in self.sightings]
        evidence = factors.mark_factor(seen, [self.sightings[node].marks for node in seen], OUTLIER_PX * unit)
        for fitted, noise, outlier in ((True, _CLICK_NOISE_PX, 10.0), (False, _REPAIR_NOISE_PX, 1e4)):
            clicked = [
                node for node in nodes if node in self.group.clicks and (node in self._fitted) == fitted
            ]
            marks = [
                factors.click_marks(self.group.clicks[node], court, self.calibration(node), noise * unit)
                for node in clicked
            ]
            evidence += factors.mark_factor(clicked, marks, outlier * unit)
        evidence += self.turn_factor(links)
        if self.moving:
            evidence += self.floor_factor(links)
            evidence += self.steadiness(self.group.ends[list(links)], self.group.frames)
        return evidence
