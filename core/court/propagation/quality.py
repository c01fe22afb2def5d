"""How well a rig agrees with the pictures, and how far off each of its nodes may be."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from . import state
from .flow import picture_grid
from .rig import Rig
from .solver import Factor

_AGREES_PX = 1.5
_FEWEST_STATIONS = 25
_UNCONFIRMED_PX = 8.0
_LOST_PX = 100.0
_DRAWS = 24


@dataclass(frozen=True)
class Assessment:
    errors: Floats
    """The estimated error at each node, in pixels."""
    contradicted: Bools
    """The nodes that should show painted lines as the clicked frames do, but do not."""
    focal_doubt: float
    """The relative uncertainty of the focal length."""


def assess(rig: Rig) -> Assessment:
    changes = rig.plausible_changes(_DRAWS)
    misses, support = paint_agreement(rig)
    shortfall = _shortfall(rig, support)
    clicks = np.zeros(len(misses))
    clicks[list(rig.group.clicks)] = [rig.click_miss(node) for node in rig.group.clicks]
    spread = np.array([_spread(rig, node, changes[:, node]) for node in range(len(misses))])
    strain = _strain(rig)
    # Missing paint may be hidden or blurred. With the matches strained as well, the court is surely lost.
    unconfirmed = shortfall * (_UNCONFIRMED_PX * rig.scene.unit + 10 * strain)
    unconfirmed[_lost(rig, shortfall)] = _LOST_PX * rig.scene.unit
    # Clicks are a few pixels off themselves, so only a larger disagreement is held against the frame.
    parts = spread, misses, strain, unconfirmed, clicks - 5 * rig.scene.unit
    errors = np.linalg.norm(np.maximum(parts, 0), axis=0)
    return Assessment(errors, shortfall > 0.7, float(np.median(changes[..., 3].std(axis=0))))


def looks_sound(rig: Rig) -> bool:
    """Whether nearly all of the paint, the floor's matches and the clicks are where the rig puts them."""
    misses, support = paint_agreement(rig)
    links = range(len(rig.group.links))
    agreements = [_agreement(rig, factor) for factor in rig.floor_factor(links) + rig.turn_factor(links)]
    return bool(
        np.percentile(misses, 90) < 1.1 * rig.scene.unit
        and np.percentile(_shortfall(rig, support), 90) < 0.3
        and all(np.percentile(each, 10) > 0.6 for each in agreements)
        and all(rig.click_miss(node) < 5 * rig.scene.unit for node in rig.group.clicks)
    )


def lens_is_evident(rig: Rig) -> bool:
    """Whether the evidence calls for the rig's lens, which otherwise only soaks up the clicks' errors."""
    node = next(iter(rig.group.clicks))
    changed = rig.states[node] + 1e-3 * np.vstack(
        [np.zeros(state.SIZE), rig.plausible_changes(_DRAWS)[:, node]]
    )
    pixels = picture_grid(rig.scene.size).T
    bends = state.to_ideal(changed, pixels) - pixels
    return bool(np.abs(bends[0]).mean() > 3e3 * np.abs(bends[1:] - bends[0]).mean())


def floor_agreement(rig: Rig) -> float:
    """A score to compare two rigs of one group by: the paint and the floor's matches that each explains."""
    support = paint_agreement(rig)[1]
    floor = sum(_agreement(rig, factor).sum() for factor in rig.floor_factor(range(len(rig.group.links))))
    clicks = np.mean([_agrees(rig.click_miss(node) / (4 * rig.scene.unit)) for node in rig.group.clicks])
    return float((support * _searched(rig)).sum() / 100 + (floor / 6 + 0.1) * clicks)


def _agrees(relative_miss: Floats | float) -> Floats:
    return np.asarray(np.exp(-np.square(relative_miss)))


def _agreement(rig: Rig, factor: Factor) -> Floats:
    """From 0 to 1 for each block."""
    agrees = _agrees(np.sqrt(factor.squared_errors(rig.states)) / (_AGREES_PX * rig.scene.unit))
    return np.asarray(np.average(agrees, axis=1, weights=factor.weights))


def paint_agreement(rig: Rig) -> tuple[Floats, Floats]:
    """For each node, the mean distance to the paint, and the share of the lines in view that it confirms."""
    misses, support = np.zeros((2, len(rig.states)))
    for node, sighting in rig.sightings.items():
        if len(sighting.marks.weights):
            distances = np.abs(np.nan_to_num(sighting.marks.misses(rig.calibration(node)), nan=1e3))
            misses[node] = np.average(distances, weights=sighting.marks.weights)
            support[node] = sighting.share * _agrees(distances / (_AGREES_PX * rig.scene.unit)).mean()
    return misses, support


def _strain(rig: Rig) -> Floats:
    """For each node, how far beyond the usual its most agreeable link is from what the rig implies."""
    links = range(len(rig.group.links))
    least = np.full(len(rig.states), np.inf)
    for factor in rig.floor_factor(links) if rig.moving else rig.turn_factor(links):
        misses = np.sqrt(np.median(factor.squared_errors(rig.states), axis=1))
        np.minimum.at(least, factor.nodes, misses[:, None])
    return np.where(np.isfinite(least), np.maximum(least - rig.scene.unit, 0), 0)


def _lost(rig: Rig, shortfall: Floats) -> Bools:
    """The nodes in a row on which many lines should show and next to none do, as after a wipe."""
    bare = (shortfall > 0.75) & (_searched(rig) >= 4 * _FEWEST_STATIONS)
    return np.asarray(bare & (np.r_[False, bare[:-1]] | np.r_[bare[1:], False]))


def _searched(rig: Rig) -> Ints:
    return np.array([rig.sightings[node].searched for node in range(len(rig.states))])


def _shortfall(rig: Rig, support: Floats) -> Floats:
    """From 0 to 1: how much less paint confirms each node than the clicked frames led us to expect."""
    expected = 0.5 * rig.usual_support
    judged = _searched(rig) >= _FEWEST_STATIONS
    if expected < 0.1:
        return np.zeros_like(support)
    return np.asarray(judged * np.clip(1 - support / expected, 0, 1))


def _spread(rig: Rig, node: int, changes: Floats) -> float:
    """How far the floor in view moves under changes of the camera that the evidence allows."""
    near, pixels = rig.calibration(node), picture_grid(rig.scene.size)
    floor = rig.scene.on_floor(near, pixels)
    # The changes are a linearisation's, so they are applied small and the result is scaled up.
    changed = rig.states[node] + 1e-3 * np.vstack([np.zeros(state.SIZE), changes])
    if floor.any():
        moved = state.to_picture(changed, state.floor_maps(changed), near.to_court(pixels[floor]).T)
    else:
        maps = state.direction_maps(changed)
        moved = state.to_picture(changed, maps @ np.linalg.inv(maps[0]), pixels.T)
    return float(1e3 * np.sqrt(((moved[1:] - moved[0]) ** 2).sum(axis=1).mean()))
