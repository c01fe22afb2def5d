"""Finds the body in a skeleton whose names say nothing: two pairs of like branches in human proportion."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .proportions import HUMAN, bend_about, misfit_of_lengths
from .rigs import Rig, is_left_of

TITLE = "Shape-matched"
# These bound the search on a tree that is no body.
_BRANCHES, _DEPTH, _PAIRS, _LIMBS, _COMPARISONS = 8, 16, 8, 40, 200_000
_SAME_LENGTH = 0.2
_CLEAR_LEAD = 6.0
_PLAIN_SIDES = 0.08
# In leg lengths: from between the shoulders to the joint that turns the head, and a hand or a foot.
_HEAD_RISE, _HAND_OR_FOOT = 0.19, 0.18
# How much longer than the bone the joints along it may run. Twist joints lie on it, and a foot does not.
_DETOUR = 0.015


@dataclass(frozen=True)
class Match:
    rig: Rig
    misfit: float
    doubt: str
    """Why a person should confirm it, or empty."""


@dataclass(frozen=True, eq=False)
class _Pair:
    """Two like branches, and the N ways in which they might hold a limb each."""

    chains: Ints
    """(2, depth) joints."""
    limbs: Ints
    """(N, 3) places along the chains."""
    lengths: Floats
    """(N, 5): the two bones, the width between the sides, what lies beyond the limb, and the detour."""

    def joints(self, way: int) -> Ints:
        return np.asarray(self.chains[:, self.limbs[way]])


def match_shape(names: Sequence[str], parents: Sequence[int], poses: Floats) -> Match | None:
    """The likeliest body, given some (T, J, 3) poses. None if the tree has no two pairs of limbs."""
    tree = _Tree(parents, poses)
    pairs = [pair for chains in tree.twins() if (pair := _limbs_along(chains, poses))][:_PAIRS]
    bodies = sorted(
        (
            _best_body(arms, legs, poses)
            for arms, legs in itertools.permutations(pairs, 2)
            if not set(arms.chains[:, -1].flat) & set(legs.chains[:, -1].flat)
        ),
        key=lambda body: body[0],
    )
    if not bodies:
        return None
    misfit, arms, legs, toes = bodies[0]
    leg = _distance(poses, legs[:, :2], legs[:, 1:]).sum() / 2
    # Control rigs repeat each limb in place, which is no second reading.
    rivals = (
        other
        for other, other_arms, other_legs, _ in bodies[1:]
        if np.abs(
            poses[:, np.r_[other_arms, other_legs]].mean(axis=1) - poses[:, np.r_[arms, legs]].mean(axis=1)
        ).max()
        > 0.02 * leg
    )
    arms, legs, sides_known = _left_first(names, poses, arms, legs, toes)
    head = tree.head(arms, legs, leg)
    doubts = {
        "its proportions are not a person's": misfit > HUMAN,
        "it has more limbs than a person": next(rivals, np.inf) < misfit + _CLEAR_LEAD,
        "nothing in it tells left from right": not sides_known,
        "it seems to have no head": head is None,
    }
    rig = Rig(TITLE, 0 if head is None else head, tuple(np.r_[arms, legs].ravel().tolist()))
    return Match(rig, misfit, next((doubt for doubt, holds in doubts.items() if holds), ""))


class _Tree:
    def __init__(self, parents: Sequence[int], poses: Floats) -> None:
        self._parents, self._poses = parents, poses
        self._bones = _distance(poses, np.arange(len(parents)), np.maximum(parents, 0)).tolist()
        reach = list(self._bones)
        self._children: list[list[int]] = [[] for _ in parents]
        for joint in range(len(parents) - 1, 0, -1):
            parent = parents[joint]
            reach[parent] = max(reach[parent], reach[joint] + self._bones[parent])
            self._children[parent].append(joint)
        for children in self._children:
            children[:] = sorted(children, key=lambda child: -reach[child])[:_BRANCHES]
        self._comparisons = 0
        self._slack = 0.01 * float(np.ptp(poses[0], axis=0).max())

    def twins(self) -> Iterator[Ints]:
        """(2, depth) chains that leave one joint and match bone for bone, the longest first."""
        found = [
            self._alike(first, second, _DEPTH)
            for children in self._children
            for first, second in itertools.combinations(children, 2)
        ]
        return (np.array(chain).T for _, chain in sorted(found, reverse=True) if len(chain) >= 3)

    def _alike(self, first: int, second: int, depth: int) -> tuple[float, list[tuple[int, int]]]:
        short, long = sorted((self._bones[first], self._bones[second]))
        self._comparisons += 1
        if not depth or self._comparisons > _COMPARISONS or long - short > _SAME_LENGTH * long + self._slack:
            return 0.0, []
        below = itertools.product(self._children[first], self._children[second])
        length, chain = max((self._alike(*next_two, depth - 1) for next_two in below), default=(0.0, []))
        return length + short, [(first, second), *chain]

    def head(self, arms: Ints, legs: Ints, leg: float) -> int | None:
        """Among the joints that branch off where the arms part, the one nearest to where a head turns."""
        to_limbs = {joint for root in np.r_[arms[:, 0], legs[:, 0]] for joint in self._lineage(root)}
        right = self._lineage(arms[1, 0])
        fork = next(joint for joint in self._lineage(arms[0, 0]) if joint in right)
        # Some rigs hang the arms and the neck from neighbouring joints of the spine.
        stems = {*self._lineage(fork)[:2]}
        branch: set[int] = set()
        for joint, parent in enumerate(self._parents):
            if joint not in to_limbs and (parent in stems or parent in branch):
                branch.add(joint)
        neck, pelvis = (self._poses[:, limbs[:, 0]].mean(axis=1, keepdims=True) for limbs in (arms, legs))
        up = (neck - pelvis) / np.linalg.norm(neck - pelvis, axis=-1, keepdims=True).clip(1e-12)
        misses = np.linalg.norm(self._poses - neck - up * _HEAD_RISE * leg, axis=-1).mean(axis=0) / leg
        # A tip is the crown, and a joint that only leads on to another is the neck.
        for joint, children in enumerate(self._children):
            leads_on = len(children) == 1 and bool(self._children[children[0]])
            misses[joint] += 0.05 * (not children) + 0.08 * leads_on
        head = min(sorted(branch, reverse=True), key=lambda joint: misses[joint], default=None)
        return head if head is not None and misses[head] < 0.35 else None

    def _lineage(self, joint: int) -> list[int]:
        line = [int(joint)]
        while line[-1] > 0:
            line.append(self._parents[line[-1]])
        return line


def _distance(poses: Floats, first: Ints, second: Ints) -> Floats:
    return np.asarray(np.median(np.linalg.norm(poses[:, first] - poses[:, second], axis=-1), axis=0))


def _limbs_along(chains: Ints, poses: Floats) -> _Pair | None:
    between = _distance(poses, chains[:, :, None], chains[:, None, :]).mean(axis=0)
    steps = np.diagonal(between, 1)
    beyond = np.r_[np.cumsum(steps[::-1])[::-1], 0]
    # Of joints that stand in one place, the last carries all their rotations.
    places = np.flatnonzero(np.r_[steps > 0.01 * beyond[0], True])
    if len(places) < 3:
        return None
    limbs = np.array(list(itertools.combinations(places, 3)))
    start, middle, end = limbs.T
    upper, lower = between[start, middle], between[middle, end]
    detour = (beyond[start] - beyond[end]) / (upper + lower).clip(1e-12) - 1
    lengths = np.stack([upper, lower, _distance(poses, *chains)[start], beyond[end], detour], axis=-1)
    likeliest = np.argsort(-np.minimum(upper, lower) * (detour < 10 * _DETOUR))[:_LIMBS]
    return _Pair(chains, limbs[likeliest], lengths[likeliest])


def _best_body(arms: _Pair, legs: _Pair, poses: Floats) -> tuple[float, Ints, Ints, Ints]:
    """The misfit, the (2, 3) joints of the arms and of the legs, and the (2,) far ends of the legs."""
    necks, pelvises = (poses[:, pair.chains[:, pair.limbs[:, 0]]].mean(axis=1) for pair in (arms, legs))
    trunk = np.linalg.norm(necks[:, :, None] - pelvises[:, None], axis=-1).mean(axis=0)
    arm, leg = np.broadcast_arrays(arms.lengths[:, None], legs.lengths[None])
    misfits = misfit_of_lengths(np.concatenate([arm[..., :3], leg[..., :3], trunk[..., None]], axis=-1))
    for limb in (arm, leg):
        misfits += ((limb[..., 3] / leg[..., :2].sum(axis=-1).clip(1e-12) - _HAND_OR_FOOT) / 0.1) ** 2
        misfits += (limb[..., 4] / _DETOUR) ** 2
    arm_way, leg_way = map(int, np.unravel_index(misfits.argmin(), misfits.shape))
    return float(misfits.min()), arms.joints(arm_way), legs.joints(leg_way), legs.chains[:, -1]


def _left_first(
    names: Sequence[str], poses: Floats, arms: Ints, legs: Ints, toes: Ints
) -> tuple[Ints, Ints, bool]:
    """By the names if they tell. Otherwise knees bend backwards and toes point forwards."""
    across = poses[:, legs[0, 0]] - poses[:, legs[1, 0]]
    if ((poses[:, arms[0, 0]] - poses[:, arms[1, 0]]) * across).sum() < 0:
        arms = arms[::-1]
    evidence = float(
        sum(is_left_of(names[a], names[b]) - is_left_of(names[b], names[a]) for a, b in np.c_[arms, legs].T)
    )
    if not evidence:
        feet = np.c_[legs[:, 1:], toes]
        evidence = float(np.mean(2 * bend_about(poses[:, legs], across) - bend_about(poses[:, feet], across)))
    order = slice(None, None, -1 if evidence < 0 else 1)
    return arms[order], legs[order], abs(evidence) > 2 * _PLAIN_SIDES
