"""One camera's states at the nodes of a group, with the evidence for them."""

from collections.abc import Collection, Sequence
from copy import copy

import numpy as np

from ...arrays import Floats, Ints
from ..camera import FrameCalibration
from . import factors, state
from .graph import Group
from .scene import Scene
from .sighting import Sighting
from .solver import Factor, plausible_changes, solve, unknowns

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
        self.has_lens = True
        self.usual_support = 0.0
        """The share of the lines in view that the paint confirmed on the clicked frames."""
        self._fitted = fitted
        self._matches = [factors.thinned(link.points[link.inliers], _MATCHES_A_LINK) for link in group.links]
        self._floor_matches: dict[int, Floats] = {}
        self._bridges: set[int] = set()

    @property
    def loose(self) -> bool:
        return not self.moving and self.own == state.MOVING_SLOTS

    def loosened(self) -> "Rig":
        """A fixed rig whose position may creep, to take up a pitch that is not quite the template's."""
        loose = copy(self)
        loose.own = state.MOVING_SLOTS
        loose.states, loose.sightings = self.states.copy(), dict(self.sightings)
        return loose

    def calibration(self, node: int) -> FrameCalibration:
        return state.calibrations_of(self.states[node : node + 1])[0]

    def place(self, node: int, start: Floats) -> None:
        """Start a node at a state, keeping whatever the rig's nodes have in common."""
        if not self.posed.any():
            self.states[:] = start
        self.states[node, self.own] = start[self.own]
        self.posed[node] = True

    def follow(self, node: int, link: int) -> None:
        """Start a node from its neighbour across a link."""
        parent = self.group.oriented(link, node)[0]
        self.place(node, self.states[parent])
        turn = factors.match_factor(self.group.ends[[link]], [self._matches[link]], 1.0, on_floor=False)
        self._solve_one(node, turn, state.FIXED_SLOTS, leniency=1e3)
        if self.moving and len(self._on_floor(link, parent)):
            evidence = self.floor_factor([link]) + self.steadiness(self.group.ends[[link]], self.group.frames)
            self._solve_one(node, evidence, self.own, leniency=1e3)
        elif self.moving:
            self._bridges.add(link)

    def look(self, node: int, reach: float) -> None:
        self.sightings[node] = self.scene.paint(int(self.group.frames[node]), self.calibration(node), reach)
        self.scene.step()

    def settle(self, node: int, leniency: float = 1.0) -> None:
        """Adjust one node, with its neighbours held."""
        links = [link for link in self.group.links_at[node] if self.posed[self.group.ends[link]].all()]
        self._solve_one(node, self._evidence([node], links), self.own, leniency)

    def adjust(self, iterations: int, leniency: float = 1.0) -> None:
        """Adjust all posed nodes together, with the lens and, if fixed, the position."""
        self.states = solve(self.states, *self._whole_problem(), iterations, leniency, self.scene.step)

    def plausible_changes(self, count: int) -> Floats:
        return plausible_changes(self.states, *self._whole_problem(), count)

    def click_miss(self, node: int) -> float:
        """The root mean square distance in pixels from a node's clicks to where the rig puts them."""
        near = self.calibration(node)
        misses = factors.click_marks(self.group.clicks[node], self.scene.court, near, 1.0).misses(near)
        return float(np.sqrt((np.nan_to_num(misses, nan=1e3) ** 2).sum() / len(self.group.clicks[node])))

    def floor_factor(self, links: Sequence[int]) -> list[Factor]:
        matches = [self._on_floor(link, self.group.ends[link, 0]) for link in links]
        return factors.match_factor(self.group.ends[list(links)], matches, self.scene.unit, on_floor=True)

    def turn_factor(self, links: Sequence[int]) -> list[Factor]:
        if self.moving:
            links = [link for link in links if link in self._bridges]
        matches = [self._matches[link] for link in links]
        return factors.match_factor(self.group.ends[list(links)], matches, self.turn_unit, on_floor=False)

    @property
    def turn_unit(self) -> float:
        """Parallax spoils matches off the floor for a moving camera: they only tide it over."""
        return self.scene.unit * (10 if self.moving else 1)

    def _on_floor(self, link: int, posed: int) -> Floats:
        """The link's matches that are on the floor as its `posed` end sees it."""
        if link not in self._floor_matches:
            order = 1 if posed == self.group.ends[link, 0] else -1
            found = self.scene.floor_matches(
                self.calibration(posed), self.group.links[link].points[:, ::order]
            )
            self._floor_matches[link] = factors.thinned(found[:, ::order], _MATCHES_A_LINK)
        return self._floor_matches[link]

    def steadiness(self, pairs: Ints, frames: Ints) -> list[Factor]:
        """The prior on a moving camera between `pairs` (B, 2) of places in `frames`."""
        seconds = np.abs(np.diff(self.scene.times[frames[pairs]], axis=1))[:, 0]
        speed = (0.05 if self.moving else 0.002) * max(self.scene.court.size)
        return factors.steadiness_prior(pairs, np.maximum(seconds, 0.05), speed)

    def _solve_one(self, node: int, evidence: list[Factor], own: slice, leniency: float) -> None:
        # Only the nodes involved go to the solver, so that the cost does not grow with the video.
        near = np.unique(np.concatenate([[node], *(factor.nodes.ravel() for factor in evidence)]))
        columns = unknowns(len(near), np.searchsorted(near, [node]), own)
        local = [factor.among(near) for factor in evidence]
        self.states[near] = solve(self.states[near], columns, local, 10, leniency)

    def _whole_problem(self) -> tuple[Ints, list[Factor]]:
        nodes = np.flatnonzero(self.posed)
        links = np.flatnonzero(self.posed[self.group.ends].all(axis=1))
        shared = [state.PIXELS] if self.own == state.MOVING_SLOTS else [state.POSITION, state.PIXELS]
        shared += [state.LENS] if self.has_lens else []
        shared += [state.FLOOR] if self.states[:, state.FLOOR].any() else []
        columns = unknowns(len(self.states), nodes, self.own, shared)
        return columns, self._evidence(nodes.tolist(), links.tolist()) + self.prior

    def _evidence(self, nodes: Sequence[int], links: Sequence[int]) -> list[Factor]:
        unit, court = self.scene.unit, self.scene.court
        seen = [node for node in nodes if node in self.sightings]
        evidence = factors.mark_factor(
            seen, [self.sightings[node].marks for node in seen], factors.OUTLIER_PX * unit
        )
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
        if self.moving or self.loose:
            evidence += self.steadiness(self.group.ends[list(links)], self.group.frames)
        return evidence
