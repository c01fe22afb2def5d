"""From a table of channel values, as BVH and AMC both hold, to rotations and translations."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...arrays import Floats
from ...geometry import quaternions


class Channel(NamedTuple):
    column: int
    joint: int
    kind: Literal["position", "rotation"]
    axis: str


def rotations_from(
    values: Floats, channels: Sequence[Channel], joint_count: int, to_radians: float
) -> Floats:
    """(T, J, 4). Each joint's rotation is the product of its channels, in the order given."""
    turns = defaultdict(list)
    for channel in channels:
        if channel.kind == "rotation":
            turns[channel.joint].append(channel)
    by_order = defaultdict(list)
    for joint, own in turns.items():
        by_order["".join(channel.axis for channel in own)].append(joint)
    rotations = np.tile(quaternions.IDENTITY, (len(values), joint_count, 1))
    for order, joints in by_order.items():
        columns = [[channel.column for channel in turns[joint]] for joint in joints]
        rotations[:, joints] = quaternions.from_euler(order, values[:, columns] * np.float32(to_radians))
    return rotations


def displacements_from(values: Floats, channels: Sequence[Channel], joint_count: int) -> Floats:
    """(T, J, 3): the position channels, and zero where there is none."""
    displacements = np.zeros((len(values), joint_count, 3), np.float32)
    for channel in channels:
        if channel.kind == "position":
            displacements[:, channel.joint, "XYZ".index(channel.axis)] = values[:, channel.column]
    return displacements
